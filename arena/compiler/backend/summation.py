"""The compensation that Python's `sum` applies to floats (Neumaier's algorithm). Other types have none."""

from collections.abc import Sequence

from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing import Context, Signature
from numba.cpython.mathimpl import call_fp_intrinsic, is_finite
from numba.extending import intrinsic

from .type_inference import TypedIntrinsic


@intrinsic
def add_rounding_error(
    _: Context, error: types.Float, total: types.Type, addend: types.Type, items: types.Type
) -> TypedIntrinsic:
    """Add to `error` what ``total + addend`` loses. Python does not compensate the items of a NumPy array."""
    is_compensated = addend == types.float64 and not isinstance(items, types.Array)

    def emit(context: BaseContext, builder: ir.IRBuilder, _: Signature, args: Sequence[ir.Value]) -> ir.Value:
        if not (is_compensated and isinstance(total, types.Integer | types.Float)):
            return args[0]
        first, second = context.cast(builder, args[1], total, types.float64), args[2]
        magnitudes = [call_fp_intrinsic(builder, "llvm.fabs.f64", [each]) for each in (first, second)]
        is_first_larger = builder.fcmp_ordered(">=", *magnitudes)
        larger = builder.select(is_first_larger, first, second)
        smaller = builder.select(is_first_larger, second, first)
        return builder.fadd(args[0], builder.fadd(builder.fsub(larger, builder.fadd(first, second)), smaller))

    return types.float64(types.float64, total, addend, items), emit


@intrinsic
def compensate_total(_: Context, total: types.Type, error: types.Float) -> TypedIntrinsic:
    def emit(context: BaseContext, builder: ir.IRBuilder, _: Signature, args: Sequence[ir.Value]) -> ir.Value:
        if total != types.float64:
            return impl_ret_borrowed(context, builder, total, args[0])
        return builder.select(is_finite(builder, args[1]), builder.fadd(*args), args[0])

    return total(total, types.float64), emit
