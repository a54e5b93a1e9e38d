"""The book file format."""

import msgspec

from ..core.game import Game
from ..core.notation import list_legal_actions, play_line
from ..core.state_hash import to_hashable
from ..errors import InputError
from .header import ArtifactHeader


class BookEntry(msgspec.Struct):
    """One position of a book."""

    line: list[int]
    """The actions that lead to the position. Unlike a hash, they are stable across releases."""
    values: dict[int, float]
    """The value of each known action, for the seat to move."""


class Book(ArtifactHeader, kw_only=True, tag="book"):
    """Precomputed action values for some positions of one game."""

    tolerance: float
    """Actions whose value is within this distance of the best are equally good."""
    entries: list[BookEntry]

    def get_best_actions[State](self, game: Game[State], path: str) -> dict[object, list[int]]:
        """Return the best actions by `to_hashable` of each state. Raise `InputError` if `game` differs."""
        self.validate_game(game, path)
        best_actions: dict[object, list[int]] = {}
        states: dict[tuple[int, ...], State] = {(): game.initial()}
        for entry in self.entries:
            state = play_line(game, tuple(entry.line), states)
            legal_actions = set() if state is None else set(list_legal_actions(game, state))
            if not entry.values or not entry.values.keys() <= legal_actions:
                raise InputError(f"{path} does not fit the rules of {self.game} after the moves {entry.line}")
            min_value = max(entry.values.values()) - self.tolerance
            best_actions[to_hashable(state)] = [
                action for action, value in entry.values.items() if value >= min_value
            ]
        return best_actions
