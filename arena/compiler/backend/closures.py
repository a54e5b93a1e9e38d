"""Moves nested functions to the top level, so that comprehensions can call them and they can recurse.

The variables that a nested function captures become its first parameters. Each call passes their current
values, which are what the closure would read.
"""

import ast

from .syntax import iterate_names, list_free_names

_SCOPES = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp | ast.Lambda | ast.FunctionDef


def list_local_names(scope: ast.AST) -> set[str]:
    """List the parameters and the assigned variables of `scope` and of the scopes inside it."""
    parameters = {node.arg for node in ast.walk(scope) if isinstance(node, ast.arg)}
    return parameters | set(iterate_names(scope, ast.Store))


def lift_nested_functions(definition: ast.FunctionDef) -> list[ast.FunctionDef]:
    """Remove the nested functions of `definition` and return them, unless one of them cannot be moved."""
    functions = {
        function.name: function for statement in definition.body if (function := _as_function(statement))
    }
    body = [statement for statement in definition.body if not _as_function(statement)]
    if not functions or len(body) + len(functions) != len(definition.body):
        return []
    outer = ast.FunctionDef(definition.name, definition.args, body)
    outer_names = _list_own_names(outer)
    if outer_names & functions.keys() or not all(map(_has_plain_signature, functions.values())):
        return []
    captures = {name: _list_captures(name, functions, outer_names) for name in functions}
    calls: list[tuple[ast.Call, ast.Name]] = []
    if not all(_find_calls(each, captures, calls, set()) for each in body) or not all(
        _find_calls(function, captures, calls, set()) for function in functions.values()
    ):
        return []

    for call, callee in calls:
        call.args[:0] = [ast.copy_location(ast.Name(name, ast.Load()), call) for name in captures[callee.id]]
        callee.id = f"_{definition.name}_{callee.id}"
    for name, function in functions.items():
        function.args.args[:0] = map(ast.arg, captures[name])
        function.name = f"_{definition.name}_{name}"
    definition.body = body
    return list(functions.values())


def _as_function(statement: ast.stmt) -> ast.FunctionDef | None:
    match statement:
        case ast.FunctionDef():
            return statement
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as function):
            body: list[ast.stmt] = [ast.copy_location(ast.Return(function.body), function)]
            return ast.copy_location(ast.FunctionDef(name, function.args, body), statement)
    return None


def _has_plain_signature(function: ast.FunctionDef) -> bool:
    arguments = function.args
    has_nonlocal = any(isinstance(node, ast.Nonlocal) for node in ast.walk(function))
    return not (
        has_nonlocal
        or function.decorator_list
        or arguments.defaults
        or arguments.posonlyargs
        or arguments.kwonlyargs
    )


def _list_own_names(function: ast.FunctionDef) -> set[str]:
    """List the local variables of `function`, without those that only its comprehensions bind."""
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    return parameters | (set(iterate_names(function, ast.Store)) & set(list_free_names(function)))


def _list_captures(name: str, functions: dict[str, ast.FunctionDef], outer_names: set[str]) -> list[str]:
    """List the variables that the function `name` reads, directly or through the functions that it calls."""
    reached, captures = [name], set()
    for each in reached:
        free_names = set(list_free_names(functions[each])) - _list_own_names(functions[each])
        reached += (free_names & functions.keys()).difference(reached)
        captures |= free_names & outer_names
    return sorted(captures)


def _find_calls(
    node: ast.AST, captures: dict[str, list[str]], calls: list[tuple[ast.Call, ast.Name]], hidden: set[str]
) -> bool:
    """Add the calls in `node` to `calls`. Return False if a function escapes or a capture is `hidden`."""
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.FunctionDef):
        hidden = hidden | _list_own_names(node)
    elif isinstance(node, _SCOPES):
        hidden = hidden | list_local_names(node)
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in captures:
        if not hidden.isdisjoint([node.func.id, *captures[node.func.id]]):
            return False
        calls.append((node, node.func))
        children.remove(node.func)
    elif isinstance(node, ast.Name) and node.id in captures:
        return False
    return all(_find_calls(child, captures, calls, hidden) for child in children)
