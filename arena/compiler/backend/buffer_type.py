"""Faster indexing for the arrays from `allocate_buffer`, whose indices are never negative."""

import operator
from collections.abc import Sequence

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Signature
from numba.extending import lower_builtin, models, register_model
from numpy.typing import NDArray

from .numba_compat.accessors import emit_array_view

MAX_CONSTANT_WIDTH = 8


class BufferType(types.Array):
    """An array without negative indices. `width` is the column count of a narrow 2-D array, or else 0."""

    def __init__(self, array: NDArray[np.generic]) -> None:
        self.width = array.shape[1] if array.ndim == 2 and array.shape[1] <= MAX_CONSTANT_WIDTH else 0
        name = f"buffer({array.dtype}, {array.ndim}d, {self.width})"
        super().__init__(from_dtype(array.dtype), array.ndim, "C", name=name)

    @property
    def key(self) -> object:
        return self.name

    def copy(self, **changes: object) -> types.Array:
        """Numba types ``buffer[row]`` with this method. A row has no negative indices either."""
        result = super().copy(**changes)
        is_row = (self.ndim, result.ndim, result.layout, result.dtype) == (2, 1, "C", self.dtype)
        return BufferType(np.empty(0, self.dtype.name)) if is_row else result


register_model(BufferType)(models.ArrayModel)


def _emit_item_address(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
) -> ir.Value:
    """Emit the address of ``args[0][args[1]]``."""
    buffer_type, index_type = signature.args[:2]
    array = context.make_array(buffer_type)(context, builder, args[0])
    if isinstance(index_type, types.Integer):
        indices = [context.cast(builder, args[1], index_type, types.int64)]
    else:
        items = zip(cgutils.unpack_tuple(builder, args[1]), index_type, strict=True)
        indices = [context.cast(builder, item, item_type, types.int64) for item, item_type in items]
    if len(indices) != buffer_type.ndim:
        raise TypeError(
            f"a buffer with {buffer_type.ndim} dimensions needs as many indices, not {len(indices)}"
        )
    if buffer_type.width:
        row, column = indices
        return builder.gep(array.data, [builder.add(builder.mul(row, row.type(buffer_type.width)), column)])
    return cgutils.get_item_pointer(context, builder, buffer_type, array, indices, wraparound=False)


@lower_builtin(operator.getitem, BufferType, types.Integer)
@lower_builtin(operator.getitem, BufferType, types.BaseTuple)
def _lower_getitem(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
) -> ir.Value:
    if isinstance(row_type := signature.return_type, BufferType):
        array = context.make_array(signature.args[0])(context, builder, args[0])
        length = builder.extract_value(array.shape, 1)
        row = context.cast(builder, args[1], signature.args[1], types.int64)
        width = length.type(signature.args[0].width) if signature.args[0].width else length
        data = builder.gep(array.data, [builder.mul(row, width)])
        return emit_array_view(context, builder, row_type, data, [length], [array.itemsize])
    return context.unpack_value(
        builder, signature.args[0].dtype, _emit_item_address(context, builder, signature, args)
    )


@lower_builtin(operator.setitem, BufferType, types.Integer, types.Any)
@lower_builtin(operator.setitem, BufferType, types.BaseTuple, types.Any)
def _lower_setitem(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
) -> ir.Value:
    buffer_type, _, value_type = signature.args
    value = context.cast(builder, args[2], value_type, buffer_type.dtype)
    context.pack_value(
        builder, buffer_type.dtype, value, _emit_item_address(context, builder, signature, args)
    )
    return context.get_dummy_value()
