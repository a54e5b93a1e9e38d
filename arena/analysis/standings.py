"""The standings: each agent's rank, record, rating and mean score."""

from collections.abc import Collection, Mapping

import numpy as np

from ..errors import make_unknown_name_error
from ..utils.lazy_imports import pd
from .aggregation import (
    NO_OPPONENT,
    AggregatedGames,
    build_frame,
    decode_names,
    ensure_aggregated,
    split_by_game,
)
from .columns import Columns, convert_to_frame, select_rows, sort_rows
from .groups import Groups
from .mean_scores import summarize_scores
from .overall_standings import combine_standings
from .ranks import assign_ranks, compare_intervals
from .ratings import ELO_COLUMNS, estimate_ratings
from .win_rates import estimate_rates

_KEYS = ["game", "agent"]


def compute_mean_scores(games: pd.DataFrame | AggregatedGames) -> pd.DataFrame:
    """Compute each agent's mean score in each game.

    Args:
        games: A `games` table, or the result of `aggregate_games`.

    Returns:
        A row for each game and agent, with `mean_score` and its 95% interval `mean_score_low` to
        `mean_score_high`.

    Raises:
        InputError: A required column is missing.
    """
    aggregated = ensure_aggregated(games)
    return build_frame(_estimate_mean_scores(aggregated), aggregated)


def compute_standings(
    games: pd.DataFrame | AggregatedGames,
    by_game: bool = True,
    ranked_by: Mapping[str, str] | None = None,
    unranked: Collection[str] = (),
) -> pd.DataFrame:
    """Compute each agent's rank, record, rating and mean score, best first.

    Args:
        games: A `games` table with every row of each game, or the result of `aggregate_games`.
        by_game: Whether to rank each game separately.
        ranked_by: `Game.ranked_by` for each game's name. The default is ``"outcome"``, and a game of one
            seat is always ranked by ``"score"``.
        unranked: Agents that get no row, although the games against them count.

    Returns:
        The columns of `compute_win_rates`, then `elo` and `mean_score` (each with `_low` and `_high`
        bounds), `rank` and `ranked_by`. Without `by_game`, a row for each agent, with its total counts,
        `win_rate`, `score_rate`, mean `elo`, `overall_score` with its bounds, and `rank`.

    Raises:
        InputError: A value of `ranked_by` is unknown, a required column is missing, or a two-seat game has
            the row of only one seat.
    """
    aggregated = ensure_aggregated(games)
    standings = convert_to_frame(rank_agents(aggregated, ranked_by or {}, unranked))
    return standings if by_game else combine_standings(standings, aggregated)


def rank_agents(games: AggregatedGames, ranked_by: Mapping[str, str], unranked: Collection[str]) -> Columns:
    """Build the table of `compute_standings` by game."""
    for criterion in set(ranked_by.values()) - {"outcome", "score"}:
        raise make_unknown_name_error("value of ranked_by", criterion, ["outcome", "score"])
    ratings = estimate_ratings(games)
    # An agent has a rating but no record if other agents forfeited all of its games.
    table = _join_tables(
        estimate_rates(games.cells),
        {name: ratings[name] for name in (*_KEYS, *ELO_COLUMNS)},
        _estimate_mean_scores(games),
        {name: ratings[name] for name in (*_KEYS, "rank")},
    )
    table["elo"], table["rank"] = table["elo"].round(6), np.maximum(table["rank"], 1)
    table = select_rows(table, ~np.isin(games.agent_names, list(unranked))[table["agent"]])
    table["ranked_by"] = _resolve_criteria(games, ranked_by)[table["game"]]
    for rows in split_by_game(table).values():
        if rows["ranked_by"][0] == "score":
            rows["rank"][:] = assign_ranks(rows["mean_score"], compare_intervals(rows, "mean_score"))
        elif unranked:
            rows["rank"][:] = np.sort(rows["rank"]).searchsorted(rows["rank"]) + 1
    strengths = np.where(table["ranked_by"] == "score", table["mean_score"], table["elo"])
    return decode_names(
        sort_rows(table, table["game"], table["rank"], -strengths, -table["score_rate"]), games
    )


def compute_cost(games: pd.DataFrame | AggregatedGames) -> pd.DataFrame:
    """Compute each agent's strength and search cost in each game, best first.

    Args:
        games: A `games` table with every row of each game, or the result of `aggregate_games`.

    Returns:
        A row for each game and agent, with `score_rate`, `elo`, `elo_low`, `elo_high`, `nodes_per_move` and
        `seconds_per_move`.

    Raises:
        InputError: A required column is missing, or a two-seat game has the row of only one seat.
    """
    return select_cost(compute_standings(games))


def select_cost(standings: pd.DataFrame) -> pd.DataFrame:
    return standings[[*_KEYS, "score_rate", *ELO_COLUMNS, "nodes_per_move", "seconds_per_move"]]


def _estimate_mean_scores(games: AggregatedGames) -> Columns:
    return summarize_scores(games.score_sums, games.cells, len(games.game_names))


def _join_tables(*tables: Columns) -> Columns:
    """Outer-join on game and agent, in that order. A missing integer is 0, and a missing float is NaN."""
    groups = Groups(*(np.concatenate([table[key] for table in tables]) for key in _KEYS))
    row_indices = np.split(groups.ids, np.cumsum([len(table["game"]) for table in tables[:-1]]))
    joined: Columns = dict(zip(_KEYS, groups.keys, strict=True))
    for table, indices in zip(tables, row_indices, strict=True):
        for name, values in table.items():
            fill_value = np.nan if values.dtype == float else 0
            joined.setdefault(name, np.full(len(groups), fill_value))[indices] = values
    return joined


def _resolve_criteria(games: AggregatedGames, ranked_by: Mapping[str, str]) -> np.ndarray:
    """Return the value of `ranked_by` for each game code."""
    criteria = np.array([ranked_by.get(name, "outcome") for name in games.game_names], object)
    criteria[games.cells["game"][(games.agent_names == NO_OPPONENT)[games.cells["opponent"]]]] = "score"
    return criteria
