"""Leduc poker. Action 0 folds, 1 calls (or checks) and 2 raises. Chance deals a card from 0 to 5."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.game import Game
from arena.core.primitives import replaced
from arena.core.rules import CHANCE

from .cards import UNDEALT, format_card, hide_card, sample_hidden_card

FOLD, CALL, RAISE = range(3)
CARD_NAMES = ("Js", "Jh", "Qs", "Qh", "Ks", "Kh")
"""The rank of a card is ``card // 2``."""
PUBLIC = 2
"""The index of the public card in `State.cards`."""
RAISE_SIZES = (2, 4)
MAX_RAISES = 2
MAX_ROUND_MOVES = 4
ROUND_COUNT = 2
NO_SEAT = -1


class State(NamedTuple):
    cards: tuple[int, ...]
    """Each seat's card, then the public card: a card, `UNDEALT` or `HIDDEN`."""
    stakes: tuple[int, ...]
    round_index: int
    """`ROUND_COUNT` at the showdown."""
    move_count: int
    """In this round, as is `raise_count`."""
    raise_count: int
    moves: int
    """Two bits for each of `MAX_ROUND_MOVES` moves a round: the action plus 1, or 0 if not played."""
    folded_seat: int


def get_move(state: State, round_index: int, index: int) -> int:
    """Return an action of a round, or -1 if it was not played."""
    return (state.moves >> 2 * (round_index * MAX_ROUND_MOVES + index) & 3) - 1


def replace_cards(state: State, cards: tuple[int, ...]) -> State:
    _, stakes, round_index, move_count, raise_count, moves, folded_seat = state
    return State(cards, stakes, round_index, move_count, raise_count, moves, folded_seat)


@dataclass(frozen=True)
class Leduc(Game[State]):
    """Poker with six cards: a private card, a betting round, a public card and a second betting round."""

    action_count = len(CARD_NAMES)
    chance = True
    compiled = True
    board_legend = (
        "The cards and stakes of seats 0 and 1: ? is hidden and - is not dealt yet. A pair with the "
        "public card wins, and otherwise the higher card. A slash separates the betting rounds."
    )
    ranked_by = "score"
    observation_range = (0, 1)

    def initial(self) -> State:
        return State((UNDEALT, UNDEALT, UNDEALT), (1, 1), 0, 0, 0, 0, NO_SEAT)

    def player(self, state: State) -> int:
        is_card_due = state.cards[PUBLIC if state.round_index else 1] == UNDEALT
        return CHANCE if is_card_due else state.move_count % 2

    def actions(self, state: State) -> Iterator[int]:
        if self.player(state) == CHANCE:
            for card in range(self.action_count):
                if card not in state.cards:
                    yield card
        elif not self.is_over(state):
            if state.raise_count > 0:
                yield FOLD
            yield CALL
            if state.raise_count < MAX_RAISES:
                yield RAISE

    def play(self, state: State, action: int) -> State:
        cards, stakes, round_index, move_count, raise_count, moves, _ = state
        seat = self.player(state)
        if seat == CHANCE:
            index = PUBLIC if round_index else 0 if cards[0] == UNDEALT else 1
            return replace_cards(state, replaced(cards, index, int(action)))
        moves |= (int(action) + 1) << 2 * (round_index * MAX_ROUND_MOVES + move_count)
        if action == FOLD:
            return State(cards, stakes, round_index, move_count + 1, raise_count, moves, seat)
        if action == RAISE:
            stakes = replaced(stakes, seat, stakes[1 - seat] + RAISE_SIZES[round_index])
            return State(cards, stakes, round_index, move_count + 1, raise_count + 1, moves, NO_SEAT)
        if move_count == 0:
            return State(cards, stakes, round_index, 1, 0, moves, NO_SEAT)
        return State(cards, replaced(stakes, seat, stakes[1 - seat]), round_index + 1, 0, 0, moves, NO_SEAT)

    def is_over(self, state: State) -> bool:
        return state.folded_seat != NO_SEAT or state.round_index == ROUND_COUNT

    def rank_hand(self, state: State, seat: int) -> int:
        """Return the rank of the seat's card, or more than any rank if it pairs with the public card."""
        rank = state.cards[seat] // 2
        return self.action_count if rank == state.cards[PUBLIC] // 2 else rank

    def reward(self, state: State, seat: int) -> float:
        if state.folded_seat != NO_SEAT:
            return -1.0 if state.folded_seat == seat else 1.0
        lead = self.rank_hand(state, seat) - self.rank_hand(state, 1 - seat)
        return 1.0 if lead > 0 else -1.0 if lead < 0 else 0.0

    def score(self, state: State, seat: int) -> int:
        """Return the chips won. The loser's stake is never the larger one."""
        return int(self.reward(state, seat)) * min(state.stakes) if self.is_over(state) else 0

    def mask_state(self, state: State, seat: int) -> State:
        """Hide the opponent's card, until a showdown."""
        is_showdown = state.round_index == ROUND_COUNT
        return state if is_showdown else replace_cards(state, hide_card(state.cards, 1 - seat))

    def sample_state(self, masked_state: State, seat: int, seed: int) -> State:
        cards = sample_hidden_card(masked_state.cards, 1 - seat, self.action_count, seed)
        return replace_cards(masked_state, cards)

    def search_depth(self, state: State) -> int:
        return ROUND_COUNT * MAX_ROUND_MOVES

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return one-hot codes of the seat, its card, the public card and each of eight moves: 38 numbers."""
        observation = np.zeros(14 + 3 * ROUND_COUNT * MAX_ROUND_MOVES, np.int8)
        observation[seat] = 1
        for offset, card in ((2, state.cards[seat]), (8, state.cards[PUBLIC])):
            if card >= 0:
                observation[offset + card] = 1
        for index in range(ROUND_COUNT * MAX_ROUND_MOVES):
            action = get_move(state, index // MAX_ROUND_MOVES, index % MAX_ROUND_MOVES)
            if action >= 0:
                observation[14 + 3 * index + action] = 1
        return observation

    def render(self, state: State) -> str:
        first, second, public = (format_card(card, CARD_NAMES) for card in state.cards)
        rounds = [
            [get_move(state, round_index, index) for index in range(MAX_ROUND_MOVES)]
            for round_index in range(ROUND_COUNT)
        ]
        names = (" ".join(self.action_name(action) for action in moves if action >= 0) for moves in rounds)
        return (
            f"cards: {first} {second}; public: {public}; stakes: {state.stakes[0]} {state.stakes[1]}; "
            f"moves: {' / '.join(filter(None, names)) or 'none'}"
        )

    def action_name(self, action: int) -> str:
        return {FOLD: "fold", CALL: "call", RAISE: "raise"}.get(action, str(action))

    def format_outcome(self, outcome: int) -> str:
        return CARD_NAMES[outcome]
