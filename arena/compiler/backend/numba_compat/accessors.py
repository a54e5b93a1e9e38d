"""Typed access to Numba's dispatchers, contexts and intermediate representation."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from llvmlite import ir
from numba import types
from numba.core import ir as numba_ir
from numba.core.base import BaseContext
from numba.core.cgutils import ValueStructProxy
from numba.core.compiler import CompileResult
from numba.core.dispatcher import Dispatcher
from numba.core.ir import SetAttr
from numba.core.lowering import Lower as Lower
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.unsafe.eh import end_try_block, mark_try_block
from numba.np.arrayobj import populate_array

type ArgumentTypes = tuple[types.Type, ...]


class CompiledFunction(NamedTuple):
    """Machine code that Python can call without a dispatcher's type resolution."""

    call: Callable[..., object]
    result: CompileResult
    """Keeps the machine code alive."""


def compile_overload(dispatcher: Dispatcher, argument_types: ArgumentTypes) -> CompiledFunction:
    """Compile `dispatcher` for `argument_types`."""
    dispatcher.compile(argument_types)
    result = dispatcher.overloads[argument_types]
    return CompiledFunction(result.entry_point, result)


def compile_uncached(dispatcher: Dispatcher, argument_types: ArgumentTypes) -> CompileResult:
    """Compile the function of `dispatcher`, which remembers neither the result nor a failure."""
    dispatcher.typingctx.callstack._fail_cache.clear()
    return dispatcher._compiler._compile_core(argument_types, None)


def infer_partial_return_type(dispatcher: Dispatcher, argument_types: ArgumentTypes) -> types.Type | None:
    """Unify the return statements that can be typed so far, in a function that is being compiled."""
    frame = dispatcher.typingctx.callstack.match(dispatcher.py_func, argument_types)
    try:
        return frame.typeinfer.return_types_from_partial()
    finally:
        dispatcher.typingctx.callstack._fail_cache.clear()  # The recursive calls have failed only for now.


def list_function_names(result: CompileResult) -> list[str]:
    """List the symbols of the functions that compiled code defines or declares."""
    return [function.name for function in result.library._final_module.functions]


class AttributeStore(NamedTuple):
    """An assignment to an attribute."""

    name: str
    field_type: types.Type
    value_type: types.Type
    location: str


def list_attribute_stores(result: CompileResult) -> list[AttributeStore]:
    """List the assignments to attributes in a compiled function."""
    annotation = result.type_annotation
    return [
        AttributeStore(
            statement.attr,
            annotation.calltypes[statement].args[1],
            annotation.typemap[statement.value.name],
            f"{statement.loc.filename}, line {statement.loc.line}",
        )
        for block in annotation.blocks.values()
        for statement in block.find_insts(SetAttr)
    ]


def initialize_runtime() -> None:
    """Initialize the runtime that compiled code links against.

    Numba's public path also imports its whole compiler, which doubles the start-up time.
    """
    rtsys.initialize(cpu_target.target_context)


def describe_target() -> str:
    """Return the LLVM triple, CPU name and CPU features that kernels are compiled for."""
    return str(cpu_target.target_context.codegen().magic_tuple())


def get_target_context() -> BaseContext:
    """Return the context that knows the sizes of compiled values."""
    return cpu_target.target_context


def get_target_cpu(context: BaseContext) -> tuple[str, str]:
    """Return the LLVM name and feature string of the CPU that `context` compiles for."""
    _, cpu_name, cpu_features = context.codegen().magic_tuple()
    return cpu_name, cpu_features


def get_struct_value(struct: ValueStructProxy) -> ir.Value:
    """Return the LLVM value that `struct` holds."""
    return struct._getvalue()


def emit_array_view(
    context: BaseContext,
    builder: ir.IRBuilder,
    array_type: types.Array,
    data: ir.Value,
    shape: Sequence[ir.Value],
    strides: Sequence[ir.Value],
) -> ir.Value:
    """Emit a C-contiguous array over the memory at `data`, without a reference count."""
    array = context.make_array(array_type)(context, builder)
    populate_array(array, data, shape, strides, strides[-1], None)
    return get_struct_value(array)


def is_try_statement(instruction: numba_ir.Inst) -> bool:
    """Whether `instruction` starts the body of a `try` statement."""
    value = instruction.value if isinstance(instruction, numba_ir.Assign) else None
    return isinstance(value, numba_ir.Global) and value.value is mark_try_block


def leave_try_block(lower: Lower) -> None:
    """Make an exception in the block that is being lowered propagate, instead of reaching a handler."""
    vars(lower.builder).pop("_in_try_block", None)


def is_try_marker(function: object) -> bool:
    """Whether a call of `function` starts or ends a try block."""
    return function is mark_try_block or function is end_try_block


def list_saved_variables(lower: Lower, expression: numba_ir.Yield) -> list[str]:
    """List the variables that a generator keeps while it is suspended at `expression`."""
    return list(lower.generator_info.yield_points[expression.index].live_vars)
