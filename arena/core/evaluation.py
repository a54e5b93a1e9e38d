"""Evaluation functions, which estimate the value of a non-terminal state for a seat."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..errors import InputError, make_unknown_name_error
from .game import Game
from .primitives import as_floats
from .search_hints import WIN_VALUE

type EvaluationFunction = Callable[[Any, Any, int], float]
"""A user's ``evaluate(game, state, seat)``, written for a game type that is known only at run time."""


def get_default_weights[State](game: Game[State]) -> dict[str, float]:
    """Return the default weight of each feature of `game`, in field order."""
    names = getattr(game.features(game.initial(), 0), "_fields", None)
    if names is None:
        raise InputError(f"{type(game).__name__}.features must return a NamedTuple")
    return _override_weights(dict.fromkeys(names, 1.0), game.weights)


def _override_weights(weights: dict[str, float], overrides: Mapping[str, float]) -> dict[str, float]:
    for name, weight in overrides.items():
        if name not in weights:
            raise make_unknown_name_error("weight", name, weights)
        if not math.isfinite(weight):
            raise InputError(f"weights.{name} must be a finite number, not {weight}")
    return weights | {name: float(weight) for name, weight in overrides.items()}


class WeightedEvaluation:
    """The weighted sum of a game's features."""

    def __init__[State](self, game: Game[State], overrides: Mapping[str, float]) -> None:
        weights = _override_weights(get_default_weights(game), overrides)
        self.weights = np.array(list(weights.values())).data
        self.all_weights_zero = not any(weights.values())
        self.win = float(game.win_value(weights))
        self.compiled = True

    def value[State](self, game: Game[State], state: State, seat: int) -> float:
        total = 0.0
        if not self.all_weights_zero:
            for index, feature in enumerate(as_floats(game.features(state, seat))):
                total += self.weights[index] * feature
        return total


class CustomEvaluation:
    """Wraps a user's `EvaluationFunction` and validates its result."""

    def __init__(self, function: EvaluationFunction) -> None:
        self.function = function
        self.win = WIN_VALUE
        self.compiled: bool = getattr(function, "compiled", False)

    def value[State](self, game: Game[State], state: State, seat: int) -> float:
        result = self.function(game, state, seat)
        if result is None:
            raise TypeError("the evaluation returned None; it must return a number")
        value = float(result)
        if math.isnan(value):
            raise ValueError("the evaluation returned NaN")
        return value


type Evaluation = WeightedEvaluation | CustomEvaluation
