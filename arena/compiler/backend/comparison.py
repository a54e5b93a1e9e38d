"""Python's ``==`` for the values that Numba's own does not compare: None, sequences and their tuples."""

import operator

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import Context
from numba.extending import intrinsic

from .sequence_emitter import SequenceEmitter, Typed
from .sequence_types import SequenceType, get_python_type
from .sequences import lower, make_code_generator
from .type_inference import TypedIntrinsic


def _is_structured(numba_type: types.Type) -> bool:
    return isinstance(numba_type, SequenceType | types.BaseTuple | types.Optional | types.NoneType)


def emit_operator(emitter: SequenceEmitter, function: object, *operands: Typed) -> ir.Value:
    """Emit Numba's implementation of an operator."""
    context, builder = emitter.context, emitter.builder
    function_type = context.typing_context.resolve_value_type(function)
    operand_types = tuple(operand.type for operand in operands)
    signature = context.typing_context.resolve_function_type(function_type, operand_types, {})
    implementation = context.get_function(function_type, signature)
    context.add_linking_libs(getattr(implementation, "libs", ()))
    pairs = zip(operands, signature.args, strict=True)
    return implementation(builder, [context.cast(builder, *each, target) for each, target in pairs])


@lower(bool, types.NoneType)
def _lower_none_truth(emitter: SequenceEmitter, value: Typed) -> ir.Value:
    return cgutils.false_bit


def _emit_equality(emitter: SequenceEmitter, first: Typed, second: Typed) -> ir.Value:
    builder = emitter.builder
    if isinstance(second.type, types.Optional) and not isinstance(first.type, types.Optional):
        first, second = second, first
    if isinstance(first.type, types.Optional):
        has_value, value = emitter.unpack_optional(first)
        result = cgutils.alloca_once(builder, cgutils.bool_t)
        with builder.if_else(has_value) as (if_value, if_none):
            with if_value:
                builder.store(_emit_equality(emitter, value, second), result)
            with if_none:
                builder.store(_emit_equality(emitter, Typed(None, types.none), second), result)
        return builder.load(result)
    if types.none in (first.type, second.type):
        return cgutils.bool_t(first.type == second.type)
    if get_python_type(first.type) is not get_python_type(second.type):
        return cgutils.false_bit
    if get_python_type(first.type):
        return _emit_sequence_equality(emitter, first, second)
    return emit_operator(emitter, operator.eq, first, second)


def _emit_sequence_equality(emitter: SequenceEmitter, first: Typed, second: Typed) -> ir.Value:
    builder = emitter.builder
    if isinstance(second.type, types.BaseTuple):
        first, second = second, first
    length = emitter.get_length(first)
    has_same_length = builder.icmp_signed("==", length, emitter.get_length(second))
    result = cgutils.alloca_once_value(builder, has_same_length)

    def compare_items(item: Typed, other_item: Typed) -> None:
        builder.store(builder.and_(builder.load(result), _emit_equality(emitter, item, other_item)), result)

    with builder.if_then(has_same_length):
        if isinstance(second.type, types.BaseTuple):
            for pair in zip(emitter.unpack_tuple(first), emitter.unpack_tuple(second), strict=False):
                compare_items(*pair)
        elif isinstance(first.type, types.BaseTuple):
            for index, item in enumerate(emitter.unpack_tuple(first)):
                compare_items(item, emitter.get_item(second, length.type(index)))
        else:
            with cgutils.for_range(builder, length) as loop:
                compare_items(emitter.get_item(first, loop.index), emitter.get_item(second, loop.index))
    return builder.load(result)


def _type_comparison(
    context: Context, function: object, first: types.Type, second: types.Type
) -> TypedIntrinsic | None:
    has_array = isinstance(first, types.Array) or isinstance(second, types.Array)
    if has_array or not (_is_structured(first) or _is_structured(second)):
        signature = context.resolve_function_type(function, (first, second), {})
        return signature and (
            signature.return_type(first, second),
            make_code_generator(lambda emitter, *operands: emit_operator(emitter, function, *operands)),
        )

    def emit(emitter: SequenceEmitter, first: Typed, second: Typed) -> ir.Value:
        result = _emit_equality(emitter, first, second)
        return result if function is operator.eq else emitter.builder.not_(result)

    return types.boolean(first, second), make_code_generator(emit)


@intrinsic
def is_equal(context: Context, first: types.Type, second: types.Type) -> TypedIntrinsic | None:
    return _type_comparison(context, operator.eq, first, second)


@intrinsic
def is_unequal(context: Context, first: types.Type, second: types.Type) -> TypedIntrinsic | None:
    return _type_comparison(context, operator.ne, first, second)


@intrinsic
def unwrap_optional(_: Context, value: types.Type) -> TypedIntrinsic | None:
    """Return a `value` that is known not to be None, as a type that is not optional."""
    if value == types.none:
        return None
    result_type = value.type if isinstance(value, types.Optional) else value
    return result_type(value), make_code_generator(lambda emitter, value: emitter.convert(value, result_type))
