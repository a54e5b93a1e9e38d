"""The features of Othello's evaluation."""

from typing import NamedTuple

from arena.core.primitives import popcount

from .board import (
    CORNERS,
    INNER_COLUMNS,
    INNER_ROWS,
    State,
    find_legal_squares,
    get_horizontal_neighbours,
    get_vertical_neighbours,
)


class Features(NamedTuple):
    """Each is this seat's count minus the opponent's."""

    mobility: int
    corners: int
    frontier: int
    """Discs adjacent to an empty square."""
    x_squares: int
    """Discs diagonally adjacent to an empty corner."""
    c_squares: int
    """Discs adjacent to an empty corner along an edge."""
    anchored: int
    """Edge discs in an unbroken row from a corner, which can never be flipped."""
    discs: int


def find_anchored_discs(discs: int) -> int:
    """Return the `discs` that are connected to a corner along an edge."""
    stable = discs & CORNERS
    while stable:
        along_rows = get_horizontal_neighbours(stable) & ~INNER_ROWS
        extended = stable | (along_rows | get_vertical_neighbours(stable) & ~INNER_COLUMNS) & discs
        if extended == stable:
            break
        stable = extended
    return stable


def compute_features(state: State, own: int, opponent: int, seat: int) -> Features:
    """Return the features for `seat`, whose discs are `own`."""
    empty = ~(own | opponent)
    beside_empty = get_horizontal_neighbours(empty)
    frontier = beside_empty | get_vertical_neighbours(empty | beside_empty)
    x_squares = get_vertical_neighbours(get_horizontal_neighbours(empty & CORNERS))
    c_squares = get_horizontal_neighbours(empty & CORNERS) | get_vertical_neighbours(empty & CORNERS)
    mobility = popcount(state.moves) - popcount(find_legal_squares(state.opponent, state.mover))
    return Features(
        mobility if seat == state.seat else -mobility,
        popcount(own & CORNERS) - popcount(opponent & CORNERS),
        popcount(own & frontier) - popcount(opponent & frontier),
        popcount(own & x_squares) - popcount(opponent & x_squares),
        popcount(own & c_squares) - popcount(opponent & c_squares),
        popcount(find_anchored_discs(own)) - popcount(find_anchored_discs(opponent)),
        popcount(own) - popcount(opponent),
    )
