"""The disk cache."""

import logging
import os
import re
from pathlib import Path

import numpy as np
import pytest

from arena.compiler import cache_directories, cache_eviction
from arena.compiler.backend import entry_point
from arena.compiler.kernel import bind_kernel

SEARCH_SCRIPT = """
import arena
from numba.core import event
game = arena.make_game("take_away.py")
with event.install_recorder("numba:compile") as compilations:
    decision = arena.make_agent("minimax:depth=12").decide(game, game.initial())
print(decision.value, len(compilations.buffer) > 0)
"""
INCREMENT_SCRIPT = """
from arena.compiler.kernel import bind_kernel
bind_kernel(lambda _, number: number + 1, object(), 0, compiled=True)
"""
LARGE_ARRAY = np.arange(200_000)


@pytest.fixture
def run_search(run_python):
    """Searches in a new process. Returns the value and whether anything was compiled, as strings."""
    return lambda: run_python("-c", SEARCH_SCRIPT, ARENA_CACHE_DIR="cache").split()


def test_second_run_hits_the_cache_and_edits_invalidate_it(write_game, run_search):
    write_game()
    assert run_search() == ["-999994.0", "True"]
    assert run_search() == ["-999994.0", "False"]
    write_game(max_amount=1)
    assert run_search() == ["999991.0", "True"]
    write_game({"-1 if seat == state.seat": "-1 if seat != state.seat"}, max_amount=1)
    assert run_search() == ["-999991.0", "True"]


def test_recursion_through_a_second_signature_works_in_a_second_run(write_game, run_search):
    write_game({"state.remaining - action": "state.remaining - get_amount(action, 2)"})
    assert {run_search()[0] for _ in range(2)} == {"-999994.0"}


def increment(_, number):
    return number + 1


def decrement(_, number):
    return number - 1


def read_large_array(_, index):
    return LARGE_ARRAY[index]


@pytest.fixture
def load_kernel(monkeypatch, caplog):
    """Calls a kernel with 1, bypassing the in-memory cache. Returns the result and whether it was a hit."""
    monkeypatch.setenv("ARENA_CACHE_DIR", "cache")
    monkeypatch.setattr(cache_directories, "_private_directory", None)
    caplog.set_level(logging.DEBUG, "arena.compiler")

    def load(function=increment):
        monkeypatch.setattr(entry_point, "_entry_points", {})
        caplog.clear()
        return bind_kernel(function, object(), 0, compiled=True)(1), "Cache hit" in caplog.text

    return load


def list_entries(directory="cache/kernels"):
    return sorted(Path(directory).glob("*"))


def test_compilations_are_logged_as_info_and_cache_hits_as_debug(load_kernel, caplog):
    load_kernel()
    miss, compilation = caplog.records
    load_kernel()
    (hit,) = caplog.records
    assert [miss.levelname, compilation.levelname, hit.levelname] == ["INFO", "INFO", "DEBUG"]
    assert miss.message.startswith("Cache miss for increment(object)")
    assert re.fullmatch(r"Compiled increment\(object\) .* in [\d.]+ s", compilation.message)
    assert hit.message.startswith("Cache hit for increment(object)")


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda _: b"",
        lambda contents: contents[:-1],
        lambda contents: contents[:500] + bytes([contents[500] ^ 1]) + contents[501:],
    ],
    ids=["empty", "truncated", "bit_flip"],
)
def test_corrupt_entry_is_recompiled_and_repaired(load_kernel, corrupt):
    load_kernel()
    (entry,) = list_entries()
    entry.write_bytes(corrupt(entry.read_bytes()))
    assert [load_kernel(), load_kernel()] == [(2, False), (2, True)]


def test_entry_of_another_key_is_not_loaded(load_kernel):
    load_kernel(increment)
    load_kernel(decrement)
    first, second = list_entries()
    first_contents = first.read_bytes()
    second.replace(first)
    second.write_bytes(first_contents)
    assert [load_kernel(increment), load_kernel(decrement)] == [(2, False), (0, False)]


def test_unusable_directory_falls_back_to_compilation(load_kernel):
    Path("cache").touch()
    assert [load_kernel(), load_kernel()] == [(2, False), (2, False)]


def test_kernel_with_process_addresses_is_not_stored(load_kernel):
    assert load_kernel(read_large_array) == (1, False)
    assert list_entries() == []


def test_private_cache_loads_from_both_directories_and_stores_in_its_own(load_kernel):
    load_kernel(increment)
    shared_entries = list_entries()
    cache_directories.use_private_cache(Path("private"))
    assert load_kernel(increment) == (2, True)
    assert [load_kernel(decrement), load_kernel(decrement)] == [(0, False), (0, True)]
    assert list_entries() == shared_entries
    assert len(list_entries("private")) == 1


def test_private_entries_are_not_loaded_by_other_processes(load_kernel, monkeypatch):
    cache_directories.use_private_cache(cache_directories.get_agent_cache_directory("a" * 16))
    load_kernel()
    monkeypatch.setattr(cache_directories, "_private_directory", None)
    assert load_kernel() == (2, False)


def test_read_only_directories_are_loaded_and_not_written(load_kernel):
    load_kernel(increment)
    Path("private").mkdir(0o555)
    Path("cache/kernels").chmod(0o555)
    if os.access("private", os.W_OK):
        pytest.skip("directory permissions do not apply to this user")
    cache_directories.use_private_cache(Path("private"))
    assert [load_kernel(increment), load_kernel(decrement)] == [(2, True), (0, False)]
    assert list_entries("private") == []


def test_store_evicts_the_least_recently_loaded_entry(load_kernel, monkeypatch):
    load_kernel(increment)
    (entry,) = list_entries()
    os.utime(entry, (1, 1))
    unused_entry = Path("cache/kernels/unused.kernel")
    unused_entry.write_bytes(entry.read_bytes())
    os.utime(unused_entry, (2, 2))
    monkeypatch.setattr(cache_eviction, "MAX_CACHE_BYTES", 2.5 * entry.stat().st_size)
    load_kernel(increment)
    load_kernel(decrement)
    assert (entry.exists(), unused_entry.exists(), len(list_entries())) == (True, False, 2)


def test_cpu_features_are_part_of_the_key(write_file, run_python):
    write_file("script.py", INCREMENT_SCRIPT)
    run_python("script.py", ARENA_CACHE_DIR="cache")
    run_python("script.py", ARENA_CACHE_DIR="cache", NUMBA_CPU_FEATURES="")
    assert len(list_entries()) == 2
