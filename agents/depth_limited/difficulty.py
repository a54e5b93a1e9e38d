"""Difficulty levels: a depth limit, and Gaussian noise on the values of the root moves."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from arena.compiler.kernel import allocate_buffer
from arena.core.rng import get_random_bits, to_normal_float

from .context import MAX_DEPTH, SearchContext
from .determinization import Determinization
from .iterative_deepening import DEFAULT_NODE_LIMIT, RootSearch, SearchLimits, SearchResult


class Level(NamedTuple):
    depth: int
    noise_scale: float
    """The standard deviation of the noise, as a multiple of that of the moves' values."""


_DEPTHS = (1, 1, 2, 2, 3, 4, 5, 6, 7, 8)
_NOISE_SCALES = (4, 1.2, 1.5, 0.8, 0.7, 0.6, 0.5, 0.4, 0.25, 1e-6)
LEVELS = dict(enumerate(map(Level, _DEPTHS, _NOISE_SCALES, strict=True), start=1))
MIN_TACTICAL_LEVEL = 3
"""From this level up, noise never overrides a win or a loss that the search finds."""
COMPILED_NODE_LIMIT = 2_000_000
"""Bounds the time for a move in games with a high branching factor."""


class NoisyRootSearch[State](RootSearch[State]):
    """Selects the root move with the highest value after noise is added."""

    def __init__(
        self, context: SearchContext[State], determinization: Determinization[State], level: int
    ) -> None:
        game = context.game
        # `_DEPTHS` assumes a `search_depth` of about 6. A round of the chase takes more plies.
        depth = min(LEVELS[level].depth * max(1, game.search_depth(game.initial()) // 6), MAX_DEPTH)
        limits = SearchLimits(depth, COMPILED_NODE_LIMIT if context.compiled else DEFAULT_NODE_LIMIT, 0.0)
        super().__init__(context, determinization, limits, deepening=True, shuffle=True)
        self.noise_scale, self.is_tactical = float(LEVELS[level].noise_scale), level >= MIN_TACTICAL_LEVEL
        self.values = allocate_buffer(game.action_count, dtype=np.float64)

    def decide(self, state: State, seed: int, allowance: float, time_left: float) -> SearchResult:
        values = self.values
        depth = self.compute_action_values(state, values, min(self.limits.depth, 2), seed, allowance)
        min_value, max_value, deviation = self.summarize_heuristic_values(state)
        best_action, best_score = 0, (-inf, -inf)
        for action in self.context.game.actions(state):
            noise = self.noise_scale * deviation * to_normal_float(get_random_bits(seed, action))
            if self.context.is_decisive(values[action]) and (self.is_tactical or min_value > max_value):
                score = (values[action], noise)
            else:  # Clamping lets noise override a win or a loss below `MIN_TACTICAL_LEVEL`.
                clamped = max(min_value - 4 * deviation, min(max_value + 4 * deviation, values[action]))
                score = (0.0, clamped + noise)
            if score > best_score:
                best_action, best_score = action, score
        return self.create_result(best_action, values[best_action], depth, 0)

    def summarize_heuristic_values(self, state: State) -> tuple[float, float, float]:
        """Return the minimum, maximum and standard deviation (1 if zero) of the non-decisive values."""
        min_value, max_value, value_count, mean, sum_of_squares = inf, -inf, 0, 0.0, 0.0
        for action in self.context.game.actions(state):
            value = self.values[action]
            if not self.context.is_decisive(value):
                min_value, max_value = min(min_value, value), max(max_value, value)
                value_count += 1
                delta = value - mean
                mean += delta / value_count
                sum_of_squares += delta * (value - mean)
        return min_value, max_value, sqrt(sum_of_squares / value_count) if sum_of_squares > 0 else 1.0
