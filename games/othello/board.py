"""The board as bitboards: bit ``8 * row + column`` of a signed 64-bit integer is a square."""

from typing import NamedTuple

import numpy as np

from arena.core.primitives import highest_bit, shift_right, wrap

SQUARES = np.arange(64).reshape(8, 8)
CORNERS = wrap(0x8100000000000081)
INNER_COLUMNS, INNER_ROWS = 0x7E7E7E7E7E7E7E7E, 0x00FFFFFFFFFFFF00
INNER_SQUARES = INNER_COLUMNS & INNER_ROWS
NOT_FIRST_COLUMN, NOT_LAST_COLUMN = wrap(0xFEFEFEFEFEFEFEFE), 0x7F7F7F7F7F7F7F7F
QUADRANTS = np.array([0x0F0F0F0F, 0xF0F0F0F0, 0x0F0F0F0F << 32, wrap(0xF0F0F0F0 << 32)])


def _compute_ray(square: int, down: int, right: int) -> int:
    points = [(square // 8 + step * down, square % 8 + step * right) for step in range(1, 8)]
    return wrap(sum(1 << 8 * row + column for row, column in points if 0 <= row < 8 and 0 <= column < 8))


# The rays from each square: four directions towards higher bits, and four towards lower bits.
_DIRECTIONS = ((0, 1), (1, -1), (1, 0), (1, 1))
RISING_RAYS = np.array(
    [[_compute_ray(square, down, right) for down, right in _DIRECTIONS] for square in range(64)]
)
FALLING_RAYS = np.array(
    [[_compute_ray(square, -down, -right) for down, right in _DIRECTIONS] for square in range(64)]
)


class State(NamedTuple):
    """The discs of the seat to move (`mover`) and of its `opponent`."""

    mover: int
    opponent: int
    seat: int
    moves: int
    """The mover's legal squares."""


def find_line_ends(own: int, flippable: int, step: int) -> int:
    """Return the square after each run of `flippable` discs that adjoins `own`, along `step` and back.

    `flippable` must exclude the edges at which such a line ends, so that no run wraps around the board.
    """
    pairs = flippable & flippable << step
    up, down = flippable & own << step, flippable & own >> step
    up, down = up | flippable & up << step, down | flippable & down >> step
    for _ in range(2):
        up, down = up | pairs & up << 2 * step, down | pairs >> step & down >> 2 * step
    return up << step | down >> step


def find_legal_squares(own: int, opponent: int) -> int:
    ends = find_line_ends(own, opponent & INNER_COLUMNS, 1) | find_line_ends(own, opponent & INNER_ROWS, 8)
    inner_discs = opponent & INNER_SQUARES
    diagonal_ends = find_line_ends(own, inner_discs, 7) | find_line_ends(own, inner_discs, 9)
    return wrap(ends | diagonal_ends) & ~(own | opponent)


def find_flips(own: int, opponent: int, square: int) -> int:
    """Return the discs flipped by a move on `square`: on each ray, an opponent's run that ends at `own`."""
    flipped = 0
    for direction in range(4):
        ray = int(RISING_RAYS[square, direction])
        blockers = ray & ~opponent
        end = blockers & -blockers & own
        flipped |= ray & end - (end != 0)
        ray = int(FALLING_RAYS[square, direction])
        end = 1 << highest_bit(ray & ~opponent | 1) & ray & own
        flipped |= ray & -2 * end
    return flipped


def get_horizontal_neighbours(squares: int) -> int:
    return wrap(squares << 1) & NOT_FIRST_COLUMN | shift_right(squares, 1) & NOT_LAST_COLUMN


def get_vertical_neighbours(squares: int) -> int:
    return wrap(squares << 8) | shift_right(squares, 8)
