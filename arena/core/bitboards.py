"""Helpers for games that store each side's pieces as the bits of an int."""

import numpy as np
from numpy.typing import NDArray

from .primitives import lowest_bit, popcount, select_set_bit, unpack_into, wrap
from .rng import to_bounded_int


def sample_set_bit(mask: int, bits: int) -> int:
    """Return the index of the set bit of `mask` that the random `bits` select, as `Game.random_action`."""
    return lowest_bit(select_set_bit(mask, to_bounded_int(bits, popcount(mask))))


def clear_lowest_bit(bits: int) -> int:
    return wrap(bits & bits - 1)


def unpack_bit_planes(boards: tuple[int, int], bit_indices: NDArray[np.int64]) -> NDArray[np.int8]:
    """Unpack two bitboards into planes of 0s and 1s. `bit_indices` holds the bit index of each cell."""
    planes = np.empty((2, *bit_indices.shape), np.int8)
    unpack_into(planes, 0, bit_indices, boards)
    return planes


def format_plane_rows(planes: NDArray[np.int8]) -> list[str]:
    """Format two planes as board rows: X for the first, O for the second, and a dot for an empty cell."""
    return ["".join(".XO"[cell] for cell in row) for row in planes[0] + 2 * planes[1]]
