"""Operations that give the same result in interpreted and compiled code, unlike Python's operators.

Python's ints are unbounded and compiled ones wrap at 64 bits, so a bitboard that uses bit 63 is stored
as a signed 64-bit int in both modes. The compiler replaces each function here with an LLVM intrinsic.
"""

from collections.abc import Buffer
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from ..utils.run_queue import get_waiting_seconds

_ALL_BITS = (1 << 64) - 1
_SIGN_BIT = 1 << 63


def wrap(value: int) -> int:
    """Truncate to 64 bits. Apply it after a left shift or a product that may overflow.

    Args:
        value: An int of any size.

    Returns:
        The low 64 bits of `value`, as a signed int.
    """
    return ((value + _SIGN_BIT) & _ALL_BITS) - _SIGN_BIT


def shift_right(bits: int, count: int) -> int:
    """Perform a logical right shift.

    Args:
        bits: A 64-bit int.
        count: The shift distance, from 1 to 63.

    Returns:
        The shifted value, filled with zeros where ``>>`` would copy bit 63.
    """
    return (bits & _ALL_BITS) >> count


def popcount(bits: int) -> int:
    """Count set bits.

    Args:
        bits: A 64-bit int, which may be negative.

    Returns:
        The number of set bits, from 0 to 64.
    """
    return (bits & _ALL_BITS).bit_count()


def lowest_bit(bits: int) -> int:
    """Find the least significant set bit.

    Args:
        bits: A non-zero 64-bit int.

    Returns:
        The index of the bit, from 0 to 63.
    """
    return (bits & -bits).bit_length() - 1


def highest_bit(bits: int) -> int:
    """Return the index of the most significant set bit. `bits` must not be zero."""
    return (bits & _ALL_BITS).bit_length() - 1


def select_set_bit(bits: int, skip_count: int) -> int:
    """Return a mask of the lowest set bit of `bits` after skipping `skip_count` set bits."""
    for _ in range(skip_count):
        bits &= bits - 1
    return bits & -bits


def replaced[T](items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """Copy a tuple with one item replaced.

    Args:
        items: A plain tuple whose items have one type.
        index: The non-negative index of the item to replace.
        item: The new item.

    Returns:
        A tuple of the same length as `items`.
    """
    return (*items[:index], item, *items[index + 1 :])


def as_floats(numbers: tuple[float, ...]) -> tuple[float, ...]:
    """Convert a tuple of mixed ints, floats and bools to a type that compiled code can iterate over."""
    return numbers


def widen_integers(array: NDArray[np.generic]) -> NDArray[np.generic]:
    """Convert an array of integers to int64. Any other value is returned unchanged."""
    return array.astype(np.int64) if isinstance(array, np.ndarray) and array.dtype.kind in "iu" else array


def copy_into(rows: NDArray[np.generic], index: int, array: NDArray[np.generic]) -> None:
    """Assign ``rows[index] = array``. Numba's own version takes seconds to compile and runs slowly."""
    rows[index] = array


def unpack_into(
    planes: NDArray[np.int8], index: int, bit_indices: NDArray[np.int64], boards: tuple[int, int]
) -> None:
    """Fill ``planes[index]`` and the next plane with the bits of `boards` at 1 to 64 `bit_indices`."""
    planes[index], planes[index + 1] = boards[0] >> bit_indices & 1, boards[1] >> bit_indices & 1


def prefetch(rows: Buffer, index: int) -> None:
    """Prefetch ``rows[index]`` into the CPU cache. It does nothing in interpreted code."""


def vectorize_loops() -> None:
    """Compile the remaining loops of the calling function to SIMD code. It does nothing in interpreted code.

    Without it, LLVM unrolls a loop with a small constant trip count before its vectorizer runs.
    """


def read_clock() -> float:
    """Return the time in seconds, less this thread's waits for a CPU, which no agent is charged for.

    Compiled code calls into Python here, so Ctrl-C interrupts it.
    """
    return perf_counter() - get_waiting_seconds()
