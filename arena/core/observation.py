"""The default observation encoding: the seat, followed by the numbers in the state."""

import dataclasses
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from ..errors import GameError
from .playout import iterate_playout
from .rules import Rules

SAMPLE_PLAYOUT_COUNT = 8
MAX_PLAYOUT_STATES = 500
PADDING = -1


def encode_state[State](game: Rules[State], state: State, seat: int, length: int) -> NDArray[np.float32]:
    """Encode `seat`, followed by the numbers in `state` padded to `length`."""
    numbers = _extract_numbers(state)
    padding_length = length - len(numbers)
    if padding_length < 0:
        raise GameError(
            f"the states of {type(game).__name__} vary so much in size that it must define observe()"
        )
    return np.array([seat, *numbers, *[PADDING] * padding_length], np.float32)


def estimate_encoding_length[State](game: Rules[State]) -> int:
    """Return the encoded length of the states in random playouts, or twice the maximum if it varies."""
    lengths = {
        len(_extract_numbers(state))
        for seed in range(SAMPLE_PLAYOUT_COUNT)
        for state in iterate_playout(game, game.initial(), seed, MAX_PLAYOUT_STATES)
    }
    return max(lengths) * min(len(lengths), 2)


def _extract_numbers(state: object) -> list[float]:
    match state:
        case None:
            return [PADDING]
        case Enum():
            return [list(type(state)).index(state)]
        case int() | float() | np.number() | np.bool_():
            return [max(-(2.0**64), min(2.0**64, float(state)))]
        case str():
            return [*map(ord, state)]
        case tuple() | list() | bytes():
            return [number for item in state for number in _extract_numbers(item)]
        case np.ndarray():
            return _extract_numbers(state.ravel().tolist())
        case frozenset():
            return [number for item in sorted(map(_extract_numbers, state)) for number in item]
        case _ if dataclasses.is_dataclass(state):
            return _extract_numbers([getattr(state, field.name) for field in dataclasses.fields(state)])
    return _extract_numbers(str(state))
