"""Reads one or more stored runs as a single pair of tables."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from functools import cached_property
from itertools import accumulate, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..core.game import Game
from ..errors import InputError, RunReplacedError, make_unknown_name_error
from ..loading.descriptor import Descriptor
from ..loading.specs import Spec
from ..match.replay import RecordedMove, Replay
from ..storage.checksum import DamagedFileError
from ..storage.reader import get_file_version, to_frame
from ..storage.schema import SCHEMAS
from ..utils.lazy_imports import pd
from .imported import make_stored_game
from .manifest import MANIFEST_FILE, load_manifest

OPPONENT_SEPARATOR = " + "
"""Joins the names in the `opponent` column of a game of three or more seats."""
_ROWS_PER_BATCH = 4096

type Row = dict[str, Any]


class StoredGame(NamedTuple):
    """One game's rows of the `games` and `moves` tables."""

    base_game: Game[object]
    variant_seed: int
    seats: list[Row]
    moves: list[Row]

    def create_replay(self) -> Replay:
        moves = [RecordedMove(*itemgetter(*RecordedMove._fields)(row)) for row in self.moves]
        return Replay(self.base_game, self.variant_seed, self.seats, moves)


class StoredRun:
    """The games that a directory held when this object was created."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory.absolute()
        self._compatible_version: tuple[int, ...] = ()
        # The settings must describe the counted games, and a ladder or a resumed run may rewrite them.
        while True:
            self._manifest_version = self._get_manifest_version()
            self.manifest = load_manifest(directory, with_sources=False)
            self.reader = self.manifest.create_reader(self.directory)
            with suppress(RunReplacedError), self._detect_replacement():
                self.game_count = 0 if self.manifest.has_stale_tables else self.reader.count_games()
            if self._manifest_version == self._get_manifest_version():
                break
        self.new_names: dict[str, str] = {}
        self._games: dict[str, Game[object]] = {}

    def is_replaced(self) -> bool:
        """Whether the directory now holds another revision or run, whose games have the same ids."""
        version = self._get_manifest_version()
        if not version or version in (self._manifest_version, self._compatible_version):
            return False
        current = load_manifest(self.directory, with_sources=False)
        if (current.run_id, current.revision) != (self.manifest.run_id, self.manifest.revision):
            return True
        self._compatible_version = version
        return False

    def read_chunks(self, table: str, ids: range, columns: list[str] | None) -> Iterator[pa.Table]:
        """As `RunReader.read_chunks`, but raises `RunReplacedError` rather than mix two revisions."""
        with self._detect_replacement():
            for chunk in self.reader.read_chunks(table, ids, columns):
                self._check_not_replaced()
                yield chunk

    @contextmanager
    def _detect_replacement(self) -> Iterator[None]:
        """The settings are replaced before the tables, so a check after a read covers that read."""
        try:
            yield
        except DamagedFileError:
            self._check_not_replaced()
            raise
        self._check_not_replaced()

    def _check_not_replaced(self) -> None:
        if self.is_replaced():
            raise RunReplacedError(f"the games of {self.directory.name} have been replaced; load it again")

    def _get_manifest_version(self) -> tuple[int, ...]:
        return get_file_version(self.directory / MANIFEST_FILE)

    @cached_property
    def _game_descriptors(self) -> list[Descriptor]:
        return load_manifest(self.directory).games

    def get_name(self, stored_name: str) -> str:
        """The name that the tables give to a game, an agent or a student of the manifest."""
        return self.new_names.get(stored_name, stored_name)

    def list_stored_names(self) -> list[str]:
        return [*(each.name for each in self.manifest.descriptors), *self.manifest.absent_students]

    def rename(self, aliases: Mapping[str, str]) -> StoredRun:
        """A copy in which each current name in `aliases` is replaced."""
        renamed = copy(self)
        renamed.new_names = self.new_names | {
            name: aliases[self.get_name(name)]
            for name in self.list_stored_names()
            if self.get_name(name) in aliases
        }
        return renamed

    def get_game_descriptor(self, name: str) -> Descriptor:
        return next(each for each in self._game_descriptors if self.get_name(each.name) == name)

    def get_game(self, name: str) -> Game[object]:
        """The game, from the run's own copy of a user's file."""
        if name not in self._games:
            self._games[name] = make_stored_game(self.get_game_descriptor(name))
        return self._games[name]

    def derive_variant_seed(self, game_seed: int) -> int:
        return self.manifest.create_seed_scheme().derive_variant_seed(game_seed)


class Archive:
    """Each run's game ids continue from the previous run's. An ambiguous name gets its directory appended."""

    def __init__(self, directories: list[Path]) -> None:
        if len({directory.resolve() for directory in directories}) < len(directories):
            raise InputError("the same run is given twice")
        self.directories = directories
        self.runs = [StoredRun(directory) for directory in directories]
        self.excluded_names: frozenset[str] = frozenset()
        self._excluded_ids = pa.nulls(0, pa.int64())  # `pa.array` would import pandas.
        *self.offsets, self.game_count = accumulate((run.game_count for run in self.runs), initial=0)
        identities: dict[str, set[object]] = {}
        for run in self.runs:
            for descriptor in run.manifest.descriptors:
                identities.setdefault(descriptor.name, set()).add(_get_identity(descriptor))
        for directory, run in zip(directories, self.runs, strict=True):
            ambiguous = [each.name for each in run.manifest.descriptors if len(identities[each.name]) > 1]
            run.new_names = {name: f"{name}@{directory}" for name in ambiguous if len(directories) > 1}

    def exclude(self, names: Collection[str]) -> Archive:
        """A copy without the games in which any of `names` played. The other games keep their ids."""
        known_names = {
            run.get_name(name)
            for run in self.runs
            for name in (*(agent.name for agent in run.manifest.agents), *run.manifest.absent_students)
        }
        for name in names:
            if name not in known_names:
                raise make_unknown_name_error("agent", name, known_names)
        reduced, name_array = copy(self), pa.array(list(names), pa.string())
        game_ids = (
            chunk["game_id"].filter(pc.is_in(chunk["agent"], name_array)).combine_chunks()
            for chunk in self.read_chunks("games", ["game_id", "agent"])
        )
        reduced.excluded_names = self.excluded_names.union(names)
        reduced._excluded_ids = pa.concat_arrays([self._excluded_ids, *game_ids])
        return reduced

    def rename(self, aliases: Mapping[str, str]) -> Archive:
        """A copy in which each name of a game, an agent or a student in `aliases` is replaced."""
        if not aliases:
            return self
        renamed = copy(self)
        renamed.runs = [run.rename(aliases) for run in self.runs]
        renamed.excluded_names = frozenset(aliases.get(name, name) for name in self.excluded_names)
        return renamed

    @property
    def is_complete(self) -> bool:
        return all(
            run.manifest.imported or run.manifest.create_schedule().is_complete(run.reader, run.game_count)
            for run in self.runs
        )

    @property
    def agent_specs(self) -> dict[str, Spec]:
        """The spec of each agent, under its name in the tables."""
        return {run.get_name(agent.name): agent.spec for run in self.runs for agent in run.manifest.agents}

    @property
    def ranked_by(self) -> dict[str, str]:
        """`Game.ranked_by` for each game, under its name in the tables."""
        return {
            run.get_name(name): each for run in self.runs for name, each in run.manifest.ranked_by.items()
        }

    @property
    def unseated_games(self) -> frozenset[str]:
        """The names of the games that were imported without a record of who moved first."""
        return frozenset(
            run.get_name(run.manifest.games[0].name)
            for run in self.runs
            if run.manifest.imported and not run.manifest.imported.has_seats
        )

    def read_chunks(
        self, table: str, columns: list[str] | None = None, ids: range | None = None
    ) -> Iterator[pa.Table]:
        """Rows in chunks, of which there is at least one. Strings are dictionary-encoded."""
        if not len(self._excluded_ids):
            yield from self._read_all_chunks(table, columns, ids)
            return
        columns = columns or SCHEMAS[table].names
        for chunk in self._read_all_chunks(table, list(dict.fromkeys(["game_id", *columns])), ids):
            yield chunk.filter(pc.invert(pc.is_in(chunk["game_id"], self._excluded_ids))).select(columns)

    def _read_all_chunks(
        self, table: str, columns: list[str] | None, ids: range | None
    ) -> Iterator[pa.Table]:
        ids = range(self.game_count) if ids is None else ids
        if not ids:
            yield SCHEMAS[table].empty_table().select(columns or SCHEMAS[table].names)
        for offset, run in zip(self.offsets, self.runs, strict=True):
            local_ids = range(max(ids.start - offset, 0), min(ids.stop - offset, run.game_count))
            for chunk in run.read_chunks(table, local_ids, columns) if local_ids else ():
                yield _relabel_chunk(chunk, offset, run.new_names)

    def read_table(self, table: str, columns: list[str] | None = None) -> pd.DataFrame:
        """The same rows as ``pandas.read_parquet`` returns."""
        empty = self.read_chunks(table, columns, range(0))
        return to_frame(pa.concat_tables([*empty, *self.read_chunks(table, columns)]))

    def read_replays(self, game_ids: list[int]) -> Iterator[Replay]:
        """The replays of `game_ids`, in order of id."""
        for game_id in game_ids:
            if not 0 <= game_id < self.game_count:
                last_id = self.game_count - 1
                cause = f"the ids run from 0 to {last_id}" if self.game_count else "no game has finished"
                raise InputError(f"there is no game {game_id}; {cause}")
        yield from map(StoredGame.create_replay, self.read_games(game_ids))

    def read_games(self, game_ids: list[int] | None = None) -> Iterator[StoredGame]:
        """The rows of `game_ids`, or of every game, one game at a time in order of id."""
        move_rows = self._read_rows("moves", game_ids)
        for seat_rows in self._read_rows("games", game_ids):
            first_row = seat_rows[0]
            run = self.get_run(first_row["game_id"])
            yield StoredGame(
                run.get_game(first_row["game"]),
                run.derive_variant_seed(first_row["seed"]),
                seat_rows,
                next(move_rows) if first_row["plies"] else [],
            )

    def get_run(self, game_id: int) -> StoredRun:
        return self.runs[bisect_right(self.offsets, game_id) - 1]

    def _read_rows(self, table: str, game_ids: list[int] | None) -> Iterator[list[Row]]:
        """The rows of each game that has any."""
        chunks = self.read_chunks(table)
        if game_ids is not None:
            span = range(min(game_ids, default=0), max(game_ids, default=-1) + 1)
            requested = pa.array(game_ids, pa.int64())
            chunks = (
                chunk.filter(pc.is_in(chunk["game_id"], requested))
                for chunk in self.read_chunks(table, None, span)
            )
        batches = (batch for chunk in chunks for batch in chunk.to_batches(_ROWS_PER_BATCH))
        rows = (row for batch in batches for row in batch.to_pylist())
        return (list(group) for _, group in groupby(rows, itemgetter("game_id")))


def _get_identity(descriptor: Descriptor) -> object:
    return (
        Path(descriptor.target).name,
        descriptor.member,
        descriptor.options,
        tuple(descriptor.files.values()),
        tuple(descriptor.data_files.values()),
    )


def _relabel_name(name: str, new_names: dict[str, str], column_name: str) -> str:
    if name in new_names or column_name != "opponent":
        return new_names.get(name, name)
    return OPPONENT_SEPARATOR.join(
        sorted(new_names.get(each, each) for each in name.split(OPPONENT_SEPARATOR))
    )


def _relabel_chunk(chunk: pa.Table, id_offset: int, new_names: dict[str, str]) -> pa.Table:
    for index, name in enumerate(chunk.column_names):
        if name == "game_id" and id_offset:
            chunk = chunk.set_column(index, name, pc.add(chunk[name], id_offset))
        elif name in ("game", "agent", "opponent") and new_names:
            column = chunk[name].combine_chunks()
            old_names = column.dictionary.to_pylist()
            names = pa.array([_relabel_name(each, new_names, name) for each in old_names], pa.string())
            chunk = chunk.set_column(index, name, pa.DictionaryArray.from_arrays(column.indices, names))
    return chunk
