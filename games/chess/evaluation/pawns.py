"""The terms of pawn structure, for a side that moves towards the eighth rank."""

from typing import NamedTuple

from arena.core.bitboards import clear_lowest_bit
from arena.core.primitives import lowest_bit, popcount

from ..squares import RANKS
from .geometry import (
    CENTRE_2X2,
    fill_backward,
    fill_files,
    get_distance,
    shift_backward,
    shift_forward,
    shift_sideways,
)
from .side import Side


class PawnTerms(NamedTuple):
    """One side's counts, which `Features` documents."""

    doubled: int
    isolated: int
    connected: int
    passed: int
    passed_advance: int
    free_advance: int
    escort: int
    centre: int
    advance: int


def compute_pawn_terms(own: Side, opponent: Side) -> PawnTerms:
    """Compute the terms of `own`. Of two pawns on a file, the rear one is doubled and is not passed."""
    pawns = own.pawns
    doubled = pawns & fill_backward(shift_backward(pawns))
    neighbours = shift_sideways(pawns)
    contested = fill_backward(shift_backward(opponent.pawns | shift_sideways(opponent.pawns)))
    passed = pawns & ~contested & ~doubled

    passed_advance = free_advance = escort = 0
    remaining = passed
    while remaining:
        square = lowest_bit(remaining)
        remaining = clear_lowest_bit(remaining)
        step_count, next_square = (square >> 3) - 1, square + 8
        passed_advance += step_count * step_count
        if not (own.occupied | opponent.occupied) >> next_square & 1:
            free_advance += step_count * step_count
        escort += step_count * (
            get_distance(lowest_bit(opponent.king), next_square)
            - get_distance(lowest_bit(own.king), next_square)
        )
    return PawnTerms(
        doubled=popcount(doubled),
        isolated=popcount(pawns & ~fill_files(neighbours)),
        connected=popcount(pawns & (neighbours | shift_forward(neighbours))),
        passed=popcount(passed),
        passed_advance=passed_advance,
        free_advance=free_advance,
        escort=escort,
        centre=popcount(pawns & CENTRE_2X2),
        advance=popcount(pawns & ~RANKS[1]) + popcount(pawns & ~(RANKS[1] | RANKS[2] | RANKS[3])),
    )
