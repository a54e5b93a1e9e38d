"""The features of chess's evaluation."""

from typing import NamedTuple

from arena.core.primitives import popcount

from ..state import Position
from .kings import compute_king_terms
from .pawns import compute_pawn_terms
from .pieces import compute_activity, compute_placement, count_safe_checks
from .side import INITIAL_PIECE_POINTS, count_piece_points, create_side, flip_side


class Features(NamedTuple):
    """Each is this seat's count minus the opponent's. A float is scaled by the phase that it names."""

    pawns: int
    knights: int
    bishops: int
    rooks: int
    queens: int
    bishop_pair: int
    endgame_pawns: float
    """Endgame: pawns again, as they gain value when pieces are exchanged."""
    drawn_lead: int
    """The lead in points of a side that has no pawns and too small a lead to win."""
    tempo: int
    """Being the side to move."""

    knight_centrality: int
    """From 0 on the edge to 3 in the centre."""
    knight_outposts: int
    """Knights on ranks 4 to 6 that a pawn defends, and that no pawn can attack."""
    undeveloped_pieces: float
    """Middlegame: knights and bishops on the first rank."""
    rook_open_files: int
    """Rooks on a file without pawns."""
    rook_half_open_files: int
    """Rooks on a file with only the opponent's pawns."""
    rook_seventh_rank: int

    knight_mobility: int
    """Moves to squares that no opposing pawn attacks, less a typical number for each piece."""
    bishop_mobility: int
    rook_mobility: int
    queen_mobility: int
    threats: int
    """Opposing pieces that a less valuable piece attacks."""

    centre_pawns: float
    """Middlegame: pawns on d4, e4, d5 and e5."""
    pawn_advance: float
    """Endgame: 1 for each pawn that has moved, and 2 if it is in the opponent's half."""
    doubled_pawns: int
    isolated_pawns: int
    """Pawns with no friendly pawn on an adjacent file."""
    connected_pawns: int
    """Pawns that a pawn defends or stands beside."""
    passed_pawns: int
    """Pawns with no opposing pawn ahead, on their file or an adjacent one."""
    passed_advance: int
    """The square of the number of ranks that each passed pawn has advanced."""
    free_passed_advance: float
    """Endgame: the same, for the passed pawns whose next square is empty."""
    passed_escort: float
    """Endgame: how much nearer this king is to a passed pawn than the other, times the pawn's advance."""

    king_shelter: float
    """Middlegame: 2 for each pawn beside or directly ahead of the king, and 1 for each a rank further."""
    king_open_files: float
    """Middlegame: files at or beside the king that have no friendly pawn."""
    king_exposure: float
    """Middlegame: the king's nearness to the centre, in files plus ranks."""
    king_attack: float
    """Middlegame, with a queen: the pieces that attack the other king's zone, times their attacks on it."""
    king_lines: float
    """Middlegame, with a queen: the empty squares in line with the other king, off its first rank."""
    safe_checks: float
    """Middlegame: the undefended squares to which a piece can move with check."""
    king_activity: float
    """Endgame: the king's nearness to the centre or, with a winning lead over a side without pawns, to the
    other king. The winning side thus approaches, and drives that king to a corner."""


def compute_features(position: Position, seat: int) -> Features:
    """Return the features for `seat`. In each pair of terms, the second is the opponent's."""
    own, other = create_side(position, seat), create_side(position, 1 - seat)
    own_opponent, other_opponent = flip_side(other), flip_side(own)
    pawns, other_pawns = compute_pawn_terms(own, own_opponent), compute_pawn_terms(other, other_opponent)
    layout, other_layout = compute_placement(own, own_opponent), compute_placement(other, other_opponent)
    activity, other_activity = compute_activity(own, own_opponent), compute_activity(other, other_opponent)
    king, other_king = compute_king_terms(own, own_opponent), compute_king_terms(other, other_opponent)
    middlegame = min((count_piece_points(own) + count_piece_points(other)) / (2 * INITIAL_PIECE_POINTS), 1.0)
    endgame = 1 - middlegame
    safe_checks = count_safe_checks(activity, other_activity) - count_safe_checks(other_activity, activity)
    tempo = 1 if seat == position.seat else -1
    return Features(
        pawns=popcount(own.pawns) - popcount(other.pawns),
        knights=popcount(own.knights) - popcount(other.knights),
        bishops=popcount(own.bishops) - popcount(other.bishops),
        rooks=popcount(own.rooks) - popcount(other.rooks),
        queens=popcount(own.queens) - popcount(other.queens),
        bishop_pair=int(popcount(own.bishops) >= 2) - int(popcount(other.bishops) >= 2),
        endgame_pawns=endgame * (popcount(own.pawns) - popcount(other.pawns)),
        drawn_lead=king.drawn_lead - other_king.drawn_lead,
        tempo=tempo,
        knight_centrality=layout.knight_centrality - other_layout.knight_centrality,
        knight_outposts=layout.outposts - other_layout.outposts,
        undeveloped_pieces=middlegame * (layout.undeveloped - other_layout.undeveloped),
        rook_open_files=layout.open_files - other_layout.open_files,
        rook_half_open_files=layout.half_open_files - other_layout.half_open_files,
        rook_seventh_rank=layout.seventh_rank - other_layout.seventh_rank,
        knight_mobility=activity.knight_mobility - other_activity.knight_mobility,
        bishop_mobility=activity.bishop_mobility - other_activity.bishop_mobility,
        rook_mobility=activity.rook_mobility - other_activity.rook_mobility,
        queen_mobility=activity.queen_mobility - other_activity.queen_mobility,
        threats=activity.threats - other_activity.threats,
        centre_pawns=middlegame * (pawns.centre - other_pawns.centre),
        pawn_advance=endgame * (pawns.advance - other_pawns.advance),
        doubled_pawns=pawns.doubled - other_pawns.doubled,
        isolated_pawns=pawns.isolated - other_pawns.isolated,
        connected_pawns=pawns.connected - other_pawns.connected,
        passed_pawns=pawns.passed - other_pawns.passed,
        passed_advance=pawns.passed_advance - other_pawns.passed_advance,
        free_passed_advance=endgame * (pawns.free_advance - other_pawns.free_advance),
        passed_escort=endgame * (pawns.escort - other_pawns.escort),
        king_shelter=middlegame * (king.shelter - other_king.shelter),
        king_open_files=middlegame * (king.open_files - other_king.open_files),
        king_exposure=middlegame * (king.centrality - other_king.centrality),
        king_attack=middlegame * (activity.king_attack - other_activity.king_attack),
        king_lines=middlegame * (activity.king_lines - other_activity.king_lines),
        safe_checks=middlegame * safe_checks,
        king_activity=endgame * (king.activity - other_king.activity),
    )
