"""Repeated games of simultaneous moves. Seat 0 moves first in each round, and seat 1 does not see how."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.game import Game
from arena.core.rng import get_random_bits, to_bounded_int
from arena.errors import check_range

HIDDEN = -1
MAX_ROUNDS = 10_000
RENDERED_ROUNDS = 5


class State(NamedTuple):
    moves: tuple[int, ...]
    """Seat 0's and seat 1's action in each round, in turn. The last is `HIDDEN` to seat 1 on its turn."""
    scores: tuple[int, int]


class RepeatedGame(Game[State]):
    """A symmetric matrix game that is played for `round_count` rounds. The higher total payoff wins."""

    action_names: ClassVar[tuple[str, ...]]
    round_count: int

    @abstractmethod
    def get_payoff(self, action: int, opponent_action: int) -> int: ...

    def initial(self) -> State:
        return State((), (0, 0))

    def player(self, state: State) -> int:
        return len(state.moves) % 2

    def actions(self, state: State) -> range:
        return range(0 if self.is_over(state) else self.action_count)

    def play(self, state: State, action: int) -> State:
        moves = (*state.moves, int(action))
        if self.player(state) == 0:
            return State(moves, state.scores)
        first, second = moves[-2], moves[-1]
        payoffs = self.get_payoff(first, second), self.get_payoff(second, first)
        return State(moves, (state.scores[0] + payoffs[0], state.scores[1] + payoffs[1]))

    def is_over(self, state: State) -> bool:
        return len(state.moves) == 2 * self.round_count

    def score(self, state: State, seat: int) -> int:
        return state.scores[seat]

    def reward(self, state: State, seat: int) -> float:
        lead = state.scores[seat] - state.scores[1 - seat]
        return 1.0 if lead > 0 else -1.0 if lead < 0 else 0.0

    def mask_state(self, state: State, seat: int) -> State:
        if seat == 0 or self.player(state) == 0:
            return state
        return State((*state.moves[:-1], HIDDEN), state.scores)

    def sample_state(self, masked_state: State, seat: int, seed: int) -> State:
        if seat == 0 or self.player(masked_state) == 0:
            return masked_state
        action = to_bounded_int(get_random_bits(seed, 0), self.action_count)
        return State((*masked_state.moves[:-1], action), masked_state.scores)

    def search_depth(self, state: State) -> int:
        return 2 - self.player(state)

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return a row for each round, latest first: the seat's action and the opponent's, or -1 and -1."""
        observation = np.full((self.round_count, 2), -1, np.int8)
        finished_count = len(state.moves) // 2
        for row in range(finished_count):
            start = 2 * (finished_count - 1 - row)
            observation[row, 0] = state.moves[start + seat]
            observation[row, 1] = state.moves[start + 1 - seat]
        return observation

    def render(self, state: State) -> str:
        finished_count = len(state.moves) // 2
        lines = []
        for index in range(max(finished_count - RENDERED_ROUNDS, 0), finished_count + self.player(state)):
            actions = state.moves[2 * index : 2 * index + 2]
            names = ("?" if action == HIDDEN else self.action_name(action) for action in actions)
            lines.append(f"round {index + 1}: {', '.join(names)}")
        scores = f"{state.scores[0]} to {state.scores[1]} after {finished_count} of {self.round_count} rounds"
        return "\n".join([*lines, scores])

    def action_name(self, action: int) -> str:
        return self.action_names[action]


@dataclass(frozen=True)
class RockPaperScissors(RepeatedGame):
    """Repeated rock-paper-scissors: the winner of a throw takes a point from the loser.

    Args:
        throws: The number of rounds, from 1 to 10,000.

    Raises:
        InputError: `throws` is out of range.
    """

    throws: Annotated[int, "rounds in a game"] = 100

    action_count = 3
    action_names = ("rock", "paper", "scissors")
    compiled = True
    observation_range = (-1, 2)

    def __post_init__(self) -> None:
        check_range("throws", self.throws, 1, MAX_ROUNDS)
        object.__setattr__(self, "round_count", self.throws)

    def get_payoff(self, action: int, opponent_action: int) -> int:
        return (action - opponent_action + 1) % 3 - 1


DILEMMA_PAYOFFS = ((3, 0), (5, 1))
"""Axelrod's values, by the seat's action and then the opponent's."""


@dataclass(frozen=True)
class PrisonersDilemma(RepeatedGame):
    """The iterated prisoner's dilemma: 3 each for cooperating, 1 each for defecting, and otherwise 5 to 0.

    Args:
        iterations: The number of rounds, from 1 to 10,000.

    Raises:
        InputError: `iterations` is out of range.
    """

    iterations: Annotated[int, "rounds in a game"] = 100

    action_count = 2
    action_names = ("cooperate", "defect")
    compiled = True
    zero_sum = False
    ranked_by = "score"
    observation_range = (-1, 1)

    def __post_init__(self) -> None:
        check_range("iterations", self.iterations, 1, MAX_ROUNDS)
        object.__setattr__(self, "round_count", self.iterations)

    def get_payoff(self, action: int, opponent_action: int) -> int:
        return DILEMMA_PAYOFFS[action][opponent_action]
