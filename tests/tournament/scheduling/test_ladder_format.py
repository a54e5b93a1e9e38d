import runpy

import numpy as np
import pandas as pd
import pytest

from arena.tournament.scheduling.format import LadderState, Stage, TournamentPlan


@pytest.fixture(scope="module")
def simulation(repository):
    return runpy.run_path(str(repository / "benchmarks" / "ladder.py"))


def test_half_the_games_rank_as_well_as_a_round_robin_and_the_intervals_cover(simulation):
    trials = pd.concat(simulation["run_trial"](30, 600, 4, seed) for seed in range(3))
    means = trials.groupby(level=0).mean()
    assert means.loc["ladder", "games"] <= means.loc["round-robin", "games"] / 2
    assert means.loc["ladder", "misordered"] <= means.loc["round-robin", "misordered"]
    assert means.loc["ladder", "covered"] >= 90


def test_a_ladder_settles_with_most_games_between_its_closest_entrants(simulation):
    names = ["weak", "first", "second", "strong"]
    state = LadderState(precision=100, versions={name: [index] for index, name in enumerate(names)})
    plan = TournamentPlan(0, ["game"], [2], names, [Stage(4, 0)], ladder=state)
    games = simulation["simulate_games"](plan, "ladder", np.array([-800, 0, 0, 800]))
    assert set(games.value_counts(["agent", "opponent"]).idxmax()) == {"first", "second"}
