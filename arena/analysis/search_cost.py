"""Search cost: nodes, time and effective branching factor."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import make_unknown_name_error
from ..utils.lazy_imports import pd
from .columns import require_columns

EFFORT_COLUMNS = ["game_id", "agent", "ply", "depth", "nodes", "seconds"]
_GROUP_KEYS = ["game", "agent", "ply", "depth"]
_BISECTION_STEPS = 50


def compute_effort(games: pd.DataFrame, moves: pd.DataFrame, by: str | None = None) -> pd.DataFrame:
    """Compute each agent's search cost in each game.

    Args:
        games: A `games` table. Only moves whose `game_id` occurs in it are counted.
        moves: The `moves` table of the same run.
        by: Further grouping: ``"ply"`` or ``"depth"``.

    Returns:
        A row for each group, with `moves`, `nodes_per_move`, `seconds_per_move`, `nodes_per_second`,
        `mean_depth` and `branching`, the effective branching factor. Unreported values are null.

    Raises:
        InputError: `by` names an unknown grouping, or a required column is missing.
    """
    require_columns(games, "games", ["game_id", "game"])
    require_columns(moves, "moves", EFFORT_COLUMNS)
    selected_moves = moves[moves["game_id"].isin(games["game_id"])]
    return summarize_effort(aggregate_moves(games, [selected_moves]), by)


def aggregate_moves(games: pd.DataFrame, move_chunks: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Sum agents' moves by game, agent, ply and depth, over at least one chunk of the `moves` table."""
    game_names = games.drop_duplicates("game_id").set_index("game_id")["game"].astype("category")
    chunk_sums = []
    for chunk in move_chunks:
        rows = chunk[chunk["agent"].notna()]
        rows = rows.assign(
            game=game_names.reindex(rows["game_id"]).array,
            counted_seconds=rows["seconds"].where(rows["nodes"].notna()),
        )
        sums = rows.groupby(_GROUP_KEYS, dropna=False, observed=True, as_index=False).agg(
            moves=("seconds", "size"),
            timed_moves=("seconds", "count"),
            counted_moves=("nodes", "count"),
            nodes=("nodes", "sum"),
            seconds=("seconds", "sum"),
            counted_seconds=("counted_seconds", "sum"),
        )
        chunk_sums.append(sums.astype({"game": str, "agent": str, "depth": float}))
    return pd.concat(chunk_sums).groupby(_GROUP_KEYS, dropna=False, as_index=False).sum()


def summarize_effort(move_sums: pd.DataFrame, by: str | None = None) -> pd.DataFrame:
    """Build the table of `compute_effort` from the result of `aggregate_moves`."""
    if by not in (None, "ply", "depth"):
        raise make_unknown_name_error("grouping", str(by), ["ply", "depth"])
    keys = ["game", "agent", *filter(None, [by])]
    summed_columns = ["moves", "timed_moves", "counted_moves", "nodes", "seconds", "counted_seconds"]
    # The branching factor is defined for one depth, so it is computed for each depth and then averaged.
    depth_groups = move_sums.groupby(list(dict.fromkeys([*keys, "depth"])), dropna=False, as_index=False)
    rows = depth_groups[summed_columns].sum()
    branching = pd.Series(compute_branching_factor(rows["nodes"] / rows["counted_moves"], rows["depth"]))
    rows = rows.assign(
        moves_with_branching=rows["counted_moves"] * branching.notna(),
        branching_sum=rows["counted_moves"] * branching,
        moves_with_depth=rows["moves"] * rows["depth"].notna(),
        depth_sum=rows["moves"] * rows["depth"],
    )
    totals = rows.groupby(keys).sum()

    def divide_totals(numerator: str, denominator: str) -> pd.Series:
        return totals[numerator] / totals[denominator].where(totals[denominator] > 0)

    columns = {
        "moves": totals["moves"],
        "nodes_per_move": divide_totals("nodes", "counted_moves"),
        "seconds_per_move": divide_totals("seconds", "timed_moves"),
        "nodes_per_second": divide_totals("nodes", "counted_seconds"),
        "mean_depth": divide_totals("depth_sum", "moves_with_depth"),
        "branching": divide_totals("branching_sum", "moves_with_branching"),
    }
    return pd.DataFrame(columns).reset_index()


def compute_branching_factor(nodes: ArrayLike, depth: ArrayLike) -> NDArray[np.float64]:
    """Solve ``nodes = 1 + b + ... + b^depth`` for b, elementwise.

    The result is NaN where there was no search, or where `nodes` or `depth` is NaN.
    """
    node_counts, depths = np.asarray(nodes, float), np.asarray(depth, float)
    depths = np.where((depths > 0) & (node_counts > 1), depths, np.nan)
    low, high = np.zeros_like(node_counts), node_counts ** (1 / depths) + 1e-9
    for _ in range(_BISECTION_STEPS):
        middle = (low + high) / 2
        with np.errstate(all="ignore"):
            is_too_large = (middle ** (depths + 1) - 1) / (middle - 1) > node_counts
        low, high = np.where(is_too_large, low, middle), np.where(is_too_large, middle, high)
    return np.where(np.isnan(depths), np.nan, high)
