import pytest

import arena
from arena.report.plots import plot_cost


@pytest.mark.parametrize("kind", ["ratings", "win_rates", "crosstable", "nodes", "nodes_by_depth", "cost"])
def test_plots_are_matplotlib_figures(results, kind):
    figure = results.plot(kind, "connect4")
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert figure.axes[0].has_data()


def test_a_sweep_is_plotted_and_every_agent_is_labelled():
    results = arena.run("tictactoe", ["alphabeta:depth=1..9", "random"], rounds=1)
    names = [f"alphabeta:depth={depth}" for depth in range(1, 10)]
    rows = results.standings().set_index("agent").loc[names]
    for axes, column in zip(results.plot("sweep").axes, ["score_rate", "nodes_per_move"], strict=True):
        assert axes.lines[0].get_xydata().T.tolist() == [list(range(1, 10)), rows[column].tolist()]
    for kind in ("cost", "nodes"):
        assert {text.get_text() for text in results.plot(kind).legends[0].get_texts()} >= set(names)


def test_a_run_without_a_sweep_has_no_sweep_plot():
    with pytest.raises(arena.InputError, match="one numeric option"):
        arena.run("tictactoe", ["random", "random"], rounds=1).plot("sweep")


def test_node_counts_are_labelled_as_decimals(results):
    standings = results.standings().head(2).assign(nodes_per_move=[9_000, 35_000])
    labels = plot_cost(standings).axes[0].get_xticklabels(which="both")
    assert {"10k", "20k"} <= {label.get_text() for label in labels}
