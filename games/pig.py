"""Pig: roll a die to accumulate points, and stop to bank them; a 1 forfeits the unbanked points.

Action 0 rolls and action 1 stops. Chance outcome k is face k + 1.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.game import Game
from arena.core.primitives import replaced
from arena.core.rules import CHANCE
from arena.core.state_hash import hash_state
from arena.errors import check_range

ROLL, STOP = 0, 1
FACE_COUNT = 6
MAX_DECISIONS = 1000


class State(NamedTuple):
    banked: tuple[int, ...]
    held: int
    seat: int
    """The seat whose turn it is, also at a chance node."""
    rolling: int
    decisions: int


class Features(NamedTuple):
    lead: int
    """This seat's banked points minus the maximum of its opponents'."""
    held: int
    """Unbanked points: positive on this seat's turn, otherwise negative."""
    turn: int
    """1 on this seat's turn, else -1."""


@dataclass(frozen=True)
class Pig(Game[State]):
    """A dice race: keep rolling for more points, but a 1 loses all that is not banked.

    Args:
        target: The number of banked points that wins, from 1 to 10,000.
        seats: The number of players, from 2 to 10.

    Raises:
        InputError: `target` or `seats` is out of range.
    """

    target: Annotated[int, "points that win"] = 100
    seats: Annotated[int, "players"] = 2

    action_count = FACE_COUNT
    chance = True
    compiled = True
    objective = "the probability of winning"
    weights = {"lead": 1, "held": 0.9, "turn": 4}
    observation_range = (0, 1)

    def __post_init__(self) -> None:
        check_range("target", self.target, 1, 10_000)
        check_range("seats", self.seats, 2, 10)

    def initial(self) -> State:
        return State((0,) * self.seats, 0, 0, 0, 0)

    def player(self, state: State) -> int:
        return CHANCE if state.rolling else state.seat

    def actions(self, state: State) -> Iterator[int]:
        if state.rolling:
            for outcome in range(FACE_COUNT):
                yield outcome
        elif not self.is_over(state):
            if state.banked[state.seat] + state.held < self.target:
                yield ROLL
            yield STOP

    def play(self, state: State, action: int) -> State:
        banked, held, seat, rolling, decisions = state
        next_seat = (seat + 1) % len(banked)
        if rolling and action == 0:
            return State(banked, 0, next_seat, 0, decisions)
        if rolling:
            return State(banked, held + int(action) + 1, seat, 0, decisions)
        if action == ROLL:
            return State(banked, held, seat, 1, decisions + 1)
        return State(replaced(banked, seat, banked[seat] + held), 0, next_seat, 0, decisions + 1)

    def is_over(self, state: State) -> bool:
        return max(state.banked) >= self.target or state.decisions >= MAX_DECISIONS

    def reward(self, state: State, seat: int) -> float:
        if max(state.banked) < self.target:
            return 0.0
        return 1.0 if state.banked[seat] >= self.target else -1 / (self.seats - 1)

    def score(self, state: State, seat: int) -> int:
        return state.banked[seat]

    def features(self, state: State, seat: int) -> Features:
        turn = 1 if state.seat == seat else -1
        return Features(state.banked[seat] - max(replaced(state.banked, seat, 0)), turn * state.held, turn)

    def win_value(self, weights: Mapping[str, float]) -> float:
        """Return slightly more than the maximum evaluation.

        With a much larger value, a small probability of winning would outweigh any risk.
        """
        point_weight = max(abs(weights["lead"]), abs(weights["held"]))
        return 1.1 * ((self.target + FACE_COUNT) * point_weight + abs(weights["turn"])) or 1.0

    def search_depth(self, state: State) -> int:
        return 4

    def exact_value(self, state: State, seat: int) -> float:
        return (self.reward(state, seat) + 1) / 2

    def solver_key(self, state: State) -> int:
        """Hash the state without `decisions`, so that the solver ignores `MAX_DECISIONS`."""
        return hash_state((state.banked, state.held, state.seat, state.rolling))

    def observe(self, state: State, seat: int) -> NDArray[np.float32]:
        """Return banked points in turn order from `seat`, then held points, as fractions of `target`."""
        points = [state.banked[(seat + offset) % self.seats] for offset in range(self.seats)]
        points.append(state.held)
        return np.array([min(value / self.target, 1) for value in points], np.float32)

    def render(self, state: State) -> str:
        lines = [f"seat {seat}: {points} of {self.target}" for seat, points in enumerate(state.banked)]
        if not self.is_over(state):
            lines[state.seat] += f", holding {state.held}" + (", rolling" if state.rolling else "")
        return "\n".join(lines)

    def action_name(self, action: int) -> str:
        return ("roll", "stop")[action]

    def format_outcome(self, outcome: int) -> str:
        return f"face {outcome + 1}"
