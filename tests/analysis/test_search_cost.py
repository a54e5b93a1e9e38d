import pytest

from arena.analysis.search_cost import compute_branching_factor


def test_effort_matches_means_of_the_moves_table(results):
    moves = results.moves.merge(results.games[["game_id", "game"]].drop_duplicates()).dropna(subset="agent")
    for by in ("ply", "depth"):
        expected = moves.groupby(["game", "agent", by])["nodes"].mean().tolist()
        assert results.effort(by)["nodes_per_move"].tolist() == pytest.approx(expected, nan_ok=True)
    effort = results.effort().set_index(["game", "agent"])
    assert (
        effort.loc[("tictactoe", "first"), ["nodes_per_move", "nodes_per_second", "branching"]].isna().all()
    )
    assert 2 < effort.loc[("tictactoe", "minimax"), "branching"] < 4


def test_branching_factor_matches_russell_and_norvig():
    assert compute_branching_factor([53, 1 + 7 + 49], [5, 2]) == pytest.approx([1.92, 7], abs=0.005)
