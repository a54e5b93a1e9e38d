"""Samplers of the full states that a masked state stands for."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple, Protocol

from ..errors import InputError, MissingSamplerError
from .game import Game
from .rng import mix64, to_uniform_float
from .rules import CHANCE
from .state_hash import to_hashable

MAX_ENUMERATED_STATES = 400_000
MIN_REVISIT_FRACTION = 1e-6
"""A state is not expanded again for a smaller fraction of its total probability, so cycles terminate."""


class StateSampler[State](Protocol):
    """A game that defines `sample_state`, or an `EnumeratedSampler` for one that does not."""

    @property
    def compiled(self) -> bool:
        """Whether compiled code can call `sample_state`."""

    def sample_state(self, masked_state: State, seat: int, seed: int) -> State:
        """Return a full state, determined by `seed`, that `seat` sees as `masked_state`."""


class _InformationSet[State](NamedTuple):
    states: list[State]
    cumulative_weights: list[float]


class EnumeratedSampler[State]:
    """Samples a state of an information set in proportion to its probability under uniformly random play."""

    compiled = False

    def __init__(self, game: Game[State]) -> None:
        self._information_sets: dict[Hashable, _InformationSet[State]] = defaultdict(
            lambda: _InformationSet([], [])
        )
        for state, probability in list(_iterate_decision_states(game)):
            seat = game.player(state)
            states, weights = self._information_sets[seat, to_hashable(game.mask_state(state, seat))]
            states.append(state)
            weights.append(probability + (weights[-1] if weights else 0.0))

    def sample_state(self, masked_state: State, seat: int, seed: int) -> State:
        """Return a full state, determined by `seed`, in which `seat` is to move and sees `masked_state`."""
        information_set = self._information_sets.get((seat, to_hashable(masked_state)))
        if information_set is None:
            raise InputError(f"no state that is reachable from initial() is masked to {masked_state!r}")
        states, weights = information_set
        threshold = to_uniform_float(mix64(seed)) * weights[-1]
        return states[bisect_right(weights, threshold, hi=len(states) - 1)]


def has_sampler[State](game: Game[State]) -> bool:
    """Whether `game` overrides `sample_state`."""
    return type(game).sample_state is not Game.sample_state


def create_sampler[State](game: Game[State]) -> StateSampler[State]:
    """Return `game` if it defines `sample_state`, and otherwise a sampler derived by enumeration.

    Raises:
        MissingSamplerError: If `game` has no `sample_state` and more than `MAX_ENUMERATED_STATES` states.
    """
    return game if has_sampler(game) else EnumeratedSampler(game)


def _iterate_decision_states[State](game: Game[State]) -> Iterator[tuple[State, float]]:
    """Yield the decision states of each ply, with the probability that random play reaches them there."""
    initial_state = game.initial()
    frontier = {to_hashable(initial_state): (initial_state, 1.0)}
    total_probabilities: dict[Hashable, float] = defaultdict(float)
    state_count = 0
    while frontier:
        successors: dict[Hashable, tuple[State, float]] = {}
        for key, (state, probability) in frontier.items():
            if game.is_over(state) or (
                key in total_probabilities and probability <= MIN_REVISIT_FRACTION * total_probabilities[key]
            ):
                continue
            total_probabilities[key] += probability
            if game.player(state) != CHANCE:
                yield state, probability
            for action, action_probability in _list_transitions(game, state):
                child = game.play(state, action)
                child_key = to_hashable(child)
                _, child_probability = successors.get(child_key, (child, 0.0))
                successors[child_key] = child, child_probability + probability * action_probability
            if state_count + len(successors) > MAX_ENUMERATED_STATES:
                raise MissingSamplerError(
                    f"{type(game).__name__} hides information, and has too many states to enumerate (over "
                    f"{MAX_ENUMERATED_STATES:,}); to search it, define sample_state(self, masked_state, "
                    "seat, seed), which returns a full state that is consistent with masked_state"
                )
        frontier, state_count = successors, state_count + len(successors)


def _list_transitions[State](game: Game[State], state: State) -> list[tuple[int, float]]:
    """Return each possible action or chance outcome, with its probability under random play."""
    if game.player(state) == CHANCE:
        return [(outcome, probability) for outcome, probability in game.chances(state) if probability > 0]
    actions = list(game.actions(state))
    return [(action, 1 / len(actions)) for action in actions]
