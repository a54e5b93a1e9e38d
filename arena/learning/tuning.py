"""Learns an evaluation's weights and measures the Elo gain."""

import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..analysis.sprt import estimate_elo
from ..artifacts.header import describe_game, read_artifact, validate_output_path, write_artifact
from ..artifacts.weights import Weights
from ..core.capabilities import SupportsWeights
from ..core.evaluation import get_default_weights
from ..core.rng import derive_seed
from ..errors import InputError, check_range
from ..loading.factory import make_agent, make_game
from ..results import Results
from ..utils.paired_comparisons import FloatArray
from .cma_es import optimize_weights
from .regression import MAX_FEW_WEIGHTS, fit_weights
from .self_play import CANDIDATE_LABEL, SLOW_GAME_ROUNDS, SelfPlayConfig

_logger = logging.getLogger(__name__)

LONG_MATCH_FACTOR = 10
"""The rounds of the regression match and the test match, as a multiple of the rounds per candidate."""
MIN_DEFAULT_GENERATIONS, MAX_DEFAULT_GENERATIONS = 10, 100
"""Within these bounds the default is the weight count squared, as CMA-ES learns each pair's covariance."""
REGRESSION_ONLY_FACTOR = 50
"""The rounds of a regression that CMA-ES does not refine, as a multiple of the rounds per candidate."""
SCORE_BIN_COUNT = 120
"""The number of intervals from 0 to 1 in the histogram of round scores."""


class TuningResult(NamedTuple):
    """The result of `tune`.

    Attributes:
        weights: The learned weight of each feature.
        elo: The gain over the starting weights, measured on seeds that tuning did not use.
        margin: The half-width of the 95% confidence interval of `elo`.
    """

    weights: dict[str, float]
    elo: float
    margin: float

    @property
    def is_improvement(self) -> bool:
        """Whether the whole confidence interval is above zero."""
        return self.elo > self.margin


def tune(
    game: object,
    out: str | Path,
    *,
    runs: Results | None = None,
    start: str = "default",
    agent: str | None = None,
    generations: int | None = None,
    rounds: int | None = None,
    test_rounds: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: bool | None = None,
) -> TuningResult:
    """Learn the weights of a game's evaluation, write them to a file, and test them in a match.

    Args:
        game: A spec, or a `Game` subclass or instance.
        out: The path of the weights file, which must not exist.
        runs: Stored games to fit by logistic regression. If None, the weights are tuned by self-play.
        start: The starting weights: ``"default"``, ``"zero"`` or the path of a weights file.
        agent: The spec of the search agent that will use the weights. The default is ``alphabeta``,
            with ``depth=2`` if the game is not compiled, or else ``nodes=1000`` if it has over 20 weights.
        generations: CMA-ES generations. The default is the weight count squared, clamped to 10..100.
            With over 20 weights, the default is a regression on self-play games and no CMA-ES.
        rounds: Rounds per candidate. The default is 60, or 15 if the game is long, is not compiled or
            has over 20 weights.
        test_rounds: Rounds of the test against the starting weights. The default is 10 times `rounds`.
        seed: The seed for self-play and the test match.
        workers: The number of worker processes. The default is up to one per core.
        progress: Whether to show progress bars. By default they appear in a terminal or notebook.

    Returns:
        The learned weights and their Elo gain over the starting weights.

    Raises:
        InputError: An argument is invalid, `out` exists, `agent` has no weights, or `runs` contains no
            finished games of `game`.
        GameError: The game's code failed during a match.
    """
    counts = {"generations": generations, "rounds": rounds, "test_rounds": test_rounds, "workers": workers}
    for name, count in counts.items():
        check_range(name, count, 1, 10**6)
    validate_output_path(out)
    game_instance = make_game(game)
    defaults = get_default_weights(game_instance)
    if start in ("default", "zero"):
        start_weights = defaults if start == "default" else dict.fromkeys(defaults, 0.0)
    else:
        start_weights = defaults | dict(read_artifact(start, Weights).get_weights(game_instance, start))
    has_many_weights = len(defaults) > MAX_FEW_WEIGHTS
    compiled_agent = "alphabeta:nodes=1000" if has_many_weights else "alphabeta"
    agent = agent or (compiled_agent if game_instance.compiled else "alphabeta:depth=2")
    if has_many_weights:
        rounds = rounds or SLOW_GAME_ROUNDS
    else:
        generations = generations or min(
            max(len(defaults) ** 2, MIN_DEFAULT_GENERATIONS), MAX_DEFAULT_GENERATIONS
        )
    if not isinstance(make_agent(agent), SupportsWeights):
        raise InputError(f"{agent} has no weights to tune; use alphabeta, minimax or expectimax")
    make_agent(agent, weights=start_weights).prepare(game_instance.variant(0))

    start_vector = np.array(list(start_weights.values()), float)
    _logger.info("calibrating self-play for %s", agent)
    config = SelfPlayConfig.calibrate(game, agent, start_vector, rounds)
    if runs is not None:
        _logger.info("fitting weights to the stored runs")
        vector = fit_weights(game_instance, runs)
    elif generations is None:
        regression_rounds = REGRESSION_ONLY_FACTOR * config.rounds
        vector = _fit_to_self_play(config, start_vector, regression_rounds, seed, workers, progress)
    else:
        initial_vector = _fit_initial_weights(config, start_vector, seed, workers)
        vector = optimize_weights(config, initial_vector, generations, seed, workers, progress)
    vector *= (max(map(abs, defaults.values())) or 1) / (abs(vector).max() or 1)
    weights = {name: float(f"{weight:.3g}") for name, weight in zip(defaults, vector, strict=True)}
    write_artifact(Weights(**describe_game(game_instance), weights=weights), out)

    test_rounds = test_rounds or LONG_MATCH_FACTOR * config.rounds
    _logger.info("testing %s against the starting weights: rounds=%d", out, test_rounds)
    try:
        with config.play_match(
            np.array([*weights.values()]),
            start_vector,
            rounds=test_rounds,
            seed=derive_seed(seed, "test"),
            workers=workers,
            progress=progress,
        ) as results:
            return TuningResult(weights, *_estimate_elo_gain(results))
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"The weights are in {out}; only the test match was interrupted.")
        raise


def _estimate_elo_gain(results: Results) -> tuple[float, float]:
    """The candidate's Elo gain and its margin, from the mean score of each round."""
    rows = results.games
    is_candidate = rows["agent"] == CANDIDATE_LABEL
    if rows["seat"].max() == 0:  # With one seat, the higher score on a round's seed wins it.
        candidate, opponent = (
            rows[mask].set_index("round")["score"] for mask in (is_candidate, ~is_candidate)
        )
        scores = ((candidate - opponent).map(np.sign) + 1) / 2
    else:
        scores = (rows[is_candidate].groupby("round")["reward"].mean() + 1) / 2
    histogram = np.bincount((scores * SCORE_BIN_COUNT).round().astype(int), minlength=SCORE_BIN_COUNT + 1)
    return estimate_elo(histogram.tolist())


def _fit_to_self_play(
    config: SelfPlayConfig,
    start: FloatArray,
    rounds: int,
    seed: int,
    workers: int | None,
    progress: bool | None,
) -> FloatArray:
    """A regression on `rounds` rounds of `start` against itself."""
    _logger.info("fitting initial weights to self-play games: rounds=%d", rounds)
    with config.play_match(
        start, start, rounds=rounds, seed=derive_seed(seed, "sketch"), workers=workers, progress=progress
    ) as results:
        return fit_weights(config.game, results)


def _fit_initial_weights(
    config: SelfPlayConfig, start: FloatArray, seed: int, workers: int | None
) -> FloatArray:
    """A regression on games of `start` against itself, or `start` if the regression does not beat it.

    CMA-ES alone would miss a weight that has no effect until it is much larger.
    """
    fitted = _fit_to_self_play(config, start, LONG_MATCH_FACTOR * config.rounds, seed, workers, False)
    comparison_seed = derive_seed(seed, "trial")
    return max(start, fitted, key=lambda weights: config.evaluate_weights(weights, start, comparison_seed))
