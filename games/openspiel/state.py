"""The states of OpenSpiel's games, in which simultaneous moves are made in turn."""

from typing import Any, NamedTuple, Self

from arena.errors import InputError

from .loader import load_game

SIMULTANEOUS, TERMINAL = -2, -4
"""Values of ``pyspiel.PlayerId``."""


class SeatView(NamedTuple):
    """All that a masked state holds."""

    seat: int
    player: int
    """The seat to move, `CHANCE` or `TERMINAL`."""
    actions: tuple[int, ...]
    """The legal actions if `seat` is to move, and otherwise empty."""
    pending_action: int | None
    """The action of `seat` in an unfinished simultaneous round."""
    scores: tuple[float, ...]
    """Each seat's return. With private information they are 0 until the game is over."""
    information_state: str
    text: str
    """The description that `render` shows."""
    tensor: bytes
    """The float32 values of `observe`; empty if OpenSpiel provides none."""


class SpielState:
    """A state, identified by its action history.

    Attributes:
        inner: OpenSpiel's state, which must not be mutated.
        pending_actions: The last actions of `history`, which belong to an unfinished simultaneous round and
            are not applied to `inner`.
        view: None in a full state. A masked state has only this, with an empty `history` and no `inner`.
    """

    __slots__ = ("history", "inner", "name", "pending_actions", "view")

    def __init__(
        self,
        name: str,
        history: tuple[int, ...] = (),
        inner: Any = None,
        pending_actions: tuple[int, ...] = (),
        view: SeatView | None = None,
    ) -> None:
        if inner is None and view is None:
            inner = load_game(name).new_initial_state()
            for action in history:
                pending_actions = _apply_action(inner, pending_actions, action)
        self.name, self.history, self.inner = name, history, inner
        self.pending_actions, self.view = pending_actions, view

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SpielState) and self.history == other.history and self.view == other.view

    def __hash__(self) -> int:
        return hash(self.view or self.history)

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.name, self.history, None, (), self.view)

    def __repr__(self) -> str:
        return f"SpielState({self.name!r}, {self.view or self.history})"

    def get_player(self) -> int:
        """Return the seat to move, `CHANCE` or `TERMINAL`."""
        if self.view:
            return self.view.player
        player: int = self.inner.current_player()
        return list_movers(self.inner)[len(self.pending_actions)] if player == SIMULTANEOUS else player

    def list_actions(self) -> list[int]:
        if self.view:
            return list(self.view.actions)
        if self.inner.is_simultaneous_node():
            return list(self.inner.legal_actions(self.get_player()))
        return list(self.inner.legal_actions())

    def create_child(self, action: int) -> SpielState:
        self.require_full_state()
        inner = self.inner.clone()
        pending_actions = _apply_action(inner, self.pending_actions, action)
        return SpielState(self.name, (*self.history, action), inner, pending_actions)

    def require_full_state(self) -> None:
        if self.view:
            raise InputError(
                f"OpenSpiel's {self.name} cannot continue from a masked state; use a full state, such as one "
                "from sample_state if the game defines it"
            )


def list_movers(inner: Any) -> list[int]:
    """Return the seats that have a legal action in OpenSpiel's state, in the order in which they move."""
    return [seat for seat in range(inner.num_players()) if inner.legal_actions(seat)]


def _apply_action(inner: Any, pending_actions: tuple[int, ...], action: int) -> tuple[int, ...]:
    """Advance `inner` in place unless `action` leaves a round unfinished. Return the new pending actions."""
    if not inner.is_simultaneous_node():
        inner.apply_action(action)
        return ()
    actions, movers = (*pending_actions, action), list_movers(inner)
    if len(actions) < len(movers):
        return actions
    seat_actions = dict(zip(movers, actions, strict=True))
    inner.apply_actions([seat_actions.get(seat, 0) for seat in range(inner.num_players())])
    return ()
