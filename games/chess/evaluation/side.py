"""One player's view of a position, so that each term of the evaluation is written for White alone."""

from typing import NamedTuple

from arena.core.primitives import popcount

from ..state import WHITE, Position, get_side
from .geometry import flip_ranks

INITIAL_PIECE_POINTS = 31
"""The result of `count_piece_points` in the initial position."""


class Side(NamedTuple):
    """Bitboards of one player's pieces."""

    pawns: int
    knights: int
    bishops: int
    rooks: int
    queens: int
    king: int
    occupied: int


def create_side(position: Position, seat: int) -> Side:
    """Return the pieces of `seat`, on a board that is flipped if necessary so that its pawns move forward."""
    occupied = get_side(position, seat)
    side = Side(
        position.pawns & occupied,
        position.knights & occupied,
        position.bishops & occupied,
        position.rooks & occupied,
        position.queens & occupied,
        position.kings & occupied,
        occupied,
    )
    return side if seat == WHITE else flip_side(side)


def flip_side(side: Side) -> Side:
    """Return `side` as it looks from the other end of the board."""
    return Side(
        flip_ranks(side.pawns),
        flip_ranks(side.knights),
        flip_ranks(side.bishops),
        flip_ranks(side.rooks),
        flip_ranks(side.queens),
        flip_ranks(side.king),
        flip_ranks(side.occupied),
    )


def count_piece_points(side: Side) -> int:
    """Sum the textbook values of the pieces other than pawns: 3, 3, 5 and 9."""
    return 3 * popcount(side.knights | side.bishops) + 5 * popcount(side.rooks) + 9 * popcount(side.queens)
