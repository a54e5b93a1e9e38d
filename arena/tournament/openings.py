"""A run's list of openings, and the one that each round plays."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..core.game import Game
from ..core.positions import parse_continuation, parse_position, validate_start
from ..core.rng import derive_seed, get_random_bits
from ..errors import InputError, prefix_errors
from ..loading.openings import OpeningText, convert_openings, read_openings
from ..match.recorder import MAX_OPENING_PLIES

MIN_VALIDATED_COUNT = 1000
"""At least this many openings are validated, however few rounds the run has."""
_FILE_NAME = "openings.json"
_CACHED_OPENING_COUNT = 4096


class Opening(NamedTuple):
    """Legal actions from a start position, which is None for the initial state."""

    start_position: str | None
    actions: NDArray[np.int64]


EMPTY_OPENING = Opening(None, np.zeros(0, np.int64))


class StoredOpenings(msgspec.Struct, frozen=True):
    """The openings of a run, or its one start position, as the manifest holds them."""

    source: str
    """The file's name, or else the setting that gave them."""
    count: int
    files: dict[str, bytes]
    """The encoded list, which is stored like a copy of a user's file."""

    @property
    def is_start_position(self) -> bool:
        return self.source == "position"


def load_openings(openings: object, position: object) -> StoredOpenings | None:
    """Read the settings `openings`, a path or a list, and `position`. Each is None if it was not given."""
    match openings, position:
        case None, None:
            return None
        case None, str():
            source, texts = "position", [OpeningText(1, position)]
        case None, _:
            raise InputError(f"position must be text, not {position!r}")
        case Path() as path, None:
            source, texts = str(path.absolute()), read_openings(path)
        case Iterable() as items, None:
            source, texts = "openings", convert_openings(items)
        case _, None:
            raise InputError(f"openings must be a path or a list, not {openings!r}")
        case _:
            raise InputError("give either openings or position, not both")
    return StoredOpenings(source, len(texts), {_FILE_NAME: msgspec.json.encode(texts)})


class OpeningSequence:
    """Every pairing of a round plays the same opening. Rounds cycle through a shuffle of the list.

    An opening is parsed when it is needed, so a short run from a long list starts quickly.
    """

    def __init__(self, stored: StoredOpenings, seed: int, games: Sequence[Game[object]]) -> None:
        self._stored, self._seed, self._games = stored, derive_seed(seed, "openings"), games
        self._texts = msgspec.json.decode(stored.files[_FILE_NAME], type=list[OpeningText])
        self.get_opening = lru_cache(_CACHED_OPENING_COUNT)(self._parse_opening)

    @cached_property
    def _order(self) -> NDArray[np.int64]:
        # Unlike NumPy's shuffles, this one is the same in every release.
        keys = [get_random_bits(self._seed, index) for index in range(len(self._texts))]
        return np.argsort(keys, kind="stable")

    def get_indices(self, rounds: NDArray[np.int64]) -> NDArray[np.int64]:
        """The index in the list of the opening of each of `rounds`."""
        return self._order[rounds % len(self._texts)]

    def validate(self, game_names: Sequence[str], round_count: int | None) -> None:
        """Raise `InputError` if an opening of the first `round_count` rounds, or of any if None, is bad."""
        indices = sorted(self._order[: round_count and max(round_count, MIN_VALIDATED_COUNT)].tolist())
        for game_index, (name, game) in enumerate(zip(game_names, self._games, strict=True)):
            if game.variant(0) is not game:
                raise InputError(
                    f"{name} has a different variant for each seed, so it takes no fixed opening"
                )
            for index in indices:
                with prefix_errors(f"{self._format_location(index)}, in {name}"):
                    self._parse_opening(game_index, index)

    def _parse_opening(self, game_index: int, index: int) -> Opening:
        game, (_, text, start_position) = self._games[game_index], self._texts[index]
        position = (
            parse_position(game, text)
            if start_position is None
            else parse_continuation(game, start_position, text)
        )
        validate_start(game, position)
        if len(position.actions) > MAX_OPENING_PLIES:
            raise InputError(
                f"an opening has at most {MAX_OPENING_PLIES:,} moves, not {len(position.actions):,}"
            )
        return Opening(position.start_position, np.array(position.actions, np.int64))

    def _format_location(self, index: int) -> str:
        source = self._stored.source
        return (
            source if self._stored.is_start_position else f"{source}, line {self._texts[index].line_number}"
        )
