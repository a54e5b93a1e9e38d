"""Computes the position after a move, with its checks and pins."""

from arena.core.bitboards import clear_lowest_bit
from arena.core.primitives import lowest_bit

from .actions import ORIGINS, PROMOTIONS, TARGETS
from .attacks import BETWEEN, BISHOP_REACH, KNIGHT_ATTACKS, PAWN_ATTACKS, ROOK_REACH
from .moves import can_capture_en_passant
from .squares import RANKS, SQUARE_BITS
from .state import BISHOP, KNIGHT, QUEEN, ROOK, Position


def complete_position(position: Position) -> Position:
    """Compute `checkers` and `pinned`, and clear `en_passant` unless the capture is legal."""
    pawns, knights, bishops, rooks, queens, kings, mover, opponent, seat, castling_rooks, _, _, _ = position
    king = lowest_bit(kings & mover)
    checkers, pinned = opponent & (PAWN_ATTACKS[seat, king] & pawns | KNIGHT_ATTACKS[king] & knights), 0
    sliders = opponent & (BISHOP_REACH[king] & (bishops | queens) | ROOK_REACH[king] & (rooks | queens))
    while sliders:
        slider = lowest_bit(sliders)
        blockers = BETWEEN[king, slider] & (mover | opponent)
        if not blockers:
            checkers |= SQUARE_BITS[slider]
        elif not clear_lowest_bit(blockers):
            pinned |= blockers & mover
        sliders = clear_lowest_bit(sliders)
    en_passant = position.en_passant if position.en_passant and _has_en_passant_capture(position) else 0
    return Position(
        pawns, knights, bishops, rooks, queens, kings,
        mover, opponent, seat, castling_rooks, en_passant, checkers, pinned,
    )  # fmt: skip


def _has_en_passant_capture(position: Position) -> bool:
    pawns = PAWN_ATTACKS[1 - position.seat, lowest_bit(position.en_passant)] & position.pawns & position.mover
    while pawns and not can_capture_en_passant(position, lowest_bit(pawns)):
        pawns = clear_lowest_bit(pawns)
    return pawns != 0


def swap_sides(position: Position) -> Position:
    """Give the move to the other seat. `checkers` and `pinned` are left for `complete_position`."""
    pawns, knights, bishops, rooks, queens, kings, mover, opponent, seat, castling_rooks, _, _, _ = position
    return Position(
        pawns, knights, bishops, rooks, queens, kings, opponent, mover, 1 - seat, castling_rooks, 0, 0, 0
    )


def move_piece(pieces: int, move_mask: int) -> int:
    """Move the member of `pieces` on one of the two squares of `move_mask`, if any, to the other."""
    return pieces ^ move_mask if pieces & move_mask else pieces


def apply_action(position: Position, action: int) -> Position:
    """Return the position after the legal `action`."""
    pawns, knights, bishops, rooks, queens, kings, mover, opponent, seat, castling_rooks, _, _, _ = position
    origin, target, promotion = ORIGINS[action], TARGETS[action], PROMOTIONS[action]
    origin_bit, target_bit = SQUARE_BITS[origin], SQUARE_BITS[target]
    move_mask, uncaptured, en_passant = origin_bit | target_bit, ~target_bit, 0
    if origin_bit & pawns:
        if target_bit == position.en_passant:
            uncaptured = ~SQUARE_BITS[origin & 56 | target & 7]
        elif abs(target - origin) == 16:
            en_passant = SQUARE_BITS[origin + target >> 1]
    elif origin_bit & kings:
        kings ^= move_mask
        castling_rooks &= ~RANKS[7 * seat]
        if abs(target - origin) == 2:
            rook = origin + 3 if target > origin else origin - 4
            rook_mask = SQUARE_BITS[rook] | SQUARE_BITS[origin + target >> 1]
            rooks, mover = rooks ^ rook_mask, mover ^ rook_mask
    pawns = move_piece(pawns & uncaptured, move_mask)
    knights = move_piece(knights & uncaptured, move_mask)
    bishops = move_piece(bishops & uncaptured, move_mask)
    rooks = move_piece(rooks & uncaptured, move_mask)
    queens = move_piece(queens & uncaptured, move_mask)
    if promotion:
        pawns ^= target_bit
        knights |= target_bit if promotion == KNIGHT else 0
        bishops |= target_bit if promotion == BISHOP else 0
        rooks |= target_bit if promotion == ROOK else 0
        queens |= target_bit if promotion == QUEEN else 0
    return complete_position(
        Position(
            pawns, knights, bishops, rooks, queens, kings,
            opponent & uncaptured, mover ^ move_mask, 1 - seat, castling_rooks & ~move_mask, en_passant, 0, 0,
        )
    )  # fmt: skip
