"""Trained policies as agents."""

import copy
from collections.abc import Mapping
from types import FunctionType, MappingProxyType
from typing import Any, Self

import numpy as np

from ..utils.introspection import get_signature
from .turn import Turn


def is_model(candidate: object) -> bool:
    """Whether `candidate` has the interface of a Stable-Baselines3 model, and no ``act`` method."""
    return hasattr(candidate, "predict") and not (hasattr(candidate, "act") or isinstance(candidate, type))


def is_policy(candidate: object) -> bool:
    """Whether `candidate` is a model, or a callable that requires an observation and a mask."""
    if hasattr(candidate, "predict") or hasattr(candidate, "act") or isinstance(candidate, type):
        return is_model(candidate)
    if not callable(candidate):
        return False
    if isinstance(candidate, FunctionType) and candidate.__code__.co_argcount == 1 and not vars(candidate):
        return False  # An ``act(turn)``, for which `inspect.signature` would slow down every episode.
    required = [
        parameter
        for parameter in get_signature(getattr(candidate, "forward", candidate)).parameters.values()
        if parameter.default is parameter.empty and parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
    ]
    return len(required) == 2


class Policy:
    """Plays a Stable-Baselines3 model, or a callable from an observation and an int8 mask to an action."""

    _recurrent_states: Mapping[int, object] = MappingProxyType({})
    """The state that ``predict`` last returned for each seat in this game."""

    def __init__(self, policy: Any) -> None:
        # Only a model's network is needed, and unlike the model it can be pickled.
        self.policy = getattr(policy, "policy", policy) if is_model(policy) else policy
        self.keep_state = is_model(policy)
        self.name = getattr(policy, "__name__", type(policy).__name__)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """A copy shares the network, which playing does not modify and training may update."""
        return copy.copy(self)

    def prepare(self, game: object) -> None:
        """Discard the recurrent states of the previous game."""
        self._recurrent_states = {}

    def act(self, turn: Turn) -> object:
        mask = np.zeros(turn.game.action_count, np.int8)
        mask[turn.actions] = 1
        observation = turn.game.encode_observation(turn.state, turn.player)
        if not hasattr(self.policy, "predict"):
            return self.policy(observation, mask)
        state = self._recurrent_states.get(turn.player)
        available = {"action_masks": mask == 1, "state": state, "episode_start": np.array([state is None])}
        parameters = get_signature(self.policy.predict).parameters
        arguments = {name: value for name, value in available.items() if name in parameters}
        action, state = self.policy.predict(observation, deterministic=True, **arguments)
        self._recurrent_states = {**self._recurrent_states, turn.player: state}
        return action.item()
