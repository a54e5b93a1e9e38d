"""Fits weights that predict the result of each stored game from its positions."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from ..core.game import Game
from ..errors import InputError
from ..results import Results
from .position_sampler import PositionSampler
from .training_data import TrainingData

MAX_POSITIONS_PER_GAME = 24
MAX_TABLE_CELLS = 2**24
MIN_COMPILED_PLIES = 50_000
"""Fewer plies are interpreted in less time than a kernel takes to compile."""
L2_PENALTY = 1e-3
MAX_FEW_WEIGHTS = 20
"""With more weights, outcomes alone are too noisy a target, and CMA-ES needs hours to converge."""
TRACE_DECAY, REFIT_COUNT = 0.5, 12
"""The lambda of TD(lambda), for each sampled position, and the number of fits to its targets."""


def fit_weights[State](game: Game[State], results: Results) -> NDArray[np.float64]:
    """A logistic regression of each seat's score on its features, with an intercept and a first-seat term.

    With more than `MAX_FEW_WEIGHTS` features it is refitted to TD(lambda) targets. Those depend less on
    blunders late in a game, so they have less variance than its score.
    """
    table, remaining_counts = _build_table(game, TrainingData(results, game))
    if not len(table):
        raise InputError("the runs contain no quiet positions to learn from")
    sample_weights, scores = table[:, 0] / table[:, 0].sum(), table[:, 1].copy()
    deviations = np.array([column.std() or 1 for column in table[:, 2:].T])
    predictors = table[:, 2:] / deviations
    del table

    def compute_loss_and_gradient(coefficients: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits = predictors @ coefficients
        log_loss = sample_weights @ (np.logaddexp(0, logits) - scores * logits)
        gradient = predictors.T @ (sample_weights * (expit(logits) - scores))
        return log_loss + L2_PENALTY * coefficients @ coefficients / 2, gradient + L2_PENALTY * coefficients

    solution = minimize(compute_loss_and_gradient, np.zeros(predictors.shape[1]), jac=True)
    for _ in range(REFIT_COUNT if len(deviations) - 2 > MAX_FEW_WEIGHTS else 0):
        update_targets(scores, expit(predictors @ solution.x), remaining_counts, game.seats)
        solution = minimize(compute_loss_and_gradient, solution.x, jac=True)
    feature_weights: NDArray[np.float64] = (solution.x / deviations)[2:]
    return feature_weights


def update_targets(
    targets: NDArray[np.float64],
    predictions: NDArray[np.float64],
    remaining_counts: NDArray[np.int64],
    seat_count: int,
) -> None:
    """Set each row's target to a blend of the target and the prediction of its seat's next position.

    `remaining_counts` counts the later positions in each row's game. A last row keeps its target.
    """
    for remaining_count in range(1, remaining_counts.max() + 1):
        rows = np.flatnonzero(remaining_counts == remaining_count)
        next_rows = rows + seat_count
        targets[rows] = TRACE_DECAY * targets[next_rows] + (1 - TRACE_DECAY) * predictions[next_rows]


def _build_table[State](
    game: Game[State], data: TrainingData
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """A row for each position and seat, and for each row the number of later positions in its game.

    The columns are the weight, the score, whether the seat is 0, 1, and the features.
    """
    column_count = 4 + len(game.features(game.initial(), 0))
    position_limit = MAX_TABLE_CELLS // (data.game_count * game.seats * column_count)
    max_positions = min(max(position_limit, 2), MAX_POSITIONS_PER_GAME)
    compiled = game.compiled and data.ply_count >= MIN_COMPILED_PLIES and game.variant(0) is game
    table = np.ones((data.game_count * max_positions, game.seats, column_count))
    table[:, 1:, 2] = 0
    remaining_counts = np.zeros(len(table), np.int64)
    sampler, position_count = None, 0
    for record in data:
        if sampler is None or sampler.game is not record.game:
            sampler = PositionSampler(record.game, max_positions, compiled)
        features = sampler.sample_features(record.start_position, record.actions)
        rows = table[position_count : position_count + len(features)]
        rows[..., 0], rows[..., 1], rows[..., 4:] = record.weight, record.scores, features
        remaining_counts[position_count : position_count + len(features)] = np.arange(len(features))[::-1]
        position_count += len(features)
    return table[:position_count].reshape(-1, column_count), remaining_counts[:position_count].repeat(
        game.seats
    )
