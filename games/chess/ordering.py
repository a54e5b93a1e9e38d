"""Move ordering, and the choice of the moves that quiescence search tries."""

from arena.core.primitives import lowest_bit

from .actions import ORIGINS, PROMOTIONS, TARGETS
from .attacks import PAWN_ATTACKS
from .moves import find_attackers
from .positions import swap_sides
from .squares import SQUARE_BITS, create_table
from .state import KING, PAWN, QUEEN, Position, get_piece

PIECE_POINTS = create_table([1, 3, 3, 5, 9, 100, 0])
"""Indexed by piece type, from `PAWN` to `NO_PIECE`."""
CAPTURE_PRIORITY, LOSING_CAPTURE_PRIORITY, BLUNDER_PRIORITY = 500, -4, -40


def get_gain(position: Position, action: int) -> int:
    """Return the points that `action` gains at once: its victim's, and those of a promotion to a queen."""
    target = TARGETS[action]
    gain = PIECE_POINTS[QUEEN] - PIECE_POINTS[PAWN] if PROMOTIONS[action] == QUEEN else 0
    if SQUARE_BITS[target] & position.opponent:
        return gain + PIECE_POINTS[get_piece(position, target)]
    if SQUARE_BITS[target] == position.en_passant and SQUARE_BITS[ORIGINS[action]] & position.pawns:
        return PIECE_POINTS[PAWN]
    return gain


def find_cheapest_piece(position: Position, pieces: int) -> int:
    """Find the square of the least valuable of `pieces`, which must not be empty."""
    for candidates in (position.pawns, position.knights | position.bishops, position.rooks, position.queens):
        if pieces & candidates:
            return lowest_bit(pieces & candidates)
    return lowest_bit(pieces)


def loses_exchange(position: Position, action: int) -> bool:
    """Static exchange evaluation: whether `action` loses material to captures on its target square.

    Each side recaptures with its cheapest piece, or stops when that is better. Pins are ignored.
    """
    origin, target = ORIGINS[action], TARGETS[action]
    occupied = position.mover | position.opponent
    # `balance` is the gain of the side that captured last, and `stake` is the value of its capturing piece.
    balance = get_gain(position, action)
    stake = PIECE_POINTS[PROMOTIONS[action] or get_piece(position, origin)]
    is_opponent_last = False
    while balance - stake < int(is_opponent_last):  # An even exchange does not lose.
        occupied ^= SQUARE_BITS[origin]
        attackers = find_attackers(position, target, occupied) & occupied & ~SQUARE_BITS[target]
        if not attackers:
            break
        origin = find_cheapest_piece(position, attackers)
        balance, stake = stake - balance, PIECE_POINTS[get_piece(position, origin)]
        position, is_opponent_last = swap_sides(position), not is_opponent_last
    return is_opponent_last


def is_sound_capture(position: Position, action: int) -> bool:
    """Whether `action` captures or promotes to a queen, and does not lose the exchange that follows."""
    return get_gain(position, action) > 0 and not loses_exchange(position, action)


def compute_priority(position: Position, action: int) -> int:
    """Order sound captures first, by most valuable victim and then least valuable attacker (MVV-LVA).

    Losing captures follow most quiet moves, and moves of a piece into a pawn's attack come last.
    """
    origin, gain = ORIGINS[action], get_gain(position, action)
    if gain:
        if loses_exchange(position, action):
            return LOSING_CAPTURE_PRIORITY
        return CAPTURE_PRIORITY + (KING + 1) * gain - get_piece(position, origin)
    attacking_pawns = PAWN_ATTACKS[position.seat, TARGETS[action]] & position.pawns & position.opponent
    return BLUNDER_PRIORITY if attacking_pawns and not SQUARE_BITS[origin] & position.pawns else 0
