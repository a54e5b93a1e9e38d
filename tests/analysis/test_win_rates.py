from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from arena.analysis import aggregate_games, compute_ratings, compute_win_rates
from arena.analysis.sprt import compute_expected_score
from arena.analysis.win_rates import compute_wilson_interval


def test_wilson_interval_matches_scipy():
    assert compute_wilson_interval(0.35, 20) == pytest.approx(
        tuple(binomtest(7, 20).proportion_ci(method="wilson")), abs=1e-6
    )


@pytest.mark.parametrize(("draw_rate", "correlated"), [(0, False), (0.4, False), (0.1, True)])
def test_rate_and_elo_intervals_have_95_percent_coverage(make_games, simulate_pairs, draw_rate, correlated):
    rng, true_elo = np.random.default_rng(1), {"a": 70, "b": 0, "c": -70}
    runs = [
        make_games(
            {
                (a, b): simulate_pairs(rng, true_elo[a] - true_elo[b], 60, draw_rate, correlated)
                for a, b in combinations(true_elo, 2)
            },
            game=n,
        )
        for n in range(200)
    ]
    aggregated = aggregate_games(pd.concat(runs).astype({"game": str}))
    ratings = compute_ratings(aggregated)
    assert (
        0.92 < ratings["agent"].map(true_elo).between(ratings["elo_low"], ratings["elo_high"]).mean() < 0.98
    )
    rates = compute_win_rates(aggregated, "opponent")
    score = (rates["agent"].map(true_elo) - rates["opponent"].map(true_elo)).map(compute_expected_score)
    assert 0.92 < score.between(rates["score_rate_low"], rates["score_rate_high"]).mean() < 0.98
    assert 0.92 < (score - draw_rate / 2).between(rates["win_rate_low"], rates["win_rate_high"]).mean() < 0.98
