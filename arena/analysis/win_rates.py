"""Win rates and score rates, with confidence intervals that account for paired and duplicate games."""

from collections.abc import Iterable

import numpy as np

from ..errors import InputError, make_unknown_name_error
from ..utils.lazy_imports import pd
from ..utils.paired_comparisons import FloatArray
from .aggregation import AggregatedGames, build_frame, ensure_aggregated, resolve_game_name, split_by_game
from .cells import CELL_KEYS, Strata
from .columns import Columns, select_rows
from .groups import Groups
from .student_t import Z_95

RECORD_COLUMNS = ["games", "wins", "draws", "losses", "forfeits"]
PRIOR_DEGREES_OF_FREEDOM = 2
"""The weight with which a sample variance is shrunk towards the Bernoulli variance p(1 - p)."""
MAX_DENSE_AGENTS = 2000
"""The largest field for which an analysis holds a value for each two agents."""
REDUCED_CROSSTABLE_SIZE = 100


def compute_win_rates(games: pd.DataFrame | AggregatedGames, by: str | Iterable[str] = ()) -> pd.DataFrame:
    """Compute each agent's record in each game, with 95% confidence intervals.

    The sampling unit is a seat-swapped pair, or one game when grouping by seat. A pairing whose pairs are
    all identical counts as one observation.

    Args:
        games: A `games` table, or the result of `aggregate_games`.
        by: Further grouping: ``"opponent"``, ``"seat"`` or both.

    Returns:
        A row for each group, with `games`, `wins`, `draws`, `losses`, `win_rate` and `score_rate` (each with
        `_low` and `_high` bounds), `distinct_games`, `nodes_per_move`, `seconds_per_move` and `forfeits`.

    Raises:
        InputError: `by` names an unknown grouping, or a required column is missing.
    """
    aggregated = ensure_aggregated(games)
    return build_frame(estimate_rates(aggregated.cells, [by] if isinstance(by, str) else by), aggregated)


def estimate_rates(cells: Columns, by: Iterable[str] = (), z_score: float = Z_95) -> Columns:
    """Build the table of `compute_win_rates`, with bounds at `z_score` standard errors."""
    keys = list(dict.fromkeys(["game", "agent", *by]))
    for key in keys:
        if key not in CELL_KEYS:
            raise make_unknown_name_error("grouping", key, CELL_KEYS)
    strata = Strata(cells, by_seat="seat" in keys)
    groups = Groups(*map(strata.get_codes, keys))

    def sum_column(name: str) -> FloatArray:
        return groups.sum_values(strata.sum_column(name))

    table: Columns = dict(zip(keys, groups.keys, strict=True))
    table |= {name: sum_column(name).astype(int) for name in ("games", "wins", "draws")}
    table["losses"] = table["games"] - table["wins"] - table["draws"]
    is_varied = ~strata.all_duplicates
    squared_weights = (strata.sum_column("games") / table["games"][groups.ids]) ** 2
    duplicate_variance = groups.sum_values(squared_weights * ~is_varied)
    varied_variance = groups.sum_values(squared_weights / strata.pair_counts * is_varied)
    degrees_of_freedom = groups.sum_values((strata.pair_counts - 1) * is_varied)
    for name, draw_value in (("win_rate", 0.0), ("score_rate", 0.5)):
        rate = table[name] = (table["wins"] + draw_value * table["draws"]) / table["games"]
        pearson_statistic = _divide_or_nan(
            groups.sum_values(strata.sum_squared_deviations(draw_value) * is_varied), rate * (1 - rate)
        )
        # The variance of one observation relative to the Bernoulli variance; 1 where the rate is 0 or 1.
        dispersion = np.nan_to_num(
            (pearson_statistic + PRIOR_DEGREES_OF_FREEDOM) / (degrees_of_freedom + PRIOR_DEGREES_OF_FREEDOM),
            nan=1,
        )
        effective_sample_size = 1 / (duplicate_variance + dispersion * varied_variance)
        table[f"{name}_low"], table[f"{name}_high"] = compute_wilson_interval(
            rate, effective_sample_size, z_score
        )
    table["distinct_games"] = sum_column("distinct_games").astype(int)
    table["nodes_per_move"] = _divide_or_nan(sum_column("nodes"), sum_column("counted"))
    table["seconds_per_move"] = _divide_or_nan(sum_column("seconds"), sum_column("decisions"))
    table["forfeits"] = sum_column("forfeits").astype(int)
    return table


def compute_crosstable(games: pd.DataFrame | AggregatedGames, game: str | None = None) -> pd.DataFrame:
    """Compute each agent's score rate against each opponent in one game.

    Args:
        games: A `games` table, or the result of `aggregate_games`.
        game: The game's name. Required if `games` holds several.

    Returns:
        The score rate, from 0 to 1, of each row's agent against each column's, best agent first. Of
        more than 2,000 agents, it covers the games among the 100 who played most.

    Raises:
        InputError: `game` is unknown or ambiguous, or a required column is missing.
    """
    aggregated = ensure_aggregated(games)
    game_code = aggregated.game_names.tolist().index(resolve_game_name(aggregated, game))
    cells = split_by_game(aggregated.cells)[game_code]
    game_counts = np.bincount(cells["agent"], cells["games"])
    if np.count_nonzero(game_counts) > MAX_DENSE_AGENTS:
        codes = np.argsort(-game_counts, kind="stable")[:REDUCED_CROSSTABLE_SIZE]
        cells = select_rows(cells, np.isin(cells["agent"], codes) & np.isin(cells["opponent"], codes))
    agents, opponents = Groups(cells["agent"]), Groups(cells["opponent"])
    points, counts = np.zeros((2, len(agents), len(opponents)))
    np.add.at(points, (agents.ids, opponents.ids), cells["wins"] + cells["draws"] / 2)
    np.add.at(counts, (agents.ids, opponents.ids), cells["games"].astype(float))
    table = pd.DataFrame(
        _divide_or_nan(points, counts),
        pd.Index(aggregated.agent_names[agents.keys[0]], dtype=str, name="agent"),
        pd.Index(aggregated.agent_names[opponents.keys[0]], dtype=str, name="opponent"),
    )
    ranking = table.index[np.argsort(-points.sum(axis=1) / counts.sum(axis=1), kind="stable")]
    return table.reindex(index=ranking, columns=ranking if set(table) <= set(ranking) else table.columns)


def validate_dense_field(agent_count: int, table_name: str) -> None:
    """Raise `InputError` if there are too many agents to compare each two."""
    if agent_count > MAX_DENSE_AGENTS:
        raise InputError(
            f"{table_name} compares each two agents, so it takes at most {MAX_DENSE_AGENTS:,}, "
            f"not {agent_count:,}; use the standings or the ratings"
        )


def compute_wilson_interval(
    rate: FloatArray, sample_size: FloatArray, z_score: float = Z_95
) -> tuple[FloatArray, FloatArray]:
    """Compute the Wilson score interval of a rate observed in `sample_size` independent trials."""
    correction = z_score**2 / sample_size
    centre = (rate + correction / 2) / (1 + correction)
    margin = np.sqrt(correction * rate * (1 - rate) + correction**2 / 4) / (1 + correction)
    return np.clip(centre - margin, 0, rate), np.clip(centre + margin, rate, 1)


def _divide_or_nan(numerator: FloatArray, denominator: FloatArray) -> FloatArray:
    """Divide elementwise, giving NaN where `denominator` is not positive."""
    return numerator / np.where(denominator > 0, denominator, np.nan)
