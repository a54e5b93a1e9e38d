"""A seat's history holds what it saw, and is a function of its masked states."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

import pytest

import arena
from arena.core.history import HistoryMasker
from arena.core.notation import list_legal_actions


class Table(NamedTuple):
    hands: tuple
    discards: tuple
    face_up: tuple


@dataclass(frozen=True)
class FrozenTable:
    hands: tuple
    discards: tuple
    face_up: tuple

    _replace = replace


class Discard(arena.Game):
    """Each seat gets two of 12 cards, discards one face down, and plays the other face up."""

    action_count, chance = 12, True

    def __init__(self, blank=0, state_type=Table):
        self.blank, self.state_type = blank, state_type

    def initial(self):
        return self.state_type(((), ()), (), ())

    def player(self, state):
        is_dealing = not state.discards and len(state.hands[1]) < 2
        return arena.CHANCE if is_dealing else (len(state.discards) + len(state.face_up)) % 2

    def actions(self, state):
        if self.player(state) == arena.CHANCE:
            return [card for card in range(12) if card not in state.hands[0] + state.hands[1]]
        return sorted(set(state.hands[self.player(state)]))

    def play(self, state, action):
        hands, seat = [list(hand) for hand in state.hands], self.player(state)
        if seat == arena.CHANCE:
            hands[len(hands[0]) == 2].append(action)
            return state._replace(hands=tuple(map(tuple, hands)))
        hands[seat].remove(action)
        pile = "discards" if len(state.discards) < 2 else "face_up"
        return state._replace(hands=tuple(map(tuple, hands)), **{pile: (*getattr(state, pile), action)})

    def is_over(self, state):
        return len(state.face_up) == 2

    def reward(self, state, seat):
        return 1 if state.face_up[seat] == max(state.face_up) else -1

    def mask_state(self, state, seat):
        return state._replace(
            hands=tuple(
                hand if owner == seat else (self.blank,) * len(hand) for owner, hand in enumerate(state.hands)
            ),
            discards=tuple(
                card if owner == seat else self.blank for owner, card in enumerate(state.discards)
            ),
        )


@pytest.mark.parametrize(
    ("spec", "seat", "actions", "expected"),
    [
        ("tictactoe", 1, [4, 0], [4, 0]),
        ("kuhn", 0, [2, 0, 0, 1], [2, None, 0, 1]),
        ("kuhn", 1, [2, 0, 1], [None, 0, 1]),
        ("kuhn", 1, [2, 0, 1, 1], [2, 0, 1, 1]),
        ("leduc", 1, [5, 0, 2, 1, 3, 1], [None, 0, 2, 1, 3, 1]),
        ("liars_dice:dice=3", 1, [0, 1, 2, 3, 4, 5, 7, 9, 20], [None] * 3 + [3, 4, 5, 7, 9, 20]),
        ("rps", 0, [0, 1, 2, 0], [0, 1, 2, 0]),
        ("rps", 1, [0, 1, 2, 0, 1], [0, 1, 2, 0, None]),
    ],
)
def test_history_has_none_for_each_unseen_event(spec, seat, actions, expected):
    assert list(HistoryMasker().mask(arena.make_game(spec), seat, actions)) == expected


def test_history_follows_an_undo():
    game, masker = arena.make_game("kuhn"), HistoryMasker()
    assert list(masker.mask(game, 0, [2, 0, 0, 1])) == [2, None, 0, 1]
    assert list(masker.mask(game, 0, [1, 0])) == [1, None]


def test_blank_that_equals_the_discarded_card_reveals_nothing():
    game = Discard()
    histories = [list(HistoryMasker().mask(game, 1, [0, 5, 8, 9, card])) for card in (0, 5)]
    assert histories == [[None, None, 8, 9, None]] * 2


@pytest.mark.parametrize(("blank", "state_type"), [(None, Table), (-1, Table), (None, FrozenTable)])
def test_card_from_a_hidden_hand_is_known_only_if_it_is_played_face_up(blank, state_type):
    game, actions = Discard(blank, state_type), [1, 5, 8, 9, 5, 8, 1, 9]
    assert list(HistoryMasker().mask(game, 0, actions)) == [1, 5, None, None, 5, None, 1, 9]
    assert list(HistoryMasker().mask(game, 1, actions)) == [None, None, 8, 9, None, 8, 1, 9]


@pytest.mark.parametrize("spec", ["kuhn", "liars_dice:sides=3", "rps:throws=2"])
def test_equal_masked_states_have_equal_histories(spec):
    game, masker, histories = arena.make_game(spec), HistoryMasker(), defaultdict(set)
    stack = [((), game.initial(), ((), ()))]
    while stack:
        actions, state, views = stack.pop()
        views = tuple((*view, game.mask_state(state, seat)) for seat, view in enumerate(views))
        if len(actions) < 7:
            stack += [
                ((*actions, each), game.play(state, each), views) for each in list_legal_actions(game, state)
            ]
        if not game.is_over(state) and (seat := game.player(state)) != arena.CHANCE:
            histories[seat, views[seat]].add(tuple(masker.mask(game, seat, actions)))
    assert {len(variants) for variants in histories.values()} == {1}
