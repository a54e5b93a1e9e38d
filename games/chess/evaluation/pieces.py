"""The terms of piece placement and activity, for a side whose pawns move towards the eighth rank."""

from typing import NamedTuple

from arena.core.bitboards import clear_lowest_bit
from arena.core.primitives import lowest_bit, popcount

from ..attacks import KING_ATTACKS, KNIGHT_ATTACKS, find_bishop_attacks, find_rook_attacks
from ..squares import RANKS
from ..state import BISHOP, KNIGHT, QUEEN, ROOK
from .geometry import (
    fill_backward,
    fill_files,
    find_backward_attacks,
    find_forward_attacks,
    flip_ranks,
    shift_backward,
    sum_centrality,
)
from .side import Side


class Placement(NamedTuple):
    """One side's counts, which `Features` documents."""

    knight_centrality: int
    outposts: int
    undeveloped: int
    open_files: int
    half_open_files: int
    seventh_rank: int


class Reach(NamedTuple):
    """What one side's pieces of one type attack."""

    squares: int
    mobility: int
    king_attacker_count: int
    king_attack_count: int


class Activity(NamedTuple):
    """One side's counts, which `Features` documents."""

    knight_mobility: int
    bishop_mobility: int
    rook_mobility: int
    queen_mobility: int
    threats: int
    king_attack: int
    king_lines: int
    attacked_squares: int
    check_squares: int
    """The bitboard of the squares to which a piece can move with check."""


def compute_placement(own: Side, opponent: Side) -> Placement:
    """Compute the terms that depend only on the squares of the pieces of `own`, and on the pawns."""
    outposts = find_forward_attacks(own.pawns) & ~fill_backward(find_backward_attacks(opponent.pawns))
    unobstructed_rooks, opposed_files = own.rooks & ~fill_files(own.pawns), fill_files(opponent.pawns)
    return Placement(
        knight_centrality=sum_centrality(own.knights),
        outposts=popcount(own.knights & outposts & (RANKS[3] | RANKS[4] | RANKS[5])),
        undeveloped=popcount((own.knights | own.bishops) & RANKS[0]),
        open_files=popcount(unobstructed_rooks & ~opposed_files),
        half_open_files=popcount(unobstructed_rooks & opposed_files),
        seventh_rank=popcount(own.rooks & RANKS[6]),
    )


def find_attacks(piece: int, square: int, occupied: int) -> int:
    """Find the squares that a knight, bishop, rook or queen attacks from `square`."""
    if piece == KNIGHT:
        return KNIGHT_ATTACKS[square]
    diagonals = find_bishop_attacks(square, occupied) if piece != ROOK else 0
    return diagonals | (find_rook_attacks(square, occupied) if piece != BISHOP else 0)


def compute_reach(piece: int, pieces: int, typical_mobility: int, own: Side, opponent: Side) -> Reach:
    """Sum over `pieces`, of type `piece`. Subtracting `typical_mobility` leaves their value to material."""
    safe_squares = ~(own.occupied | find_backward_attacks(opponent.pawns))
    king_zone = KING_ATTACKS[lowest_bit(opponent.king)]
    king_zone |= shift_backward(king_zone)
    squares = mobility = king_attacker_count = king_attack_count = 0
    while pieces:
        attacks = find_attacks(piece, lowest_bit(pieces), own.occupied | opponent.occupied)
        pieces = clear_lowest_bit(pieces)
        squares |= attacks
        mobility += popcount(attacks & safe_squares) - typical_mobility
        king_attacker_count += attacks & king_zone != 0
        king_attack_count += popcount(attacks & king_zone)
    return Reach(squares, mobility, king_attacker_count, king_attack_count)


def compute_activity(own: Side, opponent: Side) -> Activity:
    """Compute the terms that depend on the squares that `own` attacks."""
    knights = compute_reach(KNIGHT, own.knights, 4, own, opponent)
    bishops = compute_reach(BISHOP, own.bishops, 5, own, opponent)
    rooks = compute_reach(ROOK, own.rooks, 6, own, opponent)
    queens = compute_reach(QUEEN, own.queens, 11, own, opponent)
    threatened = (
        find_forward_attacks(own.pawns) & opponent.occupied & ~(opponent.pawns | opponent.king)
        | (knights.squares | bishops.squares) & (opponent.rooks | opponent.queens)
        | rooks.squares & opponent.queens
    )
    attacker_count = attack_count = 0
    for reach in (knights, bishops, rooks, queens):
        attacker_count += reach.king_attacker_count
        attack_count += reach.king_attack_count
    king, occupied = lowest_bit(opponent.king), own.occupied | opponent.occupied
    diagonals, lines = find_bishop_attacks(king, occupied), find_rook_attacks(king, occupied)
    check_squares = ~own.occupied & (
        knights.squares & KNIGHT_ATTACKS[king]
        | (bishops.squares | queens.squares) & diagonals
        | (rooks.squares | queens.squares) & lines
    )
    piece_attacks = knights.squares | bishops.squares | rooks.squares | queens.squares
    return Activity(
        knight_mobility=knights.mobility,
        bishop_mobility=bishops.mobility,
        rook_mobility=rooks.mobility,
        queen_mobility=queens.mobility,
        threats=popcount(threatened),
        king_attack=attacker_count * attack_count if own.queens else 0,
        king_lines=popcount((diagonals | lines) & ~occupied & ~RANKS[7]) if own.queens else 0,
        attacked_squares=piece_attacks | find_forward_attacks(own.pawns) | KING_ATTACKS[lowest_bit(own.king)],
        check_squares=check_squares,
    )


def count_safe_checks(activity: Activity, opposing_activity: Activity) -> int:
    """Count the check squares that the opponent does not attack. Each side has its own view of the board."""
    return popcount(activity.check_squares & ~flip_ranks(opposing_activity.attacked_squares))
