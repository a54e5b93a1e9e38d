"""Compiled floats and narrow NumPy ints equal the interpreted ones, or raise an exception."""

import math

import numpy as np
import pytest

from arena.compiler.kernel import bind_kernel
from arena.errors import UnsupportedCodeError

CELLS = np.array([100, 90, -128], np.int8)
COUNTS = np.array([1, 2], np.uint8)
WEIGHTS = np.array([500])
SCALAR, CHAIN, SUM, ARRAY, UNSIGNED, BOOL, WIDENED, WRAPPED, ROUND, POWER, LOG = range(11)


def calculate(_, operation, number):
    if operation == SCALAR:
        return CELLS[0] * number
    if operation == CHAIN:
        return (CELLS[0] - 50) * number + 30
    if operation == SUM:
        return sum(CELLS[:number])
    if operation == ARRAY:
        return (CELLS[:2] * number).sum()
    if operation == UNSIGNED:
        return int(COUNTS[0] - COUNTS[number - 1])
    if operation == BOOL:
        return (CELLS[0] > 0) + (CELLS[number] > 0)
    if operation == WIDENED:
        return int(CELLS[0]) * number + WEIGHTS[0] * CELLS[1] + (CELLS > 0).sum() * 200
    if operation == WRAPPED:
        return ((CELLS + CELLS) // number).sum()
    if operation == ROUND:
        return round(2.675, number)
    if operation == POWER:
        return 1.1**number
    return math.log(number)


@pytest.fixture(scope="module")
def kernel():
    return bind_kernel(calculate, object(), 0, 0, compiled=True)


@pytest.mark.parametrize(
    ("operation", "number"),
    [
        *((each, 1) for each in (SCALAR, CHAIN, SUM, ARRAY, UNSIGNED, LOG)),
        (BOOL, 2),
        (WIDENED, 9),
        (WRAPPED, 2),
        (ROUND, 2),
        (POWER, 27),
    ],
)
def test_a_result_equals_the_interpreted_one(kernel, operation, number):
    assert kernel(operation, number) == calculate(None, operation, number)


@pytest.mark.parametrize(
    ("operation", "number", "expected"),
    [
        *((each, 2, "NumPy's int8") for each in (SCALAR, CHAIN, SUM, ARRAY)),
        (UNSIGNED, 2, "NumPy's uint8"),
        (BOOL, 1, "NumPy's bool"),
        (POWER, 10_000, "too large"),
        (LOG, 0, "domain"),
    ],
)
def test_a_result_that_would_differ_raises(kernel, operation, number, expected):
    with pytest.raises((OverflowError, ValueError), match=expected):
        kernel(operation, number)


def invert_bool(_, number):
    return ~(number > 0)


def test_inverting_a_python_bool_is_refused():
    with pytest.raises(UnsupportedCodeError, match="use `not`"):
        bind_kernel(invert_bool, object(), 0, compiled=True)
