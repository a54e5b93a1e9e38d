"""The Bradley-Terry model with a first-seat advantage.

The first seat's expected score is ``logistic(its rating - the opponent's rating + seat advantage)``, and a
draw is half a win. A weak normal prior keeps the ratings of perfect scores finite. The fit uses only sums,
so it is independent of the order of games.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..utils.paired_comparisons import (
    ELO_PER_LOGIT,
    BradleyTerryModel,
    FloatArray,
    IndexArray,
    compute_lead_errors,
    limit_blas_threads,
)
from .columns import Columns
from .groups import Groups
from .ranks import assign_ranks, rank_by_intervals
from .student_t import Z_95
from .win_rates import MAX_DENSE_AGENTS


@dataclass(frozen=True)
class RatingFit:
    """One game's ratings, in Elo. They average zero in each connected component."""

    seats: IndexArray
    agents: IndexArray
    elo: FloatArray
    variances: FloatArray
    covariance: FloatArray | None
    """None for more than `MAX_DENSE_AGENTS` agents."""
    component_ids: IndexArray
    ranks: IndexArray
    """Among the players of the same component and seat."""
    seat_advantage: float
    seat_advantage_error: float
    """The standard error of `seat_advantage`."""


def fit_ratings(cells: Columns, by_seat: bool, has_seats: bool = True) -> RatingFit:
    """Fit one game.

    Args:
        cells: A row for each first-seat `agent` and its `opponent`, with the
            agent's `score_rate` and the `sample_size`, in independent games. With the further columns
            `squared_deviations` and `pair_count`, both over the whole pairing, the dispersion is estimated.
            Otherwise it is 1.
        by_seat: Whether each agent is a separate player in each seat.
        has_seats: Whether a seat can have an advantage.
    """
    first_ids, second_ids, seats, agents = _number_players(cells, by_seat)
    score_rates, sample_sizes = cells["score_rate"], cells["sample_size"]
    # If no player changes seats, the advantage cannot be separated from the ratings, which then include it.
    has_seat_term = has_seats and (by_seat or bool(np.isin(first_ids, second_ids, kind="table").any()))
    with limit_blas_threads(len(seats)):
        if len(set(agents.tolist())) > MAX_DENSE_AGENTS:
            return _fit_sparse_ratings(cells, seats, agents, first_ids, second_ids, has_seat_term)
        model = BradleyTerryModel(first_ids, second_ids, score_rates, len(seats), has_seat_term)
        estimate = model.maximise_posterior(sample_sizes)
        covariance = _estimate_covariance(model, estimate, cells, by_seat) * ELO_PER_LOGIT**2
        estimate *= ELO_PER_LOGIT
        # Rated by seat, part of the advantage is the difference between the two seats' mean ratings.
        seat_balance = np.bincount(first_ids, None, len(seats)) - np.bincount(second_ids, None, len(seats))
        seat_contrast = np.append(by_seat * seat_balance / len(first_ids), 1)
        seat_advantage, seat_variance = seat_contrast @ estimate, seat_contrast @ covariance @ seat_contrast

    elo, covariance = estimate[:-1], covariance[:-1, :-1]
    is_better = elo[:, None] - elo > Z_95 * compute_lead_errors(covariance)
    is_better |= model.compare_head_to_head(sample_sizes)
    component_ids, ranks = _label_components(first_ids, second_ids, len(seats)), np.ones_like(seats)
    for members in Groups(component_ids, seats).list_members():
        ranks[members] = assign_ranks(elo[members], is_better[np.ix_(members, members)])
        elo[members] -= elo[members].mean()
        covariance[members] -= covariance[members].mean(axis=0)
        covariance[:, members] -= covariance[:, members].mean(axis=1, keepdims=True)
    return RatingFit(
        seats=seats,
        agents=agents,
        elo=elo,
        variances=covariance.diagonal(),
        covariance=covariance,
        component_ids=component_ids,
        ranks=ranks,
        seat_advantage=float(seat_advantage) if has_seat_term else np.nan,
        seat_advantage_error=float(np.sqrt(seat_variance)),
    )


def _fit_sparse_ratings(
    cells: Columns,
    seats: IndexArray,
    agents: IndexArray,
    first_ids: IndexArray,
    second_ids: IndexArray,
    has_seat_term: bool,
) -> RatingFit:
    """The dispersion is taken as 1, and the seat advantage is that of the model alone."""
    from .sparse_ratings import SparseModel  # SciPy's solvers are slow to import.

    sample_sizes = cells["sample_size"]
    model = SparseModel(first_ids, second_ids, cells["score_rate"], len(seats), has_seat_term)
    estimate = model.maximise_posterior(sample_sizes)
    weights = sample_sizes * model.compute_variances(estimate)
    seat_variance = model.solve_information(weights, np.append(np.zeros(len(seats)), 1))[-1]
    component_ids = _label_components(first_ids, second_ids, len(seats))
    variances = model.estimate_variances(weights, component_ids) * ELO_PER_LOGIT**2
    elo, ranks = estimate[:-1] * ELO_PER_LOGIT, np.ones_like(seats)
    for members in Groups(component_ids, seats).list_members():
        elo[members] -= elo[members].mean()
        ranks[members] = rank_by_intervals(elo[members], Z_95 * np.sqrt(variances[members]))
    return RatingFit(
        seats=seats,
        agents=agents,
        elo=elo,
        variances=variances,
        covariance=None,
        component_ids=component_ids,
        ranks=ranks,
        seat_advantage=float(estimate[-1] * ELO_PER_LOGIT) if has_seat_term else np.nan,
        seat_advantage_error=float(np.sqrt(seat_variance) * ELO_PER_LOGIT),
    )


def _number_players(cells: Columns, by_seat: bool) -> tuple[IndexArray, IndexArray, IndexArray, IndexArray]:
    """Return the id of each cell's first and second player, and the seat and the agent of each id."""
    first_keys, second_keys = (0, cells["agent"]), (int(by_seat), cells["opponent"])
    is_player = np.zeros((2, int(max(cells["agent"].max(), cells["opponent"].max())) + 1), np.bool_)
    is_player[first_keys] = is_player[second_keys] = True
    ids = is_player.cumsum().reshape(is_player.shape) - 1
    seats, agents = np.nonzero(is_player)
    return ids[first_keys], ids[second_keys], seats, agents


def _estimate_covariance(
    model: BradleyTerryModel, estimate: FloatArray, cells: Columns, by_seat: bool
) -> FloatArray:
    """Compute the sandwich estimator."""
    variances, dispersion = model.compute_variances(estimate), None
    if "squared_deviations" in cells:
        dispersion = _estimate_dispersion(cells, variances, *model.player_ids, by_seat)
    weights = np.multiply(variances, cells["sample_size"], out=variances)
    covariance: FloatArray = np.linalg.inv(model.compute_information(weights))
    if dispersion is None:
        return covariance
    weights *= dispersion
    del dispersion
    return covariance @ model.compute_information(weights) @ covariance


def _estimate_dispersion(
    cells: Columns, variances: FloatArray, first_ids: IndexArray, second_ids: IndexArray, by_seat: bool
) -> FloatArray:
    """Estimate the variance of each cell's results relative to the Bernoulli `variances`.

    Draws and shared chance events make results underdispersed. Each pairing's dispersion is shrunk towards
    the pooled dispersion, and that towards 1, with the weight of four games between equal agents.
    """
    sample_sizes, observed_squares = cells["sample_size"], cells["squared_deviations"]
    pair_counts, cells_per_stratum = cells["pair_count"], np.ones(len(first_ids), np.int8)
    variances = variances * sample_sizes / pair_counts
    if not by_seat:
        cells_per_stratum = _sum_both_orders(cells_per_stratum, first_ids, second_ids)
        variances = _sum_both_orders(variances, first_ids, second_ids)
        games_per_pair = _sum_both_orders(sample_sizes, first_ids, second_ids) / pair_counts
        observed_squares = games_per_pair**2 * observed_squares  # From a pair's mean score to its sum.
    expected_squares = (pair_counts - 1) * variances
    pooled_dispersion = ((observed_squares / cells_per_stratum).sum() + 1) / (
        (expected_squares / cells_per_stratum).sum() + 1
    )
    return np.where(pair_counts > 1, (observed_squares + pooled_dispersion) / (expected_squares + 1), 1)


def _sum_both_orders[Number: np.number](
    values: NDArray[Number], first_ids: IndexArray, second_ids: IndexArray
) -> NDArray[Number]:
    """Add to each cell's value that of the cell with the same players in the other seats."""
    matrix = np.zeros((max(first_ids.max(), second_ids.max()) + 1,) * 2, values.dtype)
    matrix[first_ids, second_ids] = values
    sums: NDArray[Number] = np.add(values, matrix[second_ids, first_ids])
    return sums


def _label_components(first_ids: IndexArray, second_ids: IndexArray, player_count: int) -> IndexArray:
    """Number the connected components of the pairing graph, in order of their lowest player id."""
    roots = np.arange(player_count)  # A union-find forest, which is flat before each round of unions.
    while (is_split := roots[first_ids] != roots[second_ids]).any():
        ends = roots[first_ids[is_split]], roots[second_ids[is_split]]
        np.minimum.at(roots, np.maximum(*ends), np.minimum(*ends))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return np.unique(roots, return_inverse=True)[1]
