"""Forsyth-Edwards Notation (FEN), the standard text of a position."""

import re

from arena.core.primitives import lowest_bit, popcount
from arena.errors import InputError, prefix_errors

from .moves import find_attackers
from .positions import complete_position, swap_sides
from .squares import BACK_RANKS, SQUARE_BITS, SQUARE_NAMES, to_bitboard
from .state import BLACK, NO_PIECE, PIECE_LETTERS, WHITE, Position, State, get_piece, get_side
from .transitions import create_state

INITIAL_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
SEAT_NAMES = ("White", "Black")
EMPTY = "."
_CASTLING_ROOK_SQUARES = {"K": 7, "Q": 0, "k": 63, "q": 56}
_MAX_COUNTER_DIGITS = 6


def list_rows(position: Position) -> list[str]:
    """List the ranks from 8 to 1, with a FEN letter or `EMPTY` for each square."""
    black, letters = get_side(position, BLACK), ""
    for square in range(64):
        piece = get_piece(position, square)
        letter = EMPTY if piece == NO_PIECE else PIECE_LETTERS[piece]
        letters += letter.lower() if black >> square & 1 else letter
    return [letters[start : start + 8] for start in range(56, -1, -8)]


def format_fen(state: State) -> str:
    """Format all six fields. The en passant square appears only if the capture is legal."""
    position = state.position
    placement = re.sub(r"\.+", lambda run: str(len(run[0])), "/".join(list_rows(position)))
    rights = [right for right, rook in _CASTLING_ROOK_SQUARES.items() if position.castling_rooks >> rook & 1]
    en_passant = SQUARE_NAMES[lowest_bit(position.en_passant)] if position.en_passant else "-"
    counters = f"{state.halfmove_clock} {state.move_number}"
    return f"{placement} {'wb'[position.seat]} {''.join(rights) or '-'} {en_passant} {counters}"


def parse_fen(text: str) -> State:
    """Parse a record of 4 to 6 fields, or raise an `InputError` that names its fault."""
    with prefix_errors(f"invalid FEN {text.strip()[:120]!r}"):
        return _parse_fields(text.split())


def _parse_fields(fields: list[str]) -> State:
    if not 4 <= len(fields) <= 6:
        raise InputError(f"expected 4 to 6 fields, as in {INITIAL_FEN!r}, but found {len(fields)}")
    placement, side, castling, en_passant = fields[:4]
    if side.lower() not in ("w", "b"):
        raise InputError(f"the side to move must be w or b, not {side!r}")
    letters, seat = _parse_placement(placement), "wb".index(side.lower())
    pieces = dict.fromkeys(PIECE_LETTERS, 0)
    sides = [0, 0]
    for square, letter in enumerate(letters):
        if letter != EMPTY:
            pieces[letter.upper()] |= SQUARE_BITS[square]
            sides[letter.islower()] |= SQUARE_BITS[square]
    rights = _parse_castling(castling, letters), _parse_en_passant(en_passant.lower(), letters, seat)
    position = Position._make([*pieces.values(), sides[seat], sides[1 - seat], seat, *rights, 0, 0])
    _validate_position(position)
    halfmove_clock = _parse_counter("halfmove clock", fields[4]) if len(fields) > 4 else 0
    move_number = _parse_counter("move number", fields[5]) if len(fields) > 5 else 1
    return create_state(complete_position(position), halfmove_clock, max(move_number, 1))


def _parse_placement(placement: str) -> str:
    """Return the letter of each square, from a1."""
    if unknown := re.search(r"[^1-8PNBRQKpnbrqk/]", placement):
        raise InputError(f"{unknown[0]!r} is neither a piece letter nor a count from 1 to 8")
    rows = re.sub(r"\d", lambda count: EMPTY * int(count[0]), placement.removesuffix("/")).split("/")[::-1]
    if len(rows) != 8:
        raise InputError(f"expected 8 ranks, but found {len(rows)}")
    for rank, row in enumerate(rows, 1):
        if len(row) != 8:
            raise InputError(f"rank {rank} has {len(row)} squares, not 8")
    return "".join(rows)


def _parse_castling(field: str, letters: str) -> int:
    """Return the castling rooks. A right whose king or rook has moved is dropped: editors often leave one."""
    rights = set(field) - {"-"}
    if not rights <= _CASTLING_ROOK_SQUARES.keys():
        raise InputError(f"the castling rights must be - or letters of KQkq, not {field!r}")
    rooks = {right: _CASTLING_ROOK_SQUARES[right] for right in rights}
    return to_bitboard(
        rook
        for right, rook in rooks.items()
        if letters[rook & 56 | 4] + letters[rook] == ("KR" if right.isupper() else "kr")
    )


def _parse_en_passant(field: str, letters: str, seat: int) -> int:
    if field == "-":
        return 0
    rank_name = "63"[seat]
    if field not in SQUARE_NAMES or field[1] != rank_name:
        raise InputError(f"the en passant square must be - or on rank {rank_name}, not {field!r}")
    square, step = SQUARE_NAMES.index(field), 8 - 16 * seat
    if letters[square + step] + letters[square] + letters[square - step] != 2 * EMPTY + "pP"[seat]:
        raise InputError(f"the en passant square is {field}, but no pawn has just passed over it")
    return SQUARE_BITS[square]


def _parse_counter(name: str, field: str) -> int:
    if not field.isdecimal() or len(field) > _MAX_COUNTER_DIGITS:
        raise InputError(f"the {name} must be an integer from 0 to 999,999, not {field[:20]!r}")
    return int(field)


def _validate_position(position: Position) -> None:
    for seat in (WHITE, BLACK):
        side = get_side(position, seat)
        if (king_count := popcount(position.kings & side)) != 1:
            raise InputError(f"{SEAT_NAMES[seat]} has {king_count} kings, not 1")
        if popcount(side) > 16 or popcount(position.pawns & side) > 8:
            raise InputError(f"{SEAT_NAMES[seat]} has more than 16 pieces or more than 8 pawns")
    if pawns := position.pawns & BACK_RANKS:
        raise InputError(f"there is a pawn on {SQUARE_NAMES[lowest_bit(pawns)]}, on the first or last rank")
    seat = 1 - position.seat
    swapped = swap_sides(position)
    if find_attackers(swapped, lowest_bit(swapped.kings & swapped.mover), swapped.mover | swapped.opponent):
        raise InputError(f"{SEAT_NAMES[seat]} is in check, but it is {SEAT_NAMES[position.seat]}'s move")
