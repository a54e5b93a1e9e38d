"""Builds the function through which Python calls a kernel."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from types import FunctionType
from typing import Any, cast

from llvmlite import ir
from numba import njit, types
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.extending import intrinsic

from ...errors import InputError
from . import attributes, record_methods  # noqa: F401 (they register attributes with Numba)
from .cache import load_or_compile
from .cache_key import compute_kernel_key
from .diagnostics import create_compile_error, create_state_error
from .dispatchers import copy_function, get_dispatcher
from .error_locations import add_error_location
from .intrinsics import WORD
from .numba_compat.accessors import CompiledFunction, compile_overload
from .numba_compat.pipeline import KernelCompiler
from .object_layout import ObjectStruct, ObjectType
from .plain_style import disable_plain_style
from .sequence_emitter import SequenceEmitter, Typed
from .sequence_types import strip_field_names
from .type_inference import TypedIntrinsic, infer_type
from .value_types import create_argument_converter, find_state_type

_entry_points: dict[str, CompiledFunction] = {}

# `_call_kernel` is copied for each kernel with these two globals set.
_kernel: Callable[..., object]
_unpack_arguments: Callable[[int, tuple[object, ...]], tuple[object, ...]]


def _call_kernel(address: int, args: tuple[object, ...]) -> object:
    return _kernel(*_unpack_arguments(address, args))  # noqa: F821


def compile_kernel(
    function: Callable[..., object], subject: object, example_args: tuple[object, ...]
) -> Callable[..., Any]:
    """Compile ``function(subject, *args)`` for the types of `example_args`, or load it from the cache."""
    function = cast(FunctionType, function)
    struct = ObjectStruct(subject)
    args_type = _infer_arguments_type(example_args, struct.state_types)
    key = compute_kernel_key(function, struct.type, args_type)
    if key not in _entry_points:
        _entry_points[key] = load_or_compile(
            key,
            lambda: _compile_with_fallback(function, key, subject, struct.type, example_args, args_type),
            f"{function.__qualname__}({struct.type.cls.__name__}) [{key[:8]}]",
        )
    call = _entry_points[key].call
    convert = create_argument_converter(args_type) if struct.state_types else None

    def call_kernel(*args: object) -> object:
        try:
            return call(struct.address, convert(args) if convert else args)
        except BaseException as error:
            add_error_location(error)
            raise

    # For a caller that counts nanoseconds: it takes a tuple of arguments, and adds no location to an error.
    vars(call_kernel)["raw"] = partial(call, struct.address)
    return call_kernel


def _infer_arguments_type(args: tuple[object, ...], state_types: Sequence[types.Type]) -> types.BaseTuple:
    """Infer the type of each of `args`. One that is a state of a game has that game's state type."""
    argument_types = [find_state_type(argument, state_types) or infer_type(argument) for argument in args]
    if None in argument_types:
        raise create_state_error(args)
    return types.BaseTuple.from_types(argument_types)


def _compile_with_fallback(
    function: FunctionType,
    key: str,
    subject: object,
    subject_type: ObjectType,
    example_args: tuple[object, ...],
    args_type: types.BaseTuple,
) -> CompiledFunction:
    """Compile in the plain style or, failing that, with Numba's own lists and fixed-length tuples."""
    try:
        return _compile_entry_point(function, key, subject_type, args_type)
    except InputError:
        with disable_plain_style(), suppress(InputError):
            fixed_args_type = _infer_arguments_type(example_args, ())
            return _compile_entry_point(function, f"{key}_fixed", ObjectStruct(subject).type, fixed_args_type)
        raise


def _compile_entry_point(
    function: FunctionType, key: str, subject_type: ObjectType, args_type: types.BaseTuple
) -> CompiledFunction:
    @intrinsic
    def unpack_arguments(_: Context, address: types.Integer, args: types.BaseTuple) -> TypedIntrinsic:
        """Convert the struct's address to `subject_type`, and plain tuples back to named tuples."""

        def emit(
            context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Sequence[ir.Value]
        ) -> ir.Value:
            named_args = SequenceEmitter(context, builder).convert(Typed(values[1], args), args_type)
            items = [builder.extract_value(named_args, index) for index in range(len(args_type))]
            pointer = builder.inttoptr(values[0], WORD.as_pointer())
            return context.make_tuple(builder, signature.return_type, [pointer, *items])

        return types.Tuple([subject_type, *args_type])(address, args), emit

    try:
        namespace = {"_kernel": get_dispatcher(function), "_unpack_arguments": unpack_arguments}
        entry_function = copy_function(cast(FunctionType, _call_kernel), key, namespace)
        dispatcher = njit(entry_function, no_cfunc_wrapper=True, pipeline_class=KernelCompiler)
        return compile_overload(dispatcher, (types.int64, strip_field_names(args_type)))
    except InputError, MemoryError:
        raise
    except Exception as error:  # Numba also raises built-in exceptions, such as NotImplementedError.
        raise create_compile_error(error) from error
