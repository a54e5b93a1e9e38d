"""The sequential probability ratio test (SPRT) and Elo estimate of a match between two agents.

Results are given as counts, lowest score first. Three counts (trinomial) are losses, draws and wins. Five
(pentanomial) are the seat-swapped pairs that scored 0, 1/4, 1/2, 3/4 and 1.
"""

from collections.abc import Hashable, Sequence
from math import log, log10, sqrt

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, check_range
from .student_t import Z_95

MIN_COUNT = 1e-3
"""The pseudocount of a result that has not occurred, which keeps every mean score feasible."""
MAX_DUPLICATE_PAIRS = 50
"""A sequential test stops undecided after this many pairs if they are all identical."""


def convert_score_to_elo(score: float) -> float:
    return 400 * log10(score / (1 - score))


def compute_expected_score(elo_difference: float) -> float:
    return float(1 / (1 + 10 ** (-elo_difference / 400)))


def estimate_elo(counts: Sequence[float]) -> tuple[float, float]:
    """Estimate the Elo difference between two agents.

    If all results are equal, half a count is added to each extreme, which keeps the estimate finite and the
    margin positive.

    Args:
        counts: The first agent's losses, draws and wins, or its pairs that scored 0, 1/4, 1/2, 3/4 and 1.

    Returns:
        The first agent's lead in Elo, and the half-width of its 95% confidence interval.

    Raises:
        InputError: `counts` is too short, or holds a negative count.
    """
    weights, scores = _validate_counts(counts), np.linspace(0, 1, len(counts))
    if np.count_nonzero(weights) < 2:
        weights[[0, -1]] += 0.5
    mean = float(np.average(scores, weights=weights))
    margin = Z_95 * sqrt(np.average((scores - mean) ** 2, weights=weights) / weights.sum())
    low, high = max(mean - margin, mean / 20), min(mean + margin, 1 - (1 - mean) / 20)
    return convert_score_to_elo(mean), (convert_score_to_elo(high) - convert_score_to_elo(low)) / 2


def compute_log_likelihood_ratio(counts: Sequence[float], elo0: float, elo1: float) -> float:
    """Compute the statistic of the generalised SPRT.

    Args:
        counts: The first agent's losses, draws and wins, or its pairs that scored 0, 1/4, 1/2, 3/4 and 1.
        elo0: The first agent's lead under the null hypothesis.
        elo1: Its lead under the alternative hypothesis.

    Returns:
        The log-likelihood ratio of `elo1` to `elo0`.

    Raises:
        InputError: `counts` is too short, or holds a negative count.
    """
    from scipy.optimize import brentq  # Slow to import, and an ordinary run does not need it.

    weights, scores = np.maximum(_validate_counts(counts), MIN_COUNT), np.linspace(0, 1, len(counts))

    def maximise_log_likelihood(mean: float) -> float:
        """Maximise over distributions with this `mean`, relative to the empirical distribution."""
        offsets = scores - mean
        limit = 1 - 1e-14
        lagrange_multiplier = brentq(
            lambda multiplier: weights @ (offsets / (1 + multiplier * offsets)),
            -limit / (1 - mean),
            limit / mean,
        )
        return -float(weights @ np.log1p(lagrange_multiplier * offsets))

    null_score, alternative_score = compute_expected_score(elo0), compute_expected_score(elo1)
    return maximise_log_likelihood(alternative_score) - maximise_log_likelihood(null_score)


def _validate_counts(counts: Sequence[float]) -> NDArray[np.float64]:
    if len(counts) < 3 or not all(count >= 0 for count in counts):
        raise InputError(f"counts must be 3 or more non-negative numbers, lowest score first, not {counts}")
    return np.array(counts, float)


class SequentialTest:
    """A pentanomial SPRT of a lead of `elo1` against one of `elo0`, updated after every pair."""

    def __init__(self, elo0: float, elo1: float, alpha: float, beta: float) -> None:
        check_range("elo0", elo0, -1000, 1000)
        check_range("elo1", elo1, -1000, 1000)
        check_range("alpha", alpha, 1e-9, 0.49)
        check_range("beta", beta, 1e-9, 0.49)
        if elo0 >= elo1:
            raise InputError(f"elo1 must be above elo0, and {elo1} is not above {elo0}")
        self._hypotheses = elo0, elo1
        self.bounds = log(beta / (1 - alpha)), log((1 - beta) / alpha)
        """The log-likelihood ratios at which the test accepts `elo0` and `elo1`."""
        self.counts, self.llr = [0] * 5, 0.0
        self._fingerprints: set[Hashable] = set()

    @property
    def all_duplicates(self) -> bool:
        """Whether there are several pairs, all with the same moves."""
        return len(self._fingerprints) == 1 and sum(self.counts) > 1

    @property
    def verdict(self) -> str:
        low, high = self.bounds
        if low < self.llr < high:
            return "undecided"
        return "better" if self.llr >= high else "not better"

    @property
    def is_finished(self) -> bool:
        return self.verdict != "undecided" or (
            self.all_duplicates and sum(self.counts) >= MAX_DUPLICATE_PAIRS
        )

    def add_pair(self, half_points: int, fingerprint: Hashable) -> None:
        """Record a pair that scored 0 to 4 `half_points`, and whose moves `fingerprint` identifies."""
        self.counts[half_points] += 1
        if len(self._fingerprints) < 2:
            self._fingerprints.add(fingerprint)
        if len(self._fingerprints) > 1:
            self.llr = compute_log_likelihood_ratio(self.counts, *self._hypotheses)
