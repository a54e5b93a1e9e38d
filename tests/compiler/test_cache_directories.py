from pathlib import Path

from arena.compiler.cache_directories import get_agent_cache_directory, get_shared_cache_directory


def test_directories_are_absolute_and_under_the_configured_root(monkeypatch):
    monkeypatch.setenv("ARENA_CACHE_DIR", "cache")
    assert get_shared_cache_directory() == Path.cwd() / "cache/kernels"
    assert get_agent_cache_directory("key") == Path.cwd() / "cache/agents/key"


def test_import_does_not_load_numba(run_python):
    script = "import sys, arena.compiler.cache_directories; print('numba' in sys.modules)"
    assert run_python("-c", script).strip() == "False"
