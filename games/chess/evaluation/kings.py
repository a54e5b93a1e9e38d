"""The terms of the king, which needs shelter in the middlegame and takes part in the endgame."""

from typing import NamedTuple

from arena.core.primitives import lowest_bit, popcount

from ..squares import RANK_1
from .geometry import fill_files, get_centre_distance, get_distance, shift_forward, shift_sideways
from .side import Side, count_piece_points

MIN_WINNING_LEAD = 4
"""Without pawns, a lead of fewer points than this, such as one bishop, seldom wins."""


class KingTerms(NamedTuple):
    """One side's counts, which `Features` documents."""

    shelter: int
    open_files: int
    centrality: int
    activity: int
    drawn_lead: int


def compute_king_terms(own: Side, opponent: Side) -> KingTerms:
    """Compute the terms of the king of `own`, whose pawns move towards the eighth rank."""
    king, opposing_king = lowest_bit(own.king), lowest_bit(opponent.king)
    span = own.king | shift_sideways(own.king)
    near_squares = span | shift_forward(span)
    shelter_squares = near_squares | shift_forward(near_squares)
    lead = count_piece_points(own) - count_piece_points(opponent)
    has_only_two_knights = own.occupied == own.king | own.knights and popcount(own.knights) == 2
    is_drawn = not own.pawns and (lead < MIN_WINNING_LEAD or has_only_two_knights)
    is_mating = lead >= MIN_WINNING_LEAD and not opponent.pawns
    goal_distance = get_distance(king, opposing_king) - 2 if is_mating else get_centre_distance(king)
    return KingTerms(
        shelter=popcount(own.pawns & near_squares) + popcount(own.pawns & shelter_squares),
        open_files=popcount(fill_files(span) & ~fill_files(own.pawns) & RANK_1),
        centrality=-get_centre_distance(king),
        activity=-goal_distance,
        drawn_lead=max(lead - popcount(opponent.pawns), 0) if is_drawn else 0,
    )
