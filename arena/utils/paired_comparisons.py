"""The numerical core of the Bradley-Terry model, which both rates a run and pairs a ladder."""

from contextlib import AbstractContextManager, nullcontext
from math import log

import numpy as np
from numpy.typing import NDArray

ELO_PER_LOGIT = 400 / log(10)
PRIOR_STANDARD_DEVIATION = 800 / ELO_PER_LOGIT
MAX_NEWTON_STEPS = 200
MIN_THREADED_SIZE = 64
"""OpenBLAS uses one thread for a smaller matrix."""
HEAD_TO_HEAD_Z_SCORE = 2.807
"""The standard normal's 99.75th percentile."""

type IndexArray = NDArray[np.int64]
type FloatArray = NDArray[np.float64]


def limit_blas_threads(player_count: int) -> AbstractContextManager[object]:
    """Use one BLAS thread. The others would spin between calls, which costs more CPU time than a fit does."""
    if player_count < MIN_THREADED_SIZE:
        return nullcontext()
    from threadpoolctl import threadpool_limits

    limits: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limits


def compute_lead_errors(covariance: FloatArray) -> FloatArray:
    """Compute the standard error of the difference between each two ratings."""
    variances = np.diag(covariance)
    errors: FloatArray = np.sqrt((variances[:, None] + variances - 2 * covariance).clip(0))
    return errors


class BradleyTerryModel:
    """The parameters are each player's strength, then the first seat's advantage, all in log odds."""

    def __init__(
        self,
        first_ids: IndexArray,
        second_ids: IndexArray,
        score_rates: FloatArray,
        player_count: int,
        has_seat_term: bool,
    ) -> None:
        self._score_rates, self._parameter_count = score_rates, player_count + 1
        self.player_ids = first_ids, second_ids
        # The nonzero entries of the design matrix: each cell's parameter index, and the coefficient.
        self._terms = [(first_ids, 1), (second_ids, -1)]
        if has_seat_term:
            self._terms.append((np.broadcast_to(player_count, len(first_ids)), 1))

    def predict_scores(self, parameters: FloatArray) -> FloatArray:
        logits = sum(sign * parameters[indices] for indices, sign in self._terms)
        scores: FloatArray = 0.5 + 0.5 * np.tanh(logits / 2)
        return scores

    def compute_variances(self, parameters: FloatArray) -> FloatArray:
        """Compute the Bernoulli variance of one game in each cell."""
        scores = self.predict_scores(parameters)
        return scores * (1 - scores)

    def compute_information(self, weights: FloatArray) -> FloatArray:
        """Compute the prior precision plus the Fisher information of cells with these `weights`."""
        size = self._parameter_count
        matrix = np.eye(size) / PRIOR_STANDARD_DEVIATION**2
        for rows, row_sign in self._terms:
            for columns, column_sign in self._terms:
                sums = np.bincount(rows * size + columns, weights, size**2).reshape(size, size)
                matrix += row_sign * column_sign * sums
        return matrix

    def solve_information(self, weights: FloatArray, vector: FloatArray) -> FloatArray:
        """Multiply `vector` by the inverse of ``compute_information(weights)``."""
        return np.asarray(np.linalg.solve(self.compute_information(weights), vector), np.float64)

    def compare_head_to_head(self, game_counts: FloatArray) -> NDArray[np.bool_]:
        """Test whether each player's score against each other is far above a half, by a sign test.

        This separates a perfect score, whose rating has an interval so wide that it may include zero.
        """
        first_ids, second_ids = self.player_ids
        size = self._parameter_count - 1
        margins, counts = (
            np.bincount(first_ids * size + second_ids, values, size**2).reshape(size, size)
            for values in (game_counts * (2 * self._score_rates - 1), game_counts)
        )
        is_better: NDArray[np.bool_] = margins - margins.T > HEAD_TO_HEAD_Z_SCORE * np.sqrt(counts + counts.T)
        return is_better

    def maximise_posterior(self, game_counts: FloatArray, start: FloatArray | None = None) -> FloatArray:
        """Run Newton's method. The log posterior is concave, and clipping each step prevents overshoot."""
        size = self._parameter_count
        parameters = np.zeros(size) if start is None else start.copy()
        for _ in range(MAX_NEWTON_STEPS):
            residuals = game_counts * (self._score_rates - self.predict_scores(parameters))
            gradient = sum(sign * np.bincount(indices, residuals, size) for indices, sign in self._terms)
            step = self.solve_information(
                game_counts * self.compute_variances(parameters),
                gradient - parameters / PRIOR_STANDARD_DEVIATION**2,
            )
            parameters += step / max(1, np.abs(step).max())
            if np.abs(step).max() < 1e-9:
                break
        return parameters
