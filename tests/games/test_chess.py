"""The rules of chess, against published perft values and python-chess."""

import random

import chess
import numpy as np
import pytest
from arena.games.chess.endings import ENDING_NAMES

import arena
from arena.match.rule_checks import check_rules
from arena.rendering.board_image import render_image

GAME = arena.make_game("chess")
PERFT_COUNTS = {
    chess.STARTING_FEN: [20, 400, 8902, 197281, 4865609],
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1": [48, 2039, 97862, 4085603],
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1": [14, 191, 2812, 43238, 674624, 11030083],
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1": [6, 264, 9467, 422333, 15833292],
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8": [44, 1486, 62379, 2103487, 89941194],
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10": [46, 2079, 89890, 3894594],
}


def play_moves(fen, moves):
    state = GAME.parse_state(fen)
    for move in moves.split():
        state = GAME.play(state, GAME.parse_move(state, move))
    return state


def find_expected_ending(board):
    endings = {
        "checkmate": board.is_checkmate(),
        "insufficient material": board.is_insufficient_material(),
        "stalemate": board.is_stalemate(),
        "the fifty-move rule": board.is_fifty_moves(),
        "threefold repetition": board.is_repetition(3),
    }
    return next((name for name, applies in endings.items() if applies), None)


@pytest.mark.parametrize(("fen", "expected"), PERFT_COUNTS.items())
def test_perft(fen, expected):
    state = GAME.parse_state(fen)
    assert [arena.run_perft(GAME, state, depth + 1) for depth in range(len(expected))] == expected
    assert arena.run_perft(GAME.interpreted(), state, 3) == expected[2]


@pytest.mark.parametrize("undo_probability", [0, 0.5])
@pytest.mark.parametrize("fen", PERFT_COUNTS)
def test_random_games_agree_with_python_chess(fen, undo_probability):
    """With `undo_probability`, a side reverses its last move, which makes repetitions frequent."""
    rng, board, state = random.Random(fen), chess.Board(fen), GAME.parse_state(fen)
    while not GAME.is_over(state):
        assert find_expected_ending(board) is None
        actions = {GAME.action_name(action): action for action in GAME.actions(state)}
        assert sorted(actions) == sorted(move.uci() for move in board.legal_moves)
        name = rng.choice(sorted(actions))
        if len(board.move_stack) >= 2 and rng.random() < undo_probability:
            last_name = board.move_stack[-2].uci()
            name = reverse if (reverse := last_name[2:4] + last_name[:2]) in actions else name
        san = board.san_and_push(chess.Move.from_uci(name))
        assert GAME.format_move(state, actions[name]) == san
        assert GAME.parse_move(state, san) == GAME.parse_move(state, name) == actions[name]
        state = GAME.play(state, actions[name])
        assert GAME.format_state(state) == board.fen()
    assert ENDING_NAMES[state.ending] == find_expected_ending(board)


@pytest.mark.parametrize(
    ("fen", "moves", "expected_status"),
    [
        (chess.STARTING_FEN, "f3 e5 g4 Qh4", "Black wins by checkmate"),
        (chess.STARTING_FEN, "e4 f5 Qh5", "Black to move, in check"),
        ("7k/8/5K2/8/8/8/8/6Q1 w - -", "Qg6", "Draw by stalemate"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 98 80", "Ra2", "Black to move"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra2", "Draw by the fifty-move rule"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", "White wins by checkmate"),
        ("7k/8/8/8/8/8/r7/KN6 w - -", "Kxa2", "Draw by insufficient material"),
        ("5b1k/8/8/8/8/8/8/K1B5 w - -", "", "Draw by insufficient material"),
        ("4b2k/8/8/8/8/8/8/K1B5 w - -", "", "White to move"),
        ("4n2k/8/8/8/8/8/8/K1N5 w - -", "", "White to move"),
        (chess.STARTING_FEN, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", "Black to move"),
        (chess.STARTING_FEN, "Nf3 Nf6 Ng1 Ng8 " * 2, "Draw by threefold repetition"),
        # The first occurrence differs in its castling rights, and then in a legal en passant capture.
        ("4k3/8/8/8/8/8/8/4K2R w K -", "Rh2 Kd8 Rh1 Ke8 " * 2, "White to move"),
        ("4k3/8/8/8/3p4/8/4P3/4K3 w - -", "e4 " + "Kd8 Kd1 Ke8 Ke1 " * 2, "Black to move"),
        # The pawn on d4 is pinned, so the en passant square does not distinguish the first occurrence.
        ("3k4/8/8/8/3p4/8/4P3/3RK3 w - -", "e4 " + "Kc8 Kf1 Kd8 Ke1 " * 2, "Draw by threefold repetition"),
        # A rook and a queen exchange squares, which restores the occupancy but not the position.
        (
            "7k/8/8/8/8/8/8/KRQ5 w - -",
            "Rb2 Kh7 Qb1 Kg8 Rc2 Kf8 Rc1 Kg8 Qb2 Kh7 Rb1 Kg8 Qc1 Kf8 Ka2 Kg8 Ka1 Kh8",
            "White to move",
        ),
    ],
)
def test_endings(fen, moves, expected_status):
    state = play_moves(fen, moves)
    assert GAME.render(state).splitlines()[-1] == expected_status
    assert GAME.is_over(state) == ("to move" not in expected_status)
    if GAME.is_over(state):
        white_reward = {"White": 1, "Black": -1, "Draw": 0}[expected_status.split()[0]]
        assert (GAME.reward(state, 0), GAME.reward(state, 1)) == (white_reward, -white_reward)


def test_a_repetition_is_found_across_the_whole_history():
    """The rook's tour visits each square once, and returns to b1 after 24 moves."""
    tour = "b2 b3 b4 b5 c5 c4 c3 c2 d2 d3 d4 d5 e5 e4 e3 e2 f2 f3 f4 f1 e1 d1 c1 b1"
    moves = [f"R{square} K{'gh'[index % 2]}8" for index, square in enumerate(tour.split())] * 2
    state = play_moves("7k/8/8/8/8/8/8/KR6 w - -", " ".join(moves))
    assert (ENDING_NAMES[state.ending], state.halfmove_clock) == ("threefold repetition", 96)


def test_the_key_identifies_the_position():
    first, second = (play_moves(chess.STARTING_FEN, moves) for moves in ("e4 e5 Nf3", "Nf3 e5 e4"))
    assert first != second
    assert GAME.key(first) == GAME.key(second)
    assert GAME.solver_key(first) != GAME.solver_key(second)
    suffixes = ["w K d6", "w K -", "w - -", "b - -"]
    assert len({GAME.key(GAME.parse_state(f"4k3/8/8/3pP3/8/8/8/4K2R {suffix}")) for suffix in suffixes}) == 4


def test_action_names_are_distinct_uci_moves():
    moves = {chess.Move.from_uci(GAME.action_name(action)) for action in range(GAME.action_count)}
    assert len(moves) == GAME.action_count == 1968


def test_observation_planes():
    state = GAME.parse_state("4k3/8/8/3pP3/8/8/8/4K2R w K d6 6 9")
    white, black = GAME.observe(state, 0), GAME.observe(state, 1)
    assert white.sum(axis=(1, 2)).tolist() == [1, 0, 0, 1, 0, 1, 1, 0, 0, 0, 0, 1, 1, 1, 0, 64, 0, 3]
    assert white[0, 3, 4] == white[12, 7, 7] == white[13, 2, 3] == 1
    assert np.array_equal(white[:6], black[6:12])
    assert (black[14].all(), black[15].any()) == (True, False)


def test_the_image_has_distinct_pieces_on_a_chequered_board():
    pixels = np.asarray(render_image(GAME, GAME.parse_state("k1q1r1b1/8/n1p1K1Q1/8/R1B1N1P1/8/8/8 w - -")))
    size = len(pixels) // 8
    cells = pixels.reshape(8, size, 8, size, 3).swapaxes(1, 2)
    assert len({cell.tobytes() for row in cells[0:6:2] for cell in row[::2]}) == 12
    a1, b1 = cells[7, :2]
    assert a1.max(axis=(0, 1)).sum() < b1.min(axis=(0, 1)).sum()


class ChessWithoutCastling(type(GAME)):
    def actions(self, state):
        return [action for action in super().actions(state) if "O-O" not in self.format_move(state, action)]


def test_a_subclass_that_overrides_actions_changes_legality_and_perft():
    game, state = ChessWithoutCastling(), GAME.parse_state("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1")
    assert not game.allows_action(state, GAME.parse_move(state, "O-O"))
    assert arena.run_perft(game, state, 1) == 24
    assert {game.random_action(state, bits << 56) for bits in range(-128, 128)} == set(game.actions(state))
    with pytest.raises(arena.InputError, match="O-O is not legal"):
        game.parse_move(state, "O-O")


def test_solve_prints_a_mate_without_solving_the_other_moves(run_cli, monkeypatch):
    monkeypatch.setattr("arena.compiler.kernel.is_compilation_disabled", lambda: True)
    output = run_cli("solve", "chess", "--position", "6k1/5ppp/8/8/8/8/8/R3K3 w - -", "--nodes", "500").stdout
    assert "Ra8#  win in 1  best" in output
    assert "The other moves win no faster" in output


def test_the_prompt_counts_the_moves_that_it_omits(run_cli):
    position = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
    assert (
        " and 18 more;" in run_cli("play", "chess", "random", "--position", position, input="quit\n").stdout
    )


def test_rule_checks_pass_although_transpositions_share_a_key(monkeypatch):
    states = [play_moves(chess.STARTING_FEN, moves) for moves in ("e4 e5 Nf3", "Nf3 e5 e4")]
    monkeypatch.setattr("arena.match.rule_checks._iterate_key_sample", lambda game: states)
    assert check_rules(GAME.interpreted()) is None
