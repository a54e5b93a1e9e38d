"""The directories of the kernel cache. This module does not import Numba.

Entries are pickles, so a process may load only from directories whose writers it trusts: the shared
directory, which no sandboxed agent can write, and its own private directory.
"""

import os
from pathlib import Path

import platformdirs

_private_directory: Path | None = None


def get_shared_cache_directory() -> Path:
    """Return the absolute path of the kernels that every process may load. It may not exist yet."""
    return _get_cache_root() / "kernels"


def get_agent_cache_root() -> Path:
    """Return the parent of every agent's private directory."""
    return _get_cache_root() / "agents"


def get_agent_cache_directory(key: str) -> Path:
    """Return an agent's private directory, which may not exist yet. `key` has at least 16 hex digits."""
    return get_agent_cache_root() / key


def get_submission_cache_root() -> Path:
    """Return the parent of the unpacked submissions, which no sandboxed agent can read."""
    return _get_cache_root() / "unpacked-submissions"


def use_private_cache(directory: Path) -> None:
    """Make this process load from the shared directory and then `directory`, and store only in `directory`.

    A store is skipped if `directory` is read-only.
    """
    global _private_directory
    _private_directory = directory.absolute()


def get_private_cache_directory() -> Path | None:
    """Return the directory that was passed to `use_private_cache`, if any."""
    return _private_directory


def _get_cache_root() -> Path:
    return Path(os.environ.get("ARENA_CACHE_DIR") or platformdirs.user_cache_dir("turn-arena")).absolute()
