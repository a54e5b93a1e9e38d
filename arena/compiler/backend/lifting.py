"""Lambda lifting: turns the search functions that are nested in an agent's ``act`` into module-level ones.

The variables that they capture become leading parameters, so a new value needs no new kernel.
"""

import ast
import copy
from types import CodeType, FunctionType

from ...errors import InputError
from ...utils.introspection import list_code_names
from .source import compile_definition, has_mangled_name, parse_function, register_definition
from .syntax import parse_statements

_CAPTURE_PREFIX = "_captured_"


def lift_nested_searches(root: FunctionType) -> CodeType:
    """Return code for `root` in which each nested search calls a new function, in the globals of `root`.

    A search is a function that calls `play` in a loop or a recursion.

    Raises:
        InputError: A search cannot be lifted.
    """
    root_code = root.__code__
    code_objects = [each for each in root_code.co_consts if isinstance(each, CodeType)]
    codes = {each.co_name: each for each in code_objects if each.co_name.isidentifier()}
    if not any("play" in list_code_names(code) for code in codes.values()):
        return root_code
    if (root_definition := parse_function(root)) is None or root_code.co_freevars:
        raise _create_error(root_code, "its source is unavailable, or it is itself a closure")
    nodes = list(ast.walk(root_definition))
    definitions = {
        node.name: node for node in nodes[1:] if isinstance(node, ast.FunctionDef) and node.name in codes
    }
    statements = {ast.unparse(node) for node in nodes if isinstance(node, ast.Assign)}
    reachable = {name: _list_reachable(name, codes) for name in definitions}
    search_names = [
        name
        for name, definition in definitions.items()
        if f"{name}.compiled = False" not in statements and _is_search(definition, reachable[name], codes)
    ]
    if not search_names:
        return root_code
    if has_mangled_name(root_code):
        raise _create_error(root_code, "it uses a name that starts with two underscores")
    groups = {
        name: {name, *reachable[name]} for search in search_names for name in (search, *reachable[search])
    }
    captures = {
        name: sorted({each for member in group for each in codes[member].co_freevars} - definitions.keys())
        for name, group in groups.items()
    }
    global_names = {name: f"_nested_{root_code.co_firstlineno}_{name.strip('_')}" for name in groups}
    for name in groups:
        _validate_definition(definitions[name], codes[name], code_objects)
        definition = _lift_definition(definitions[name], codes[name], captures, global_names)
        namespace = dict(root.__globals__)
        try:
            exec(compile(ast.Module([definition], []), root_code.co_filename, "exec"), namespace)
        except NameError:
            raise _create_error(codes[name], "a default value is a local variable") from None
        code, defaults = namespace[name].__code__, namespace[name].__defaults__
        register_definition(code, definition)
        function = root.__globals__[global_names[name]] = FunctionType(code, root.__globals__, name, defaults)
        vars(function)["compiled"] = name in search_names
    for name in search_names:
        definition = definitions[name]
        # A default is evaluated in the scope of `root`, where no parameter hides a captured variable.
        getter = ast.parse(f"lambda: [{', '.join(captures[name])}]", mode="eval").body
        definition.args.kwonlyargs, definition.args.kw_defaults = [ast.arg("_get_captures")], [getter]
        arguments = ", ".join(["*_get_captures()", *(each.arg for each in definition.args.args)])
        definition.body = parse_statements(f"return {global_names[name]}({arguments})", definition)
    return compile_definition(root_definition, root_code.co_filename)


def _list_reachable(name: str, codes: dict[str, CodeType]) -> list[str]:
    names = [each for each in codes[name].co_freevars if each in codes]
    for callee in names:
        names += [each for each in codes[callee].co_freevars if each in codes and each not in names]
    return names


def _is_search(definition: ast.FunctionDef, reachable: list[str], codes: dict[str, CodeType]) -> bool:
    if definition.name in reachable:
        return any("play" in list_code_names(codes[name]) for name in reachable)
    nodes = list(ast.walk(definition))
    has_loop = any(isinstance(node, ast.For | ast.While | ast.comprehension) for node in nodes)
    is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)
    return has_loop and not is_generator and "play" in list_code_names(codes[definition.name])


def _validate_definition(definition: ast.FunctionDef, code: CodeType, siblings: list[CodeType]) -> None:
    arguments = definition.args
    if any(isinstance(node, ast.Nonlocal) for node in ast.walk(definition)):
        raise _create_error(
            code, "it has a nonlocal statement", "keep the variable in an attribute, as in self.count += 1"
        )
    if (
        definition.decorator_list
        or arguments.vararg
        or arguments.kwarg
        or arguments.kwonlyargs
        or arguments.posonlyargs
    ):
        raise _create_error(code, "it has a decorator, or a parameter list with * or /")
    if sum(each.co_name == code.co_name for each in siblings) > 1:
        raise _create_error(code, "it is defined twice")


def _lift_definition(
    original: ast.FunctionDef, code: CodeType, captures: dict[str, list[str]], global_names: dict[str, str]
) -> ast.FunctionDef:
    """The new parameters have a prefix, since a local variable may have the name that a callee captures."""
    definition = copy.deepcopy(original)
    for node in ast.walk(definition):
        match node:
            case ast.Call(func=ast.Name(id=name) as callee) if name in captures and name in code.co_freevars:
                callee.id = global_names[name]
                node.args[:0] = [ast.Name(_CAPTURE_PREFIX + each, ast.Load()) for each in captures[name]]
            case ast.arg():
                node.annotation = None
    definition.returns = None
    definition.args.args[:0] = [ast.arg(_CAPTURE_PREFIX + name) for name in captures[definition.name]]
    assignments = [f"{name} = {_CAPTURE_PREFIX}{name}" for name in code.co_freevars if name not in captures]
    definition.body[:0] = parse_statements("\n".join(assignments), definition)
    return ast.fix_missing_locations(definition)


def _create_error(
    code: CodeType, cause: str, advice: str = "make the search a method or a module-level function"
) -> InputError:
    return InputError(
        f"{code.co_name} ({code.co_filename}, line {code.co_firstlineno}) does not compile, because {cause}; "
        f"{advice}"
    )
