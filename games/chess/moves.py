"""Legal move generation. Checks and pins mask a piece's targets, so no move is played to test it."""

from arena.core.bitboards import clear_lowest_bit
from arena.core.primitives import lowest_bit, popcount

from .actions import NO_PROMOTION, ORIGINS, PROMOTIONS, TARGETS
from .attacks import (
    BETWEEN,
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    PAWN_ATTACKS,
    RAY_THROUGH,
    find_bishop_attacks,
    find_rook_attacks,
)
from .squares import RANKS, SQUARE_BITS
from .state import WHITE, Position


def find_attackers(position: Position, square: int, occupied: int) -> int:
    """Find the opponent's pieces that attack `square`, if exactly the `occupied` squares block sliders."""
    return position.opponent & (
        PAWN_ATTACKS[position.seat, square] & position.pawns
        | KNIGHT_ATTACKS[square] & position.knights
        | KING_ATTACKS[square] & position.kings
        | find_bishop_attacks(square, occupied) & (position.bishops | position.queens)
        | find_rook_attacks(square, occupied) & (position.rooks | position.queens)
    )


def find_targets(position: Position, origin: int) -> int:
    """Find the squares to which the mover's piece on `origin` may legally move."""
    bit, occupied = SQUARE_BITS[origin], position.mover | position.opponent
    targets = en_passant = 0
    if bit & position.pawns:
        attacks = PAWN_ATTACKS[position.seat, origin]
        targets = attacks & position.opponent | _find_pawn_pushes(origin, position.seat, occupied)
        if attacks & position.en_passant and can_capture_en_passant(position, origin):
            en_passant = position.en_passant
    elif bit & position.knights:
        targets = KNIGHT_ATTACKS[origin]
    elif bit & position.kings:
        return _find_king_targets(position, origin)
    else:
        if not bit & position.rooks:
            targets = find_bishop_attacks(origin, occupied)
        if not bit & position.bishops:
            targets |= find_rook_attacks(origin, occupied)
    if position.checkers | bit & position.pinned:
        king = lowest_bit(position.kings & position.mover)
        if bit & position.pinned:
            targets &= RAY_THROUGH[king, origin]
        if clear_lowest_bit(position.checkers):
            targets = 0
        elif position.checkers:
            targets &= position.checkers | BETWEEN[king, lowest_bit(position.checkers)]
    return targets & ~position.mover | en_passant


def _find_pawn_pushes(origin: int, seat: int, occupied: int) -> int:
    step = 8 - 16 * seat
    pushes = SQUARE_BITS[origin + step] & ~occupied
    if pushes and origin >> 3 == 1 + 5 * seat:
        pushes |= SQUARE_BITS[origin + 2 * step] & ~occupied
    return pushes


def can_capture_en_passant(position: Position, origin: int) -> bool:
    """Whether the mover's king is safe after the pawn on `origin` captures on `position.en_passant`."""
    captured = SQUARE_BITS[origin & 56 | lowest_bit(position.en_passant) & 7]
    occupied = (position.mover | position.opponent) ^ SQUARE_BITS[origin] ^ captured | position.en_passant
    return not find_attackers(position, lowest_bit(position.kings & position.mover), occupied) & ~captured


def _find_king_targets(position: Position, king: int) -> int:
    occupied = (position.mover | position.opponent) ^ SQUARE_BITS[king]
    targets = KING_ATTACKS[king] & ~position.mover
    rooks = 0 if position.checkers else position.castling_rooks & position.mover
    castling_targets = 0
    while rooks:
        rook = lowest_bit(rooks)
        if not BETWEEN[king, rook] & occupied:
            castling_targets |= SQUARE_BITS[king + 2 if rook > king else king - 2]
        rooks = clear_lowest_bit(rooks)
    targets = untested = targets | castling_targets
    while untested:
        target = lowest_bit(untested)
        if find_attackers(position, target, occupied):
            targets ^= SQUARE_BITS[target]
        untested = clear_lowest_bit(untested)
    if castling_targets:  # The king may not castle across an attacked square.
        for step in range(-1, 2, 2):
            if not targets & SQUARE_BITS[king + step]:
                targets &= ~SQUARE_BITS[king + 2 * step]
    return targets


def find_promoting_pawns(position: Position) -> int:
    """Find the mover's pawns whose every move is a promotion."""
    return position.pawns & position.mover & RANKS[6 - 5 * position.seat]


def is_legal_action(position: Position, action: int) -> bool:
    """Whether the mover may play `action`."""
    origin, promoting_pawns = ORIGINS[action], find_promoting_pawns(position)
    pieces = position.mover ^ promoting_pawns if PROMOTIONS[action] == NO_PROMOTION else promoting_pawns
    return pieces >> origin & 1 != 0 and find_targets(position, origin) >> TARGETS[action] & 1 != 0


def count_moves(position: Position, limit: int) -> int:
    """Count the legal moves, piece by piece, until the count reaches `limit`."""
    count, pieces, promoting_pawns = 0, position.mover, find_promoting_pawns(position)
    while pieces and count < limit:
        origin = lowest_bit(pieces)
        count += popcount(find_targets(position, origin)) * (4 if promoting_pawns >> origin & 1 else 1)
        pieces = clear_lowest_bit(pieces)
    return count


def has_legal_move(position: Position) -> bool:
    """Whether the mover can move. Usually a pawn can advance, and no move is generated."""
    pawns = position.pawns & position.mover & ~position.pinned
    pushes = (pawns << 8 if position.seat == WHITE else pawns >> 8) & ~(position.mover | position.opponent)
    return (pushes != 0 and not position.checkers) or count_moves(position, 1) > 0
