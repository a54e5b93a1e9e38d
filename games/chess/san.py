"""Standard Algebraic Notation (SAN).

Reading a move has two steps. Its text becomes a pattern, an int that is independent of the position. Code
that compiles then finds the legal move that matches the pattern.
"""

import re
from functools import lru_cache

from arena.core.bitboards import clear_lowest_bit
from arena.core.primitives import lowest_bit
from arena.errors import InputError

from .actions import NO_PROMOTION, ORIGINS, PROMOTIONS, TARGETS, encode_action
from .moves import find_promoting_pawns, find_targets, has_legal_move
from .positions import apply_action
from .squares import FILE_NAMES, FILES, RANK_NAMES, RANKS, SQUARE_BITS, SQUARE_NAMES
from .state import KING, PAWN, PIECE_LETTERS, Position, get_piece

ILLEGAL_MOVE, AMBIGUOUS_MOVE = -1, -2

# A pattern has five fields of 4 bits, and then the target square.
_PIECE_SHIFT, _FILE_SHIFT, _RANK_SHIFT, _PROMOTION_SHIFT, _CASTLING_SHIFT, _TARGET_SHIFT = range(0, 24, 4)
_ANY = 15
_MOVE_SYNTAX = re.compile(
    r"""
    (?: (?P<castling> [Oo0]-?[Oo0] (?P<queenside> -?[Oo0])? )
      | (?P<piece> [PNBRQKnrqk])? (?P<file> [a-h])? (?P<rank> [1-8])? [-x:]? (?P<target> [a-h][1-8])
        (?: [=/(]? (?P<promotion> [NBRQnbrq]) \)? )?
    )
    (?: \ ?e\.?p\.? | [+\#!?] )*
    """,
    re.VERBOSE,
)
_UPPERCASE_UCI_SYNTAX = re.compile(r"([A-H][1-8]){2}[NBRQ]?")
_TYPOGRAPHIC_CHARACTERS = str.maketrans(
    "♙♘♗♖♕♔♟♞♝♜♛♚\N{EN DASH}\N{NON-BREAKING HYPHEN}\N{MULTIPLICATION SIGN}", 2 * PIECE_LETTERS + "--x"
)


@lru_cache(maxsize=8192)
def parse_pattern(text: str) -> int:
    """Encode a move in SAN, long algebraic or UCI notation, or raise `InputError`."""
    text = text.strip()
    is_uppercase = _UPPERCASE_UCI_SYNTAX.fullmatch(text)
    match = _MOVE_SYNTAX.fullmatch(text.lower() if is_uppercase else text.translate(_TYPOGRAPHIC_CHARACTERS))
    if not match:
        raise InputError(f"{text[:40]!r} is not a chess move; write one like e4, Nf3, O-O, e8=Q or e2e4")
    if match["castling"]:
        return _pack_pattern(KING, "e", None, "c1" if match["queenside"] else "g1") | 1 << _CASTLING_SHIFT
    file, rank, target = match.group("file", "rank", "target")
    piece = _ANY if file and rank else PAWN
    if match["piece"]:
        piece = PIECE_LETTERS.index(match["piece"].upper())
    promotion = PIECE_LETTERS.index(match["promotion"].upper()) if match["promotion"] else NO_PROMOTION
    file = file or (target[0] if piece == PAWN else None)
    return _pack_pattern(piece, file, rank, target) | promotion << _PROMOTION_SHIFT


def _pack_pattern(piece: int, file: str | None, rank: str | None, target: str) -> int:
    return (
        piece << _PIECE_SHIFT
        | (FILE_NAMES.index(file) if file else _ANY) << _FILE_SHIFT
        | (RANK_NAMES.index(rank) if rank else _ANY) << _RANK_SHIFT
        | SQUARE_NAMES.index(target) << _TARGET_SHIFT
    )


def resolve_pattern(position: Position, pattern: int) -> int:
    """Return the legal action that matches `pattern`, or `ILLEGAL_MOVE` or `AMBIGUOUS_MOVE`."""
    piece, promotion = pattern >> _PIECE_SHIFT & 15, pattern >> _PROMOTION_SHIFT & 15
    file, rank = pattern >> _FILE_SHIFT & 15, pattern >> _RANK_SHIFT & 15
    target = (pattern >> _TARGET_SHIFT) + (56 * position.seat if pattern >> _CASTLING_SHIFT & 1 else 0)
    promoting_pawns = find_promoting_pawns(position)
    candidates = promoting_pawns if promotion else position.mover & ~promoting_pawns
    if piece != _ANY:
        candidates &= position[piece]
    if file != _ANY:
        candidates &= FILES[file]
    if rank != _ANY:
        candidates &= RANKS[rank]
    origins = _find_origins(position, candidates, target)
    if not origins:
        return ILLEGAL_MOVE
    return (
        AMBIGUOUS_MOVE if clear_lowest_bit(origins) else encode_action(lowest_bit(origins), target, promotion)
    )


def _find_origins(position: Position, candidates: int, target: int) -> int:
    """Find the `candidates` that may legally move to `target`."""
    origins = 0
    while candidates:
        origin = lowest_bit(candidates)
        if find_targets(position, origin) >> target & 1:
            origins |= SQUARE_BITS[origin]
        candidates = clear_lowest_bit(candidates)
    return origins


def format_san(position: Position, action: int) -> str:
    """Format the legal `action`, with ``+`` for check and ``#`` for checkmate."""
    successor = apply_action(position, action)
    suffix = ("+" if has_legal_move(successor) else "#") if successor.checkers else ""
    origin, target, promotion = ORIGINS[action], TARGETS[action], PROMOTIONS[action]
    piece = get_piece(position, origin)
    if piece == KING and abs(target - origin) == 2:
        return ("O-O" if target > origin else "O-O-O") + suffix
    capture = "x" if successor.mover != position.opponent else ""
    if piece == PAWN:
        prefix = FILE_NAMES[origin & 7] if capture else ""
    else:
        prefix = PIECE_LETTERS[piece] + _format_origin(position, piece, origin, target)
    promotion_text = f"={PIECE_LETTERS[promotion]}" if promotion else ""
    return prefix + capture + SQUARE_NAMES[target] + promotion_text + suffix


def _format_origin(position: Position, piece: int, origin: int, target: int) -> str:
    """Format as much of `origin` as distinguishes it from other pieces of its type that reach `target`."""
    others = _find_origins(position, position[piece] & position.mover ^ SQUARE_BITS[origin], target)
    if not others:
        return ""
    if not others & FILES[origin & 7]:
        return FILE_NAMES[origin & 7]
    return SQUARE_NAMES[origin] if others & RANKS[origin >> 3] else RANK_NAMES[origin >> 3]
