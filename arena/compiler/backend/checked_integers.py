"""Emits Python's integer arithmetic on 64-bit words, tracking whether a word still equals Python's value.

A word always holds the low 64 bits of that value. An overflow is therefore harmless if a mask or `wrap`
discards the other bits before anything depends on them.
"""

import operator
from collections.abc import Callable
from typing import NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext

from .error_locations import emit_location_store
from .intrinsics import WORD

NO_OVERFLOW = cgutils.voidptr_t(None)
MIN_INT = -(2**63)
OVERFLOW_MESSAGE = (
    "the result does not fit in the signed 64-bit int of compiled code; "
    "keep it smaller, mask it with &, or pass it to arena.core.primitives.wrap"
)
COMPARISONS: dict[object, str] = {
    operator.eq: "==",
    operator.ne: "!=",
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.ge: ">=",
}
_DOUBLE = ir.DoubleType()


class CheckedInt(NamedTuple):
    word: ir.Value
    overflow_location: ir.Value = NO_OVERFLOW
    """Null if the value equals `word` as a signed int."""
    is_unsigned: ir.Value = cgutils.false_bit
    """Whether, after an overflow, the value equals `word` as an unsigned int."""


def _compute_wrapped_power(base: int, exponent: int) -> int:
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        base *= base
        exponent >>= 1
    return result


class IntegerEmitter:
    """Emits the operations of the source line `location`."""

    def __init__(self, context: BaseContext, builder: ir.IRBuilder, location: ir.Value) -> None:
        self._context, self._builder, self._location = context, builder, location

    def raise_if(self, condition: ir.Value, error_type: type[Exception], message: str) -> None:
        with cgutils.if_unlikely(self._builder, condition):
            self._context.call_conv.return_user_exc(self._builder, error_type, (message,))

    def require_signed(self, value: CheckedInt, unless: ir.Value = cgutils.false_bit) -> ir.Value:
        """Emit an `OverflowError` for a `value` that is not a signed 64-bit int, and return its word."""
        builder = self._builder
        if value.overflow_location is not NO_OVERFLOW:
            with cgutils.if_unlikely(builder, builder.not_(builder.or_(self._is_signed(value), unless))):
                emit_location_store(builder, value.overflow_location)
                self._context.call_conv.return_user_exc(builder, OverflowError, (OVERFLOW_MESSAGE,))
        return value.word

    def require_64_bits(self, value: CheckedInt) -> ir.Value:
        """Like `require_signed`, but also accept an unsigned 64-bit int."""
        return self.require_signed(value, unless=value.is_unsigned)

    def convert_unsigned(self, word: ir.Value) -> CheckedInt:
        return self._create_result(word, [], self._is_negative(word), cgutils.true_bit)

    def emit_operation(self, function: object, operands: list[CheckedInt]) -> CheckedInt:
        """Emit `function`, which is `int` or one of the `operator` module's integer operations."""
        builder, left, right = self._builder, operands[0], operands[-1]
        match function:
            case operator.add:
                return self._emit_arithmetic(builder.sadd_with_overflow, left, right)
            case operator.sub:
                return self._emit_arithmetic(builder.ssub_with_overflow, left, right)
            case operator.mul:
                return self._emit_arithmetic(builder.smul_with_overflow, left, right)
            case operator.neg:
                return self._emit_arithmetic(builder.ssub_with_overflow, CheckedInt(WORD(0)), left)
            case operator.invert:
                return self._create_result(builder.not_(left.word), operands)
            case operator.abs:
                word = self.require_signed(left)
                magnitude = builder.select(self._is_negative(word), builder.neg(word), word)
                return self.convert_unsigned(magnitude)
            case operator.and_ | operator.or_ | operator.xor:
                return self._emit_bitwise(function, left, right)
            case operator.lshift:
                return self._emit_left_shift(left, self._require_shift_count(right))
            case operator.rshift:
                return self._emit_right_shift(left, self._require_shift_count(right))
            case operator.pow:
                return self._emit_power(left, self.require_signed(right))
            case operator.mod:
                return self._emit_modulo(left, self.require_signed(right))
            case operator.floordiv:
                return self._emit_floor_division(self.require_signed(left), self.require_signed(right))
        return left

    def emit_comparison(self, symbol: str, left: CheckedInt, right: CheckedInt) -> ir.Value:
        builder = self._builder
        left_sign, right_sign = (
            builder.and_(self._is_negative(self.require_64_bits(value)), self._is_signed(value))
            for value in (left, right)
        )
        return builder.select(
            builder.xor(left_sign, right_sign),
            builder.icmp_unsigned(symbol, right_sign, left_sign),
            builder.icmp_unsigned(symbol, left.word, right.word),
        )

    def check_float_conversion(self, number: ir.Value) -> None:
        """Emit the errors of converting the double `number` to an int."""
        builder = self._builder
        is_nan = builder.fcmp_unordered("uno", number, number)
        self.raise_if(is_nan, ValueError, "cannot convert float NaN to integer")
        is_too_low = builder.fcmp_ordered("<", number, _DOUBLE(float(MIN_INT)))
        is_too_high = builder.fcmp_ordered(">=", number, _DOUBLE(-float(MIN_INT)))
        message = "the float does not fit in the signed 64-bit int of compiled code"
        self.raise_if(builder.or_(is_too_low, is_too_high), OverflowError, message)

    def _is_negative(self, word: ir.Value) -> ir.Value:
        return self._builder.icmp_signed("<", word, WORD(0))

    def _is_signed(self, value: CheckedInt) -> ir.Value:
        return cgutils.is_null(self._builder, value.overflow_location)

    def _fits_unsigned(self, value: CheckedInt) -> ir.Value:
        is_non_negative = self._builder.not_(self._is_negative(value.word))
        return self._builder.select(self._is_signed(value), is_non_negative, value.is_unsigned)

    def _create_result(
        self,
        word: ir.Value,
        operands: list[CheckedInt],
        has_overflowed: ir.Value | None = None,
        is_unsigned: ir.Value | None = None,
    ) -> CheckedInt:
        """Create a result that keeps the location of the earliest overflow that it depends on."""
        builder, location = self._builder, NO_OVERFLOW
        if has_overflowed is not None:
            location = builder.select(has_overflowed, self._location, NO_OVERFLOW)
        for operand in operands:
            if operand.overflow_location is not NO_OVERFLOW:
                location = builder.select(self._is_signed(operand), location, operand.overflow_location)
        if is_unsigned is None or location is NO_OVERFLOW:
            return CheckedInt(word, location)
        fits_signed = builder.and_(is_unsigned, builder.not_(self._is_negative(word)))
        return CheckedInt(word, builder.select(fits_signed, NO_OVERFLOW, location), is_unsigned)

    def _emit_arithmetic(
        self, emit: Callable[[ir.Value, ir.Value], ir.Value], left: CheckedInt, right: CheckedInt
    ) -> CheckedInt:
        word, has_overflowed = cgutils.unpack_tuple(self._builder, emit(left.word, right.word), 2)
        return self._create_result(word, [left, right], has_overflowed)

    def _emit_bitwise(self, function: object, left: CheckedInt, right: CheckedInt) -> CheckedInt:
        builder = self._builder
        if function is operator.and_:
            emit, combine = builder.and_, builder.or_
        else:
            emit, combine = builder.or_ if function is operator.or_ else builder.xor, builder.and_
        is_unsigned = combine(self._fits_unsigned(left), self._fits_unsigned(right))
        return self._create_result(emit(left.word, right.word), [left, right], is_unsigned=is_unsigned)

    def _require_shift_count(self, count: CheckedInt) -> ir.Value:
        self.raise_if(self._is_negative(self.require_signed(count)), ValueError, "negative shift count")
        return count.word

    def _clamp_shift_count(self, count: ir.Value) -> tuple[ir.Value, ir.Value]:
        """Return `count` limited to 63, above which LLVM's shifts are undefined, and whether it was above."""
        is_large = self._builder.icmp_unsigned(">", count, WORD(63))
        return self._builder.select(is_large, WORD(63), count), is_large

    def _emit_left_shift(self, value: CheckedInt, count: ir.Value) -> CheckedInt:
        builder = self._builder
        count, is_large = self._clamp_shift_count(count)
        word = builder.select(is_large, WORD(0), builder.shl(value.word, count))
        has_overflowed = builder.icmp_signed("!=", builder.ashr(word, count), value.word)
        keeps_bits = builder.icmp_signed("==", builder.lshr(word, count), value.word)
        is_unsigned = builder.and_(self._fits_unsigned(value), keeps_bits)
        return self._create_result(word, [value], has_overflowed, is_unsigned)

    def _emit_right_shift(self, value: CheckedInt, count: ir.Value) -> CheckedInt:
        builder, word = self._builder, self.require_64_bits(value)
        count, is_large = self._clamp_shift_count(count)
        unsigned_word = builder.select(is_large, WORD(0), builder.lshr(word, count))
        word = builder.select(self._is_signed(value), builder.ashr(word, count), unsigned_word)
        return self._create_result(word, [value], is_unsigned=self._fits_unsigned(value))

    def _emit_power(self, base: CheckedInt, exponent: ir.Value) -> CheckedInt:
        builder = self._builder
        message = "a negative power of an int is a float; in compiled code write float(base) ** exponent"
        self.raise_if(self._is_negative(exponent), ValueError, message)
        signature = types.int64(types.int64, types.int64)
        word = self._context.compile_internal(
            builder, _compute_wrapped_power, signature, [base.word, exponent]
        )
        # A wrapped result is at least 2**64 from the true one, which far exceeds the estimate's error.
        power, absolute = (
            builder.module.declare_intrinsic(f"llvm.{name}", [_DOUBLE]) for name in ("pow", "fabs")
        )
        float_base, float_exponent, float_word = (
            builder.sitofp(each, _DOUBLE) for each in (base.word, exponent, word)
        )
        difference = builder.fsub(builder.call(power, [float_base, float_exponent]), float_word)
        has_overflowed = builder.fcmp_ordered(">", builder.call(absolute, [difference]), _DOUBLE(2.0**62))
        return self._create_result(word, [base], has_overflowed)

    def _emit_modulo(self, value: CheckedInt, modulus: ir.Value) -> CheckedInt:
        builder, word = self._builder, value.word
        if value.overflow_location is not NO_OVERFLOW:
            is_power_of_two = builder.icmp_signed("==", builder.ctpop(modulus), WORD(1))
            is_positive = builder.icmp_signed(">", modulus, WORD(0))
            is_reducible = builder.and_(is_positive, builder.or_(value.is_unsigned, is_power_of_two))
            self.require_signed(value, unless=is_reducible)
            reduced_word = cgutils.alloca_once_value(builder, word)
            with builder.if_then(builder.not_(self._is_signed(value))):
                builder.store(builder.urem(word, modulus), reduced_word)
            word = builder.load(reduced_word)
        return CheckedInt(self._emit_builtin(operator.mod, word, modulus))

    def _emit_floor_division(self, dividend: ir.Value, divisor: ir.Value) -> CheckedInt:
        builder = self._builder
        is_minimum = builder.icmp_signed("==", dividend, WORD(MIN_INT))
        has_overflowed = builder.and_(is_minimum, builder.icmp_signed("==", divisor, WORD(-1)))
        self.raise_if(has_overflowed, OverflowError, OVERFLOW_MESSAGE)
        return CheckedInt(self._emit_builtin(operator.floordiv, dividend, divisor))

    def _emit_builtin(self, function: object, *words: ir.Value) -> ir.Value:
        signature = types.int64(types.int64, types.int64)
        return self._context.get_function(function, signature)(self._builder, words)
