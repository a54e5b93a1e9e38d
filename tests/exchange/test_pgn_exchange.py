import io
import json
import random

import chess
import chess.pgn
import pandas as pd
import pytest
from arena.games.chess import Chess

import arena
from arena.learning import build_book_from_runs
from arena.learning.position_sampler import PositionSampler
from arena.learning.training_data import TrainingData

REPETITION = "Nf3 Nf6 Ng1 Ng8 " * 3


@pytest.fixture(autouse=True)
def _interpret_kernels(monkeypatch):
    monkeypatch.setattr("arena.compiler.kernel.is_compilation_disabled", lambda: True)


@pytest.fixture
def import_text(tmp_path):
    def run_import(text, name="run", encoding="utf-8"):
        (tmp_path / f"{name}.pgn").write_bytes(text.encode(encoding))
        return arena.import_games(tmp_path / f"{name}.pgn", tmp_path / name)

    return run_import


def format_game(movetext, **tags):
    tags = {"Event": "x", "White": "Ann", "Black": "Bo"} | tags
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{movetext}\n\n"


def export_text(results, output_format="pgn"):
    arena.export_games(results, stream := io.BytesIO(), output_format)
    return stream.getvalue().decode()


def read_with_python_chess(text):
    stream = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert not any(game.errors for game in games)
    return games


def test_random_games_survive_import_and_export(import_text):
    rng, boards = random.Random(0), [chess.Board(), chess.Board("r3k2r/1P6/8/8/3pP3/8/8/R3K2R b KQkq e3 0 9")]
    for board in boards:
        while len(board.move_stack) < 120 and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
    games = [chess.pgn.Game.from_board(board) for board in boards]
    for game in games:
        if not game.end().board().is_checkmate():
            game.headers["Result"] = "0-1"
    results = import_text("\n\n".join(map(str, games)))
    for board, replay, game in zip(
        boards, results.replays([0, 1]), read_with_python_chess(export_text(results)), strict=True
    ):
        assert replay.game.format_state(replay.states[-1]) == board.fen() == game.end().board().fen()
        assert [move.seat for move in replay.moves] == [
            replay.game.player(each) for each in replay.states[:-1]
        ]


@pytest.mark.parametrize(
    ("movetext", "tags"),
    [
        (REPETITION + "e4 0-1", {}),
        ("Ra2 Kd7 Ra3 0-1", {"FEN": "4k3/8/8/8/8/8/8/R3K3 w - - 99 80"}),
        ("Kxd2 Kd7 Kd3 0-1", {"FEN": "4k3/8/8/8/8/8/3r4/4K3 w - - 0 80"}),
    ],
)
def test_games_continue_past_an_unclaimed_draw(import_text, movetext, tags):
    results = import_text(format_game(movetext, **tags))
    (replay,) = results.replays([0])
    assert (len(replay.moves), replay.ending) == (len(movetext.split()) - 1, "Bo wins")
    (game,) = read_with_python_chess(export_text(results))
    assert game.end().board().fen() == replay.game.format_state(replay.states[-1])


def test_invalid_games_are_skipped_with_their_line_numbers(import_text):
    invalid_games = {
        "unfinished": format_game("e4 *"),
        "e5 at ply 1": format_game("e5 1-0"),
        "a3 at ply 5": format_game("f3 e5 g4 Qh4# a3 0-1"),
        "checkmate": format_game("f3 e5 g4 Qh4# 1-0"),
        "contradicts": format_game("f3 e5 g4 Qh4# 1/2-1/2"),
        "null move": format_game("e4 -- 1-0"),
        "Chess960": format_game("e4 1-0", Variant="Chess960"),
        "FEN": format_game("e4 1-0", FEN="8/8"),
        "Result tag": format_game("e4 1-0", Result="0-1"),
        "not closed": format_game("e4 { 1-0"),
        "truncated": format_game("e4 e5", Result="1-0"),
    }
    texts = [format_game("1. e4 d5 2. e5 f5 3. exf6 e.p. 1-0"), *invalid_games.values()]
    results = import_text("".join(texts))
    lines = (results.directory / "skipped.txt").read_text().splitlines()
    for index, (expected, line) in enumerate(zip(invalid_games, lines, strict=True), 1):
        assert expected in line
        assert f"run.pgn:{''.join(texts[:index]).count('\n') + 1}: " in line
    assert results.games["plies"].tolist() == [5, 5]


def test_names_do_not_merge(import_text):
    pairs = [("Möller", "Müller"), ("?", "Bo"), ("?", "Bo"), ("Engine", "Engine")]
    text = "".join(format_game("e4 1-0", White=white, Black=black) for white, black in pairs)
    results = import_text(text, encoding="latin-1")
    assert len(results.standings()) == 7
    assert "latin-1" in results.notices[0]


def test_books_weight_games_by_elo_tags(import_text):
    strong = format_game("e4 1-0", WhiteElo=2600, BlackElo=2600)
    weak = format_game("e4 0-1", WhiteElo=1800, BlackElo=1800)
    (entry,) = build_book_from_runs(Chess(), import_text((strong + weak) * 5)).entries
    assert entry.values == {Chess().parse_move(Chess().initial(), "e4"): pytest.approx(10 / 11, abs=1e-3)}


def test_training_positions_are_quiet(import_text):
    class CaptureChess(Chess):
        def is_quiet(self, state):
            return False

        def is_noisy(self, state, action):
            return "x" in self.format_move(state, action)

        def is_in_check(self, state):
            return state.position.checkers != 0

        def features(self, state, seat):
            return (2 * state.move_number + state.position.seat - 2,)

    (record,) = TrainingData(import_text(format_game("e4 d5 exd5 Qxd5 Nc3 Qe5+ Be2 c6 1-0")), Chess())
    features = PositionSampler(CaptureChess(), 24, compiled=False).sample_features(None, record.actions)
    assert features[:, 0, 0].tolist() == [0, 1, 4, 5, 7]


def play_first_action(turn):
    return arena.Decision(turn.actions[0], value=0.25)


def fail_at_move_3(turn):
    return turn.actions[0] if turn.state.move_number < 3 else -5


def test_export_then_import_gives_the_same_standings(import_text, tmp_path):
    agents = {'a "b" \\': play_first_action, "c": fail_at_move_3, "d": "minimax:depth=1", "e": "random"}
    played = arena.run(
        "chess",
        agents,
        rounds=2,
        opening=1,
        max_moves=6,
        seed=1,
        in_process=True,
        workers=1,
        out=tmp_path / "a",
    )
    text = export_text(played)
    games = read_with_python_chess(text)
    assert {game.headers["Termination"] for game in games} >= {"adjudication", "rules infraction"}
    assert any(node.eval() for game in games for node in game.mainline())
    assert "{value 0.25 " in text
    assert max(map(len, text.splitlines())) < 80
    expected, actual = (
        results.standings().drop(columns=["nodes_per_move", "seconds_per_move"])
        for results in (played, import_text(text))
    )
    pd.testing.assert_frame_equal(actual, expected)


def test_json_lines_hold_the_tables_and_overwrite_nothing(tmp_path):
    results = arena.run("pig:target=10", ["a=random", "b=random"], rounds=1, workers=1, out=tmp_path / "run")
    path = tmp_path / "games.JSONL"
    assert arena.export_games(results, path) == 2
    games = [json.loads(line) for line in path.read_text().splitlines()]
    assert [move["action"] for game in games for move in game["moves"]] == results.moves["action"].tolist()
    assert [seat["reward"] for game in games for seat in game["seats"]] == results.games["reward"].tolist()
    with pytest.raises(arena.InputError, match="already exists"):
        arena.export_games(results, path)
