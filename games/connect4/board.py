"""The board as bitboards.

Bit ``7 * column + row`` is a cell, row 0 at the bottom. The seventh bit of each column stays empty, so no
line runs from one column's top into the next.
"""

from typing import NamedTuple

import numpy as np

from arena.core.primitives import vectorize_loops

COLUMN_COUNT, ROW_COUNT = 7, 6
MAX_STONES_PER_SEAT = COLUMN_COUNT * ROW_COUNT // 2
UP, RIGHT, RISING, FALLING = 1, 7, 8, 6
STEPS = np.array([UP, RIGHT, RISING, FALLING]).data
BOTTOM = sum(1 << RIGHT * column for column in range(COLUMN_COUNT))
FIRST_COLUMN = 0b111111
BOARD = BOTTOM * FIRST_COLUMN
TOP_ROW = BOTTOM << ROW_COUNT - 1
ODD_ROWS = BOTTOM * 0b010101  # The first, third and fifth from the bottom.
CELLS = np.array(
    [[RIGHT * column + row for column in range(COLUMN_COUNT)] for row in reversed(range(ROW_COUNT))]
)


class State(NamedTuple):
    """The stones of the seat to move (`mover`) and of its `opponent`."""

    mover: int
    opponent: int


def has_four(stones: int) -> bool:
    vectorize_loops()
    stones, lines = stones & BOARD, 0  # AVX2 shifts only lanes that are provably not negative.
    for step in STEPS:
        pairs = stones & stones >> step
        lines |= pairs & pairs >> 2 * step
    return lines != 0


def find_playable_cells(state: State) -> int:
    """Return the lowest empty cell of each column that is not full."""
    return (state.mover | state.opponent) + BOTTOM & BOARD


def mirror_columns(bitboard: int) -> int:
    """Swap the three columns on each side of the centre, then the outer two of each three."""
    bitboard = _swap_bits(bitboard, (1 << 3 * RIGHT) - 1, 4 * RIGHT)
    return _swap_bits(bitboard, (1 << RIGHT) - 1 | (1 << RIGHT) - 1 << 4 * RIGHT, 2 * RIGHT)


def _swap_bits(bits: int, mask: int, distance: int) -> int:
    """Swap the bits in `mask` with those `distance` higher."""
    difference = (bits ^ bits >> distance) & mask
    return bits ^ difference ^ difference << distance
