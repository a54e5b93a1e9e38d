"""Tables of Elo ratings, from a Bradley-Terry fit of each game of two or more seats."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..utils.lazy_imports import pd
from ..utils.paired_comparisons import compute_lead_errors
from .aggregation import AggregatedGames, build_frame, ensure_aggregated, split_by_game
from .bradley_terry import RatingFit, fit_ratings
from .cells import PAIRING_KEYS, Strata
from .columns import Columns, concatenate_rows, sort_rows
from .groups import Groups, combine_codes
from .student_t import Z_95
from .win_rates import validate_dense_field

ELO_COLUMNS = ["elo", "elo_low", "elo_high"]
_SEAT_COLUMNS = ["seat_advantage", "seat_advantage_low", "seat_advantage_high"]
_RATING_COLUMNS = [*ELO_COLUMNS, "group", *_SEAT_COLUMNS, "rank"]
_LEAD_COLUMNS = ["elo_lead", "elo_lead_low", "elo_lead_high"]


def compute_ratings(games: pd.DataFrame | AggregatedGames, by_seat: bool = False) -> pd.DataFrame:
    """Compute each agent's Elo rating in each game of two or more seats.

    Args:
        games: A `games` table with both rows of each game, or the result of `aggregate_games`.
        by_seat: Whether to rate each seat separately, which suits games with asymmetric roles. Only
            two-seat games are then rated.

    Returns:
        A row for each game and agent (and seat), with `elo`, its 95% interval `elo_low` to `elo_high`,
        `group`, `seat_advantage` with its interval (null with three or more seats, or fixed seats), and
        `rank`. A group is a connected component of the pairing graph. Ratings are relative to their
        group's mean, and neither they nor ranks are comparable between groups.

    Raises:
        InputError: A required column is missing, or a game has the row of only one seat.
    """
    aggregated = ensure_aggregated(games)
    table = estimate_ratings(aggregated, by_seat)
    table = sort_rows(table, table["game"], table["seat"], table["group"], -table["elo"].round(6))
    if not by_seat:
        del table["seat"]
    return build_frame(table, aggregated)


def estimate_ratings(games: AggregatedGames, by_seat: bool = False) -> Columns:
    """Build the rows of `compute_ratings`, unsorted and always with a `seat`."""
    tables = [_create_empty_table(["game", "seat", "agent"], _RATING_COLUMNS)]
    for game, fit in _fit_each_game(games, by_seat):
        advantages = np.full(len(fit.elo), fit.seat_advantage)
        tables.append(
            {"game": np.full(len(fit.elo), game), "seat": fit.seats, "agent": fit.agents}
            | _build_intervals(ELO_COLUMNS, fit.elo, np.sqrt(fit.variances))
            | _build_intervals(_SEAT_COLUMNS, advantages, fit.seat_advantage_error)
            | {"group": fit.component_ids, "rank": fit.ranks}
        )
    return concatenate_rows(tables)


def compute_superiority(games: pd.DataFrame | AggregatedGames) -> pd.DataFrame:
    """Compute the Elo difference and likelihood of superiority between agents.

    Args:
        games: A `games` table with both rows of each game, or the result of `aggregate_games`.

    Returns:
        A row for each ordered pair of agents in one group, with `elo_lead`, its 95% interval `elo_lead_low`
        to `elo_lead_high`, and `los`, the probability that the true difference is positive.

    Raises:
        InputError: A required column is missing, or a game has the row of only one seat.
    """
    from scipy.special import ndtr  # Slow to import.

    aggregated = ensure_aggregated(games)
    validate_dense_field(len(np.unique(aggregated.cells["agent"])), "superiority")
    tables = [_create_empty_table(PAIRING_KEYS, [*_LEAD_COLUMNS, "los"])]
    for game, fit in _fit_each_game(aggregated, by_seat=False):
        assert fit.covariance is not None
        is_connected = fit.component_ids[:, None] == fit.component_ids
        rows, columns = np.nonzero(is_connected & ~np.eye(len(fit.elo), dtype=bool))
        leads, errors = fit.elo[rows] - fit.elo[columns], compute_lead_errors(fit.covariance)[rows, columns]
        tables.append(
            {"game": np.full(len(rows), game), "agent": fit.agents[rows], "opponent": fit.agents[columns]}
            | _build_intervals(_LEAD_COLUMNS, leads, errors)
            | {"los": ndtr(leads / errors)}
        )
    return build_frame(concatenate_rows(tables), aggregated)


def _create_empty_table(keys: list[str], names: list[str]) -> Columns:
    integer_names = [*keys, "group", "rank"]
    return {name: np.zeros(0, int if name in integer_names else float) for name in (*keys, *names)}


def _build_intervals(names: list[str], estimates: np.ndarray, errors: np.ndarray | float) -> Columns:
    return dict(zip(names, (estimates, estimates - Z_95 * errors, estimates + Z_95 * errors), strict=True))


def _fit_each_game(games: AggregatedGames, by_seat: bool) -> Iterator[tuple[int, RatingFit]]:
    comparisons = games.comparisons
    comparisons_by_game = split_by_game(sort_rows(comparisons, comparisons["game"])) if comparisons else {}
    for game, cells in split_by_game(games.cells).items():
        if game in comparisons_by_game:
            if not by_seat:
                fit = fit_ratings(_build_comparison_cells(cells, comparisons_by_game[game]), by_seat)
                yield game, replace(fit, seat_advantage=np.nan, seat_advantage_error=np.nan)
        elif cells["seat"].max() == 1:
            _require_both_seats(cells, games)
            has_seats = games.game_names[game] not in games.unseated_games
            yield game, fit_ratings(_build_two_seat_cells(cells, by_seat), by_seat, has_seats)


def _build_two_seat_cells(cells: Columns, by_seat: bool) -> Columns:
    """Build the input of `fit_ratings`. A pairing whose pairs are all identical counts as one pair."""
    strata, is_first = Strata(cells, by_seat), cells["seat"] == 0
    # A pairing's first cell is that of seat 0, if it has one.
    has_first = strata.get_codes("seat") == 0
    is_duplicate = strata.all_duplicates[has_first]
    return {
        "squared_deviations": strata.sum_squared_deviations(draw_value=0.5)[has_first],
        "agent": cells["agent"][is_first],
        "opponent": cells["opponent"][is_first],
        "score_rate": (cells["wins"][is_first] + cells["draws"][is_first] / 2) / cells["games"][is_first],
        "sample_size": np.where(is_duplicate, 1, cells["independent_seeds"][is_first].astype(np.int32)),
        "pair_count": np.where(is_duplicate, 1, strata.pair_counts[has_first]),
    }


def _build_comparison_cells(cells: Columns, comparisons: Columns) -> Columns:
    """Build the input of `fit_ratings` for a game of three or more seats.

    The comparisons within a game of n seats are correlated, which multiplies the variance of an agent's total
    by at most (n + 1) / 3, so each has the inverse weight. Each is entered in both orders at half that
    weight, which cancels the seat term. A repeated game counts once.
    """
    strata, agents, other_agents = Strata(cells), comparisons["agent"], comparisons["other_agent"]
    repeat_counts = strata.sum_column("seeds") / strata.sum_column("independent_seeds")
    repeat_counts = np.where(strata.all_duplicates, strata.pair_counts, repeat_counts)
    stratum_keys = combine_codes(strata.get_codes("agent"), strata.get_codes("opponent"))
    stratum_indices = stratum_keys.searchsorted(combine_codes(agents, comparisons["opponent"]))
    weights = 1.5 / (comparisons["seat_count"] + 1) / repeat_counts[stratum_indices]
    sizes, points = comparisons["games"] * weights, comparisons["draws"] / 2 * weights
    groups = Groups(np.append(agents, other_agents), np.append(other_agents, agents))
    sample_sizes = groups.sum_values(np.tile(sizes, 2))
    return {
        "agent": groups.keys[0],
        "opponent": groups.keys[1],
        "score_rate": groups.sum_values(np.append(points, sizes - points)) / sample_sizes,
        "sample_size": sample_sizes,
    }


def _require_both_seats(cells: Columns, games: AggregatedGames) -> None:
    """The fit reads only first-seat rows, so it would silently omit games that lack theirs."""
    shape = (len(games.agent_names), len(games.agent_names), int(cells["games"].max()) + 1)
    first_keys, second_keys = (
        np.ravel_multi_index([cells[name][cells["seat"] == seat] for name in (*names, "games")], shape)
        for seat, names in enumerate([("agent", "opponent"), ("opponent", "agent")])
    )
    if len(unmatched_keys := np.setxor1d(first_keys, second_keys, assume_unique=True)):
        agent, opponent = games.agent_names[list(np.unravel_index(unmatched_keys[0], shape)[:2])]
        raise InputError(
            f"ratings need both rows of each game, and some are missing for {agent} against {opponent} "
            f"in {games.game_names[cells['game'][0]]}; filter the games table by game_id"
        )
