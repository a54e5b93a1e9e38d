"""The records of a position and of a state. Every set of squares is a bitboard."""

from typing import NamedTuple

from .squares import SQUARE_BITS

WHITE, BLACK = 0, 1
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_PIECE = range(7)
PIECE_LETTERS = "PNBRQK"


class Position(NamedTuple):
    """All that determines the legal moves. The first six fields hold the pieces of both sides."""

    pawns: int
    knights: int
    bishops: int
    rooks: int
    queens: int
    kings: int
    mover: int
    """The pieces of `seat`."""
    opponent: int
    seat: int
    """The seat to move."""
    castling_rooks: int
    """The rooks that keep their castling right."""
    en_passant: int
    """The target square of a legal en passant capture, or 0."""
    checkers: int
    """The pieces that give check."""
    pinned: int
    """The mover's pieces that are pinned to its king."""


class State(NamedTuple):
    """A position, and what the draw rules need from the moves that led to it."""

    position: Position
    ending: int
    """Why the game is over, as a constant of `endings`, or 0."""
    halfmove_clock: int
    """The plies since the last capture or pawn move."""
    move_number: int
    repetition_count: int
    """The earlier occurrences of `position`."""
    history_length: int
    history: tuple[int, ...]
    """The actions since the last irreversible one, packed by `repetition`."""


def get_piece(position: Position, square: int) -> int:
    """Return the type of the piece on `square`, from `PAWN` to `KING`, or `NO_PIECE`."""
    bit = SQUARE_BITS[square]
    if bit & position.pawns:
        return PAWN
    if bit & position.knights:
        return KNIGHT
    if bit & position.bishops:
        return BISHOP
    if bit & position.rooks:
        return ROOK
    if bit & position.queens:
        return QUEEN
    return KING if bit & position.kings else NO_PIECE


def get_side(position: Position, seat: int) -> int:
    """Return the pieces of `seat`."""
    return position.mover if seat == position.seat else position.opponent
