"""NumPy's `Generator` for an agent's compiled code."""

import ctypes
from collections.abc import MutableSequence, Sequence

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.extending import intrinsic

from ...core.primitives import highest_bit, shift_right, wrap
from .intrinsics import WORD
from .type_inference import TypedIntrinsic

_UINT32_MASK = 2**32 - 1


def _make_draw_intrinsic(item_type: types.Type, result_type: types.Type) -> TypedIntrinsic:
    def emit(context: BaseContext, builder: ir.IRBuilder, _: Signature, args: Sequence[ir.Value]) -> ir.Value:
        function_type = ir.FunctionType(context.get_value_type(item_type), [WORD.as_pointer()])
        function = builder.inttoptr(args[0], function_type.as_pointer())
        item = builder.call(function, [builder.inttoptr(args[1], WORD.as_pointer())])
        return context.cast(builder, item, item_type, result_type)

    return result_type(types.int64, types.int64), emit


@intrinsic
def _draw_uint32(_: Context, function_address: types.Integer, state_address: types.Integer) -> TypedIntrinsic:
    return _make_draw_intrinsic(types.uint32, types.int64)


@intrinsic
def _draw_double(_: Context, function_address: types.Integer, state_address: types.Integer) -> TypedIntrinsic:
    return _make_draw_intrinsic(types.float64, types.float64)


class Generator:
    """Draws from the bit generator of `generator` with NumPy's algorithms, so the streams are identical."""

    def __init__(self, generator: np.random.Generator) -> None:
        interface = generator.bit_generator.ctypes
        self.state_address = interface.state_address
        self.next_uint32 = ctypes.cast(interface.next_uint32, ctypes.c_void_p).value
        self.next_double = ctypes.cast(interface.next_double, ctypes.c_void_p).value

    def random(self) -> float:
        return float(_draw_double(self.next_double, self.state_address))

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        return low + (high - low) * self.random()

    def integers(self, low: int, high: int | None = None) -> int:
        if high is None:
            return self.draw_index(low)
        return low + self.draw_index(high - low)

    def choice[Item](self, items: Sequence[Item]) -> Item:
        return items[self.draw_index(len(items))]

    def shuffle[Item](self, items: MutableSequence[Item]) -> None:
        for index in range(len(items) - 1, 0, -1):
            mask, other_index = (2 << highest_bit(index)) - 1, index + 1
            while other_index > index:
                other_index = _draw_uint32(self.next_uint32, self.state_address) & mask
            items[index], items[other_index] = items[other_index], items[index]

    def draw_index(self, count: int) -> int:
        """Draw from ``range(count)`` by Lemire's method."""
        if not 0 < count <= _UINT32_MASK + 1:
            raise ValueError("compiled code can draw only from a range of 1 to 2**32 values")
        if count == 1:
            return 0
        while True:
            product = wrap(_draw_uint32(self.next_uint32, self.state_address) * count)
            remainder = product & _UINT32_MASK
            if remainder >= count or remainder >= (_UINT32_MASK + 1 - count) % count:
                return shift_right(product, 32)
