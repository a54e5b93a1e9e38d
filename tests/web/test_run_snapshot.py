import threading
from pathlib import Path

import pytest

import arena
from arena.errors import RunReplacedError
from arena.storage.reader import RunReader
from arena.storage.writer import lock_directory
from arena.web import run_snapshot
from arena.web.run_snapshot import SnapshotCache

DIRECTORY = Path("run")


def count_rows(results):
    return len(results.archive.read_table("games"))


def list_files():
    return {path: path.stat().st_mtime_ns for path in [DIRECTORY, *DIRECTORY.rglob("*")]}


@pytest.fixture
def run():
    agents = dict.fromkeys(["ann", "bob", "cy"], "random")
    return arena.run("nim", agents, rounds=1, seed=0, workers=1, out=DIRECTORY)


@pytest.fixture
def clock():
    return [0.0]


@pytest.fixture
def cache(run, clock, monkeypatch):
    monkeypatch.setattr(run_snapshot, "REFRESH_WAIT_SECONDS", 60)
    return SnapshotCache(DIRECTORY, clock=lambda: clock[0])


def test_a_refresh_waits_for_the_throttle_and_for_new_games(cache, clock):
    first = cache.get_snapshot()
    arena.resume(DIRECTORY, rounds=2, workers=1)
    assert cache.get_snapshot() is first
    assert count_rows(first.results) == 12
    clock[0] += 1000
    second = cache.get_snapshot()
    assert count_rows(second.results) == 24
    assert second.version != first.version
    clock[0] += 1000
    assert cache.get_snapshot() is second


def test_the_last_snapshot_is_served_until_its_successor_has_every_derived_value(cache, clock, monkeypatch):
    monkeypatch.setattr(run_snapshot, "REFRESH_WAIT_SECONDS", 0)
    may_finish = threading.Event()

    def count_rows_when_allowed(results):
        assert results is first.results or may_finish.wait(60)
        return count_rows(results)

    first = cache.get_snapshot()
    assert first.derive(count_rows_when_allowed) == 12
    arena.resume(DIRECTORY, rounds=2, workers=1)
    clock[0] += 1000
    assert [cache.get_snapshot(), cache.get_snapshot()] == [first, first]
    may_finish.set()
    cache._refresh.result()
    assert cache.get_snapshot().list_derivations() == [count_rows_when_allowed]
    assert cache.get_snapshot().derive(count_rows_when_allowed) == 24


@pytest.mark.parametrize("change", [{"remove": "cy"}, {"replace": {"cy": "minimax:depth=2"}}])
def test_a_read_that_overlaps_a_change_of_the_field_is_repeated(cache, change):
    stale = cache.get_snapshot()

    def change_and_read(snapshot):
        if snapshot is stale:
            arena.resume(DIRECTORY, workers=1, **change)
        return snapshot.results.games

    assert cache.read(change_and_read).equals(arena.load(DIRECTORY).games)
    with pytest.raises(RunReplacedError, match="load it again"):
        count_rows(stale.results)


def test_games_are_never_counted_under_earlier_settings(run, monkeypatch):
    count_games = RunReader.count_games

    def add_agent_and_count(reader):
        monkeypatch.setattr(RunReader, "count_games", count_games)
        arena.resume(DIRECTORY, add={"di": "random"}, workers=1)
        return count_games(reader)

    monkeypatch.setattr(RunReader, "count_games", add_agent_and_count)
    results = arena.load(DIRECTORY)
    assert (len(results.settings.agents), results.archive.game_count) == (4, 12)


@pytest.mark.parametrize("has_key", [False, True])
def test_anonymising_needs_no_lock_and_writes_nothing(run, has_key):
    if has_key:
        (DIRECTORY / "private-key.csv").write_text("pseudonym,agent\nentrant-007,ann\n")
    with lock_directory(DIRECTORY):
        files = list_files()
        names = set(SnapshotCache(DIRECTORY, anonymise=True).get_snapshot().results.standings()["agent"])
        assert list_files() == files
    assert [name[:8] for name in names] == ["entrant-"] * 3
    assert "entrant-007" in names or not has_key
