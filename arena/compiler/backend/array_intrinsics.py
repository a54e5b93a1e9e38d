"""LLVM implementations of the primitives that fill arrays."""

from collections.abc import Sequence
from functools import reduce

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.extending import intrinsic

from .block_pool import WORD
from .type_inference import TypedIntrinsic

BYTE, DOUBLE_WORD = ir.IntType(8), ir.IntType(128)
VECTOR_BYTES = 32


def emit_row_address(
    context: BaseContext, builder: ir.IRBuilder, array_type: types.Array, rows: ir.Value, index: ir.Value
) -> ir.Value:
    """Emit the address of ``rows[index]``."""
    array = context.make_array(array_type)(context, builder, rows)
    offset = builder.mul(index, builder.extract_value(array.strides, 0))
    return cgutils.pointer_add(builder, array.data, offset, cgutils.voidptr_t)


def _emit_byte_copy(builder: ir.IRBuilder, target: ir.Value, source: ir.Value, byte_count: ir.Value) -> None:
    """Copy in disjoint chunks, so that each load from a recent copy matches one store and is forwarded.

    The chunks of ``memcpy`` overlap, and a load that spans two pending stores stalls the CPU.
    """

    def copy_chunk(chunk_bytes: int, offset: ir.Value) -> None:
        pointer_type = ir.VectorType(BYTE, chunk_bytes).as_pointer()
        chunk = builder.load(cgutils.pointer_add(builder, source, offset, pointer_type), align=1)
        builder.store(chunk, cgutils.pointer_add(builder, target, offset, pointer_type), align=1)

    with cgutils.for_range(builder, builder.udiv(byte_count, WORD(VECTOR_BYTES))) as loop:
        copy_chunk(VECTOR_BYTES, builder.mul(loop.index, WORD(VECTOR_BYTES)))
    for chunk_bytes in (16, 8, 4, 2, 1):
        with builder.if_then(cgutils.is_not_null(builder, builder.and_(byte_count, WORD(chunk_bytes)))):
            copy_chunk(chunk_bytes, builder.and_(byte_count, WORD(-2 * chunk_bytes)))


@intrinsic
def copy_into(
    _: Context, rows: types.Array, index: types.Integer, array: types.Array
) -> TypedIntrinsic | None:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        source = context.make_array(array)(context, builder, args[2])
        _, *shape = cgutils.unpack_tuple(builder, context.make_array(rows)(context, builder, args[0]).shape)
        item_count = reduce(builder.mul, shape)
        with cgutils.if_unlikely(builder, builder.icmp_signed("!=", source.nitems, item_count)):
            context.call_conv.return_user_exc(
                builder, ValueError, ("every observation must have the same shape",)
            )
        row = emit_row_address(context, builder, rows, *args[:2])
        if array.dtype == rows.dtype:
            _emit_byte_copy(builder, row, source.data, builder.mul(source.nitems, source.itemsize))
        else:  # Numba ignores the dtype in ``np.array([x for x in xs], dtype)``.
            row = builder.bitcast(row, context.get_data_type(rows.dtype).as_pointer())
            with cgutils.for_range(builder, source.nitems) as loop:
                item = context.unpack_value(builder, array.dtype, builder.gep(source.data, [loop.index]))
                item = context.cast(builder, item, array.dtype, rows.dtype)
                context.pack_value(builder, rows.dtype, item, builder.gep(row, [loop.index]))
        return context.get_dummy_value()

    return (types.none(rows, types.int64, array), emit) if array.layout == "C" else None


def _emit_bit_vector(
    builder: ir.IRBuilder, source_bytes: ir.Value, bit_indices: Sequence[ir.Value]
) -> ir.Value:
    """Emit a vector of bytes with the bit of the vector `source_bytes` at each of `bit_indices`.

    For constant indices, LLVM reduces it to a byte shuffle, a mask and a comparison.
    """
    vector_type = ir.VectorType(BYTE, len(bit_indices))
    selected_bytes = masks = zeros = vector_type(None)
    for lane, bit_index in enumerate(bit_indices):
        byte = builder.extract_element(source_bytes, builder.lshr(bit_index, WORD(3)))
        mask = builder.shl(BYTE(1), builder.and_(builder.trunc(bit_index, BYTE), BYTE(7)))
        selected_bytes = builder.insert_element(selected_bytes, byte, WORD(lane))
        masks = builder.insert_element(masks, mask, WORD(lane))
    return builder.zext(builder.icmp_unsigned("!=", builder.and_(selected_bytes, masks), zeros), vector_type)


@intrinsic
def unpack_into(
    _: Context, planes: types.Array, index: types.Integer, bit_indices: types.Array, boards: types.BaseTuple
) -> TypedIntrinsic | None:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        indices = context.make_array(bit_indices)(context, builder, args[2])
        with cgutils.if_unlikely(builder, builder.icmp_signed(">", indices.nitems, WORD(WORD.width))):
            context.call_conv.return_user_exc(builder, ValueError, ("a bitboard has at most 64 cells",))
        low, high = (builder.zext(board, DOUBLE_WORD) for board in cgutils.unpack_tuple(builder, args[3]))
        bits = builder.or_(low, builder.shl(high, DOUBLE_WORD(WORD.width)))

        def emit_bit_index(lane: int) -> ir.Value:
            """Emit an index into both boards. Lanes past the second plane are never stored."""
            cell = builder.urem(WORD(lane), indices.nitems)
            is_second_plane = builder.zext(builder.icmp_signed(">=", WORD(lane), indices.nitems), WORD)
            bit_index = builder.load(builder.gep(indices.data, [cell]))
            return builder.add(bit_index, builder.mul(is_second_plane, WORD(WORD.width)))

        source_bytes = builder.bitcast(bits, ir.VectorType(BYTE, 16))
        cells = _emit_bit_vector(builder, source_bytes, [*map(emit_bit_index, range(2 * WORD.width))])
        row = emit_row_address(context, builder, planes, *args[:2])
        _emit_byte_copy(
            builder, row, cgutils.alloca_once_value(builder, cells), builder.mul(indices.nitems, WORD(2))
        )
        return context.get_dummy_value()

    signature = types.none(planes, types.int64, bit_indices, types.UniTuple(types.int64, 2))
    return (signature, emit) if bit_indices.layout == "C" else None
