"""Moves the playout loops of a function that runs as Python into new functions, which can be compiled."""

import ast
import copy
from collections.abc import Sequence
from types import CodeType, FunctionType

from .source import compile_definition, parse_function, register_definition
from .syntax import iterate_names, list_free_names, parse_statements

PLAYOUT_PREFIX = "_playout_at_line_"
_MUTATING_METHODS = {"add", "append", "extend", "insert", "pop", "remove", "setdefault", "update"}
_UNMOVABLE_NODES = ast.Return | ast.Yield | ast.YieldFrom | ast.FunctionDef | ast.Try | ast.Delete


def outline_playouts(function: FunctionType) -> CodeType:
    """Return code for `function` in which each playout loop is a call of a new function in its globals."""
    code, definition = function.__code__, parse_function(function)
    if definition is None or code.co_freevars or any(map(_prevents_recompilation, ast.walk(definition))):
        return code
    liveness, calls = _Liveness(), {}
    liveness.list_live_names(definition.body, set())
    local_names = {*code.co_varnames, *code.co_cellvars}
    for loop, later_names in liveness.names_after_loops.items():
        inputs = _Liveness().list_live_names([loop], set()) & local_names
        outputs = set(iterate_names(loop, ast.Store)) & (later_names | set(code.co_cellvars))
        # Any other output may be unbound before the loop, and so cannot be passed in.
        if _is_playout(loop) and outputs and outputs <= inputs:
            calls[loop] = _define_playout(function, loop, inputs, ", ".join(sorted(outputs)))
    return compile_definition(_LoopReplacer(calls).visit(definition), code.co_filename) if calls else code


def reads_state_from_object(function: FunctionType) -> bool:
    """Whether `function` starts a playout as in ``state = node.state``. A node is slow to convert."""
    definition = parse_function(function)
    return definition is not None and any(
        isinstance(node, ast.Assign)
        and isinstance(node.value, ast.Attribute)
        and ast.unparse(node.targets[0]) in _list_state_names(definition)
        for node in ast.walk(definition)
    )


def _list_state_names(scope: ast.AST) -> set[str]:
    """List the variables that are assigned a result of `play`."""
    names = set()
    for node in ast.walk(scope):
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(func=ast.Attribute(attr="play"))):
                names.add(name)
    return names


def _prevents_recompilation(node: ast.AST) -> bool:
    """A private name is mangled only inside its class, and a global statement would not reach the loop."""
    name = getattr(node, "attr", None) or getattr(node, "id", "")
    return isinstance(node, ast.Global) or (name.startswith("__") and not name.endswith("__"))


def _is_playout(loop: ast.While) -> bool:
    """Whether `loop` plays until the game is over, and neither walks nor changes a tree of objects."""
    nodes, state_names = list(ast.walk(loop)), _list_state_names(loop)
    other_names = set(iterate_names(loop, ast.Store)) - state_names
    for node in nodes:
        match node:
            case ast.Subscript(ctx=ast.Store()):
                return False
            case ast.Attribute(attr=name) if name in _MUTATING_METHODS:
                return False
            case ast.Attribute(value=ast.Name(id=name)) if name in other_names:
                return False
    is_movable = not loop.orelse and not any(isinstance(node, _UNMOVABLE_NODES) for node in nodes)
    return is_movable and bool(state_names) and ".is_over(" in ast.unparse(loop.test)


def _define_playout(function: FunctionType, loop: ast.While, inputs: set[str], outputs: str) -> ast.stmt:
    """Add a function that runs `loop` to the globals of `function`, and return its call."""
    name, loop = f"{PLAYOUT_PREFIX}{loop.lineno}", copy.deepcopy(loop)
    arguments = _hoist_receivers(loop, inputs)
    arguments |= {each: each for each in sorted(inputs.intersection(list_free_names(loop)))}
    [definition] = parse_statements(f"def {name}({', '.join(arguments)}): return {outputs}", loop)
    assert isinstance(definition, ast.FunctionDef)
    definition.body.insert(0, loop)
    code = compile_definition(definition, function.__code__.co_filename)
    register_definition(code, definition)
    function.__globals__[name] = FunctionType(code, function.__globals__)
    return parse_statements(f"{outputs} = {name}({', '.join(arguments.values())})", loop)[0]


def _hoist_receivers(loop: ast.While, inputs: set[str]) -> dict[str, str]:
    """Replace each receiver such as ``self.game`` with a variable, if `loop` has no other use of ``self``.

    Returns:
        The source of each replaced expression, by the name of its variable.
    """
    methods: dict[str, list[ast.Attribute]] = {}
    for node in ast.walk(loop):
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Attribute(value=ast.Name(id=owner))) as method):
                methods.setdefault(owner, []).append(method)
    used_names, sources = list_free_names(loop), {}
    for owner in sorted(inputs & methods.keys()):
        if used_names.count(owner) == len(methods[owner]):
            for method in methods[owner]:
                source = ast.unparse(method.value)
                name = f"_{source.replace('.', '_')}"
                sources[name], method.value = source, ast.copy_location(ast.Name(name, ast.Load()), method)
    return sources


class _LoopReplacer(ast.NodeTransformer):
    def __init__(self, calls: dict[ast.While, ast.stmt]) -> None:
        self._calls = calls

    def visit_While(self, node: ast.While) -> ast.AST:
        return self._calls.get(node) or self.generic_visit(node)


class _Liveness:
    """A backward analysis of the names that may be read before they are assigned."""

    def __init__(self) -> None:
        self.names_after_loops: dict[ast.While, set[str]] = {}
        self._names_after_jump: set[str] = set()

    def list_live_names(self, statements: Sequence[ast.stmt], later_names: set[str]) -> set[str]:
        """List the names that are live before `statements`, if `later_names` are live after them."""
        for statement in reversed(statements):
            later_names = self._visit_statement(statement, later_names)
        return later_names

    def _visit_statement(self, statement: ast.stmt, later_names: set[str]) -> set[str]:
        match statement:
            case ast.Assign():
                assigned = {name for target in statement.targets for name in iterate_names(target, ast.Store)}
                read = {name for target in statement.targets for name in iterate_names(target, ast.Load)}
                return later_names - assigned | read | set(list_free_names(statement.value))
            case ast.If():
                branches = (
                    self.list_live_names(each, later_names) for each in (statement.body, statement.orelse)
                )
                return set(list_free_names(statement.test)).union(*branches)
            case ast.While() | ast.For():
                return self._visit_loop(statement, later_names)
            case ast.Break() | ast.Continue():
                return self._names_after_jump
        return later_names | self._names_after_jump | set(list_free_names(statement))

    def _visit_loop(self, loop: ast.While | ast.For, later_names: set[str]) -> set[str]:
        if isinstance(loop, ast.While):
            self.names_after_loops[loop], header, targets = later_names, loop.test, set()
        else:
            header, targets = loop.iter, set(iterate_names(loop.target, ast.Store))
        names = later_names | self.list_live_names(loop.orelse, later_names) | set(list_free_names(header))
        outer_names = self._names_after_jump
        for _ in range(2):  # The second pass sees the names that the next iteration reads.
            self._names_after_jump = names
            names = names | self.list_live_names(loop.body, names) - targets
        self._names_after_jump = outer_names
        return names
