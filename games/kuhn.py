"""Kuhn poker. Action 0 passes (checks or folds) and action 1 bets (or calls). Chance deals card 0, 1 or 2."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.game import Game
from arena.core.primitives import replaced
from arena.core.rules import CHANCE

from .cards import UNDEALT, format_card, hide_card, sample_hidden_card

PASS, BET = 0, 1
CARD_NAMES = ("J", "Q", "K")
MAX_MOVES = 3


class State(NamedTuple):
    cards: tuple[int, ...]
    """For each seat: a card, `UNDEALT` or `HIDDEN`."""
    move_count: int
    bets: int
    """Bit n is set if move n was a bet."""


@dataclass(frozen=True)
class Kuhn(Game[State]):
    """Poker with three cards: each seat antes one chip, gets one card and may bet one more chip."""

    action_count = len(CARD_NAMES)
    chance = True
    compiled = True
    board_legend = (
        "The cards of seats 0 and 1: K beats Q beats J, ? is hidden and - is not dealt yet. A pass after "
        "a bet folds, and a bet after a bet calls."
    )
    ranked_by = "score"
    observation_range = (0, 1)

    def initial(self) -> State:
        return State((UNDEALT, UNDEALT), 0, 0)

    def player(self, state: State) -> int:
        return CHANCE if state.cards[1] == UNDEALT else state.move_count % 2

    def actions(self, state: State) -> Iterator[int]:
        if self.player(state) == CHANCE:
            for card in range(self.action_count):
                if card != state.cards[0]:
                    yield card
        elif not self.is_over(state):
            yield PASS
            yield BET

    def play(self, state: State, action: int) -> State:
        if self.player(state) == CHANCE:
            return State(replaced(state.cards, 0 if state.cards[0] == UNDEALT else 1, int(action)), 0, 0)
        return State(state.cards, state.move_count + 1, state.bets | int(action) << state.move_count)

    def is_over(self, state: State) -> bool:
        is_check_then_bet = state.move_count == 2 and state.bets == 0b10
        return state.move_count >= 2 and not is_check_then_bet

    def has_fold(self, state: State) -> bool:
        """Whether the last move of a finished game declined a bet."""
        return state.bets != 0 and state.bets >> (state.move_count - 1) == PASS

    def score(self, state: State, seat: int) -> int:
        """Return the chips won."""
        if not self.is_over(state):
            return 0
        if self.has_fold(state):
            return 1 if seat == state.move_count % 2 else -1
        stake = 2 if state.bets else 1
        return stake if state.cards[seat] > state.cards[1 - seat] else -stake

    def reward(self, state: State, seat: int) -> float:
        return 1.0 if self.score(state, seat) > 0 else -1.0

    def mask_state(self, state: State, seat: int) -> State:
        """Hide the opponent's card, until a showdown."""
        if self.is_over(state) and not self.has_fold(state):
            return state
        return State(hide_card(state.cards, 1 - seat), state.move_count, state.bets)

    def sample_state(self, masked_state: State, seat: int, seed: int) -> State:
        cards, move_count, bets = masked_state
        return State(sample_hidden_card(cards, 1 - seat, self.action_count, seed), move_count, bets)

    def search_depth(self, state: State) -> int:
        return MAX_MOVES

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return one-hot codes of the seat, its card and each of three moves: 11 numbers."""
        observation = np.zeros(5 + 2 * MAX_MOVES, np.int8)
        observation[seat] = 1
        if state.cards[seat] >= 0:
            observation[2 + state.cards[seat]] = 1
        for index in range(state.move_count):
            observation[5 + 2 * index + (state.bets >> index & 1)] = 1
        return observation

    def render(self, state: State) -> str:
        cards = " ".join(format_card(card, CARD_NAMES) for card in state.cards)
        moves = " ".join(self.action_name(state.bets >> index & 1) for index in range(state.move_count))
        return f"cards: {cards}; moves: {moves or 'none'}"

    def action_name(self, action: int) -> str:
        return {PASS: "pass", BET: "bet"}.get(action, str(action))

    def format_outcome(self, outcome: int) -> str:
        return CARD_NAMES[outcome]
