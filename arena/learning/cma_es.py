"""Optimizes weights by CMA-ES, scoring each candidate in a match against the population mean."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import pairwise, permutations
from math import ceil

import joblib
import numpy as np
from joblib.externals.loky import get_reusable_executor

from ..core.evaluation import get_default_weights
from ..core.game import Game
from ..core.playout import iterate_playout
from ..core.rng import derive_seed
from ..utils.paired_comparisons import FloatArray
from ..utils.progress import create_progress_bar
from .self_play import SelfPlayConfig

_logger = logging.getLogger(__name__)

POPULATION_SIZE = 16
RESTART_COUNT, MAX_RESTART_GENERATIONS = 6, 10
INITIAL_STEP_SIZE, FINAL_STEP_SIZE = 1.0, 0.3
"""In `_AsinhTransform` coordinates. Fitness is too noisy for step-size adaptation."""
SCORE_MARGIN_WEIGHT = 0.5
"""The weight of the score margin relative to the reward. It ranks candidates that lose every game."""
ASINH_SCALE_FACTOR = 2
"""A step is additive for a weight with less than this multiple of the median effect, else multiplicative.

A weight's effect is its magnitude times the standard deviation of its feature's change per move.
"""
SAMPLE_PLAYOUT_COUNT, SAMPLE_PLAYOUT_PLIES = 200, 100


class _AsinhTransform:
    """Maps weights to CMA-ES coordinates: logarithmic, but linear near zero so that signs can change.

    One weight may have to dominate while another only breaks ties, and a few steps reach either magnitude.
    """

    def __init__(self, game: Game[object], initial_weights: FloatArray) -> None:
        deviations = _estimate_feature_deviations(game)
        effects = (np.abs(initial_weights) * deviations)[initial_weights != 0]
        self._scales = (ASINH_SCALE_FACTOR * np.median(effects) if len(effects) else 1) / deviations

    def to_point(self, weights: FloatArray) -> FloatArray:
        # CMA-ES needs two dimensions, so a single weight is padded with an unused coordinate.
        return np.resize(np.arcsinh(weights / self._scales), max(len(weights), 2))

    def to_weights(self, point: FloatArray) -> FloatArray:
        return np.sinh(point[: len(self._scales)]) * self._scales


def optimize_weights(
    config: SelfPlayConfig,
    initial_weights: FloatArray,
    generations: int,
    seed: int,
    workers: int | None,
    progress: bool | None,
) -> FloatArray:
    """Run short CMA-ES restarts from `initial_weights`, then continue the best for `generations`.

    A single population can converge to a poor local optimum.
    """
    transform = _AsinhTransform(config.game.variant(0), initial_weights)
    restart_config = replace(config, rounds=ceil(config.rounds / 4))
    selection_config = replace(config, rounds=3 * config.rounds)
    restart_step_sizes = np.full(min(ceil(generations / 4), MAX_RESTART_GENERATIONS), INITIAL_STEP_SIZE)
    total_generations = RESTART_COUNT * len(restart_step_sizes) + generations
    with (
        _open_worker_pool(min(workers or joblib.cpu_count(), POPULATION_SIZE)) as parallel,
        create_progress_bar(progress, "generation", total=total_generations) as progress_bar,
    ):
        run_cma_es = partial(_run_cma_es, transform, parallel, progress_bar.update)
        candidates = []
        for index in range(RESTART_COUNT):
            _logger.info("running CMA-ES restart %d of %d", index + 1, RESTART_COUNT)
            restart_seed = derive_seed(seed, "heat", index)
            candidates.append(run_cma_es(restart_config, initial_weights, restart_step_sizes, restart_seed))
        _logger.info("selecting the best restart by round-robin")
        best = _select_best_candidate(parallel, selection_config, candidates, derive_seed(seed, "playoff"))
        _logger.info("running CMA-ES from the best restart: generations=%d", generations)
        return run_cma_es(config, best, np.geomspace(INITIAL_STEP_SIZE, FINAL_STEP_SIZE, generations), seed)


@contextmanager
def _open_worker_pool(worker_count: int) -> Iterator[joblib.Parallel]:
    """Shut the workers down on exit: joblib would reuse them, with a stale working directory."""
    try:
        with joblib.Parallel(worker_count) as parallel:
            yield parallel
    finally:
        if worker_count > 1:
            get_reusable_executor(reuse=True).shutdown()


def _run_cma_es(
    transform: _AsinhTransform,
    parallel: joblib.Parallel,
    on_generation: Callable[[], object],
    config: SelfPlayConfig,
    initial_weights: FloatArray,
    step_sizes: FloatArray,
    seed: int,
) -> FloatArray:
    """Run one generation per step size, and average the means of the last third to reduce noise."""
    import cma

    rng = np.random.default_rng(seed % 2**64)
    cma_options = {
        "popsize": POPULATION_SIZE,
        "AdaptSigma": False,
        "verbose": -9,
        "seed": np.nan,
        "randn": lambda *shape: rng.normal(size=shape),
    }
    strategy = cma.CMAEvolutionStrategy(transform.to_point(initial_weights), step_sizes[0], cma_options)
    evaluate, means = joblib.delayed(config.evaluate_weights), []
    for generation, step_size in enumerate(step_sizes):
        strategy.sigma = step_size
        points, generation_seed = strategy.ask(), derive_seed(seed, generation)
        mean_weights = transform.to_weights(strategy.mean)
        rewards, margins = np.transpose(
            parallel(evaluate(transform.to_weights(point), mean_weights, generation_seed) for point in points)
        )
        fitness = rewards + SCORE_MARGIN_WEIGHT * rewards.std().clip(0.01) * margins / (margins.std() or 1)
        strategy.tell(points, (-fitness).tolist())
        means.append(strategy.mean.copy())
        on_generation()
    return transform.to_weights(np.mean(means[-max(1, len(step_sizes) // 3) :], axis=0))


def _select_best_candidate(
    parallel: joblib.Parallel, config: SelfPlayConfig, candidates: list[FloatArray], seed: int
) -> FloatArray:
    """The candidate with the highest total reward in a round-robin."""
    evaluate = joblib.delayed(config.evaluate_weights)
    outcomes = parallel(evaluate(first, second, seed) for first, second in permutations(candidates, 2))
    rewards = np.reshape([outcome.reward for outcome in outcomes], (len(candidates), -1))
    return candidates[np.argmax(rewards.sum(axis=1))]


def _estimate_feature_deviations[State](game: Game[State]) -> FloatArray:
    """The standard deviation of each feature's change per move in random playouts, or 1 where that is 0."""
    changes = [
        np.subtract(game.features(child, 0), game.features(parent, 0), dtype=float)
        for seed in range(SAMPLE_PLAYOUT_COUNT)
        for parent, child in pairwise(iterate_playout(game, game.initial(), seed, SAMPLE_PLAYOUT_PLIES + 1))
        if not game.is_over(child)
    ]
    deviations = np.std(changes, axis=0) if changes else np.zeros(len(get_default_weights(game)))
    return np.asarray(np.where(deviations > 0, deviations, 1.0), float)
