"""Compiles an agent's functions, which may recurse through methods, each other and several signatures.

Numba's own recursion needs the final return type from the base case alone. Here a recursive call assumes
that type, and the function is compiled again until the assumption holds. Every call is to a symbol that
the entry point defines, so the kernel has no address to resolve at run time and can be cached.
"""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import CellType, FunctionType, ModuleType
from typing import NamedTuple

from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.compiler import CompileResult
from numba.core.dispatcher import Dispatcher
from numba.core.errors import TypingError
from numba.core.typing import Context, Signature, fold_arguments
from numba.core.typing.templates import AbstractTemplate
from numba.extending import lower_builtin, typeof_impl

from ...errors import InputError
from ...utils.introspection import get_used_globals, list_code_names
from .cache_key import get_digest, hash_layout, needs_compilation, unwrap_function
from .clocks import CLOCK_REPLACEMENTS
from .diagnostics import create_compile_error
from .dispatchers import copy_module, get_dispatcher
from .numba_compat.accessors import (
    ArgumentTypes,
    compile_uncached,
    infer_partial_return_type,
    list_attribute_stores,
    list_function_names,
)
from .type_inference import widen_type

MAX_RECOMPILATIONS = 8
_FAILURE_PATTERN = re.compile(r"<failure (\w+)>")


class LinkedFunction:
    """A function as compiled code sees it. `__name__` identifies its code in cache keys."""

    def __init__(self, function: FunctionType, name: str, dispatcher: Dispatcher | None = None) -> None:
        self.function, self.__name__, self._dispatcher = function, name, dispatcher
        linked_function = self

        class CallTemplate(AbstractTemplate):
            key = linked_function

            def generic(self, args: ArgumentTypes, keywords: Mapping[str, types.Type]) -> Signature:
                return resolve_call(self.context, linked_function, args, keywords)

        self.type = types.Function(CallTemplate)
        lower_builtin(self, types.VarArg(types.Any))(self.emit_call)

    def get_dispatcher(self) -> Dispatcher:
        """The comprehensions that are extracted from the function may recurse, so they are linked too."""
        if self._dispatcher is None:
            self._dispatcher = get_dispatcher(self.function)
            namespace = self._dispatcher.py_func.__globals__
            for name, value in list(namespace.items()):
                if isinstance(value, Dispatcher) and value.py_func.__globals__ is namespace:
                    namespace[name] = LinkedFunction(value.py_func, f"{self.__name__}{name}", value)
        return self._dispatcher

    def emit_call(
        self, context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        overload = _Overload(self, signature.args)
        function = _declare_symbol(context, builder.module, overload, signature.return_type)
        status, result = context.call_conv.call_function(
            builder, function, signature.return_type, signature.args, args
        )
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return result


@typeof_impl.register(LinkedFunction)
def _get_function_type(function: LinkedFunction, _: object) -> types.Type:
    return function.type


class _Overload(NamedTuple):
    callee: LinkedFunction
    argument_types: ArgumentTypes

    @property
    def symbol(self) -> str:
        return f"linked_{hash_layout([self.callee.__name__, self.argument_types])}"


@dataclass
class _LinkerState:
    """Numba's compiler lock guards it."""

    definitions: dict[_Overload, CompileResult] = field(default_factory=dict)
    active_overloads: list[_Overload] = field(default_factory=list)
    """The overloads that are being compiled, outermost first."""
    assumed_return_types: dict[_Overload, types.Type] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    """The error message for each symbol. Numba's errors carry only the symbol, since it reformats them."""
    calls_by_symbol: dict[str, tuple[_Overload, types.Type]] = field(default_factory=dict)
    """The overload and the return type that each declared symbol stands for."""
    is_inferring_base_case: bool = False


_state = _LinkerState()
_linked_functions: dict[str, LinkedFunction] = {}


def link_function(function: FunctionType) -> LinkedFunction:
    """Return the compiled form of `function`, with the current values of its globals."""
    # A raised exception is pickled with the name of its module.
    name = f"{function.__name__}_{hash_layout([get_digest(function), function.__module__])}"
    if name not in _linked_functions:
        namespace: dict[str, object] = {"__name__": function.__module__}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = FunctionType(function.__code__, namespace, function.__name__, function.__defaults__, cells)
        copy.__kwdefaults__ = {"is_linked": True}  # With its own digest, it shares no dispatcher with a game.
        _linked_functions[name] = LinkedFunction(copy, name)
        names = list_code_names(function.__code__)
        namespace |= {key: _link_value(value, names) for key, value in get_used_globals(function).items()}
        for cell, original_cell in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = _link_value(original_cell.cell_contents, names)
    return _linked_functions[name]


def _link_value(value: object, names: list[str]) -> object:
    value = unwrap_function(value)
    if not isinstance(value, FunctionType | ModuleType):
        return CLOCK_REPLACEMENTS.get(id(value), value)
    module_name = value.__name__ if isinstance(value, ModuleType) else value.__module__
    if module_name != "time" and (not needs_compilation(value) or module_name.partition(".")[0] == "arena"):
        return value
    if isinstance(value, FunctionType):
        return value if inspect.isgeneratorfunction(value) else link_function(value)
    return copy_module(value, names, _link_value)


def resolve_call(
    context: Context, callee: LinkedFunction, args: ArgumentTypes, keywords: Mapping[str, types.Type]
) -> Signature:
    """Compile `callee` for a call, unless that is done or in progress, and return the call's signature."""
    python_signature = inspect.signature(callee.function)

    def reject_variadic(*_: object) -> None:
        raise TypingError(f"{callee.function.__name__} has a *args parameter")

    argument_types = fold_arguments(
        python_signature,
        args,
        keywords,
        lambda _, __, argument_type: widen_type(argument_type),
        lambda _, __, default: typeof(default),
        reject_variadic,
    )
    overload = _select_overload(context, _Overload(callee, tuple(argument_types)))
    if overload in _state.active_overloads:
        return_type = _assume_return_type(overload)
    else:
        if overload not in _state.definitions:
            _define_overload(overload)
        return_type = _state.definitions[overload].signature.return_type
    return Signature(return_type, overload.argument_types, None, python_signature)


def _select_overload(context: Context, requested: _Overload) -> _Overload:
    """Prefer an active overload with wider types, so that ``search(0)`` inside ``search(0.5)`` adds none."""
    if requested not in _state.definitions and requested not in _state.active_overloads:
        for active in _state.active_overloads:
            pairs = zip(requested.argument_types, active.argument_types, strict=False)
            if active.callee is requested.callee and all(
                given == expected
                or (given != types.none and context.unify_pairs(given, expected) == expected)
                for given, expected in pairs
            ):
                return active
    return requested


def _assume_return_type(overload: _Overload) -> types.Type:
    if overload not in _state.assumed_return_types:
        if _state.is_inferring_base_case:
            raise TypingError("the return type of a recursive call is not known yet")
        _state.is_inferring_base_case, failures = True, dict(_state.failures)
        try:
            dispatcher = overload.callee.get_dispatcher()
            return_type = infer_partial_return_type(dispatcher, overload.argument_types)
        finally:
            _state.is_inferring_base_case, _state.failures = False, failures
        _state.assumed_return_types[overload] = types.float64 if return_type is None else return_type
    return _state.assumed_return_types[overload]


def _define_overload(overload: _Overload) -> None:
    if overload.symbol not in _state.failures:
        definitions = dict(_state.definitions)
        _state.active_overloads.append(overload)
        try:
            _state.definitions[overload] = _compile_until_stable(overload)
            return
        except Exception as error:
            # What was compiled meanwhile may call this overload.
            _state.definitions = definitions
            _state.assumed_return_types.pop(overload, None)
            _state.failures[overload.symbol] = describe_failure(error, overload.callee.function)
        finally:
            _state.active_overloads.pop()
    raise TypingError(f"<failure {overload.symbol}>")


def _compile_until_stable(overload: _Overload) -> CompileResult:
    definitions, failures = _state.definitions, _state.failures
    for _ in range(MAX_RECOMPILATIONS):
        _state.definitions, _state.failures = dict(definitions), dict(failures)
        result = compile_uncached(overload.callee.get_dispatcher(), overload.argument_types)
        return_type = result.signature.return_type
        if _state.assumed_return_types.get(overload, return_type) == return_type:
            _validate_attribute_stores(result)
            return result
        _state.assumed_return_types[overload] = return_type
    raise TypingError("its return type grows with each level of recursion")


def _validate_attribute_stores(result: CompileResult) -> None:
    """Refuse an assignment that Numba would truncate."""
    for store in list_attribute_stores(result):
        field_type, value_type = (
            store.field_type,
            widen_type(getattr(store.value_type, "type", store.value_type)),
        )
        if isinstance(field_type, types.Optional):
            field_type = field_type.type
        if field_type != types.float64 and value_type not in (field_type, types.boolean, types.none):
            raise InputError(
                f"{store.location}: the attribute {store.name} has type {field_type}, but is assigned a "
                f"value of type {value_type}; initialise it with that type, such as 0.0 for a float"
            )


def describe_failure(error: Exception, function: FunctionType) -> str:
    """Return the message for the innermost function that failed to compile."""
    if (match := _FAILURE_PATTERN.search(str(error))) and match[1] in _state.failures:
        return _state.failures[match[1]]
    code = function.__code__
    details = str(error) if isinstance(error, InputError) else create_compile_error(error).description
    return f"{function.__name__} ({code.co_filename}, line {code.co_firstlineno}) does not compile: {details}"


def resolve_entry_call(context: Context, callee: LinkedFunction, args: ArgumentTypes) -> Signature:
    """Like `resolve_call`, for a call from Python, but raise `InputError` if compilation fails."""
    try:
        return resolve_call(context, callee, args, {})
    except TypingError as error:
        raise InputError(describe_failure(error, callee.function)) from None
    finally:
        _state.failures = {}


def emit_definitions(
    context: BaseContext, module: ir.Module, callee: LinkedFunction, argument_types: ArgumentTypes
) -> None:
    """Define, in `module`, the symbol of an overload and of each one that it reaches."""
    overloads = [_Overload(callee, argument_types)]
    for overload in overloads:
        result = _state.definitions[overload]
        overloads += [each for each in _list_callees(result) if each not in overloads]
        context.add_linking_libs([result.library])
        thunk = _declare_symbol(context, module, overload, result.signature.return_type)
        thunk.attributes.add("alwaysinline")
        builder = ir.IRBuilder(thunk.append_basic_block())
        builder.ret(builder.call(context.declare_function(module, result.fndesc), thunk.args))


def _list_callees(result: CompileResult) -> Iterator[_Overload]:
    """A call may be in a generator or a closure, which Numba does not compile again with its caller."""
    for symbol in filter(_state.calls_by_symbol.__contains__, list_function_names(result)):
        overload, return_type = _state.calls_by_symbol[symbol]
        if overload not in _state.definitions:
            _define_overload(overload)
        if _state.definitions[overload].signature.return_type != return_type:
            raise InputError(
                f"{overload.callee.function.__name__} recurses through a generator or a nested function, "
                "and its base case returns another type; return one type, such as 0.0 for a float"
            )
        yield overload


def _declare_symbol(
    context: BaseContext, module: ir.Module, overload: _Overload, return_type: types.Type
) -> ir.Function:
    function_type = context.call_conv.get_function_type(return_type, overload.argument_types)
    symbol = f"{overload.symbol}_{hash_layout(return_type)}"
    _state.calls_by_symbol[symbol] = overload, return_type
    return cgutils.get_or_insert_function(module, function_type, symbol)
