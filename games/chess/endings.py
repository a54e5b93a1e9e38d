"""The ways in which a game ends. Draws by repetition and by the fifty-move rule need no claim."""

from arena.core.primitives import popcount

from .moves import has_legal_move
from .squares import LIGHT_SQUARES
from .state import Position

NOT_OVER, CHECKMATE, INSUFFICIENT_MATERIAL, STALEMATE, FIFTY_MOVES, REPETITION = range(6)
ENDING_NAMES = {
    CHECKMATE: "checkmate",
    INSUFFICIENT_MATERIAL: "insufficient material",
    STALEMATE: "stalemate",
    FIFTY_MOVES: "the fifty-move rule",
    REPETITION: "threefold repetition",
}


def has_insufficient_material(position: Position) -> bool:
    """Whether the kings have only one knight, or only bishops on squares of one colour, beside them."""
    if position.pawns | position.rooks | position.queens:
        return False
    if position.knights:
        return popcount(position.knights | position.bishops) == 1
    return not position.bishops & LIGHT_SQUARES or not position.bishops & ~LIGHT_SQUARES


def find_ending(position: Position, halfmove_clock: int, repetition_count: int) -> int:
    """Return the first ending that applies, in the order of the constants, or `NOT_OVER`."""
    if has_insufficient_material(position):
        return INSUFFICIENT_MATERIAL
    if not has_legal_move(position):
        return CHECKMATE if position.checkers else STALEMATE
    if halfmove_clock >= 100:
        return FIFTY_MOVES
    return REPETITION if repetition_count >= 2 else NOT_OVER
