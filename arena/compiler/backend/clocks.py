"""The clocks of the `time` module, for an agent's compiled code."""

import time
from collections.abc import Sequence

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.extending import intrinsic

from .intrinsics import WORD
from .type_inference import TypedIntrinsic


def _create_clock(symbol: str) -> object:
    """Create an intrinsic that returns the seconds of the CPython function `symbol`."""

    def emit(context: BaseContext, builder: ir.IRBuilder, _: Signature, __: Sequence[ir.Value]) -> ir.Value:
        function_type = ir.FunctionType(cgutils.int32_t, [WORD.as_pointer()])
        nanoseconds = cgutils.alloca_once(builder, WORD)
        builder.call(cgutils.get_or_insert_function(builder.module, function_type, symbol), [nanoseconds])
        return builder.fdiv(builder.sitofp(builder.load(nanoseconds), ir.DoubleType()), ir.DoubleType()(1e9))

    def read_seconds(_: Context) -> TypedIntrinsic:
        return types.float64(), emit

    read_seconds.__name__ = symbol
    return intrinsic(read_seconds)


CLOCK_REPLACEMENTS = {
    id(time.perf_counter): _create_clock("PyTime_PerfCounterRaw"),
    id(time.monotonic): _create_clock("PyTime_MonotonicRaw"),
    id(time.time): _create_clock("PyTime_TimeRaw"),
}
"""By the `id` of the function that each replaces."""
