"""The squares that each piece attacks, from lookup tables.

A slider moves along two or four lines. One multiplication gathers the occupancy of a line's six inner squares
into an index, so the tables for all sliders take 8 KB.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from arena.core.primitives import wrap

from .squares import FILE_A, create_table, to_bitboard

type Step = tuple[int, int]
"""A change of file and a change of rank."""

_ROOK_STEPS = [(1, 0), (-1, 0), (0, 1), (0, -1)]
_BISHOP_STEPS = [(1, 1), (-1, -1), (1, -1), (-1, 1)]
_KNIGHT_STEPS = [(right, up) for right, up in product((-2, -1, 1, 2), repeat=2) if abs(right) != abs(up)]


def _list_ray(square: int, step: Step) -> list[int]:
    """List the squares from `square`, exclusive, to the edge of the board."""
    rank, file = divmod(square, 8)
    squares = []
    while 0 <= (file := file + step[0]) < 8 and 0 <= (rank := rank + step[1]) < 8:
        squares.append(8 * rank + file)
    return squares


def _list_reach(steps: list[Step], max_distance: int = 7) -> list[int]:
    """For each square, compute the bitboard that repeating one of `steps` reaches on an empty board."""
    return [
        to_bitboard(target for step in steps for target in _list_ray(square, step)[:max_distance])
        for square in range(64)
    ]


def _compute_segments() -> NDArray[np.int64]:
    """For each origin and target on one line, compute the squares between them, and the ray through both."""
    segments = np.zeros((2, 64, 64), np.int64)
    for origin, step in product(range(64), _ROOK_STEPS + _BISHOP_STEPS):
        ray = _list_ray(origin, step)
        segments[0, origin, ray] = [to_bitboard(ray[:distance]) for distance in range(len(ray))]
        segments[1, origin, ray] = to_bitboard(ray)
    return segments


def _list_line_attacks(index: int, inner_occupancy: int) -> range:
    """List the indices that a slider at `index` of an 8-square line reaches, with `index` itself."""
    blockers = [0, *(bit + 1 for bit in range(6) if inner_occupancy >> bit & 1), 7]
    first = max((blocker for blocker in blockers if blocker < index), default=index)
    last = min((blocker for blocker in blockers if blocker > index), default=index)
    return range(first, last + 1)


PAWN_ATTACKS = create_table([_list_reach([(-1, up), (1, up)], 1) for up in (1, -1)])
"""Indexed by seat and square."""
KNIGHT_ATTACKS = create_table(_list_reach(_KNIGHT_STEPS, 1))
KING_ATTACKS = create_table(_list_reach(_ROOK_STEPS + _BISHOP_STEPS, 1))
BISHOP_REACH = create_table(_list_reach(_BISHOP_STEPS))
ROOK_REACH = create_table(_list_reach(_ROOK_STEPS))
BETWEEN, RAY_THROUGH = map(create_table, _compute_segments())
"""Indexed by origin and target. An entry is 0 unless they share a rank, a file or a diagonal."""

_RANK_LINES, _FILE_LINES, _RISING_LINES, _FALLING_LINES = (
    create_table(_list_reach([(right, up), (-right, -up)])) for right, up in [(1, 0), (0, 1), (1, 1), (1, -1)]
)
_LINE_ATTACKS = [[_list_line_attacks(index, occupancy) for occupancy in range(64)] for index in range(8)]
_ATTACKED_FILES = create_table([[wrap(to_bitboard(span) * FILE_A) for span in row] for row in _LINE_ATTACKS])
_ATTACKED_RANKS = create_table(
    [[to_bitboard(range(8 * span.start, 8 * span.stop)) for span in row] for row in _LINE_ATTACKS]
)
_FILE_TO_RANK = to_bitboard(56 - 7 * rank for rank in range(8))
"""Multiplying by this moves the bit of file a on each rank to that file of rank 8, without carries."""


def _find_line_attacks(square: int, occupied: int, line: int) -> int:
    """Find the attacks along a `line` that has at most one square on each file."""
    return _ATTACKED_FILES[square & 7, (occupied & line) * FILE_A >> 57 & 63] & line


def find_bishop_attacks(square: int, occupied: int) -> int:
    """Find the squares on the diagonals of `square`, up to and including the first `occupied` ones."""
    rising_attacks = _find_line_attacks(square, occupied, _RISING_LINES[square])
    return rising_attacks | _find_line_attacks(square, occupied, _FALLING_LINES[square])


def find_rook_attacks(square: int, occupied: int) -> int:
    """Find the squares on the rank and file of `square`, up to and including the first `occupied` ones."""
    file_occupancy = (occupied >> (square & 7) & FILE_A) * _FILE_TO_RANK >> 57 & 63
    file_attacks = _ATTACKED_RANKS[square >> 3, file_occupancy] & _FILE_LINES[square]
    return file_attacks | _find_line_attacks(square, occupied, _RANK_LINES[square])
