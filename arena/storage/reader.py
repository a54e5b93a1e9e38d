"""Reads the tables of a finished or partial run, without a lock, while another process may write them.

Every file appears by an atomic rename, and a merge deletes the parts only once the Parquet files hold their
rows. A reader that misses a part therefore continues in those files.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..utils.lazy_imports import pd
from .checksum import DamagedFileError, verify_checksum
from .parts import PARTS_DIRECTORY, get_part_path, is_truncated, list_part_ids, read_part
from .schema import SCHEMAS, list_string_columns


class RunReader:
    """Verifies each file before it reads it. Format 1 wrote no checksums, so its runs cannot require them."""

    def __init__(self, directory: Path, requires_checksums: bool = True, run_id: str = "") -> None:
        self.directory, self._run_id = directory, run_id
        self._requires_checksums = requires_checksums
        self._verified_versions: dict[Path, tuple[int, ...]] = {}

    def count_merged_games(self) -> int:
        """The number of games in the Parquet files."""
        if self.get_table_path("games").exists():
            return self._read_game_count("games")
        # A merge writes the moves first, and deletes the parts last.
        has_only_moves = (
            self.get_table_path("moves").exists() and not (self.directory / PARTS_DIRECTORY).exists()
        )
        if has_only_moves and self._read_game_count("moves") and not self.get_table_path("games").exists():
            raise DamagedFileError(self.get_table_path("games"), "the file is missing")
        return 0

    def list_parts(self) -> list[range]:
        """The game ids of each complete part that continues the Parquet files without a gap."""
        parts, next_id = [], self.count_merged_games()
        for ids in list_part_ids(self.directory):
            if ids.start == next_id and self._is_part_complete(ids):
                parts.append(ids)
                next_id = ids.stop
        return parts

    def count_games(self) -> int:
        parts = self.list_parts()
        return max(parts[-1].stop if parts else 0, self.count_merged_games())

    def verify_files(self) -> None:
        """Raise `DamagedFileError` for the first damaged file that holds rows of the run."""
        for table in SCHEMAS:
            self._verify_table(table, self.count_merged_games())
            for ids in self.list_parts():
                self._verify_file(get_part_path(self.directory, ids, table))

    def get_table_path(self, table: str) -> Path:
        return self.directory / f"{table}.parquet"

    def read_chunks(self, table: str, ids: range, columns: list[str] | None = None) -> Iterator[pa.Table]:
        """The rows of the games `ids`, in chunks that never split a game, or a pair in the `games` table.

        Strings are dictionary-encoded. A column that a file of an earlier format lacks is null.
        """
        columns = columns or SCHEMAS[table].names
        for rows in self._read_stored_chunks(table, ids, columns):
            yield _select_columns(rows, SCHEMAS[table], columns)

    def _read_stored_chunks(self, table: str, ids: range, columns: list[str]) -> Iterator[pa.Table]:
        merged_count = -1
        # The loop repeats only if a merge has finished meanwhile.
        while ids and merged_count != (merged_count := self.count_merged_games()):
            if merged_ids := _intersect(ids, range(merged_count)):
                yield from self._read_merged_chunks(table, merged_ids, columns)
                ids = range(merged_ids.stop, ids.stop)
            for part_ids in self.list_parts() if ids else ():
                if ids and ids.start in part_ids:
                    if (rows := self._read_part(table, part_ids)) is None:
                        break
                    yield select_games(rows, part_ids, ids)
                    ids = range(part_ids.stop, ids.stop)

    def _read_merged_chunks(self, table: str, ids: range, columns: list[str]) -> Iterator[pa.Table]:
        self._verify_table(table, ids.stop)
        path = self.get_table_path(table)
        # The metadata and the rows come from one open file, since a merge may replace `path`.
        with _report_damage(path), pa.OSFile(str(path)) as source:
            file = _open_parquet_file(source, SCHEMAS[table])
            for group in range(file.num_row_groups):
                statistics = file.metadata.row_group(group).column(0).statistics
                group_ids = range(statistics.min, statistics.max + 1)
                if _intersect(group_ids, ids):
                    rows = file.read_row_group(group, sorted({"game_id", *columns}), use_threads=False)
                    yield select_games(rows, group_ids, ids)

    def _read_part(self, table: str, ids: range) -> pa.Table | None:
        """The rows of a part, or None if a merge has deleted it."""
        path = get_part_path(self.directory, ids, table)
        try:
            self._verify_file(path)
            with _report_damage(path):
                return read_part(path)
        except DamagedFileError:
            if self.count_merged_games() < ids.stop:
                raise
            return None

    def _is_part_complete(self, ids: range) -> bool:
        paths = (get_part_path(self.directory, ids, table) for table in SCHEMAS)
        try:
            return not any(is_truncated(path, self._requires_checksums) for path in paths)
        except FileNotFoundError:
            return False

    def _read_game_count(self, table: str) -> int:
        self._verify_file(path := self.get_table_path(table))
        with _report_damage(path):
            return int(pq.read_metadata(path).metadata[b"games"])

    def _verify_table(self, table: str, required_count: int) -> None:
        if required_count and (game_count := self._read_game_count(table)) < required_count:
            raise DamagedFileError(
                self.get_table_path(table), f"it holds {game_count} games, and the run has {required_count}"
            )

    def _get_salt(self, path: Path) -> str:
        """The text that binds the checksum of `path` to this run and to the file's name."""
        return f"{self._run_id}/{path.name}" if self._run_id else ""

    def _verify_file(self, path: Path) -> None:
        with _report_damage(path):
            version = get_file_version(path)
            if not version or self._verified_versions.get(path) != version:
                verify_checksum(path, self._requires_checksums, self._get_salt(path))
                self._verified_versions[path] = version


def get_file_version(path: Path) -> tuple[int, ...]:
    """Metadata that changes when `path` is replaced or modified. It is empty if there is no such file."""
    try:
        status = path.stat()
    except FileNotFoundError, NotADirectoryError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def _report_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except DamagedFileError, MemoryError:
        raise
    except FileNotFoundError:
        raise DamagedFileError(path, "the file is missing") from None
    except (pa.ArrowException, OSError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise DamagedFileError(path, f"it cannot be read ({error})") from None


def to_frame(rows: pa.Table) -> pd.DataFrame:
    """Rows as ``pandas.read_parquet`` returns them, with plain strings."""
    string_columns = list_string_columns(rows.schema)
    fields = [
        (field.name, pa.string() if field.name in string_columns else field.type) for field in rows.schema
    ]
    frame: pd.DataFrame = rows.cast(pa.schema(fields)).to_pandas()
    return frame


def _open_parquet_file(source: pa.NativeFile, schema: pa.Schema) -> pq.ParquetFile:
    """PyArrow refuses to dictionary-encode a column that the file lacks."""
    metadata = pq.read_metadata(source)
    string_columns = [name for name in list_string_columns(schema) if name in metadata.schema.names]
    return pq.ParquetFile(source, metadata=metadata, read_dictionary=string_columns)


def _intersect(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))


def _select_columns(rows: pa.Table, schema: pa.Schema, columns: list[str]) -> pa.Table:
    for name in set(columns).difference(rows.column_names):
        rows = rows.append_column(schema.field(name), pa.nulls(len(rows), schema.field(name).type))
    return rows.select(columns)


def select_games(rows: pa.Table, present_ids: range, requested_ids: range) -> pa.Table:
    if _intersect(present_ids, requested_ids) == present_ids:
        return rows
    game_id = pc.field("game_id")
    return rows.filter((game_id >= requested_ids.start) & (game_id < requested_ids.stop))
