"""Emits the checks and operations for which Numba's floats or narrow ints differ from the interpreter's."""

import math
import operator
from collections.abc import Sequence

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.cpython.mathimpl import is_finite

from .checked_integers import IntegerEmitter
from .sequence_emitter import Typed

_DOMAIN_ERROR = ValueError, "math domain error"
_RANGE_ERROR = OverflowError, "the result is too large for a float"
ERRORS_OF_INFINITE_RESULTS: dict[object, tuple[type[Exception], str]] = dict.fromkeys(
    [math.sqrt, math.log, math.log2, math.log10, math.log1p, math.acos, math.asin, math.atanh], _DOMAIN_ERROR
) | dict.fromkeys([math.exp, math.pow, operator.pow], _RANGE_ERROR)
"""The functions that raise an exception in Python when finite operands give a result that is not finite."""


def _is_within(array: np.ndarray, minimum: int, maximum: int) -> bool:
    is_within = True
    for item in array.flat:
        is_within &= minimum <= item <= maximum
    return is_within


class NumberChecker:
    """Emits checks that raise through `emitter`."""

    def __init__(self, context: BaseContext, builder: ir.IRBuilder, emitter: IntegerEmitter) -> None:
        self._context, self._builder, self._emitter = context, builder, emitter

    def check_float_result(self, function: object, operands: Sequence[ir.Value], result: ir.Value) -> None:
        """Emit the errors of a `function` in `ERRORS_OF_INFINITE_RESULTS`. All the values are doubles."""
        builder = self._builder
        with cgutils.if_unlikely(builder, builder.not_(is_finite(builder, result))):
            are_finite = builder.and_(is_finite(builder, operands[0]), is_finite(builder, operands[-1]))
            is_nan = builder.fcmp_unordered("uno", result, result)
            self._emitter.raise_if(builder.and_(are_finite, is_nan), *_DOMAIN_ERROR)
            self._emitter.raise_if(are_finite, *ERRORS_OF_INFINITE_RESULTS[function])

    def check_narrow_result(self, result: Typed, dtype: np.dtype) -> None:
        """Emit an `OverflowError` for an int, or an array with an item, that `dtype` cannot hold."""
        context, builder = self._context, self._builder
        item_type = result.type.dtype if isinstance(result.type, types.Array) else result.type
        if not isinstance(item_type, types.Integer) or item_type.bitwidth <= 8 * dtype.itemsize:
            return
        limits = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        minimum, maximum = (context.get_constant(types.int64, limit) for limit in limits)
        if isinstance(result.type, types.Array):
            signature = types.boolean(result.type, types.int64, types.int64)
            is_within = context.compile_internal(
                builder, _is_within, signature, [result.value, minimum, maximum]
            )
        else:
            offset = builder.sub(context.cast(builder, *result, types.int64), minimum)
            is_within = builder.icmp_unsigned("<=", offset, builder.sub(maximum, minimum))
        message = (
            f"the result does not fit in NumPy's {dtype}, in which interpreted code computes it; "
            "convert an operand with int(item) or array.astype(np.int64)"
        )
        self._emitter.raise_if(builder.not_(is_within), OverflowError, message)
