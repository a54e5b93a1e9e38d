"""Appends a run's rows to its directory, and merges them.

Games are stored in order of id, so a directory always holds a prefix of the schedule, whenever the run
was stopped. New rows are buffered, flushed to ``parts/`` at intervals, and merged into the two Parquet
files at the end. Moves are always written first, so every listed game is complete.
"""

import logging
import shutil
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import AbstractContextManager
from itertools import pairwise
from pathlib import Path
from time import perf_counter
from typing import BinaryIO

import filelock
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import InputError
from ..process.output_capture import MAX_LOG_BYTES
from ..utils.arrow_arrays import convert_to_numpy
from ..utils.atomic_write import create_directory
from ..utils.memory import release_free_memory
from .checksum import PLACEHOLDER, write_with_checksum
from .logs import get_log_path
from .parts import PARTS_DIRECTORY, get_part_path, list_part_ids, write_part
from .reader import RunReader, select_games
from .schema import SCHEMAS, ResultBatch, list_string_columns

MAX_BUFFERED_ROWS = 500_000
MIN_ROW_GROUP_ROWS = 50_000
"""An analysis reads one row group at a time, so their size sets its memory."""
MOVES_ROW_GROUP_ROWS = 100_000
"""A replay reads a whole row group of `moves`, so a larger chunk is split into groups of about this size."""
MAX_CHUNKS_PER_PART = 16
"""More batches than this are copied into one chunk, since each chunk has a fixed cost."""
_WRITE_ORDER = ("moves", "games")

_logger = logging.getLogger(__name__)


def lock_directory(directory: Path) -> AbstractContextManager[object]:
    """Exclude other runs from `directory`. The system releases the lock however this process ends."""
    try:
        return filelock.FileLock(directory / ".lock").acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"another run is writing to {directory}") from None


class RunWriter(RunReader):
    """Writes to a directory that the caller has locked."""

    def __init__(self, directory: Path, requires_checksums: bool = True, run_id: str = "") -> None:
        super().__init__(directory, requires_checksums, run_id)
        self._parts = super().list_parts()
        self.verify_files()
        self._delete_unused_parts()
        self.next_game_id = super().count_games()
        self._buffer: list[ResultBatch] = []
        self._buffered_row_count = 0
        self._open_time = self._flush_time = perf_counter()

    def count_games(self) -> int:
        """Buffered games are included, as they are in `read_chunks`."""
        return self.next_game_id

    def list_parts(self) -> list[range]:
        """Only this object changes the parts, so it need not scan the directory again."""
        return self._parts

    def append(self, batch: ResultBatch) -> None:
        self._buffer.append(batch)
        self._buffered_row_count += max(len(batch.moves), len(batch.games))
        self.next_game_id = batch.ids.stop
        self.write_logs(batch.logs)
        # A long run flushes less often, so that it does not leave tens of thousands of parts.
        now = perf_counter()
        interval = min(0.25 + (now - self._open_time) / 4, 1 + (now - self._open_time) / 200, 10)
        if now - self._flush_time > interval or self._buffered_row_count > MAX_BUFFERED_ROWS:
            self.flush()

    def flush(self) -> None:
        if self._buffer:
            ids = range(self._buffer[0].ids.start, self._buffer[-1].ids.stop)
            create_directory(self.directory / PARTS_DIRECTORY)
            for table in _WRITE_ORDER:
                rows = pa.concat_tables(getattr(batch, table) for batch in self._buffer)
                if len(self._buffer) > MAX_CHUNKS_PER_PART:
                    rows = rows.combine_chunks()
                path = get_part_path(self.directory, ids, table)
                write_part(path, rows, self._get_salt(path))
            self._parts.append(ids)
        self._buffer, self._buffered_row_count = [], 0
        self._flush_time = perf_counter()

    def merge(self) -> None:
        """Move the parts and the buffer into the Parquet files. After an error, `flush` saves the buffer."""
        game_count = self.next_game_id
        if game_count > self.count_merged_games() or not self.get_table_path("games").exists():
            _logger.info("Merging the rows of %d games in %s", game_count, self.directory)
            create_directory(self.directory / PARTS_DIRECTORY)  # It tells a reader that `games` may follow.
            if self._parts:  # Reading them allocates memory.
                release_free_memory()
            for table in _WRITE_ORDER:
                path = self.get_table_path(table)
                with (
                    write_with_checksum(path, self._get_salt(path)) as file,
                    _open_parquet_writer(file, SCHEMAS[table]) as writer,
                ):
                    chunks = self.read_chunks(table, range(game_count))
                    for rows in _coalesce_chunks(_split_chunks(chunks) if table == "moves" else chunks):
                        writer.write_table(rows, row_group_size=len(rows))
                    writer.add_key_value_metadata({"games": str(game_count), "checksum": PLACEHOLDER})
        has_read_parts = bool(self._parts)
        self._parts, self._buffer, self._buffered_row_count = [], [], 0
        shutil.rmtree(self.directory / PARTS_DIRECTORY, ignore_errors=True)
        if has_read_parts:  # The standings follow, and NumPy cannot reuse the memory that Arrow has freed.
            release_free_memory()

    def write_logs(self, logs: dict[str, bytes]) -> None:
        for agent, text in logs.items():
            path = get_log_path(self.directory, agent)
            path.parent.mkdir(exist_ok=True)
            with path.open("ab") as log:
                capacity = MAX_LOG_BYTES - log.tell()
                if capacity > 0:
                    log.write(text if len(text) < capacity else text[:capacity] + b"\n[the log is full]\n")

    def _read_stored_chunks(self, table: str, ids: range, columns: list[str]) -> Iterator[pa.Table]:
        """A format may read outcomes after every round, which must not cost a flush or a directory scan."""
        flushed_count = self._buffer[0].ids.start if self._buffer else self.next_game_id
        batches = self._buffer[bisect_right(self._buffer, ids.start, key=lambda batch: batch.ids.stop) :]
        if flushed_ids := range(ids.start, min(ids.stop, flushed_count)):
            yield from super()._read_stored_chunks(table, flushed_ids, columns)
        for batch in batches:
            if batch.ids.start < ids.stop:
                yield select_games(getattr(batch, table), batch.ids, ids)

    def _delete_unused_parts(self) -> None:
        """The games of a truncated part and of all later ones are played again, perhaps in other batches."""
        for ids in set(list_part_ids(self.directory)).difference(self.list_parts()):
            get_part_path(self.directory, ids, "games").unlink()


def _open_parquet_writer(file: BinaryIO, schema: pa.Schema) -> pq.ParquetWriter:
    """Without Arrow's own schema in the file, pandas reads dictionary columns as plain strings."""
    return pq.ParquetWriter(
        file,
        schema,
        store_schema=False,
        compression="zstd",
        use_dictionary=list_string_columns(schema),
        column_encoding={
            field.name: "DELTA_BINARY_PACKED" for field in schema if pa.types.is_integer(field.type)
        },
        write_statistics=["game_id"],
    )


def _split_chunks(chunks: Iterator[pa.Table]) -> Iterator[pa.Table]:
    """Slice each chunk at the start of the game that holds every `MOVES_ROW_GROUP_ROWS`-th row."""
    for chunk in chunks:
        game_ids = convert_to_numpy(chunk["game_id"], np.int64)
        offsets = game_ids.searchsorted(game_ids[::MOVES_ROW_GROUP_ROWS])
        for start, stop in pairwise([*offsets, len(chunk)]):
            yield chunk.slice(start, stop - start)


def _coalesce_chunks(chunks: Iterator[pa.Table]) -> Iterator[pa.Table]:
    """Join small chunks, so that the file has few row groups."""
    pending: list[pa.Table] = []
    for chunk in filter(len, chunks):
        pending.append(chunk)
        if sum(map(len, pending)) >= MIN_ROW_GROUP_ROWS:
            yield pa.concat_tables(pending).unify_dictionaries()
            pending = []
    if pending:
        yield pa.concat_tables(pending).unify_dictionaries()
