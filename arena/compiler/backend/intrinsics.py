"""LLVM implementations of `arena.core.primitives` and of state flattening."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.extending import intrinsic, overload

from ...core import primitives, state_hash
from .array_intrinsics import copy_into, emit_row_address, unpack_into
from .lowering import VECTORIZE_METADATA
from .numba_compat.accessors import get_target_cpu
from .records import emit_float_decoding, emit_float_encoding, type_flattening, type_unflattening
from .sequence_types import ViewType, is_fixed_size
from .sequences import type_replacement
from .type_inference import TypedIntrinsic, make_cast_intrinsic, widen_type

WORD = ir.IntType(64)
CPUS_WITH_SLOW_PDEP = ("bdver4", "znver1", "znver2")


@intrinsic
def wrap(_: Context, value: types.Type) -> TypedIntrinsic:
    return make_cast_intrinsic(value, types.int64)


@intrinsic
def shift_right(_: Context, bits: types.Integer, count: types.Integer) -> TypedIntrinsic:
    return types.int64(types.int64, types.int64), lambda _, builder, __, args: builder.lshr(*args)


@intrinsic
def popcount(_: Context, bits: types.Integer) -> TypedIntrinsic:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(*args)


@intrinsic
def lowest_bit(_: Context, bits: types.Integer) -> TypedIntrinsic:
    return types.int64(types.int64), lambda _, builder, __, args: builder.cttz(*args, cgutils.false_bit)


@intrinsic
def highest_bit(_: Context, bits: types.Integer) -> TypedIntrinsic:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        return builder.sub(WORD(63), builder.ctlz(*args, cgutils.false_bit))

    return types.int64(types.int64), emit


@intrinsic
def nth_bit(_: Context, bits: types.Integer, skip_count: types.Integer) -> TypedIntrinsic:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        cpu_name, cpu_features = get_target_cpu(context)
        if "+bmi2" not in cpu_features or cpu_name in CPUS_WITH_SLOW_PDEP:
            return context.compile_internal(builder, primitives.select_set_bit, signature, args)
        function_type = ir.FunctionType(WORD, [WORD, WORD])
        pdep = cgutils.get_or_insert_function(builder.module, function_type, "llvm.x86.bmi.pdep.64")
        return builder.call(pdep, [builder.shl(WORD(1), args[1]), args[0]])

    return types.int64(types.int64, types.int64), emit


@intrinsic
def replaced(_: Context, items: types.BaseTuple, index: types.Integer, item: types.Type) -> TypedIntrinsic:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        old_items, target_index, new_item = args
        new_items = [
            builder.select(builder.icmp_signed("==", target_index, WORD(position)), new_item, old_item)
            for position, old_item in enumerate(cgutils.unpack_tuple(builder, old_items))
        ]
        return context.make_tuple(builder, signature.return_type, new_items)

    if isinstance(items, ViewType):
        return type_replacement(items, item)
    tuple_type = widen_type(items)
    return tuple_type(tuple_type, types.int64, tuple_type.dtype if len(items) else item), emit


@intrinsic
def as_floats(_: Context, numbers: types.BaseTuple) -> TypedIntrinsic:
    return make_cast_intrinsic(numbers, types.UniTuple(types.float64, len(numbers)))


@overload(primitives.widen_integers, strict=False)
def _select_widening(array: types.Type) -> Callable[..., object]:
    if isinstance(array, types.Array) and isinstance(array.dtype, types.Integer):
        return lambda array: array.astype(np.int64)
    return lambda array: array


@intrinsic
def prefetch(_: Context, rows: types.Array, index: types.Integer) -> TypedIntrinsic:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        address = emit_row_address(context, builder, rows, *args)
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        instruction = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        read_access, high_locality, data_cache = (cgutils.int32_t(flag) for flag in (0, 3, 1))
        builder.call(instruction, [address, read_access, high_locality, data_cache])
        return context.get_dummy_value()

    return types.none(rows, types.int64), emit


@intrinsic
def vectorize_loops(_: Context) -> TypedIntrinsic:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        builder.function.set_metadata(VECTORIZE_METADATA, builder.module.add_metadata([]))
        return context.get_dummy_value()

    return types.none(), emit


@intrinsic
def now(_: Context) -> TypedIntrinsic:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        python_api = context.get_python_api(builder)
        function = python_api.unserialize(python_api.serialize_object(primitives.read_clock))
        result = python_api.call_function_objargs(function, ())
        python_api.decref(function)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)
        seconds = python_api.float_as_double(result)
        python_api.decref(result)
        return seconds

    return types.float64(), emit


def _emit_words(
    context: BaseContext, builder: ir.IRBuilder, value: ir.Value, value_type: types.Type
) -> Iterator[ir.Value]:
    if isinstance(value_type, types.Float):
        yield emit_float_encoding(builder, context.cast(builder, value, value_type, types.float64))
    elif not isinstance(value_type, types.BaseTuple):
        yield context.cast(builder, value, value_type, types.int64)
    else:
        for item, item_type in zip(cgutils.unpack_tuple(builder, value), value_type, strict=True):
            yield from _emit_words(context, builder, item, item_type)
            if isinstance(item_type, types.BaseTuple):
                yield WORD(len(item_type))


def _count_words(value_type: types.Type) -> int:
    if not isinstance(value_type, types.BaseTuple):
        return 1
    return sum(_count_words(item_type) + isinstance(item_type, types.BaseTuple) for item_type in value_type)


@intrinsic
def flatten_state(_: Context, state: types.Type) -> TypedIntrinsic:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        words = list(_emit_words(context, builder, args[0], state))
        return context.make_tuple(builder, signature.return_type, words)

    if not is_fixed_size(state):
        return type_flattening(state)
    return types.UniTuple(types.int64, _count_words(state))(state), emit


@intrinsic
def unflatten_state(
    _: Context, template: types.Type, rows: types.Array, index: types.Integer
) -> TypedIntrinsic:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        row = builder.bitcast(emit_row_address(context, builder, rows, *args[1:]), WORD.as_pointer())
        columns = count()

        def emit_value(value_type: types.Type, is_nested: bool) -> ir.Value:
            if isinstance(value_type, types.BaseTuple):
                items = [emit_value(item_type, is_nested=True) for item_type in value_type]
                if is_nested:
                    next(columns)
                return context.make_tuple(builder, value_type, items)
            word = builder.load(cgutils.gep(builder, row, next(columns)))
            if isinstance(value_type, types.Float):
                return emit_float_decoding(builder, word)
            return context.cast(builder, word, types.int64, value_type)

        return emit_value(template, is_nested=False)

    if not is_fixed_size(template):
        return type_unflattening(template, rows)
    return template(template, rows, types.int64), emit


INTRINSICS: dict[object, object] = {
    primitives.wrap: wrap,
    primitives.shift_right: shift_right,
    primitives.popcount: popcount,
    primitives.lowest_bit: lowest_bit,
    primitives.highest_bit: highest_bit,
    primitives.select_set_bit: nth_bit,
    primitives.replaced: replaced,
    primitives.as_floats: as_floats,
    primitives.widen_integers: primitives.widen_integers,
    primitives.prefetch: prefetch,
    primitives.vectorize_loops: vectorize_loops,
    primitives.read_clock: now,
    primitives.copy_into: copy_into,
    primitives.unpack_into: unpack_into,
    state_hash.unflatten_state: unflatten_state,
    state_hash.flatten_state: flatten_state,
}
