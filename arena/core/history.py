"""The part of a game's history that one seat has seen."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, cast, overload

from .blanks import count_occurrences, iterate_substitutions
from .game import Game
from .notation import list_legal_actions
from .rules import CHANCE
from .state_hash import are_states_equal

MAX_HYPOTHESES = 8

type History = Sequence[int | None]
"""Actions and chance outcomes, with None for each one that a seat did not see."""


class _Hypothesis[State](NamedTuple):
    """Actions that would explain a seat's latest masked states, and the state that they lead to."""

    actions: tuple[int, ...]
    state: State


class SeatHistory[State](Sequence[int | None]):
    """Deduces each event from the seat's masked states alone, so that it reveals nothing that they hide.

    An event is known once every hypothesis agrees on it, which may be later, as with simultaneous moves.
    Past `MAX_HYPOTHESES`, the masked state stands in for them, and the undecided events stay unknown.
    The deduction runs on first access, since most agents never read their history.
    """

    def __init__(self, game: Game[State], seat: int) -> None:
        self.game, self._seat = game, seat
        self._full_history: Sequence[int] = ()
        self._events: list[int | None] | None = None
        self._reset()

    def follow(self, full_history: Sequence[int]) -> History:
        """Return the seat's view of `full_history`, which is valid until the next call."""
        self._full_history, self._events = full_history, None
        return self

    def __len__(self) -> int:
        return len(self._get_events())

    def __iter__(self) -> Iterator[int | None]:
        return iter(self._get_events())

    @overload
    def __getitem__(self, index: int) -> int | None: ...
    @overload
    def __getitem__(self, index: slice) -> History: ...
    def __getitem__(self, index: int | slice) -> int | History | None:
        return self._get_events()[index]

    def _reset(self) -> None:
        self._actions: list[int] = []
        self._state = self.game.initial()
        self._masked_state = self.game.mask_state(self._state, self._seat)
        self._hypotheses = [_Hypothesis((), self._state)]
        self._settled_events: list[int | None] = []
        self._undecided_actions: list[int] = []
        self._events = None

    def _get_events(self) -> list[int | None]:
        if self._events is None:
            actions = list(self._full_history)
            if actions[: len(self._actions)] != self._actions:
                self._reset()
            for action in actions[len(self._actions) :]:
                self._add_action(action)
            self._events = self._settled_events + self._deduce_events()
        return self._events

    def _deduce_events(self) -> list[int | None]:
        """A masked state may misplay an action, so an event is reported only if it is also the true one."""
        return [
            action if all(each.actions[index] == action for each in self._hypotheses) else None
            for index, action in enumerate(self._undecided_actions)
        ]

    def _settle_events(self, state: State) -> None:
        self._settled_events += self._deduce_events()
        self._undecided_actions, self._hypotheses = [], [_Hypothesis((), state)]

    def _add_action(self, action: int) -> None:
        game, previous_state, previous_masked_state = self.game, self._state, self._masked_state
        mover = game.player(self._state)
        self._actions.append(action)
        self._state = game.play(self._state, action)
        self._masked_state = game.mask_state(self._state, self._seat)
        if mover not in (self._seat, CHANCE) and are_states_equal(self._masked_state, previous_masked_state):
            self._settle_events(self._masked_state)  # The seat cannot even tell that there was a move.
            return
        if mover == self._seat:
            hypotheses = self._extend(self._hypotheses, [action])
        else:
            hypotheses = self._extend_by_unknown_action(previous_state, previous_masked_state)
        if not hypotheses:
            self._settle_events(self._masked_state)
            self._settled_events.append(action if mover == self._seat else None)
            return
        self._hypotheses = hypotheses
        self._undecided_actions.append(action)
        if len(hypotheses) == 1:
            self._settle_events(hypotheses[0].state)
        elif len(hypotheses) > MAX_HYPOTHESES:
            self._settle_events(self._masked_state)

    def _extend_by_unknown_action(
        self, previous_state: State, previous_masked_state: State
    ) -> list[_Hypothesis[State]]:
        extended = (
            self._extend(self._hypotheses)
            or self._extend(self._hypotheses, range(self.game.action_count))
            or self._extend_by_revealed_card(previous_masked_state)
        )
        # A blank can pass for the only legal action. Confirming that guess would reveal a hidden move.
        is_unanimous = len({hypothesis.actions[-1] for hypothesis in extended}) == 1
        return [] if is_unanimous and len(self._extend([_Hypothesis((), previous_state)])) > 1 else extended

    def _extend_by_revealed_card(self, previous_masked_state: State) -> list[_Hypothesis[State]]:
        """Find the one action that fits if a blank held it, and that the masked state has begun to show."""
        actions = [
            action
            for action in range(self.game.action_count)
            if any(
                self._extend([_Hypothesis((), state)], [action])
                for state in iterate_substitutions(previous_masked_state, action)
            )
        ]
        if len(actions) != 1:
            return []
        (action,) = actions
        if count_occurrences(self._masked_state, action) <= count_occurrences(previous_masked_state, action):
            return []
        return [_Hypothesis((*each.actions, action), self._masked_state) for each in self._hypotheses]

    def _extend(
        self, hypotheses: list[_Hypothesis[State]], actions: Iterable[int] | None = None
    ) -> list[_Hypothesis[State]]:
        """Try `actions`, or by default the legal ones. The rules may raise on a masked state's blanks."""
        game, extended = self.game, []
        for hypothesis in hypotheses:
            with suppress(Exception):
                for action in actions or list_legal_actions(game, hypothesis.state):
                    with suppress(Exception):
                        child = game.play(hypothesis.state, action)
                        if are_states_equal(game.mask_state(child, self._seat), self._masked_state):
                            extended.append(_Hypothesis((*hypothesis.actions, action), child))
        return extended


class HistoryMasker:
    """Keeps a `SeatHistory` for each seat, so that each event is deduced once."""

    def __init__(self) -> None:
        self._histories: dict[int, SeatHistory[object]] = {}

    def mask[State](self, game: Game[State], seat: int, full_history: Sequence[int]) -> History:
        """Return what `seat` has seen of `full_history`, which starts at the initial state of `game`."""
        if not game.hides_information:
            return full_history
        if seat not in self._histories or self._histories[seat].game is not game:
            self._histories[seat] = SeatHistory(cast("Game[object]", game), seat)
        return self._histories[seat].follow(full_history)
