"""Statistics of a run, as pure functions of its `games` and `moves` tables.

`arena.Results` calls the same functions, so they give the same answers for the same rows.
"""

from .aggregation import AggregatedGames, aggregate_games
from .cycles import find_cycles
from .forfeits import count_forfeits
from .mistakes import compute_accuracy, find_mistakes
from .ratings import compute_ratings, compute_superiority
from .search_cost import compute_effort
from .sprt import compute_log_likelihood_ratio, estimate_elo
from .standings import compute_cost, compute_mean_scores, compute_standings
from .win_rates import compute_crosstable, compute_win_rates

__all__ = [
    "AggregatedGames",
    "aggregate_games",
    "compute_accuracy",
    "compute_cost",
    "compute_crosstable",
    "compute_effort",
    "compute_log_likelihood_ratio",
    "compute_mean_scores",
    "compute_ratings",
    "compute_standings",
    "compute_superiority",
    "compute_win_rates",
    "count_forfeits",
    "estimate_elo",
    "find_cycles",
    "find_mistakes",
]
