"""A user's compiled code computes what Python does, or raises an exception with the line."""

import itertools
import traceback

import numpy as np
import pytest

import arena
from arena.compiler.kernel import bind_kernel
from arena.core.primitives import lowest_bit, popcount, replaced, shift_right, wrap

MASK_48, MASK_64, MULTIPLIER = 2**48 - 1, 2**64 - 1, 0x9E3779B97F4A7C15
NUMBERS = [0, 1, -1, 2, -3, 7, 62, 63, 64, 200, 2**31, 3037000500, 2**62, -(2**62), 2**63 - 1, -(2**63)]


def multiply_in_place(left, right):
    left *= right
    return left


def hash_in_loop(left, right):
    for _ in range(3):
        left = left * 31 + right
    return left & MASK_48


def iterate_products(left, right):
    product = left * right
    yield 0
    yield product & 255 if product else 0


def calculate(_, operation, left, right):
    if operation == 0:
        return left + right
    if operation == 1:
        return left - right
    if operation == 2:
        return multiply_in_place(left, right)
    if operation == 3:
        return -left
    if operation == 4:
        return abs(left)
    if operation == 5:
        return left // right
    if operation == 6:
        return left % right
    if operation == 7:
        return int(left * 2.0)
    if operation == 8:
        return left << right % 256
    if operation == 9:
        return left >> right
    if operation == 10:
        return left ** (right % 256)
    if operation == 11:
        return wrap(left * right + (left << 9))
    if operation == 12:
        return (left << right % 256) & MASK_48
    if operation == 13:
        return hash_in_loop(left, right)
    if operation == 14:
        return (left * MULTIPLIER & MASK_64) >> 7
    if operation == 15:
        return (left * MULTIPLIER & MASK_64) % 1001
    if operation == 16:
        return left * right % 1024
    if operation == 17:
        return 1 if left & 1 << right % 64 else 0
    if operation == 18:
        return int(left * MULTIPLIER & MASK_64 > right)
    if operation == 19:
        return popcount(left << 5) + shift_right(left * right, 9) + lowest_bit(left)
    if operation == 20:
        return left << 1 & MASK_64
    return left << 1 & right


@pytest.mark.parametrize("operation", range(22))
def test_arithmetic_equals_python_or_raises(operation):
    kernel = bind_kernel(calculate, object(), 0, 0, 0, compiled=True)
    for left, right in itertools.product(NUMBERS, NUMBERS):
        try:
            expected = calculate(None, operation, left, right)
        except (ZeroDivisionError, ValueError) as error:
            expected = type(error)
        if isinstance(expected, int) and wrap(expected) != expected:
            expected = OverflowError
        if isinstance(expected, int):
            assert kernel(operation, left, right) == expected, (left, right)
        else:
            with pytest.raises(expected) as error_info:
                kernel(operation, left, right)
            assert traceback.extract_tb(error_info.tb)[-1].filename == __file__


class Tables:
    def __init__(self):
        self.grid, self.row = np.zeros((2, 3), np.int8), (1, 2, 3)


def run_failing_line(tables, case, number):
    if case == 0:
        return tables.grid[1, number]
    if case == 1:
        return tables.grid[number][0]
    if case == 2:
        return tables.row[number]
    if case == 3:
        return [1, 2, case][number]
    if case == 4:
        return replaced(tables.row, number, 0)[0]
    if case == 5:
        tables.grid[0, number] = 1
    if case == 6:
        tables.grid[0, 0] = number
    if case == 7:
        return tables.row.index(number)
    if case == 8:
        return 2**number
    shifted = number << 60
    if case == 9:
        return shifted
    for item in iterate_products(number, number):
        case += item
    return case


@pytest.mark.parametrize(
    ("case", "number", "error_type", "source"),
    [
        (0, 3, IndexError, "grid[1, number]"),
        (0, -4, IndexError, "grid[1, number]"),
        (1, 10**9, IndexError, "grid[number][0]"),
        (2, 3, IndexError, "row[number]"),
        (3, -4, IndexError, "case][number]"),
        (4, 3, IndexError, "replaced("),
        (5, 3, IndexError, "grid[0, number] = 1"),
        (6, 128, OverflowError, "grid[0, 0] = number"),
        (7, 9, ValueError, "row.index"),
        (8, -1, ValueError, "2**number"),
        (9, 8, OverflowError, "number << 60"),
        (10, 2**40, OverflowError, "product = left * right"),
    ],
)
def test_error_has_the_line(case, number, error_type, source):
    kernel = bind_kernel(run_failing_line, Tables(), 0, 0, compiled=True)
    with pytest.raises(error_type) as error_info:
        kernel(case, number)
    frame = traceback.extract_tb(error_info.tb)[-1]
    assert frame.filename == __file__
    assert source in frame.line
    assert kernel(2, -1) == 3


def test_line_follows_an_edit_that_only_moves_the_code():
    for line in (1, 3):
        namespace = {"__name__": "moved"}
        exec(compile("\n" * (line - 1) + "def square(_, x): return x * x", "moved.py", "exec"), namespace)
        with pytest.raises(OverflowError, match=rf"\(moved.py, line {line}\)"):
            bind_kernel(namespace["square"], object(), 0, compiled=True)(2**40)


def test_overflow_stops_a_run_with_the_line(write_game):
    write_game({"np.int16(state.remaining - action)": "state.remaining * 1000"})
    with pytest.raises(
        arena.GameError, match=r"take_away.py\", line \d+, in play\n.*\* 1000.*\nOverflowError"
    ):
        arena.run("take_away.py", ["random", "random"], rounds=1)
