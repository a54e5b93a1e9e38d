from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import arena
from arena import analysis
from arena.analysis.ranks import assign_ranks
from arena.analysis.sprt import compute_expected_score

WIN, LOSS, SPLIT = (1, 1), (0, 0), (1, 0)


class HighestNumber(arena.Game):
    """Each seat selects a number, and the highest wins."""

    seats, action_count, zero_sum = 3, 50, False

    def initial(self):
        return ()

    def player(self, state):
        return len(state)

    def actions(self, state):
        return range(self.action_count)

    def play(self, state, action):
        return (*state, action)

    def is_over(self, state):
        return len(state) == self.seats

    def reward(self, state, seat):
        return 1 if seat == state.index(max(state)) else -1


class Donation(HighestNumber):
    """Action 1 costs the seat 1 and gives the other seat 4."""

    seats, action_count, ranked_by = 2, 2, "score"

    def score(self, state, seat):
        return sum(-action if index == seat else 4 * action for index, action in enumerate(state))

    def reward(self, state, seat):
        return self.score(state, seat) / 4


def test_a_rank_starts_only_where_all_agents_are_separated():
    values = np.array([0.0, 9, 1, 5, 2])
    assert assign_ranks(values, values[:, None] - values > 1.5).tolist() == [3, 1, 3, 2, 3]


def test_a_perfect_score_is_separated(make_games):
    assert analysis.compute_standings(make_games({("a", "b"): [WIN] * 5}))["rank"].tolist() == [1, 2]


@pytest.mark.parametrize(("deterministic_agents", "seat_advantage"), [("abc", 0), ("", 600)])
def test_intervals_and_ranks_are_calibrated(make_games, deterministic_agents, seat_advantage):
    rng, true_elo, runs = np.random.default_rng(0), {"a": 0, "b": 0, "c": 150, "d": -150}, []
    for a, b in combinations(true_elo, 2):
        lead, is_varied = true_elo[a] - true_elo[b], b not in deterministic_agents
        scores = [compute_expected_score(lead + sign * seat_advantage) for sign in (1, -1)]
        pairs = rng.random((100, 10 if is_varied else 1, 2)) < scores
        games = make_games({(a, b): np.broadcast_to(pairs, (100, 10, 2)).reshape(-1, 2)}, is_varied)
        runs.append(games.assign(game=(games["seed"] // 10).astype(str)))
    rows = analysis.compute_ratings(pd.concat(runs))
    assert rows["agent"].map(true_elo).between(rows["elo_low"], rows["elo_high"]).mean() >= 0.93
    assert (
        (rows["seat_advantage"] - seat_advantage).abs() < rows["seat_advantage_high"] - rows["seat_advantage"]
    ).mean() >= 0.9
    ranks = rows.pivot(index="game", columns="agent", values="rank")
    assert (ranks["a"] != ranks["b"]).mean() <= 0.05


def test_leads_and_likelihoods_come_from_the_fit_of_the_ratings(make_games):
    varied = make_games({("a", "c"): [LOSS, SPLIT] * 20, ("b", "c"): [SPLIT, LOSS, WIN] * 20})
    games = pd.concat([make_games({("a", "b"): [WIN] * 500}, distinct=False), varied])
    ratings, rows = analysis.compute_ratings(games).set_index("agent"), analysis.compute_superiority(games)
    assert ratings["elo"].tolist() == pytest.approx(ratings[["elo_low", "elo_high"]].mean(axis=1).tolist())
    leads = rows["agent"].map(ratings["elo"]) - rows["opponent"].map(ratings["elo"])
    assert rows["elo_lead"].tolist() == pytest.approx(leads.tolist())
    assert ((rows["elo_lead"] > 0) == (rows["los"] > 0.5)).all()


def test_equal_agents_form_no_cycle(make_games):
    rng = np.random.default_rng(0)
    pairings = {pair: rng.random((30, 2)) < 0.5 for pair in combinations("abcdefghijklmno", 2)}
    assert analysis.find_cycles(make_games(pairings)).empty


def test_the_interval_of_a_mean_score_is_clustered_by_pair(make_games):
    games = make_games({("a", "b"): [WIN] * 30})
    games["score"] = games["seed"] + np.random.default_rng(0).normal(size=len(games))
    pair_means = games.query("agent == 'a'").groupby("seed")["score"].mean()
    row = analysis.compute_mean_scores(games).iloc[0]
    expected = stats.ttest_1samp(pair_means, 0).confidence_interval()
    assert [row["mean_score_low"], row["mean_score_high"]] == pytest.approx(expected)


def test_a_game_is_ranked_by_its_criterion(make_games):
    games = make_games({("a", "b"): [WIN] * 30})
    games["score"] = games["agent"].map({"a": 1, "b": 2})
    for criterion, expected in {"outcome": ["a", "b"], "score": ["b", "a"]}.items():
        for by_game in (True, False):
            standings = analysis.compute_standings(games, by_game, {"g": criterion})
            assert (standings["agent"].tolist(), standings["rank"].tolist()) == (expected, [1, 2])


def test_a_run_stores_the_criterion():
    agents = {"keeps": lambda turn: 0, "donates": lambda turn: 1}
    results = arena.load(arena.run(Donation(), agents, rounds=2, in_process=True).directory)
    assert results.standings()[["ranked_by", "mean_score"]].to_numpy().tolist() == [
        ["score", 4],
        ["score", -1],
    ]
    assert "mean_score 95%" in repr(results)
    with pytest.raises(arena.InputError, match="ranked_by must be"):
        arena.make_game(type("Invalid", (Donation,), {"ranked_by": "chips"}))


def test_the_overall_ranking_weights_games_equally(make_games):
    long_game = make_games({("a", "b"): [WIN, SPLIT, SPLIT, SPLIT] * 100}, game="long")
    games = pd.concat([long_game, make_games({("a", "b"): [LOSS] * 20}, game="short")])
    standings = analysis.compute_standings(games, by_game=False)
    assert standings[["agent", "games"]].to_numpy().tolist() == [["b", 840], ["a", 840]]


def test_a_forfeit_among_three_seats_gives_the_others_no_result():
    agents = {name: lambda turn: int(turn.rng.integers(40)) for name in "ab"}
    agents |= {"best": lambda turn: 49, "illegal": lambda turn: 99}
    results = arena.run(HighestNumber(), agents, rounds=15, seed=0, in_process=True)
    standings = results.standings().set_index("agent")
    assert "draw" not in set(results.games["outcome"])
    assert standings.loc["best", ["rank", "games", "win_rate", "forfeits"]].tolist() == [1, 45, 1, 0]
    assert standings.loc["illegal", ["rank", "games", "forfeits"]].tolist() == [4, 135, 135]
    assert standings.loc[["a", "b"], "rank"].tolist() == [2, 2]
    only_forfeits = analysis.compute_standings(results.games.query("termination != 'finished'"))
    assert only_forfeits["games"].tolist() == [0, 0, 0, 135]
