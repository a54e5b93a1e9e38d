import os
import sys
import time
from pathlib import Path

import pytest

from arena.compiler import cache_directories, cache_eviction
from arena.compiler.cache_eviction import MIN_FILE_BYTES, prune_cache

AGENT_DIRECTORY = f"agents/{'a' * 16}"
requires_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links and os.fwalk")


@pytest.fixture(autouse=True)
def _use_small_cache(monkeypatch):
    monkeypatch.setenv("ARENA_CACHE_DIR", ".")
    monkeypatch.setattr(cache_directories, "_private_directory", None)
    monkeypatch.setattr(cache_eviction, "MAX_CACHE_BYTES", 3 * MIN_FILE_BYTES)
    monkeypatch.setattr(cache_eviction, "MAX_AGENT_BYTES", 2 * MIN_FILE_BYTES)


def create_files(directory, *timestamps, byte_count=1):
    Path(directory).mkdir(parents=True, exist_ok=True)
    for timestamp in timestamps:
        path = Path(directory, f"{timestamp}.kernel")
        path.write_bytes(bytes(byte_count))
        os.utime(path, (timestamp, timestamp))


def list_timestamps():
    return sorted(int(path.stem) for path in Path().rglob("*.kernel"))


def test_oldest_files_of_all_directories_are_deleted():
    create_files("kernels", 1, 3, 5)
    create_files(AGENT_DIRECTORY, 2, 4)
    prune_cache()
    assert list_timestamps() == [3, 4, 5]


@requires_posix
def test_one_agent_cannot_displace_every_other_entry():
    create_files("kernels", 1)
    create_files(f"{AGENT_DIRECTORY}/nested", 2, 3, 4)
    create_files(AGENT_DIRECTORY, 5, byte_count=3 * MIN_FILE_BYTES)
    prune_cache()
    assert list_timestamps() == [1, 3, 4]


def test_future_timestamp_counts_as_the_oldest():
    create_files("kernels", 1, 2, 3)
    create_files(AGENT_DIRECTORY, int(time.time()) + 3600)
    prune_cache()
    assert list_timestamps() == [1, 2, 3]


@requires_posix
def test_symbolic_links_are_not_followed(monkeypatch):
    monkeypatch.setattr(cache_eviction, "MAX_CACHE_BYTES", 0)
    create_files("outside", 1, 2)
    create_files(AGENT_DIRECTORY, 3)
    Path(AGENT_DIRECTORY, "directory").symlink_to(Path("outside").absolute())
    Path(AGENT_DIRECTORY, "file").symlink_to(Path("outside/1.kernel").absolute())
    Path("agents", "b" * 16).symlink_to(Path("outside").absolute())
    prune_cache()
    assert list_timestamps() == [1, 2]


def test_files_that_are_not_part_of_the_cache_are_kept(monkeypatch, write_file):
    monkeypatch.setattr(cache_eviction, "MAX_CACHE_BYTES", 0)
    paths = [write_file(name, "") for name in ("agents/alice/agent.py", "kernels/blur.cl")]
    prune_cache()
    assert all(Path(path).exists() for path in paths)


def test_process_with_a_private_cache_prunes_only_its_own_directory():
    create_files("kernels", 1, 2, 3, 4)
    create_files(AGENT_DIRECTORY, 5, 6, 7)
    cache_directories.use_private_cache(Path(AGENT_DIRECTORY))
    prune_cache()
    assert list_timestamps() == [1, 2, 3, 4, 6, 7]
