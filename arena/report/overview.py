"""The tables and plots that the report and the web app share, bounded in size however large the run."""

import threading
from collections.abc import Callable, Mapping

import pandas as pd
from markupsafe import Markup

from ..analysis.columns import convert_to_columns, convert_to_frame
from ..analysis.ranks import list_format_criteria
from ..loading.sweeps import find_sweeps
from .plots import render_svg
from .redaction import Redactor
from .source import ReportSource
from .tables import summarize_standings

MAX_TABLE_ROWS = 400
MAX_CROSSTABLE_SIZE = 40
MAX_SECTIONS = 24

_PLOT_LOCK = threading.Lock()
"""Matplotlib is not thread-safe."""


def render_within_size(render: Callable[[int], str], max_bytes: int) -> str:
    """Call `render` with a divisor of its content limits, which doubles until the text fits `max_bytes`."""
    limit_divisor = 1
    while True:
        text = render(limit_divisor)
        if len(text.encode(errors="replace")) <= max_bytes or limit_divisor >= MAX_TABLE_ROWS:
            return text
        limit_divisor *= 2


def build_overview(
    source: ReportSource, redactor: Redactor, limit_divisor: int, move_tables: Mapping[str, pd.DataFrame]
) -> dict[str, object]:
    """Build the variables of the ``overview*.html`` templates, without reading the `moves` table.

    `move_tables` holds those of `effort`, `accuracy` and `mistakes` that are to be shown.
    """
    max_rows, standings = max(1, MAX_TABLE_ROWS // limit_divisor), source.standings()
    game_names = standings["game"].unique().tolist()
    visible_names = game_names[: max(1, MAX_SECTIONS // limit_divisor)]
    forfeits, max_forfeit_rows = source.forfeits(), max_rows // 2 + 1
    load_errors = redactor.redact_left_out(source.left_out)[:max_rows]
    tables = {
        "roles": source.ratings(by_seat=True),
        "ratings": source.ratings(),
        "cycles": source.cycles(),
        "seats": source.win_rates("seat"),
        **move_tables,
    }
    has_sweeps = redactor.shows_sweeps and bool(find_sweeps(source.archive.agent_specs))
    return {
        "title": source.directory.resolve().name,
        "game_count": int(tables["seats"].query("seat == 0")["games"].sum()),
        "agent_count": standings["agent"].nunique(),
        "adjudicated_count": source.adjudicated_count,
        "is_complete": source.complete,
        "sandbox_warnings": source.sandbox_warnings,
        "bracket": source.bracket().tail(max_rows),
        "sections": [_build_section(source, name, tables, max_rows, has_sweeps) for name in visible_names],
        "omitted_section_count": len(game_names) - len(visible_names),
        "forfeits": redactor.redact_table(forfeits.head(max_forfeit_rows)).to_dict("records"),
        "omitted_forfeit_count": max(0, len(forfeits) - max_forfeit_rows),
        "has_omissions": bool(source.absent_students or source.left_out),
        "absent_students": sorted(source.absent_students, key=str.casefold),
        "load_errors": load_errors,
        "omitted_load_error_count": len(source.left_out) - len(load_errors),
    }


def _build_section(
    source: ReportSource, game_name: str, tables: dict[str, pd.DataFrame], max_rows: int, has_sweeps: bool
) -> dict[str, object]:
    """Build the template variables for one game."""

    def select_rows(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["game"] == game_name].drop(columns="game").head(max_rows)

    standings, game_tables = source.standings(), {key: select_rows(table) for key, table in tables.items()}
    ratings, game_standings = game_tables["ratings"], standings[standings["game"] == game_name]
    has_scores = (game_standings["ranked_by"] == "score").any()
    plot_kinds = ["scores" if has_scores else "win_rates" if ratings.empty else "ratings"]
    if (game_standings["nodes_per_move"] > 1).any():
        plot_kinds += ["cost", "nodes"] if "effort" in tables else ["cost"]
    if has_sweeps:
        plot_kinds.append("sweep")
    seat_rates = game_tables["seats"][["agent", "seat", "games", "win_rate", "score_rate"]]
    seat_ratings = game_tables["roles"][["agent", "seat", "elo", "elo_low", "elo_high"]]
    crosstable = source.crosstable(game_name)
    if source.baselines:
        crosstable = crosstable.drop(index=source.baselines, errors="ignore").dropna(
            axis="columns", how="all"
        )
    summary = summarize_standings(convert_to_columns(game_standings), bool(source.baselines))
    crosstable_size = 0 if has_scores else min(MAX_CROSSTABLE_SIZE, max_rows)
    return {
        "name": game_name,
        "standings": select_rows(
            convert_to_frame(summary | {"distinct_games": game_standings["distinct_games"].to_numpy()})
        ),
        "has_format_ranks": bool(list_format_criteria(standings.columns)),
        "omitted_agent_count": max(0, len(game_standings) - max_rows),
        "crosstable": crosstable.iloc[:crosstable_size, :crosstable_size],
        "seats": seat_rates.merge(seat_ratings, how="left"),
        "plots": {kind: _render_plot(source, kind, game_name) for kind in plot_kinds},
        "seat_advantage": next(iter(ratings.dropna(subset="seat_advantage").to_dict("records")), None),
        "group_count": ratings["group"].nunique(),
        **{key: game_tables.get(key) for key in ("cycles", "effort", "accuracy", "mistakes")},
    }


def _render_plot(source: ReportSource, kind: str, game_name: str) -> Markup:
    with _PLOT_LOCK:
        return render_svg(source.plot(kind, game_name))
