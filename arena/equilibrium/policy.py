"""A policy as a table with a probability distribution for each information set."""

from collections.abc import Hashable, Iterable
from math import fsum, isclose
from typing import Self

import msgspec

from ..core.agent import validate_decision_state
from ..core.game import Game
from ..core.notation import list_legal_actions, play_line
from ..core.rules import CHANCE
from ..errors import InputError
from .game_view import identify_information_set


class PolicyEntry(msgspec.Struct, gc=False):
    """The policy at one information set."""

    line: list[int]
    """Actions and chance outcomes that lead to a state of the set. Unlike a hash, they are stable."""
    probabilities: dict[int, float]
    """For each legal action."""

    @classmethod
    def from_weights(cls, line: list[int], actions: list[int], weights: list[float]) -> Self:
        """Normalize `weights`. If all are zero, the distribution is uniform."""
        total = sum(weights)
        probabilities = [weight / total if total > 0 else 1 / len(weights) for weight in weights]
        return cls(line, dict(zip(actions, probabilities, strict=True)))


def is_distribution(probabilities: dict[int, float]) -> bool:
    """Whether the values of `probabilities` are non-negative and add up to 1."""
    values = probabilities.values()
    return all(0 <= value <= 1 + 1e-6 for value in values) and isclose(fsum(values), 1, abs_tol=1e-6)


class TabularPolicy[State]:
    """Looks up action probabilities by masked state."""

    def __init__(self, game: Game[State], entries: Iterable[PolicyEntry], is_sampled: bool) -> None:
        """With `is_sampled`, an information set may have no entry, and is then played uniformly.

        Raises:
            InputError: An entry does not match the rules of `game`.
        """
        self._game, self._is_sampled = game, is_sampled
        self._probabilities: dict[Hashable, dict[int, float]] = {}
        self.states: list[State] = []
        """A masked state of each information set that has an entry."""
        states: dict[tuple[int, ...], State] = {(): game.initial()}
        for entry in entries:
            state = play_line(game, tuple(entry.line), states)
            if (
                state is None
                or entry.probabilities.keys() != set(list_legal_actions(game, state))
                or not is_distribution(entry.probabilities)
                or (seat := game.player(state)) == CHANCE
            ):
                raise InputError(
                    f"the policy's entry for the actions {entry.line} is not a probability distribution over "
                    f"the legal actions of {type(game).__name__}"
                )
            self.states.append(game.mask_state(state, seat))
            self._probabilities[identify_information_set(game, state, seat)] = entry.probabilities

    def get_probabilities(self, state: State) -> dict[int, float]:
        """Return the probability of each legal action in `state`, which may be masked."""
        game = self._game
        validate_decision_state(game, state)
        information_set = identify_information_set(game, state, game.player(state))
        if probabilities := self._probabilities.get(information_set):
            return dict(probabilities)
        if not self._is_sampled:
            raise InputError(f"the policy has no entry for {state!r}; solve {type(game).__name__} again")
        actions = list(game.actions(state))
        return dict.fromkeys(actions, 1 / len(actions))
