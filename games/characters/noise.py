"""Seeded randomness for characters: reaction delays, filtered choices and Perlin noise."""

import math
import random
from collections.abc import Sequence

from arena.core.rng import get_random_bits, to_uniform_float


def sample_reaction_delay(rng: random.Random, mean: float, deviation: float) -> int:
    """Return a Gaussian sample, rounded to a non-negative number of moves."""
    return max(0, round(rng.gauss(mean, deviation)))


class FilteredChoice[Choice]:
    """Uniform random choices, filtered so that no item or pair occurs three times in a row."""

    def __init__(self, choices: Sequence[Choice], rng: random.Random) -> None:
        self._choices, self._rng = choices, rng
        self._recent: list[Choice] = []

    def __call__(self) -> Choice:
        allowed = [choice for choice in self._choices if not self._ends_in_pattern([*self._recent, choice])]
        self._recent = [*self._recent[-4:], self._rng.choice(allowed or self._choices)]
        return self._recent[-1]

    @staticmethod
    def _ends_in_pattern(history: list[Choice]) -> bool:
        return history[-3:] == history[-1:] * 3 or history[-6:] == history[-2:] * 3


def sample_perlin_noise(seed: int, time: float) -> float:
    """Return one-dimensional gradient noise from -1 to 1, with about one extremum per unit of `time`."""
    left = math.floor(time)
    fraction = time - left
    left_gradient, right_gradient = (
        4 * to_uniform_float(get_random_bits(seed, left + side)) - 2 for side in (0, 1)
    )
    fade = fraction**3 * (fraction * (6 * fraction - 15) + 10)
    return left_gradient * fraction * (1 - fade) + right_gradient * (fraction - 1) * fade
