"""Converts a plain function, and the plain functions that it calls, to Numba dispatchers."""

import ast
from collections.abc import Callable
from functools import partial
from types import CellType, CodeType, FunctionType, ModuleType

import numpy as np
from numba import njit
from numba.core.dispatcher import Dispatcher

from ...utils.introspection import get_used_globals, list_code_names
from ...utils.tracebacks import is_own_file
from .cache_key import get_digest, needs_compilation, unwrap_function
from .checks import CheckedCompiler
from .constants import wrap_constant
from .intrinsics import INTRINSICS
from .lowering import DEFERRED_OPTIONS
from .numba_compat.patches import disable_literal_specialization
from .plain_style import is_plain_style, is_plain_style_enabled
from .rewriting import HELPERS, rewrite_function
from .source import has_mangled_name, parse_function
from .type_inference import canonicalize

_dispatchers: dict[tuple[str, str], Dispatcher] = {}


def copy_function(
    function: FunctionType,
    suffix: str,
    namespace: dict[str, object],
    closure: tuple[CellType, ...] | None = None,
) -> FunctionType:
    """Copy `function` with `namespace` as its globals and `suffix` appended to its symbol name.

    Cached kernels share one linker, which keeps the first definition of each symbol, so different code
    must have a different `suffix`.
    """
    namespace["__name__"] = __name__
    copy = FunctionType(function.__code__, namespace, function.__name__, function.__defaults__, closure)
    copy.__qualname__ = f"{function.__name__}_{suffix}"
    return copy


def rewrite_copy(function: FunctionType, suffix: str, namespace: dict[str, object]) -> list[FunctionType]:
    """Like `copy_function`, but rewritten. The functions that were extracted from it follow the copy.

    The caller adds them to `namespace`, with the closure values. The list is empty if it cannot be rewritten.
    """
    code = function.__code__
    definition = parse_function(function)
    if definition is None or has_mangled_name(code):
        return []
    values = get_used_globals(function) | get_closure_values(function)
    definitions = rewrite_function(definition, [*code.co_varnames, *code.co_cellvars], values)
    if not definitions:
        return []
    module_code = compile(ast.Module([*definitions], []), code.co_filename, "exec", dont_inherit=True)
    namespace |= HELPERS
    copies = [
        copy_function(FunctionType(constant, {}), f"{suffix}_rewritten", namespace)
        for constant in module_code.co_consts
        if isinstance(constant, CodeType)
    ]
    copies[0].__defaults__ = function.__defaults__
    return copies


def copy_module(
    module: ModuleType, names: list[str], convert: Callable[[object, list[str]], object]
) -> ModuleType:
    """Copy the attributes of `module` that are in `names`. `convert` gets each value and the other names."""
    copy = ModuleType(module.__name__)
    for name in vars(module).keys() & names:
        setattr(copy, name, convert(vars(module)[name], [other for other in names if other != name]))
    return copy


def get_closure_values(function: FunctionType) -> dict[str, object]:
    cells = function.__closure__ or ()
    return {name: cell.cell_contents for name, cell in zip(function.__code__.co_freevars, cells, strict=True)}


def get_dispatcher(
    function: FunctionType, callers: dict[FunctionType, Dispatcher] | None = None, rewrite: bool = False
) -> Dispatcher:
    """Return the dispatcher for `function`. `callers` holds the dispatchers of the enclosing call chain.

    Numba can cache direct recursion but not mutual recursion. A function that calls one of its `callers`
    is therefore inlined, which leaves a single recursive function. `rewrite` applies the rewriting of
    plain code to one of Arena's own functions.
    """
    callers = callers or {}
    if function in callers:
        return callers[function]
    names = list_code_names(function.__code__)
    used_globals = get_used_globals(function)
    is_mutually_recursive = any(value is caller for value in used_globals.values() for caller in callers)
    rewrite = rewrite or is_plain_style(function.__module__)
    digest = f"{get_digest(function)}_{is_plain_style_enabled():d}{rewrite:d}"
    key = (function.__name__, digest)
    if key in _dispatchers and not is_mutually_recursive:
        return _dispatchers[key]

    namespace: dict[str, object] = {}
    cells = tuple(CellType() for _ in function.__closure__ or ())
    copies = rewrite_copy(function, digest, namespace) if rewrite else []
    copy, *extracted = copies or [copy_function(function, digest, namespace, cells)]
    dispatcher = _create_dispatcher(copy, is_mutually_recursive)
    for part in extracted:
        calls_function = function.__name__ in list_code_names(part.__code__)
        namespace[part.__name__] = _create_dispatcher(part, calls_function)
    callers = callers | {function: dispatcher}
    values = used_globals | get_closure_values(function)
    namespace |= {name: _make_compilable(value, names, callers, rewrite) for name, value in values.items()}
    for name, cell in zip(function.__code__.co_freevars, cells, strict=True):
        cell.cell_contents = namespace[name]
    if not is_mutually_recursive:
        _dispatchers[key] = dispatcher
    return dispatcher


def _create_dispatcher(function: FunctionType, calls_caller: bool) -> Dispatcher:
    options = dict(DEFERRED_OPTIONS)
    if not is_own_file(function.__code__.co_filename):
        options |= {"boundscheck": True, "pipeline_class": CheckedCompiler}
    dispatcher = njit(function, inline="always" if calls_caller else "never", **options)
    disable_literal_specialization(dispatcher)
    return dispatcher


def _make_compilable(
    value: object, names: list[str], callers: dict[FunctionType, Dispatcher], is_plain: bool
) -> object:
    """Return the replacement for a global or closure value. A module keeps only the attributes in `names`."""
    value = unwrap_function(value)
    if isinstance(value, FunctionType) and needs_compilation(value):
        return INTRINSICS.get(value) or get_dispatcher(value, callers)
    if isinstance(value, ModuleType) and needs_compilation(value):
        return copy_module(value, names, partial(_make_compilable, callers=callers, is_plain=is_plain))
    if isinstance(value, memoryview):
        return np.asarray(value)  # Numba embeds a global array as a constant, but not a global buffer.
    return wrap_constant(value) if is_plain else canonicalize(value)
