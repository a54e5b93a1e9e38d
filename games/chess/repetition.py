"""Detects repeated positions exactly, by undoing the reversible moves that a state has packed into ints."""

from arena.core.primitives import replaced

from .actions import ORIGINS, TARGETS
from .positions import move_piece
from .squares import SQUARE_BITS, create_table
from .state import Position

MAX_HISTORY_LENGTH = 100
"""The fifty-move rule ends a game after this many reversible plies."""
_ACTION_BITS, _ACTIONS_PER_WORD = 12, 5
EMPTY_HISTORY = (0,) * (MAX_HISTORY_LENGTH // _ACTIONS_PER_WORD)
_MOVE_MASKS = create_table([SQUARE_BITS[a] | SQUARE_BITS[b] for a, b in zip(ORIGINS, TARGETS, strict=True)])


def append_action(history: tuple[int, ...], length: int, action: int) -> tuple[int, ...]:
    """Return `history`, which holds `length` actions, with `action` appended."""
    word_index, shift = length // _ACTIONS_PER_WORD, length % _ACTIONS_PER_WORD * _ACTION_BITS
    return replaced(history, word_index, history[word_index] | action << shift)


def _get_move_mask(history: tuple[int, ...], index: int) -> int:
    word = history[index // _ACTIONS_PER_WORD]
    return _MOVE_MASKS[word >> index % _ACTIONS_PER_WORD * _ACTION_BITS & (1 << _ACTION_BITS) - 1]


def count_repetitions(position: Position, history: tuple[int, ...], length: int) -> int:
    """Count the earlier occurrences of `position`, to which the `length` actions of `history` led."""
    # These four sets identify each piece other than a pawn, and a reversible move moves no pawn.
    mover = position.mover
    diagonal = position.bishops | position.queens | position.kings
    straight = position.rooks | position.queens
    leapers = position.knights | position.kings
    placement = (mover, diagonal, straight, leapers)
    count = 0
    for index in range(length - 1, -1, -1):
        move_mask = _get_move_mask(history, index)
        mover, diagonal = move_piece(mover, move_mask), move_piece(diagonal, move_mask)
        straight, leapers = move_piece(straight, move_mask), move_piece(leapers, move_mask)
        if (length - index) % 2 == 0 and (mover, diagonal, straight, leapers) == placement:
            count += 1
    return count
