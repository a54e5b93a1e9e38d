import pandas as pd
import pytest

import arena
from arena import analysis

GAMES_ANALYSES = [
    (analysis.compute_standings, "standings", {}),
    (analysis.compute_win_rates, "win_rates", {}),
    (analysis.compute_win_rates, "win_rates", {"by": ["opponent", "seat"]}),
    (analysis.compute_crosstable, "crosstable", {"game": "tictactoe"}),
    (analysis.compute_ratings, "ratings", {}),
    (analysis.compute_ratings, "ratings", {"by_seat": True}),
    (analysis.compute_superiority, "superiority", {}),
    (analysis.find_cycles, "cycles", {}),
    (analysis.compute_cost, "cost", {}),
    (analysis.count_forfeits, "forfeits", {}),
]


@pytest.mark.parametrize(("function", "method", "options"), GAMES_ANALYSES)
def test_functions_of_the_parquet_table_match_results(results, function, method, options):
    games = pd.read_parquet(results.directory / "games.parquet")
    pd.testing.assert_frame_equal(function(games, **options), getattr(results, method)(**options))


@pytest.mark.parametrize("by", [None, "ply", "depth"])
def test_effort_of_the_parquet_tables_matches_results(results, by):
    games, moves = (pd.read_parquet(results.directory / f"{name}.parquet") for name in ("games", "moves"))
    pd.testing.assert_frame_equal(analysis.compute_effort(games, moves, by), results.effort(by))


def test_a_filtered_table_gives_the_matching_rows(results):
    games = results.games.query("game == 'tictactoe'")
    for actual, unfiltered in [
        (analysis.compute_standings(games), results.standings()),
        (analysis.compute_effort(games, results.moves), results.effort()),
    ]:
        pd.testing.assert_frame_equal(actual, unfiltered.query("game == 'tictactoe'").reset_index(drop=True))
    pd.testing.assert_frame_equal(analysis.compute_crosstable(games), results.crosstable("tictactoe"))
    pd.testing.assert_frame_equal(
        analysis.compute_win_rates(results.games.query("agent == 'random'")),
        results.win_rates().query("agent == 'random'").reset_index(drop=True),
    )


def test_an_empty_selection_gives_empty_tables(results):
    games = results.games.head(0)
    assert analysis.compute_standings(games).empty
    assert analysis.find_cycles(games).empty
    assert analysis.compute_effort(games, results.moves).empty


def test_forfeits_of_a_reordered_table_match_results():
    results = arena.run("tictactoe", {"illegal": lambda turn: 99, "random": "random"}, rounds=2)
    assert results.forfeits()["forfeits"].tolist() == [4]
    pd.testing.assert_frame_equal(analysis.count_forfeits(results.games[::-1]), results.forfeits())


def test_a_missing_column_is_named(results):
    with pytest.raises(arena.InputError, match="games table lacks the required columns seed"):
        analysis.compute_standings(results.games.drop(columns="seed"))
