"""Selects the data and the plotting function for each kind of plot."""

from matplotlib.figure import Figure

from ..errors import InputError, make_unknown_name_error
from ..loading.sweeps import find_sweeps
from . import plots
from .source import ReportSource


def create_plot(source: ReportSource, kind: str, game_name: str) -> Figure:
    """Create the figure that `Results.plot` documents."""
    standings = source.standings()
    standings = standings[standings["game"] == game_name]

    def plot_nodes(by: str) -> Figure:
        effort = source.effort(by)
        return plots.plot_nodes(effort[effort["game"] == game_name], by, standings["agent"])

    def plot_sweeps() -> Figure:
        if not (sweeps := find_sweeps(source.archive.agent_specs)):
            raise InputError("no agents differ only in one numeric option, as alphabeta:depth=1..6 do")
        return plots.plot_sweeps(standings, sweeps)

    plotters = {
        "ratings": lambda: plots.plot_intervals(standings, "elo", "Elo"),
        "win_rates": lambda: plots.plot_intervals(standings, "win_rate", "Win rate"),
        "crosstable": lambda: plots.plot_crosstable(source.crosstable(game_name)),
        "nodes": lambda: plot_nodes("ply"),
        "nodes_by_depth": lambda: plot_nodes("depth"),
        "cost": lambda: plots.plot_cost(standings),
        "scores": lambda: plots.plot_intervals(standings, "mean_score", "Mean score"),
        "sweep": plot_sweeps,
    }
    if kind not in plotters:
        raise make_unknown_name_error("plot", kind, plotters)
    return plotters[kind]()
