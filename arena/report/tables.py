"""Formats tables as terminal text and as CSV."""

import csv
import re
from io import StringIO
from math import isnan

import numpy as np

from ..analysis.columns import Columns
from ..analysis.ranks import list_format_criteria
from ..analysis.win_rates import RECORD_COLUMNS
from ..utils.lazy_imports import pd
from ..utils.text import escape_line

_FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r", "\n")
_CONVERTED_NAME = re.compile(r"0\d+|\d{12,}|\d+e[+-]?\d+|\d+([-/:.,]\d+)+|true|false", re.IGNORECASE)
"""Text that a spreadsheet would alter by parsing it as a number, a date or a Boolean."""


def format_csv(table: pd.DataFrame | Columns) -> str:
    """Format `table` as CSV, with an apostrophe before text that a spreadsheet would parse as a formula."""
    columns = ([name, *_list_cells(values)] for name, values in table.items())
    rows = zip(*(map(_escape_formula, cells) for cells in columns), strict=True)
    csv.writer(text := StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def format_grade_sheet(grades: pd.DataFrame) -> str:
    """As `format_csv`, with an apostrophe before each `agent` that a spreadsheet would alter."""
    names = [f"'{name}" if _CONVERTED_NAME.fullmatch(name) else name for name in grades["agent"]]
    return format_csv(grades.assign(agent=names))


def _list_cells(values: pd.Series | np.ndarray) -> list[object]:
    """Convert `values` to Python objects, with None for each null."""
    if not isinstance(values, np.ndarray):
        values = np.where(values.isna(), np.array(None), values.to_numpy(object))
    return [None if isinstance(cell, float) and isnan(cell) else cell for cell in values.tolist()]


def _escape_formula[Cell](cell: Cell) -> Cell | str:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_PREFIXES) else cell


def format_text(table: pd.DataFrame | Columns, as_percentages: bool = False) -> str:
    """Format `table` with text aligned left, numbers aligned right and nulls as dashes.

    With `as_percentages`, every number is formatted as a percentage.
    """
    columns = []
    for name, values in table.items():
        cells = [
            escape_line(str(name)),
            *(format_cell(value, "%" if as_percentages else str(name)) for value in _list_cells(values)),
        ]
        align = str.rjust if values.dtype.kind in "biuf" else str.ljust
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def format_cell(value: object, column: str = "") -> str:
    """Format `value` to about three significant digits, or as a percentage if `column` names a rate."""
    if value is None or (isinstance(value, float) and isnan(value)):
        return "-"
    if not isinstance(value, int | float) or isinstance(value, bool):
        return escape_line(str(value))
    if "rate" in column or column == "%" or column in ("accuracy", "los"):
        return f"{value:.1%}"
    if column in ("points", "opponent_points", "buchholz", "sonneborn_berger"):
        return f"{value:,.12g}"  # Rounding would hide the fraction that decides a rank.
    if column in ("game_id", "action", "ply"):
        return f"{value:.0f}"
    return f"{round(value):,}" if 100 <= abs(value) < 1e18 or column.startswith("elo") else f"{value:.3g}"


def summarize_standings(standings: Columns, has_baselines: bool) -> Columns:
    """Select the columns of `standings` that fit in a terminal. Each interval follows its own estimate.

    A run with baselines may be graded on mean score, so it shows that for each game with points of its own.
    """
    has_points = np.isin(standings["game"], list(set(standings["game"][abs(standings["mean_score"]) > 1])))
    rows_by_column = {
        "elo": standings["ranked_by"] == "outcome",
        "mean_score": (standings["ranked_by"] == "score") | (has_points & has_baselines),
    }
    names = ["game", "rank", "agent", *list_format_criteria(standings), *RECORD_COLUMNS, "win_rate"]
    summary = {name: standings[name] for name in names}
    for column, is_shown in rows_by_column.items():
        if is_shown.any():
            summary[column], lows, highs = (
                np.where(is_shown, standings[column + suffix], np.nan) for suffix in ("", "_low", "_high")
            )
            intervals = [
                "-" if isnan(low) else f"{format_cell(low, column)} to {format_cell(high, column)}"
                for low, high in zip(lows.tolist(), highs.tolist(), strict=True)
            ]
            summary[f"{column} 95%"] = np.array(intervals, object)
    return summary | {"nodes_per_move": standings["nodes_per_move"]}
