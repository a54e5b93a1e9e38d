import json
from pathlib import Path

import pandas as pd
import pytest

import arena

GAMES, AGENTS = ["tictactoe", "pig:target=20"], ["random", "minimax:depth=2", "deep=alphabeta:depth=3"]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return arena.run(GAMES, AGENTS, rounds=4, seed=1, out=tmp_path_factory.mktemp("results"))


def get_move_sequences(results):
    """Each game's moves, by what identifies it apart from its id."""
    moves = results.moves.groupby("game_id")["action"].agg(tuple)
    first = results.games.query("seat == 0")
    return {(g.game, g.round, g.agent, g.opponent): (g.seed, moves[g.game_id]) for g in first.itertuples()}


def test_each_pairing_plays_from_each_seat_in_each_round(results):
    assert results.complete
    assert set(results.games["agent"]) == {"random", "minimax:depth=2", "deep"}
    assert results.games.groupby(["game", "agent", "opponent", "seat"]).size().tolist() == [4] * 24
    standings = results.standings()
    assert standings["wins"].sum() == standings["losses"].sum() > 0
    assert (standings["win_rate"] == standings["wins"] / standings["games"]).all()


def test_the_recorded_moves_replay_to_the_recorded_results(results):
    for row in results.games.itertuples():
        game = arena.make_game(row.game)
        state, moves = game.initial(), results.moves[results.moves["game_id"] == row.game_id]
        assert moves["ply"].tolist() == list(range(row.plies))
        for move in moves.itertuples():
            assert move.seat == game.player(state)
            assert move.action in game.actions(state)
            state = game.play(state, move.action)
        assert game.is_over(state)
        assert (row.reward, row.score) == (game.reward(state, row.seat), game.score(state, row.seat))
        assert row.outcome == ["draw", "win", "loss"][int(row.reward)]
        own = moves[moves["seat"] == row.seat]
        assert set(own["agent"]) <= {row.agent}
        assert row.nodes == own["nodes"].sum() or (own.empty and pd.isna(row.nodes))


def test_what_is_unknown_is_null(results):
    chance = results.moves[results.moves["seat"] == arena.CHANCE]
    assert len(chance)
    assert chance.drop(columns=["game_id", "ply", "seat", "action"]).isna().all(axis=None)
    assert results.moves.query("agent == 'random'")["value"].isna().all()


def test_plain_pandas_reads_the_directory(results):
    pd.testing.assert_frame_equal(pd.read_parquet(results.directory / "games.parquet"), results.games)
    pd.testing.assert_frame_equal(
        pd.read_parquet(results.directory / "moves.parquet"), arena.load(results.directory).moves
    )
    pd.testing.assert_frame_equal(pd.read_csv(results.directory / "standings.csv"), results.standings())
    settings = json.loads((results.directory / "settings.json").read_text())
    assert (settings["format_version"], settings["rules"]["seed"]) == (2, 1)
    assert "numba" in settings["versions"]


def test_a_game_depends_on_the_seed_and_not_on_the_rest_of_the_run(results):
    part = get_move_sequences(arena.run(GAMES[::-1], AGENTS[:0:-1], rounds=2, seed=1))
    assert part.items() <= get_move_sequences(results).items()
    assert (
        not get_move_sequences(arena.run(GAMES, AGENTS, rounds=1, seed=2)).items()
        & get_move_sequences(results).items()
    )


def test_both_games_of_a_pair_get_the_same_dice(results):
    rolls = results.moves.query("seat == -1").groupby("game_id")["action"].agg(list)
    pairs = results.games.query("game != 'tictactoe' and seat == 0").groupby("seed")["game_id"].agg(list)
    assert len(pairs) == 12
    for first, second in pairs:
        assert all(a == b for a, b in zip(rolls[first], rolls[second], strict=False))


def test_the_compiled_referee_plays_the_same_games_as_the_interpreted(assert_same_rows):
    games = {"nim": arena.make_game("nim"), "pig": arena.make_game("pig:target=20")}
    compiled = arena.run(games, ["random", "random"], rounds=20, opening=2)
    interpreted_games = {
        name: type(game)(**{k: v for k, v in vars(game).items() if k in ("heap", "target")}).interpreted()
        for name, game in games.items()
    }
    assert_same_rows(
        compiled, arena.run(interpreted_games, ["random", "random"], rounds=20, opening=2, in_process=True)
    )
    assert set(compiled.games["agent"]) == {"random", "random#2"}


def test_random_tictactoe_has_the_published_odds():
    games = arena.run("tictactoe", ["random", "random"], rounds=50_000).games
    frequencies = games.query("seat == 0")["outcome"].value_counts(normalize=True).to_dict()
    assert frequencies == pytest.approx({"win": 737 / 1260, "loss": 121 / 420, "draw": 8 / 63}, abs=0.005)
    assert games["game_id"].tolist() == [number // 2 for number in range(200_000)]


def test_a_run_never_overwrites_another(results):
    before = (results.directory / "games.parquet").read_bytes()
    with pytest.raises(arena.InputError, match="already holds a run"):
        arena.run(GAMES, AGENTS, out=results.directory)
    assert (results.directory / "games.parquet").read_bytes() == before
    assert len({arena.run("tictactoe", AGENTS, rounds=1).directory for _ in range(3)}) == 3


def test_a_newer_format_is_refused(results):
    Path("run").mkdir()
    Path("run/settings.json").write_text('{"format_version": 99}')
    with pytest.raises(arena.InputError, match="newer Arena"):
        arena.load("run")
