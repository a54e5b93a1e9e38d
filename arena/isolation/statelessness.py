"""Proves of a simple agent that it can affect nothing but its own move.

Such an agent cannot start a thread, or reach a mutable object that outlives its module, which is
executed again for each game. It therefore needs no fresh process, whose cost would dwarf its moves.
The proof is an allowlist, so an agent that uses anything else is merely slower.
"""

import ast
import builtins

from ..loading.descriptor import Descriptor
from ..loading.importer import parse_source
from ..loading.registry import GAMES

_NODE_TYPES = (
    *(ast.Module, ast.FunctionDef, ast.Lambda, ast.arguments, ast.arg, ast.keyword, ast.Return, ast.Global),
    *(ast.If, ast.IfExp, ast.For, ast.While, ast.Break, ast.Continue, ast.Pass, ast.Expr, ast.Assert),
    *(ast.Assign, ast.AugAssign, ast.NamedExpr, ast.Call, ast.Subscript, ast.Slice, ast.Starred),
    *(ast.List, ast.Tuple, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
    *(ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.JoinedStr, ast.FormattedValue, ast.comprehension),
    *(ast.boolop, ast.operator, ast.unaryop, ast.cmpop, ast.expr_context, ast.alias, ast.Constant),
)
"""There is no class, ``try`` or ``yield``, through which a finalizer could run in a later game."""
_MODULES = frozenset(["arena", "math", "random"])
_ATTRIBUTES = frozenset(
    """
    game state player actions observation rng seed history start_state time_left
    play is_over reward score features mask_state sample_state seats action_count CHANCE Decision Turn
    choice choices integers randint randrange random sample shuffle uniform
    inf log sqrt exp floor ceil append extend pop remove index count sort get items keys values add
    """.split()  # noqa: SIM905
)
_BUILTINS = frozenset(
    """
    abs all any bool dict divmod enumerate filter float int iter len list map max min next print range
    reversed round set sorted sum tuple zip
    """.split()  # noqa: SIM905
)
_DENIED_NAMES = vars(builtins).keys() - _BUILTINS


def is_stateless(agent: Descriptor, games: list[Descriptor]) -> bool:
    """A user's game could hand out a mutable object, so only games without user code qualify."""
    is_single_file = agent.spec.is_file and len(agent.files) == 1 and not agent.data_files
    if not (is_single_file and all(map(_is_built_in, games))):
        return False
    module = parse_source(*agent.files.values())
    return module is not None and all(map(_is_allowed, ast.walk(module)))


def is_reusable(agent: Descriptor) -> bool:
    """Whether a stateless agent's module holds only constants and functions, and so need not be reloaded."""
    module = ast.parse(next(iter(agent.files.values())))
    has_global_statement = any(isinstance(node, ast.Global) for node in ast.walk(module))
    return not has_global_statement and all(map(_is_constant, module.body))


def _is_constant(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(decorator_list=[], args=arguments):
            return all(map(_is_constant, filter(None, [*arguments.defaults, *arguments.kw_defaults])))
        case (
            ast.Assign(targets=[ast.Name()], value=value) | ast.Expr(value=value) | ast.UnaryOp(operand=value)
        ):
            return _is_constant(value)
        case ast.Tuple(elts=items):
            return all(map(_is_constant, items))
    return isinstance(node, ast.Constant | ast.Import | ast.ImportFrom)


def _is_built_in(game: Descriptor) -> bool:
    entry_point = GAMES.installed.get(game.target)
    return (
        entry_point is not None
        and entry_point.module.startswith("arena.games.")
        and game.target != "openspiel"
    )


def _is_allowed(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(attr=name, ctx=context):
            return name in _ATTRIBUTES and isinstance(context, ast.Load)
        case ast.Name(id=name):
            return name not in _DENIED_NAMES and not name.startswith("__")
        case ast.Import(names=aliases):
            return all(alias.name in _MODULES for alias in aliases)
        case ast.ImportFrom(module=module, names=aliases, level=0):
            return module in _MODULES and all(alias.name in _ATTRIBUTES for alias in aliases)
        case ast.FunctionDef(name=name) if name.startswith("__"):
            return False
    return isinstance(node, _NODE_TYPES)
