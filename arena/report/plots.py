"""Matplotlib figures of one game's analyses. They use no global state, and so work in any backend."""

import io
import re
import warnings
from collections.abc import Iterable, Sequence
from typing import TypedDict, override

import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogFormatter, MaxNLocator, PercentFormatter

from ..loading.sweeps import Sweep
from .redaction import remove_directories

FOREGROUND = "#22262e"
"""The colour of all text and lines that are not data, which the report replaces with its theme's."""
PALETTE = ("#2f7ed8", "#e4572e", "#2a9d78", "#b563c9", "#d9a200", "#00a2b8", "#a9714b", "#8a8f98")
MARKERS = "os^Dv*PX"
FIGURE_WIDTH = 5.2
MAX_AGENTS = 60
MAX_LINE_POINTS = 80


class _DecimalLogFormatter(LogFormatter):
    """Labels the ticks that `LogFormatter` selects, as 30 or 20k instead of in scientific notation."""

    @override
    def __call__(self, x: float, pos: int | None = None) -> str:
        if not super().__call__(x, pos):
            return ""
        return EngFormatter(sep="").format_eng(x) if x >= 1 else f"{x:g}"


class _Style(TypedDict):
    color: str
    marker: str


class NotebookFigure(Figure):
    """A figure that a notebook displays whether or not pyplot has been configured."""

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png", dpi=120)
        return image.getvalue()


def render_svg(figure: Figure) -> Markup:
    """Render `figure` as inline SVG, with text elements that inherit the page's colour."""
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "arena"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser renders the text with its own fonts.
        figure.savefig(
            buffer := io.StringIO(),
            format="svg",
            transparent=True,
            metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")),
        )
    # An attribute replaces Matplotlib's style element, which the web app's security policy would block.
    content = re.sub(r"<style.*?</style>", "", buffer.getvalue().partition("<svg")[2], count=1)
    return Markup(f'<svg stroke-linejoin="round"{content}'.replace(FOREGROUND, "currentColor"))


def plot_intervals(standings: pd.DataFrame, column: str, label: str) -> Figure:
    """Plot each agent's value of `column` with its 95% confidence interval."""
    rows = standings.head(MAX_AGENTS)
    figure, axes = _create_axes(0.9 + 0.27 * len(rows), f"{label}, with 95% interval", "")
    y_positions = np.arange(len(rows))
    axes.hlines(
        y_positions, rows[f"{column}_low"], rows[f"{column}_high"], PALETTE[0], linewidth=3, alpha=0.45
    )
    axes.plot(rows[column], y_positions, "o", color=PALETTE[0])
    axes.set_yticks(y_positions, [_format_label(name) for name in rows["agent"]])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.locator_params("x", nbins=6)
    _note_omitted_agents(axes, len(standings) - len(rows))
    if "rate" in column:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def plot_crosstable(crosstable: pd.DataFrame) -> Figure:
    """Plot the score rate of each row's agent against each column's as a heat map."""
    table = crosstable.iloc[:MAX_AGENTS, :MAX_AGENTS]
    figure, axes = _create_axes(FIGURE_WIDTH * 0.85, "Opponent", "Agent")
    axes.grid(visible=False)
    image = axes.imshow(table.to_numpy(float), colormaps["RdBu"], vmin=0, vmax=1)
    font_size = min(9.0, 170 / max(table.shape))
    x_labels = [_format_label(name) for name in table]
    axes.set_xticks(range(len(x_labels)), x_labels, rotation=45, ha="right", size=font_size)
    axes.set_yticks(range(len(table)), [_format_label(name) for name in table.index], size=font_size)
    if max(table.shape) <= 10:
        for (row, column), score in np.ndenumerate(table.to_numpy(float)):
            if not np.isnan(score):
                colour = "white" if abs(score - 0.5) > 0.3 else FOREGROUND
                axes.text(column, row, f"{score:.0%}", ha="center", va="center", color=colour, size=8)
    _note_omitted_agents(axes, len(crosstable) - len(table))
    figure.colorbar(image, label="Score", format=PercentFormatter(1), shrink=0.8)
    return figure


def plot_nodes(effort: pd.DataFrame, by: str, ranking: Iterable[str]) -> Figure:
    """Plot nodes per move against `ply` or `depth`, for the first agents in `ranking` that search."""
    figure, axes = _create_axes(3.4, by.title(), "Nodes per move")
    lines = dict(list(effort[effort["nodes_per_move"] > 1].groupby("agent")))
    for index, name in enumerate([name for name in ranking if name in lines][:MAX_AGENTS]):
        line = lines[name]
        if len(line) > MAX_LINE_POINTS:  # Long games are averaged over bins of consecutive plies.
            bins = np.arange(len(line)) * MAX_LINE_POINTS // len(line)
            line = line.groupby(bins)[[by, "nodes_per_move"]].mean()
        style, label, interval = _get_style(index), _format_label(name), len(line) // 12 + 1
        axes.plot(line[by], line["nodes_per_move"], markevery=interval, markersize=4, label=label, **style)
    _note_omitted_agents(axes, len(lines) - MAX_AGENTS)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if lines:
        axes.set_yscale("log")
        _set_decimal_labels(axes.yaxis)
        _add_legend(figure)
    return figure


def plot_cost(standings: pd.DataFrame) -> Figure:
    """Plot strength against nodes per move, for agents that report node counts."""
    is_rated = standings["elo"].notna().any() and (standings["ranked_by"] == "outcome").all()
    column, label = ("elo", "Elo") if is_rated else _select_score_column(standings)
    figure, axes = _create_axes(3.4, "Nodes per move", label)
    has_node_count = standings["nodes_per_move"] > 0
    rows = standings[has_node_count].head(MAX_AGENTS)
    for index, row in enumerate(rows.to_dict("records")):
        style, nodes = _get_style(index), row["nodes_per_move"]
        axes.vlines(
            nodes, row[f"{column}_low"], row[f"{column}_high"], style["color"], alpha=0.45, linewidth=2
        )
        axes.plot(nodes, row[column], linestyle="", label=_format_label(row["agent"]), **style)
    if len(rows):
        axes.set_xscale("log")
        _set_decimal_labels(axes.xaxis)
        _add_legend(figure)
    _note_omitted_agents(axes, len(standings) - len(rows), "without a node count or ranked lower")
    return figure


def plot_sweeps(standings: pd.DataFrame, sweeps: Sequence[Sweep]) -> Figure:
    """Plot score above nodes per move, with a column for each swept option and a line for each sweep."""
    column, label = _select_score_column(standings)
    options = list(dict.fromkeys(sweep.option for sweep in sweeps))
    figure = NotebookFigure(figsize=(FIGURE_WIDTH * (1 + len(options)) / 2, 4.8), layout="constrained")
    grid = figure.subplots(2, len(options), sharex="col", sharey="row", squeeze=False)
    for index, sweep in enumerate(sweeps[:MAX_AGENTS]):
        score_axes, node_axes = grid[:, options.index(sweep.option)]
        rows = standings.assign(value=standings["agent"].map(sweep.values)).dropna(subset="value")
        rows, style = rows.sort_values("value"), _get_style(index)
        values = rows["value"]
        score_axes.vlines(
            values, rows[f"{column}_low"], rows[f"{column}_high"], style["color"], alpha=0.45, linewidth=2
        )
        score_axes.plot(values, rows[column], label=_format_label(remove_directories(sweep.name)), **style)
        node_axes.plot(values, rows["nodes_per_move"], **style)
    for option, (score_axes, node_axes) in zip(options, grid.T, strict=True):
        _style_axes(score_axes, "", f"{label}, with 95% interval" * (option == options[0]))
        _style_axes(node_axes, option, "Nodes per move" * (option == options[0]))
        ticks = sorted(
            {value for sweep in sweeps if sweep.option == option for value in sweep.values.values()}
        )
        if ticks[0] > 0 and ticks[-1] / ticks[0] > 2 * len(ticks):
            node_axes.set_xscale("log")
        ticks = ticks[:: len(ticks) // 10 + 1]
        node_axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        node_axes.set_xticks([], minor=True)
    if any(axes.dataLim.ymax > 0 for axes in grid[1]):
        grid[1, 0].set_yscale("log")
        _set_decimal_labels(grid[1, 0].yaxis)
    if "rate" in column:
        grid[0, 0].yaxis.set_major_formatter(PercentFormatter(1))
    _add_legend(figure)
    return figure


def _select_score_column(standings: pd.DataFrame) -> tuple[str, str]:
    """Return the column that measures success in one game, and its axis label."""
    is_by_score = (standings["ranked_by"] == "score").any()
    return ("mean_score", "Mean score") if is_by_score else ("score_rate", "Score")


def _get_style(index: int) -> _Style:
    """Return a different combination for each of the first `MAX_AGENTS` indices."""
    marker_index, colour_index = divmod(index, len(PALETTE))
    return {"color": PALETTE[colour_index], "marker": MARKERS[marker_index]}


def _note_omitted_agents(axes: Axes, count: int, reason: str = "ranked lower") -> None:
    if count > 0:
        axes.set_title(f"Agents omitted, {reason}: {count:,}", color=FOREGROUND, size="small", loc="right")


def _create_axes(height: float, x_label: str, y_label: str) -> tuple[Figure, Axes]:
    figure = NotebookFigure(figsize=(FIGURE_WIDTH, height), layout="constrained")
    axes = figure.add_subplot()
    _style_axes(axes, x_label, y_label)
    return figure, axes


def _style_axes(axes: Axes, x_label: str, y_label: str) -> None:
    axes.set_xlabel(x_label, color=FOREGROUND)
    axes.set_ylabel(y_label, color=FOREGROUND)
    axes.tick_params(which="both", colors=FOREGROUND, length=0)
    axes.spines[:].set_visible(False)
    axes.grid(color=FOREGROUND, alpha=0.13)


def _set_decimal_labels(log_axis: Axis) -> None:
    log_axis.set_major_formatter(_DecimalLogFormatter())
    log_axis.set_minor_formatter(_DecimalLogFormatter())


def _add_legend(figure: Figure) -> None:
    """Add a legend above the axes, and make `figure` taller by its height."""
    legend = figure.legend(
        loc="outside upper center", ncols=2, frameon=False, labelcolor=FOREGROUND, fontsize=9
    )
    figure.set_figheight(figure.get_figheight() + 0.1 * len(legend.get_texts()))


def _format_label(name: object) -> str:
    """Shorten and escape `name`: Matplotlib reads ``$`` as mathtext and hides labels starting ``_``."""
    text = str(name) if len(str(name)) <= 30 else f"{str(name)[:14]}…{str(name)[-15:]}"
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")
