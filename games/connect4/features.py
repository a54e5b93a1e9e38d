"""The features of Connect Four's evaluation."""

from typing import NamedTuple

from arena.core.primitives import popcount, vectorize_loops

from .board import BOARD, FIRST_COLUMN, ODD_ROWS, RIGHT, STEPS, UP, State, find_playable_cells
from .threats import (
    evaluate_follow_up,
    evaluate_imminent_win,
    evaluate_zugzwang,
    find_line_threats,
    find_lines_with_any,
    find_lines_with_two,
)

CENTRE = FIRST_COLUMN << 3 * RIGHT
BESIDE_CENTRE = CENTRE << RIGHT | CENTRE >> RIGHT


class Features(NamedTuple):
    """Each is this seat's count minus the opponent's."""

    centre: int
    beside_centre: int
    pairs: int
    """Lines with at least two stones of one seat and none of the other."""
    threats: int
    """Empty cells that would complete four."""
    timed_threats: int
    """Threats on the rows that a seat gets in zugzwang: odd for X, even for O."""
    zugzwang: int
    """1 if the threats predict that this seat wins by zugzwang, and -1 if the opponent does."""
    stacked_threats: int
    """Threats directly above another of the same seat, which cannot both be blocked."""
    imminent: int
    """1 if this seat can force four with its next stone, and -1 if the opponent can."""
    timed_pairs: int
    """Horizontal pairs on the rows that a seat gets in zugzwang."""
    sure_win: int
    """1 if this seat wins by always replying in the same column, and -1 if the opponent does."""
    sure_draw: int
    """Like `sure_win`, for a guaranteed draw."""


def compute_features(state: State, own: int, opponent: int, seat: int) -> Features:
    """Return the features for `seat`, whose stones are `own`."""
    vectorize_loops()
    # The masks prove that the bitboards are not negative. AVX2 has no arithmetic shift of 64-bit lanes.
    own, opponent = own & BOARD, opponent & BOARD
    occupied, own_rows = own | opponent, ODD_ROWS << seat
    own_threats = opponent_threats = pair_lead = timed_pairs = 0
    for step in STEPS:
        own_threats |= find_line_threats(own, step)
        opponent_threats |= find_line_threats(opponent, step)
        pairs = find_lines_with_two(occupied, step)
        own_pairs = pairs & ~find_lines_with_any(opponent, step)
        opponent_pairs = pairs & ~find_lines_with_any(own, step)
        pair_lead += popcount(own_pairs) - popcount(opponent_pairs)
        timed_pairs |= own_pairs & own_rows | opponent_pairs & ~own_rows if step == RIGHT else 0
    own_threats &= BOARD & ~occupied
    opponent_threats &= BOARD & ~occupied

    # Ignore a threat directly above the opponent's (never reached) and a playable one (blocked next).
    playable = find_playable_cells(state)
    own_lasting = own_threats & ~(opponent_threats << UP | playable)
    opponent_lasting = opponent_threats & ~(own_threats << UP | playable)
    own_outcome = evaluate_follow_up(own, own_threats, occupied, seat)
    opponent_outcome = evaluate_follow_up(opponent, opponent_threats, occupied, 1 - seat)
    return Features(
        popcount(own & CENTRE) - popcount(opponent & CENTRE),
        popcount(own & BESIDE_CENTRE) - popcount(opponent & BESIDE_CENTRE),
        pair_lead,
        popcount(own_lasting) - popcount(opponent_lasting),
        popcount(own_lasting & own_rows) - popcount(opponent_lasting & ~own_rows),
        -evaluate_zugzwang(opponent_lasting, own_lasting)
        if seat
        else evaluate_zugzwang(own_lasting, opponent_lasting),
        popcount(own_threats & own_threats << UP) - popcount(opponent_threats & opponent_threats << UP),
        evaluate_imminent_win(playable, own_threats, opponent_threats)
        if own == state.mover
        else -evaluate_imminent_win(playable, opponent_threats, own_threats),
        popcount(timed_pairs & own_rows) - popcount(timed_pairs & ~own_rows),
        (own_outcome > 0) - (opponent_outcome > 0),
        (own_outcome == 0) - (opponent_outcome == 0),
    )
