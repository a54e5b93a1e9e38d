"""The numbering of actions: every possible UCI move, sorted by origin, target and promotion."""

import numpy as np

from .attacks import BISHOP_REACH, KNIGHT_ATTACKS, PAWN_ATTACKS, ROOK_REACH
from .squares import SQUARE_NAMES, create_table
from .state import BLACK, PIECE_LETTERS, QUEEN, WHITE

NO_PROMOTION = 0


def _list_moves() -> list[tuple[int, int, int]]:
    moves = []
    for origin in range(64):
        targets = BISHOP_REACH[origin] | ROOK_REACH[origin] | KNIGHT_ATTACKS[origin]
        promotion_targets = 0
        if origin >> 3 == 6:
            promotion_targets = PAWN_ATTACKS[WHITE, origin] | 1 << origin + 8
        elif origin >> 3 == 1:
            promotion_targets = PAWN_ATTACKS[BLACK, origin] | 1 << origin - 8
        moves += [
            (origin, target, promotion)
            for target in range(64)
            if targets >> target & 1
            for promotion in (range(QUEEN + 1) if promotion_targets >> target & 1 else [NO_PROMOTION])
        ]
    return moves


_MOVES = _list_moves()
ACTION_COUNT = len(_MOVES)
ORIGINS, TARGETS, PROMOTIONS = map(create_table, np.transpose(_MOVES))
"""Indexed by action. A promotion is `NO_PROMOTION`, or a piece type from `KNIGHT` to `QUEEN`."""
ACTION_NAMES = [
    SQUARE_NAMES[origin] + SQUARE_NAMES[target] + (PIECE_LETTERS[promotion].lower() if promotion else "")
    for origin, target, promotion in _MOVES
]
_FIRST_ACTIONS = create_table(np.searchsorted(64 * np.asarray(ORIGINS) + np.asarray(TARGETS), range(64 * 64)))


def encode_action(origin: int, target: int, promotion: int) -> int:
    """Return the action of a possible move. Castling is the king's move by two squares."""
    return _FIRST_ACTIONS[64 * origin + target] + promotion
