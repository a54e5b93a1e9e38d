from itertools import combinations

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import arena
from arena.analysis import aggregate_games, compute_ratings, compute_standings, compute_superiority
from arena.analysis.bradley_terry import fit_ratings
from arena.utils.paired_comparisons import ELO_PER_LOGIT

WIN, LOSS, DRAW, SPLIT = (1, 1), (0, 0), (0.5, 0.5), (1, 0)


def test_score_rate_of_75_percent_is_191_elo(make_games):
    for pairs in ([WIN] * 3000 + [LOSS] * 1000, [WIN, DRAW] * 2000):
        assert compute_superiority(make_games({("a", "b"): pairs}))["elo_lead"][0] == pytest.approx(
            190.85, abs=0.05
        )


def test_ratings_match_choix(make_games):
    choix, rng = pytest.importorskip("choix"), np.random.default_rng(0)
    pairings, wins = {}, []
    for a, b in combinations(range(4), 2):
        won = rng.random(rng.integers(200, 900)) < 0.5 + 0.1 * (b - a)
        pairings[str(a), str(b)] = np.column_stack([won, won])
        wins += [(a, b) if a_won else (b, a) for a_won in won]
    actual = compute_ratings(make_games(pairings)).sort_values("agent")["elo"]
    assert actual.tolist() == pytest.approx(ELO_PER_LOGIT * choix.ilsr_pairwise(4, wins), abs=0.1)


@pytest.mark.parametrize("distinct", [True, False])
@pytest.mark.parametrize("pair", [WIN, DRAW, SPLIT])
def test_extreme_results_give_finite_nonempty_intervals(make_games, pair, distinct):
    rows = compute_standings(make_games({("a", "b"): [pair] * 10}, distinct))
    for name in ("elo", "win_rate", "score_rate"):
        low, middle, high = (rows[name + suffix] for suffix in ("_low", "", "_high"))
        assert np.isfinite([low, middle, high]).all()
        assert ((low <= middle) & (middle <= high) & (high - low > 0.01)).all()


def test_seat_advantage_does_not_affect_ratings(make_games):
    rows = compute_ratings(make_games({("a", "b"): [SPLIT] * 20}))
    assert rows["elo"].tolist() == pytest.approx([0, 0], abs=1e-6)
    assert rows["seat_advantage"][0] > 600


def test_duplicate_games_do_not_narrow_intervals(make_games):
    once, repeated, varied = (
        compute_standings(make_games({("a", "b"): [(1, 0.5)] * n}, distinct)).iloc[0]
        for n, distinct in ((1, False), (200, False), (200, True))
    )
    bounds = ["win_rate_low", "win_rate_high", "score_rate_low", "elo_low"]
    assert repeated[bounds].tolist() == pytest.approx(once[bounds].tolist())
    assert (repeated["games"], repeated["distinct_games"], varied["distinct_games"]) == (400, 2, 400)
    assert varied["elo_low"] > 0 > repeated["elo_low"]


def test_connected_components_are_rated_separately(make_games):
    aggregated = aggregate_games(make_games({("a", "b"): [WIN, SPLIT], ("c", "d"): [WIN, SPLIT]}))
    rows = compute_ratings(aggregated)
    assert rows.groupby("group")["agent"].sum().tolist() == ["ab", "cd"]
    assert rows.groupby("group")["elo"].sum().tolist() == pytest.approx([0, 0], abs=1e-6)
    assert len(compute_superiority(aggregated)) == 4


def test_by_seat_rates_each_seat_separately(make_games):
    """Agent b is the strongest in seat 0 and the weakest in seat 1."""
    pairings = {
        ("a", "c"): [SPLIT, (0, 1)] * 20,
        ("b", "c"): [SPLIT] * 36 + [(0, 1)] * 4,
        ("a", "b"): [SPLIT] * 36 + [(0, 1)] * 4,
    }
    elo = compute_ratings(make_games(pairings), by_seat=True).set_index(["seat", "agent"])["elo"]
    assert (elo[0].idxmax(), elo[1].idxmin()) == ("b", "b")


def test_a_chain_of_pairings_is_one_group(make_games):
    games = make_games(dict.fromkeys([("a", "e"), ("e", "b"), ("b", "f"), ("c", "d")], (WIN, SPLIT)))
    groups = compute_ratings(games).set_index("agent")["group"].to_dict()
    assert groups == {"a": 0, "b": 0, "e": 0, "f": 0, "c": 1, "d": 1}


def test_ratings_reject_games_with_one_seat_missing(make_games):
    games = make_games({("a", "b"): [WIN, SPLIT]})
    with pytest.raises(arena.InputError, match="both rows of each game"):
        compute_ratings(games[games["agent"] == "a"])


def fit_pairings(agents, opponents):
    sample_sizes = np.full(len(agents), 10.0)
    cells = {"agent": agents, "opponent": opponents, "score_rate": sample_sizes / 20}
    return fit_ratings(cells | {"sample_size": sample_sizes}, by_seat=False)


def test_components_are_numbered_by_their_lowest_agent():
    chain = np.random.default_rng(0).permutation(20) * 2
    fit = fit_pairings(np.append(chain[:-1], chain[1:] + 1), np.append(chain[1:], chain[:-1] + 1))
    assert fit.component_ids.tolist() == [0, 1] * 20


def test_a_large_field_is_fitted_on_one_blas_thread(monkeypatch):
    thread_counts, invert = [], np.linalg.inv

    def record_thread_counts(matrix):
        thread_counts.extend(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")
        return invert(matrix)

    monkeypatch.setattr(np.linalg, "inv", record_thread_counts)
    with threadpool_limits(2, "blas"):
        fit_pairings(np.zeros(100, np.int64), np.arange(1, 101))
    assert set(thread_counts) == {1}
