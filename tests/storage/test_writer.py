import os
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import arena
from arena.process.output_capture import MAX_LOG_BYTES
from arena.storage import reader
from arena.storage.outcome_cursor import OutcomeCursor
from arena.storage.parts import get_part_path
from arena.storage.reader import RunReader
from arena.storage.writer import RunWriter, lock_directory
from arena.utils.atomic_write import get_temporary_path


def read_ids(table, ids=range(100)):
    return [
        game_id
        for chunk in RunReader(Path()).read_chunks(table, ids)
        for game_id in chunk["game_id"].to_pylist()
    ]


@pytest.fixture
def writer(make_batch):
    """Games 0 to 3 are merged, and 4 to 7 are in two parts."""
    writer = RunWriter(Path())
    writer.append(make_batch(range(4)))
    writer.merge()
    for ids in (range(4, 6), range(6, 8)):
        writer.append(make_batch(ids))
        writer.flush()
    return writer


def test_a_reader_sees_the_merged_tables_and_then_the_parts(writer):
    assert (writer.count_merged_games(), writer.count_games()) == (4, 8)
    assert read_ids("games") == read_ids("moves") == list(range(8))
    assert read_ids("moves", range(3, 7)) == [3, 4, 5, 6]


def test_merging_keeps_every_row_and_deletes_the_parts(writer):
    writer.merge()
    assert not Path("parts").exists()
    assert pd.read_parquet("games.parquet")["agent"].tolist() == [f"agent {index % 3}" for index in range(8)]


def test_a_part_counts_only_with_its_games_file_and_no_gap_before_it(writer):
    get_part_path(Path(), range(4, 6), "games").unlink()
    assert RunWriter(Path()).next_game_id == 4
    assert read_ids("moves") == [0, 1, 2, 3]


def test_a_merge_interrupted_between_the_two_tables_duplicates_no_move(writer):
    files = {path: path.read_bytes() for path in [Path("games.parquet"), *Path("parts").iterdir()]}
    writer.merge()
    Path("parts").mkdir()
    for path, contents in files.items():
        path.write_bytes(contents)
    assert read_ids("moves") == list(range(8))
    RunWriter(Path()).merge()
    assert pd.read_parquet("moves.parquet")["game_id"].tolist() == list(range(8))


@pytest.mark.parametrize("stored_count", [0, 4])
@pytest.mark.parametrize("is_flushed", [False, True])
def test_a_merge_of_the_buffer_that_fails_between_the_tables_leaves_a_prefix(
    make_batch, monkeypatch, stored_count, is_flushed
):
    monkeypatch.setattr("arena.storage.writer.perf_counter", lambda: 0.0)
    writer = RunWriter(Path())
    if stored_count:
        writer.append(make_batch(range(stored_count)))
        writer.merge()
    writer.append(make_batch(range(stored_count, 8)))
    obstacle = get_temporary_path(Path("games.parquet"))
    obstacle.mkdir()
    with pytest.raises(OSError, match="games"):
        writer.merge()
    obstacle.rmdir()
    if is_flushed:
        writer.flush()
    resumed = RunWriter(Path())
    assert read_ids("games") == read_ids("moves") == list(range(8 if is_flushed else stored_count))
    resumed.append(make_batch(range(resumed.next_game_id, 10)))
    resumed.merge()
    assert pd.read_parquet("moves.parquet")["game_id"].tolist() == list(range(10))


def test_a_damaged_table_is_named():
    Path("games.parquet").write_text("not Parquet")
    with pytest.raises(arena.InputError, match=r"games\.parquet is damaged"):
        RunReader(Path()).count_games()


@pytest.mark.parametrize(
    "pattern", ["games.parquet", "moves.parquet", "parts/*4-*.games", "parts/*4-*.moves"]
)
def test_a_flipped_bit_anywhere_in_a_file_is_reported_by_name(writer, pattern):
    (path,) = Path().glob(pattern)
    contents = path.read_bytes()
    for offset in {*range(0, len(contents), 97), *range(len(contents) - 32, len(contents))}:
        damaged = bytearray(contents)
        damaged[offset] ^= 1 << offset % 8
        path.write_bytes(damaged)
        with pytest.raises(arena.InputError, match=rf"^\S*{path.name} is damaged: .*\Z"):
            read_ids("games" if "games" in pattern else "moves")


@pytest.mark.parametrize("table", ["games", "moves"])
def test_a_missing_table_is_named(writer, table):
    writer.merge()
    Path(f"{table}.parquet").unlink()
    with pytest.raises(arena.InputError, match=rf"{table}\.parquet is damaged: the file is missing"):
        RunWriter(Path())


@pytest.mark.parametrize("table", ["games", "moves"])
@pytest.mark.parametrize("length", [0, 100, -1, -20, -28])
def test_a_truncated_part_and_its_successors_are_played_again(writer, make_batch, table, length):
    path = get_part_path(Path(), range(4, 6), table)
    path.write_bytes(path.read_bytes()[:length])
    resumed = RunWriter(Path())
    assert resumed.next_game_id == 4
    resumed.append(make_batch(range(4, 6)))
    resumed.merge()
    assert read_ids("games") == read_ids("moves") == list(range(6))


def test_unrelated_files_among_the_parts_are_ignored(writer):
    for name in ("a-b.games", "4-6.games", "000000000004-000000000006 copy.games", ".DS_Store"):
        Path("parts", name).write_text("stray")
    get_part_path(Path(), range(8, 9), "games").mkdir()
    RunWriter(Path()).merge()
    assert read_ids("games") == list(range(8))


def test_the_directory_is_synced_after_each_rename(writer, monkeypatch):
    synced_inodes = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced_inodes.append(os.fstat(descriptor).st_ino))
    writer.merge()
    assert synced_inodes == [
        Path(name).stat().st_ino for name in ("moves.parquet", ".", "games.parquet", ".")
    ]


def test_a_cursor_returns_each_outcome_once_from_tables_parts_and_buffer(writer, make_batch):
    cursor = OutcomeCursor(writer)
    assert [cursor.read_until(stop)["game_id"].tolist() for stop in (0, 1, 5)] == [[], [0], [1, 2, 3, 4]]
    writer.append(make_batch(range(8, 10)))
    assert cursor.read_until(10)["game_id"].tolist() == [5, 6, 7, 8, 9]


def test_logs_stay_in_their_directory_and_within_the_limit():
    for _ in range(3):
        RunWriter(Path()).write_logs({"../a": b"x" * (MAX_LOG_BYTES - 1), "__a": b"y", "_.._a": b"z"})
    sizes = sorted(path.stat().st_size for path in Path("logs").iterdir())
    assert sizes == [3, 3, MAX_LOG_BYTES + len("\n[the log is full]\n")]


def test_a_locked_directory_is_refused_until_it_is_released():
    with lock_directory(Path()), pytest.raises(arena.InputError, match="another run is writing"):
        lock_directory(Path())
    with lock_directory(Path()):
        assert Path(".lock").exists()


def test_a_merge_splits_the_moves_into_row_groups_between_games(make_batch, monkeypatch):
    monkeypatch.setattr("arena.storage.writer.MOVES_ROW_GROUP_ROWS", 4)
    monkeypatch.setattr("arena.storage.writer.MIN_ROW_GROUP_ROWS", 1)
    batch, writer = make_batch(range(4)), RunWriter(Path())
    writer.append(batch._replace(moves=batch.moves.take([0, 0, 0, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 3])))
    writer.merge()
    groups = [chunk["game_id"].to_pylist() for chunk in writer.read_chunks("moves", range(4))]
    assert groups == [[0] * 3, [1] * 2, [2] * 8 + [3]]


@pytest.mark.parametrize("table", ["games", "moves"])
@pytest.mark.parametrize("chunk_count", [1, 2, 3])
def test_a_merge_between_two_chunks_loses_and_repeats_no_row(writer, table, chunk_count):
    chunks = RunReader(Path()).read_chunks(table, range(8))
    first_chunks = list(islice(chunks, chunk_count))
    writer.merge()
    assert pa.concat_tables([*first_chunks, *chunks])["game_id"].to_pylist() == list(range(8))


@pytest.mark.parametrize(
    "step", ["list_part_ids", "is_truncated", "verify_checksum", "read_part", "_open_parquet_file"]
)
@pytest.mark.parametrize(
    ("read", "expected"),
    [(lambda: read_ids("moves", range(8)), list(range(8))), (lambda: RunReader(Path()).count_games(), 8)],
)
def test_a_merge_before_any_step_of_a_read_loses_no_row(writer, monkeypatch, step, read, expected):
    original = getattr(reader, step)

    def merge_and_continue(*arguments):
        monkeypatch.setattr(reader, step, original)
        writer.merge()
        return original(*arguments)

    monkeypatch.setattr(reader, step, merge_and_continue)
    assert read() == expected
