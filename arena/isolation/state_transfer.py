"""Sends a masked state to an agent's process, where it takes the classes of that process's copy of the game.

Pickle's references by module would fail for a game from a notebook, or from a file that was loaded twice.
"""

import io
import pickle
from collections.abc import Callable
from pkgutil import resolve_name

from ..core.game import Game
from ..core.playout import iterate_playout
from ..loading.importer import RESERVED_MODULE_NAMES

PLAYOUT_COUNT, PLAYOUT_LENGTH = 20, 500


class _StatePickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.user_classes: dict[str, type] = {}

    def reducer_override(self, value: object) -> tuple[Callable[[str], object], tuple[str]]:
        if not isinstance(value, type) or value.__module__.partition(".")[0] in RESERVED_MODULE_NAMES:
            return NotImplemented  # type: ignore[no-any-return]
        name = f"{value.__module__}:{value.__qualname__}"
        self.user_classes[name] = value
        return resolve_name, (name,)


class _StateUnpickler(pickle.Unpickler):
    def __init__(self, data: bytes, find_user_class: Callable[[str], object]) -> None:
        super().__init__(io.BytesIO(data))
        self._find_user_class = find_user_class

    def find_class(self, module_name: str, name: str) -> object:
        value = super().find_class(module_name, name)
        return self._find_user_class if value is resolve_name else value


def encode_state(state: object) -> bytes:
    buffer = io.BytesIO()
    _StatePickler(buffer).dump(state)
    return buffer.getvalue()


class StateDecoder[State]:
    """Decodes the output of `encode_state`, which must be trusted, as a state of `game`."""

    def __init__(self, game: Game[State], seat: int) -> None:
        self._collector = _StatePickler(io.BytesIO())
        self._example_states = (
            (state, game.mask_state(state, seat))
            for seed in range(PLAYOUT_COUNT)
            for state in iterate_playout(game, game.initial(), seed, PLAYOUT_LENGTH)
        )

    def decode(self, data: bytes) -> object:
        return _StateUnpickler(data, self._find_user_class).load()

    def _find_user_class(self, name: str) -> object:
        classes = self._collector.user_classes
        while name not in classes and (examples := next(self._example_states, None)):
            self._collector.dump(examples)
        return classes.get(name) or resolve_name(name)
