"""Squares and bitboards. Square ``8 * rank + file`` is that bit of a signed 64-bit int, with a1 as 0."""

from collections.abc import Iterable
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from arena.core.buffer import Buffer
from arena.core.primitives import wrap

FILE_NAMES, RANK_NAMES = "abcdefgh", "12345678"
SQUARE_NAMES = [file + rank for rank in RANK_NAMES for file in FILE_NAMES]

ALL_SQUARES = -1
FILE_A, RANK_1 = 0x0101010101010101, 0xFF
BACK_RANKS = wrap(RANK_1 | RANK_1 << 56)
LIGHT_SQUARES = 0x55AA55AA55AA55AA


def create_table(values: ArrayLike) -> Buffer[int]:
    """Create a lookup table that compiled code embeds, and that gives plain ints to interpreted code."""
    return cast("Buffer[int]", np.ascontiguousarray(values, np.int64).data)


def to_bitboard(squares: Iterable[int]) -> int:
    """Return the bitboard of distinct `squares`."""
    return wrap(sum(1 << square for square in squares))


SQUARE_BITS = create_table([to_bitboard([square]) for square in range(64)])
FILES = create_table([wrap(FILE_A << file) for file in range(8)])
RANKS = create_table([wrap(RANK_1 << 8 * rank) for rank in range(8)])
