"""Tournaments of a game that has one seat."""

import pytest
from scipy import stats

import arena

GAME = """
    import arena
    class HighRoll(arena.Game):
        \"""Roll a die, then keep it (0) or roll once more (1). A state is the face and the stage.\"""
        seats, chance, zero_sum, action_count = 1, True, False, 6
        def initial(self): return (0, 0)
        def player(self, state): return 0 if state[1] == 1 else arena.CHANCE
        def actions(self, state): return [0, 1] if state[1] == 1 else range(6)
        def play(self, state, action):
            if state[1] == 1: return (state[0], 2 if action else 3)
            return (action + 1, state[1] + 1)
        def is_over(self, state): return state[1] == 3
        def score(self, state, seat): return state[0]
        def reward(self, state, seat): return (state[0] > 4) - (state[0] < 3)
"""
AGENTS = {
    "best": lambda turn: int(turn.state[0] < 4),
    "keeps": lambda turn: 0,
    "quits": lambda turn: 0 if turn.state[0] == 6 else None,
}


@pytest.fixture
def results(write_file):
    return arena.run(write_file("high_roll.py", GAME), AGENTS, rounds=300, seed=0, in_process=True)


def test_every_agent_plays_the_same_seeds_and_is_ranked_by_mean_score(results):
    games, standings = results.games, results.standings().set_index("agent")
    assert (games.groupby("round")["seed"].agg(["size", "nunique"]) == [3, 1]).all(axis=None)
    assert standings.index.tolist() == ["best", "keeps", "quits"]
    # A forfeit counts as a 1, so the last agent's expectation is 11 / 6.
    for agent, expected in {"best": 4.25, "keeps": 3.5, "quits": 11 / 6}.items():
        scores = games.loc[games["agent"] == agent, "score"].fillna(1)
        interval = standings.loc[agent, ["mean_score_low", "mean_score_high"]].tolist()
        assert interval == pytest.approx(stats.ttest_1samp(scores, 0).confidence_interval())
        assert standings.loc[agent, "mean_score"] == pytest.approx(expected, abs=0.3)
    assert (games["outcome"] == games["reward"].map({1: "win", 0: "draw", -1: "loss"})).all()


def test_the_summary_report_and_replays_show_scores(results, run_cli):
    assert "mean_score" in repr(results)
    assert "Mean score" in results.report().read_text()
    assert "best scores" in run_cli("replay", str(results.directory), "0").stdout
    assert run_cli("analyse", str(results.directory)).exit_code == 0


@pytest.mark.parametrize("format_name", ["round-robin", "gauntlet"])
def test_it_shares_a_run_with_a_game_of_two_seats(write_file, format_name):
    games = [write_file("high_roll.py", GAME), "tictactoe"]
    results = arena.run(
        games, ["random", "expectimax:depth=2"], rounds=3, format=format_name, in_process=True
    )
    standings = results.standings()
    assert standings["games"].tolist() == [3, 3, 6, 6]
    assert standings["ranked_by"].tolist() == ["score", "score", "outcome", "outcome"]
    assert standings["elo"].isna().tolist() == [True, True, False, False]
