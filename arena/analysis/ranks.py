"""Ranks that differ only between agents that the games separate."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..utils.lazy_imports import pd
from ..utils.paired_comparisons import FloatArray
from .columns import Columns


def assign_ranks(values: FloatArray, is_better: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Rank agents from 1, in descending order of `values`, with ties as in 1, 1, 3.

    A new rank starts only where every agent above is significantly better than every agent below. Two agents
    therefore have different ranks only if their own difference is significant, however many others there are.

    Args:
        values: Each agent's estimated strength.
        is_better: Whether the agent of each row is significantly better than the agent of each column.
    """
    order, indices = np.argsort(-values, kind="stable"), np.arange(len(values))
    is_tied = ~is_better[np.ix_(order, order)]
    last_tied_indices = np.maximum.accumulate(len(values) - 1 - is_tied[:, ::-1].argmax(axis=1))
    return _number_ranks(order, (last_tied_indices <= indices)[:-1])


def rank_by_intervals(values: FloatArray, margins: FloatArray) -> NDArray[np.int64]:
    """As `assign_ranks`, in linear memory. A difference is significant if the two intervals are disjoint."""
    order = np.argsort(-values, kind="stable")
    lowest_above = np.minimum.accumulate((values - margins)[order])[:-1]
    highest_below = np.maximum.accumulate((values + margins)[order][::-1])[::-1][1:]
    return _number_ranks(order, lowest_above > highest_below)


def _number_ranks(order: NDArray[np.int64], is_boundary: NDArray[np.bool_]) -> NDArray[np.int64]:
    """`is_boundary` is whether a new rank starts between each two consecutive agents of `order`."""
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.maximum.accumulate(np.arange(len(order)) * np.append(True, is_boundary)) + 1
    return ranks


def apply_format_ranking(standings: pd.DataFrame, ranking: pd.DataFrame) -> pd.DataFrame:
    """Append the columns of `TournamentFormat.compute_ranking`, and rank each game by them."""
    criteria = list(ranking.columns)
    table = standings.join(ranking, on=["game", "agent"]).sort_values(
        ["game", *criteria], ascending=[True, *[False] * len(criteria)], kind="stable", ignore_index=True
    )
    positions = table.groupby("game").cumcount() + 1
    return table.assign(rank=positions.groupby([table[key] for key in ("game", *criteria)]).transform("min"))


def list_format_criteria(standings: Iterable[str]) -> list[str]:
    """The columns that `apply_format_ranking` appended, which are those after `ranked_by`."""
    columns = list(standings)
    return columns[columns.index("ranked_by") + 1 :]


def compare_intervals(table: Columns, column: str) -> NDArray[np.bool_]:
    """Test whether each row's interval of `column` lies above each other's, which suits any correlation."""
    lows, highs = (table[f"{column}_{bound}"] for bound in ("low", "high"))
    is_above: NDArray[np.bool_] = lows[:, None] > highs + 1e-9 * np.abs(highs)  # Allows for rounding.
    return is_above
