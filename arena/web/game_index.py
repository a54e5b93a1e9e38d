"""A compact index of a run's games, from which a filtered page is selected without reading a file."""

import threading
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..match.forfeits import NON_FORFEIT_TERMINATIONS
from ..report.redaction import Redactor
from ..results import Results
from ..tournament.archive import OPPONENT_SEPARATOR, Archive

type RowIndices = NDArray[np.intp]
type Column = NDArray[np.int32]

_STRING_COLUMNS = ["game", "agent", "opponent", "outcome", "termination"]
_NUMBER_TYPES = {"game_id": np.int32, "seat": np.int16, "plies": np.int32, "score": np.float64}
_UNKNOWN_CODE = -1


class GameFilter(NamedTuple):
    """Conditions that one seat of a game must meet. An empty string or False is no condition."""

    game: str = ""
    agent: str = ""
    opponent: str = ""
    outcome: str = ""
    forfeit: bool = False
    mistake: bool = False


class SeatSummary(NamedTuple):
    agent: str
    outcome: str
    score: float


class GameSummary(NamedTuple):
    public_id: int
    game: str
    seats: list[SeatSummary]
    termination: str
    plies: int


def get_revision_key(archive: Archive) -> Hashable:
    """Return a value that changes whenever an id of `archive` comes to denote another game."""
    return tuple((run.manifest.run_id, run.manifest.revision) for run in archive.runs)


class GameIndex:
    """An immutable copy of some columns of the `games` table, with each string replaced by a code.

    Attributes:
        game_count: The number of games in the index.
        columns: The arrays by column name, with a row for each seat of each game, and `public_id`.
    """

    def __init__(self, archive: Archive, redactor: Redactor, prefix: GameIndex | None = None) -> None:
        """Index `archive`. The rows of `prefix`, an index of its first games, are not read again."""
        self.game_count = archive.game_count
        self._codes: dict[str, int] = dict(prefix._codes) if prefix else {"": 0}
        new_ids = range(prefix.game_count if prefix else 0, self.game_count)
        chunks = [dict(prefix.columns)] if prefix else []
        for rows in archive.read_chunks("games", [*_NUMBER_TYPES, *_STRING_COLUMNS], new_ids):
            chunks.append(self._encode_rows(rows, redactor))
        self.columns: dict[str, Column] = {
            name: np.concatenate([chunk.pop(name) for chunk in chunks]) for name in list(chunks[0])
        }
        self._strings = list(self._codes)

    def select_rows(self, conditions: GameFilter) -> RowIndices:
        """Return the rows that meet `conditions`, apart from `mistake`, which needs the solver."""
        is_selected = np.ones(len(self.columns["game_id"]), bool)
        for name in ("game", "agent", "outcome"):
            if text := getattr(conditions, name):
                is_selected &= self.columns[name] == self.get_code(text)
        if conditions.forfeit:
            is_selected &= self.columns["outcome"] == self.get_code("loss")
            for termination in NON_FORFEIT_TERMINATIONS:
                is_selected &= self.columns["termination"] != self.get_code(termination)
        rows = np.flatnonzero(is_selected)
        if opponent := conditions.opponent:
            is_match = np.array(
                [text == opponent or opponent in text.split(OPPONENT_SEPARATOR) for text in self._strings]
            )
            rows = rows[is_match[self.columns["opponent"][rows]]]
        return rows

    def drop_duplicate_games(self, rows: RowIndices) -> RowIndices:
        """Keep the first of `rows`, which are ascending, in each game."""
        return rows.compress(np.diff(self.columns["game_id"][rows], prepend=np.int32(-1)) != 0)

    def select_page(self, rows: RowIndices, start: int, stop: int) -> RowIndices:
        """Return the slice from `start` to `stop` of `rows`, sorted by public id, in linear time."""
        if start >= (stop := min(stop, len(rows))):
            return rows[:0]
        public_ids = self.columns["public_id"][rows]
        page = rows[np.argpartition(public_ids, [start, stop - 1])[start:stop]]
        return page[np.argsort(self.columns["public_id"][page])]

    def summarize_game(self, row: int) -> GameSummary:
        """Describe the game to which `row` belongs."""
        columns, strings = self.columns, self._strings
        stop = columns["game_id"].searchsorted(columns["game_id"][row], "right")
        seats = [
            SeatSummary(strings[columns["agent"][i]], strings[columns["outcome"][i]], columns["score"][i])
            for i in range(row - int(columns["seat"][row]), stop)
        ]
        game, termination = (self.get_string(name, row) for name in ("game", "termination"))
        return GameSummary(int(columns["public_id"][row]), game, seats, termination, columns["plies"][row])

    def get_code(self, text: str) -> int:
        """Return the code of `text`, or one that no row has."""
        return self._codes.get(text, _UNKNOWN_CODE)

    def get_string(self, column: str, row: int) -> str:
        """Return a cell of a string column, in which null is the empty string."""
        return self._strings[int(self.columns[column][row])]

    def _encode_rows(self, rows: pa.Table, redactor: Redactor) -> dict[str, Column]:
        columns = {name: rows[name].to_numpy().astype(dtype) for name, dtype in _NUMBER_TYPES.items()}
        for name in _STRING_COLUMNS:
            column = rows[name].combine_chunks()
            texts = [*column.dictionary.to_pylist(), ""]
            codes = np.array([self._codes.setdefault(text, len(self._codes)) for text in texts], np.int32)
            columns[name] = codes[column.indices.fill_null(len(texts) - 1).to_numpy()]
        return columns | {"public_id": redactor.get_public_ids(columns["game_id"])}


class GameIndexCache:
    """Keeps the index of a growing run up to date. It is thread-safe."""

    def __init__(self, redactor: Redactor) -> None:
        self._redactor, self._lock = redactor, threading.Lock()
        self._index: GameIndex | None = None
        self._revision_key: Hashable = None

    def get_index(self, results: Results) -> GameIndex:
        """Return an index that has at least the games of `results`."""
        archive = results.archive
        with self._lock:
            if self._revision_key != (revision_key := get_revision_key(archive)):
                self._index, self._revision_key = None, revision_key
            if self._index is None or self._index.game_count < archive.game_count:
                self._index = GameIndex(archive, self._redactor, self._index)
            return self._index
