"""Chess's features and move ordering, against python-chess and positions worked out by hand."""

import random

import chess
import pytest

import arena
from arena.core.evaluation import WeightedEvaluation

GAME = arena.make_game("chess")
POINTS = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 100}


def compute_features(fen, seat=0):
    return GAME.features(GAME.parse_state(fen), seat)


def evaluate_fen(fen):
    return WeightedEvaluation(GAME, {}).value(GAME, GAME.parse_state(fen), 0)


@pytest.fixture(scope="module")
def boards():
    rng, sampled_boards = random.Random(1), []
    for _ in range(12):
        board = chess.Board()
        while not board.is_game_over() and board.ply() < 160:
            board.push(rng.choice(list(board.legal_moves)))
            if board.ply() % 9 == 0 and not board.is_game_over():
                sampled_boards.append(board.copy(stack=False))
    return sampled_boards


def test_the_initial_position_differs_only_by_the_tempo():
    features = GAME.features(GAME.initial(), 0)._asdict()
    assert {name: value for name, value in features.items() if value} == {"tempo": 1}
    assert list(features) == list(GAME.weights)


def test_features_are_zero_sum_and_independent_of_colour(boards):
    for board in boards:
        features = compute_features(board.fen())
        assert compute_features(board.fen(), 1) == tuple(-value for value in features)
        assert compute_features(board.mirror().fen(), 1) == features


def count_terms(board, colour):
    """Count some features from their definitions, square by square, for White."""
    board = board if colour == chess.WHITE else board.mirror()
    pawns, opposing_pawns = (
        [divmod(square, 8) for square in board.pieces(chess.PAWN, side)]
        for side in (chess.WHITE, chess.BLACK)
    )
    doubled = [(rank, file) for rank, file in pawns if any(f == file and r > rank for r, f in pawns)]
    passed = [
        rank
        for rank, file in set(pawns) - set(doubled)
        if not any(abs(f - file) <= 1 and r > rank for r, f in opposing_pawns)
    ]
    terms = {
        "pawns": len(pawns),
        "doubled_pawns": len(doubled),
        "isolated_pawns": sum(all(abs(f - file) != 1 for _, f in pawns) for _, file in pawns),
        "connected_pawns": sum(
            any(abs(f - file) == 1 and rank - r in (0, 1) for r, f in pawns) for rank, file in pawns
        ),
        "passed_pawns": len(passed),
        "passed_advance": sum((rank - 1) ** 2 for rank in passed),
    }
    for name, typical_mobility in {"knight": 4, "bishop": 5, "rook": 6, "queen": 11}.items():
        squares = board.pieces(chess.PIECE_NAMES.index(name), chess.WHITE)
        terms[f"{name}s"] = len(squares)
        terms[f"{name}_mobility"] = -typical_mobility * len(squares) + sum(
            not board.attackers(chess.BLACK, target) & board.pawns
            for square in squares
            for target in board.attacks(square) & ~board.occupied_co[chess.WHITE]
        )
    return terms


def test_material_pawn_structure_and_mobility_match_their_definitions(boards):
    for board in boards:
        white, black = count_terms(board, chess.WHITE), count_terms(board, chess.BLACK)
        features = compute_features(board.fen())._asdict()
        assert {name: features[name] for name in white} == {name: white[name] - black[name] for name in white}


@pytest.mark.parametrize(
    ("placement", "name", "expected"),
    [
        ("4k3/p7/8/3N4/4P3/8/8/4K3", "knight_outposts", 1),
        ("4k3/2p5/8/3N4/4P3/8/8/4K3", "knight_outposts", 0),
        ("n3k3/8/8/3N4/8/8/8/4K3", "knight_centrality", 3),
        ("4k3/1p6/8/8/8/8/2P5/RRR1K3", "rook_open_files", 1),
        ("4k3/1p6/8/8/8/8/2P5/RRR1K3", "rook_half_open_files", 1),
        ("4k3/8/2n1r3/3P4/8/8/8/K7", "threats", 2),
        ("k7/8/8/8/4K3/8/P7/8", "king_activity", 6),
        ("k7/8/8/8/4K3/8/8/7R", "king_activity", (6 - 2) * 57 / 62),
        ("6k1/5ppp/8/8/8/8/8/R6K", "safe_checks", 5 / 62),
        ("1r4k1/5ppp/8/8/8/8/1P6/R6K", "safe_checks", 0),
        ("6k1/5p1p/6p1/8/8/8/8/1Q5K", "king_lines", 9 / 62),
        ("4k3/7p/8/8/8/8/8/2B1K3", "drawn_lead", 2),
        ("4k3/8/8/8/8/8/8/1N2K1N1", "drawn_lead", 6),
        ("4k3/8/8/8/8/8/8/R3K3", "drawn_lead", 0),
        ("rnbq1rk1/pppppp2/8/8/8/8/PPPPPPPP/RNBQ1RK1", "king_open_files", -2 * 50 / 62),
        ("rnbq1rk1/pppppp2/8/8/8/6P1/PPPPPP1P/RNBQ1RK1", "king_shelter", 3 * 50 / 62),
    ],
)
def test_feature_values(placement, name, expected):
    assert getattr(compute_features(f"{placement} w - -"), name) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("7k/8/5K2/8/8/8/8/R7", "8/8/5K2/8/4k3/8/8/R7"),
        ("7k/8/5K2/8/8/8/8/R7", "7k/8/8/8/8/2K5/8/R7"),
        ("7k/8/1P6/8/8/8/8/K7", "7k/8/8/8/8/1P6/8/K7"),
        ("4k3/8/8/8/8/8/3PP3/4K3", "4k3/7p/8/8/8/8/8/2B1K3"),
    ],
)
def test_the_default_weights_prefer_progress_in_an_ending(better, worse):
    assert evaluate_fen(f"{better} w - -") > evaluate_fen(f"{worse} w - -")


def test_the_default_weights_order_the_pieces_by_their_textbook_values():
    pawn, knight, bishop, rook, queen = list(GAME.weights.values())[:5]
    assert 0 < 2 * pawn < min(knight, bishop) <= max(knight, bishop) < rook < knight + bishop < queen


def compute_exchange_gain(board, move):
    """Play `move`, then the cheapest recapture for as long as it gains, ignoring pins."""
    gain = POINTS[board.piece_type_at(move.to_square)]
    board = board.copy(stack=False)
    board.push(move)
    attackers = board.attackers(board.turn, move.to_square)
    if not attackers:
        return gain
    origin = min(attackers, key=lambda square: POINTS[board.piece_type_at(square)])
    return gain - max(0, compute_exchange_gain(board, chess.Move(origin, move.to_square)))


def test_a_capture_is_noisy_unless_it_loses_the_exchange(boards):
    results = set()
    for board in boards:
        state = GAME.parse_state(board.fen())
        for move in board.legal_moves:
            if not move.promotion and not board.is_en_passant(move):
                expected = board.is_capture(move) and compute_exchange_gain(board, move) >= 0
                assert GAME.is_noisy(state, GAME.parse_move(state, move.uci())) == expected, (
                    board.fen(),
                    move,
                )
                results.add((board.is_capture(move), expected))
    assert len(results) == 3


@pytest.mark.parametrize(
    ("fen", "move", "expected"),
    [
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6", True),
        ("4k3/P7/8/8/8/8/8/4K3 w - -", "a8=Q", True),
        ("4k3/P7/8/8/8/8/8/4K3 w - -", "a8=R", False),
        ("7r/P3k3/8/8/8/8/8/4K3 w - -", "a8=Q", False),
    ],
)
def test_en_passant_and_safe_promotions_to_a_queen_are_noisy(fen, move, expected):
    state = GAME.parse_state(fen)
    assert GAME.is_noisy(state, GAME.parse_move(state, move)) == expected


def test_priorities_follow_the_victim_then_the_attacker():
    state = GAME.parse_state("7k/8/2p5/1p1q1r2/4P3/2N5/8/K7 w - -")
    moves = ["exd5", "Nxd5", "exf5", "Kb1", "Nxb5", "Na4"]
    priorities = [GAME.priority(state, GAME.parse_move(state, move)) for move in moves]
    assert priorities == sorted(set(priorities), reverse=True)


def test_a_null_move_changes_the_seat_and_clears_en_passant():
    state = GAME.parse_state("4k3/8/8/3pP3/8/8/8/R3K3 w Q d6 0 9")
    assert GAME.can_pass(state)
    assert GAME.pass_turn(state) == GAME.parse_state("4k3/8/8/3pP3/8/8/8/R3K3 b Q - 0 9")


@pytest.mark.parametrize("fen", ["r3k3/8/8/8/8/8/4P3/4K3 w - -", "4k3/8/8/8/8/8/8/r3K2R w - -"])
def test_no_null_move_is_allowed_with_only_pawns_or_in_check(fen):
    assert not GAME.can_pass(GAME.parse_state(fen))
