"""Chooses the pairings that say most about a ranking."""

from math import ceil

import numpy as np
from numpy.typing import NDArray

from ...core.rng import derive_seed
from ...utils.paired_comparisons import ELO_PER_LOGIT, FloatArray, compute_lead_errors
from .ladder_record import LadderRecord, Strengths

MARGIN_Z_SCORE = 1.96
ORDER_Z_SCORE = 3.0
"""An order is tested after every round, so it needs more evidence than a single test would."""
MIN_RELATIVE_GAIN = 0.5
"""A round omits the pairings that gain less than this fraction of what its best one does."""
SCALE_ROUND_PERIOD = 3
"""One round in this many measures the scale of the ratings, by pairing entrants that are far apart.

Pairing only by closeness of the estimates stretches the scale by 10% to 25%, which no interval reflects.
"""


def choose_pairings(
    record: LadderRecord, strengths: Strengths, precision: float, seed: int, round_index: int
) -> list[tuple[int, int]]:
    """The next round, in which no entrant has two pairings. It is empty if the ratings are settled.

    Args:
        record: The results so far.
        strengths: The estimate from `record`.
        precision: The 95% margin, in Elo, to which a lead must be known unless its sign is clear.
        seed: Breaks ties.
        round_index: The index of the round.
    """
    max_error = precision / ELO_PER_LOGIT / MARGIN_Z_SCORE
    # Two equal entrants reach `max_error` in this many pairs. The limit makes every ladder settle.
    max_meeting_count = ceil(2 / max_error**2)
    is_available = (record.meeting_counts < max_meeting_count) & ~record.find_repeating_pairings()
    is_scale_round = (round_index + 1) % SCALE_ROUND_PERIOD == 0
    gains = np.triu(_compute_gains(strengths, max_error, is_scale_round) * is_available, 1)
    rng = np.random.default_rng(derive_seed(seed, round_index) % 2**64)
    return _match_greedily(gains * rng.uniform(0.99, 1, gains.shape))


def _compute_gains(strengths: Strengths, max_error: float, is_scale_round: bool) -> FloatArray:
    """How much a pair of games between each two entrants lowers the expected number of misordered entrants.

    To first order, that is a weighted sum of the reductions in the variance of each unsettled lead. A lead's
    weight is its posterior density at zero. A game's information about the scale grows with the square of
    its lead.
    """
    means, covariance = strengths
    leads, errors = means[:, None] - means, compute_lead_errors(covariance)
    is_unsettled = (errors > max_error) & (np.abs(leads) < ORDER_Z_SCORE * errors)
    weights = np.zeros_like(errors)
    weights[is_unsettled] = np.exp(-((leads[is_unsettled] / errors[is_unsettled]) ** 2) / 2)
    weights[is_unsettled] /= errors[is_unsettled]
    laplacian = np.diag(weights.sum(axis=1)) - weights
    # An uncertain lead makes the expected outcome less extreme (MacKay's approximation).
    expected_margins = np.tanh(leads / np.sqrt(1 + np.pi / 8 * errors**2) / 2)
    information = (1 - expected_margins**2) / 2
    reductions = compute_lead_errors(covariance @ laplacian @ covariance) ** 2
    factors = leads**2 + errors**2 if is_scale_round else 1 / (1 + information * errors**2)
    gains: FloatArray = reductions * information * factors
    return gains


def _match_greedily(gains: FloatArray) -> list[tuple[int, int]]:
    candidates: NDArray[np.intp] = np.argwhere(gains > MIN_RELATIVE_GAIN * gains.max())
    pairings, paired = [], set[int]()
    for first, second in candidates[np.argsort(-gains[*candidates.T])].tolist():
        if first not in paired and second not in paired:
            pairings.append((first, second))
            paired |= {first, second}
    return pairings
