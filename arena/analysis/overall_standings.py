"""One ranking over several games."""

import numpy as np

from ..utils.lazy_imports import pd
from ..utils.paired_comparisons import ELO_PER_LOGIT
from .aggregation import AggregatedGames
from .columns import convert_to_columns
from .mean_scores import SCORE_COLUMNS, find_score_ranges
from .ranks import assign_ranks, compare_intervals
from .ratings import ELO_COLUMNS
from .win_rates import RECORD_COLUMNS, validate_dense_field

_OVERALL_COLUMNS = ["overall_score", "overall_score_low", "overall_score_high"]


def combine_standings(standings: pd.DataFrame, games: AggregatedGames) -> pd.DataFrame:
    """Rank agents by the mean of `_normalize_strengths`, which gives each game the same weight."""
    agents = standings["agent"]
    validate_dense_field(agents.nunique(), "the overall ranking")
    table = standings.groupby("agent")[RECORD_COLUMNS].sum()
    table["win_rate"] = table["wins"] / table["games"]
    table["score_rate"] = (table["wins"] + table["draws"] / 2) / table["games"]
    table[ELO_COLUMNS] = _average_intervals(standings[ELO_COLUMNS], agents)
    table[_OVERALL_COLUMNS] = _average_intervals(_normalize_strengths(standings, games), agents)
    is_always_better = np.ones((len(table), len(table)), np.bool_)
    for _, rows in standings.groupby("game"):
        ranks = rows.set_index("agent")["rank"].reindex(table.index).to_numpy(float)
        is_always_better &= ranks[:, None] < ranks
    if len(table):
        is_better = compare_intervals(convert_to_columns(table), "overall_score") | is_always_better
        table["rank"] = assign_ranks(table["overall_score"].to_numpy(), is_better)
    else:
        table["rank"] = 1
    return table.sort_values("overall_score", ascending=False, kind="stable").reset_index()


def _normalize_strengths(standings: pd.DataFrame, games: AggregatedGames) -> pd.DataFrame:
    """Map each estimate and its bounds to the range from 0 to 1.

    A rating becomes the expected score against a rating of 0. A mean score becomes a fraction of the range
    of that game's scores.
    """
    strengths = 0.5 + 0.5 * np.tanh(standings[ELO_COLUMNS].to_numpy(float) / ELO_PER_LOGIT / 2)
    bounds = np.transpose(find_score_ranges(games.score_sums, len(games.game_names)))
    score_ranges = dict(zip(games.game_names, bounds, strict=True))
    for game, rows in standings[standings["ranked_by"] == "score"].groupby("game"):
        lowest, highest = score_ranges[game]
        strengths[rows.index] = (rows[SCORE_COLUMNS] - lowest) / (highest - lowest or 1)
    return pd.DataFrame(strengths.clip(0, 1))


def _average_intervals(intervals: pd.DataFrame, agents: pd.Series) -> pd.DataFrame:
    """Average independent estimates by agent. The columns are the estimate, its lower and its upper bound."""
    values, lows, highs = (column for _, column in intervals.items())
    means, counts = values.groupby(agents).mean(), values.groupby(agents).count()
    lower_margins, upper_margins = (
        ((bounds - values).where(values.notna(), 0) ** 2).groupby(agents).sum(skipna=False) ** 0.5 / counts
        for bounds in (lows, highs)
    )
    return pd.concat([means, means - lower_margins, means + upper_margins], axis="columns", ignore_index=True)
