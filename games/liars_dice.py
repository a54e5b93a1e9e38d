"""Liar's dice. A bid is ``(quantity - 1) * sides + face - 1``, and the last action calls "liar".

Chance outcome k is face k + 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.game import Game
from arena.core.primitives import popcount, replaced
from arena.core.rng import get_random_bits, to_bounded_int
from arena.core.rules import CHANCE
from arena.errors import check_range

HIDDEN = -1
NO_BID = -1
COUNT_BITS = 3


class State(NamedTuple):
    hands: tuple[int, ...]
    """For each seat, `HIDDEN`, or its number of dice of each face in `COUNT_BITS` bits a face."""
    rolled_count: int
    actions: int
    """A bit for each action played. Bids only rise, so this also gives their order."""
    last_bid: int


def count_dice(hand: int, outcome: int) -> int:
    return hand >> COUNT_BITS * outcome & (1 << COUNT_BITS) - 1


def add_die(hand: int, outcome: int) -> int:
    return hand + (1 << COUNT_BITS * outcome)


@dataclass(frozen=True)
class LiarsDice(Game[State]):
    """Bid on the dice of both seats, seeing only your own, until one calls "liar". The top face is wild.

    Args:
        dice: The number of dice of each seat, from 1 to 5.
        sides: The number of faces of a die, from 2 to 6.

    Raises:
        InputError: `dice` or `sides` is out of range.
    """

    dice: Annotated[int, "dice for each seat"] = 1
    sides: Annotated[int, "faces of a die"] = 6

    chance = True
    compiled = True
    board_legend = (
        "The dice of seats 0 and 1: ? is hidden. A bid such as 2-5 claims that at least two of all the dice "
        "show a five or the top face, which is wild. The move liar challenges the last bid."
    )
    observation_range = (0, 5)

    def __post_init__(self) -> None:
        check_range("dice", self.dice, 1, 5)
        check_range("sides", self.sides, 2, 6)
        object.__setattr__(self, "action_count", 2 * self.dice * self.sides + 1)

    def initial(self) -> State:
        return State((0, 0), 0, 0, NO_BID)

    def player(self, state: State) -> int:
        return CHANCE if state.rolled_count < 2 * self.dice else popcount(state.actions) % 2

    def actions(self, state: State) -> Iterator[int]:
        if self.player(state) == CHANCE:
            for outcome in range(self.sides):
                yield outcome
        elif not self.is_over(state):
            for action in range(state.last_bid + 1, self.action_count - (state.last_bid == NO_BID)):
                yield action

    def play(self, state: State, action: int) -> State:
        hands, rolled_count, actions, last_bid = state
        if self.player(state) == CHANCE:
            seat = rolled_count // self.dice
            hand = HIDDEN if hands[seat] == HIDDEN else add_die(hands[seat], int(action))
            return State(replaced(hands, seat, hand), rolled_count + 1, 0, NO_BID)
        is_call = action == self.action_count - 1
        return State(hands, rolled_count, actions | 1 << int(action), last_bid if is_call else int(action))

    def is_over(self, state: State) -> bool:
        return state.actions >> (self.action_count - 1) != 0

    def reward(self, state: State, seat: int) -> float:
        quantity, outcome = state.last_bid // self.sides + 1, state.last_bid % self.sides
        wild, match_count = self.sides - 1, 0
        for hand in state.hands:
            match_count += count_dice(hand, outcome) + (count_dice(hand, wild) if outcome != wild else 0)
        is_bidder = seat == popcount(state.actions) % 2
        return 1.0 if (match_count >= quantity) == is_bidder else -1.0

    def mask_state(self, state: State, seat: int) -> State:
        """Hide the opponent's dice, until the call."""
        hands = state.hands if self.is_over(state) else replaced(state.hands, 1 - seat, HIDDEN)
        return State(hands, state.rolled_count, state.actions, state.last_bid)

    def sample_state(self, masked_state: State, seat: int, seed: int) -> State:
        hands, rolled_count, actions, last_bid = masked_state
        if hands[1 - seat] != HIDDEN:
            return masked_state
        hand = 0
        for index in range(min(rolled_count - (1 - seat) * self.dice, self.dice)):
            hand = add_die(hand, to_bounded_int(get_random_bits(seed, index), self.sides))
        return State(replaced(hands, 1 - seat, hand), rolled_count, actions, last_bid)

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return a one-hot code of the seat, its count of each face, and 1 for each action played."""
        observation = np.zeros(2 + self.sides + self.action_count, np.int8)
        observation[seat] = 1
        for outcome in range(self.sides):
            observation[2 + outcome] = count_dice(state.hands[seat], outcome)
        for action in range(self.action_count):
            observation[2 + self.sides + action] = state.actions >> action & 1
        return observation

    def format_hand(self, hand: int) -> str:
        if hand == HIDDEN:
            return "?" * self.dice
        faces = (str(outcome + 1) * count_dice(hand, outcome) for outcome in range(self.sides))
        return "".join(faces).ljust(self.dice, "-")

    def render(self, state: State) -> str:
        moves = [
            self.action_name(action) for action in range(self.action_count) if state.actions >> action & 1
        ]
        return f"dice: {' '.join(map(self.format_hand, state.hands))}; moves: {' '.join(moves) or 'none'}"

    def action_name(self, action: int) -> str:
        """Return ``liar``, or a bid as ``quantity-face``."""
        is_call = action == self.action_count - 1
        return "liar" if is_call else f"{action // self.sides + 1}-{action % self.sides + 1}"

    def format_outcome(self, outcome: int) -> str:
        return f"face {outcome + 1}"
