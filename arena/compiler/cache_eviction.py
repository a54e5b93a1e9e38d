"""Caps the size of the kernel cache by deleting its least recently used files.

An agent controls the contents of its private directory, so this module opens no file and follows no
symbolic link.
"""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .cache_directories import get_agent_cache_root, get_private_cache_directory, get_shared_cache_directory

ENTRY_SUFFIX = ".kernel"
MAX_CACHE_BYTES = 2**30
MAX_AGENT_BYTES = 2**27
"""The cap on one agent's directory, so that its files cannot displace every other entry."""
MIN_FILE_BYTES = 4096
"""The size charged for a smaller file, which also bounds the file count."""
MAX_CLOCK_SKEW_SECONDS = 60

# `ARENA_CACHE_DIR` may name a directory that has a user's own `agents/`, whose files must be kept.
_AGENT_KEY_PATTERN = re.compile(r"[0-9a-f]{16}")


class _CacheFile(NamedTuple):
    last_use_time: float
    byte_count: int
    path: str


def prune_cache() -> None:
    """Delete files until each agent's directory and the whole cache are within their caps.

    After `use_private_cache`, only the private directory is pruned. A file that cannot be deleted is skipped.
    """
    if private_directory := get_private_cache_directory():
        files = _list_files(private_directory)
        _delete_files(private_directory, files - _select_recent_files(files, MAX_AGENT_BYTES))
        return
    shared_directory = get_shared_cache_directory()
    candidates = {file for file in _list_files(shared_directory) if file.path.endswith(ENTRY_SUFFIX)}
    files_by_directory = {shared_directory: set(candidates)}
    for directory in _list_agent_directories():
        files_by_directory[directory] = _list_files(directory)
        candidates |= _select_recent_files(files_by_directory[directory], MAX_AGENT_BYTES)
    retained_files = _select_recent_files(candidates, MAX_CACHE_BYTES)
    for directory, files in files_by_directory.items():
        _delete_files(directory, files - retained_files)


def _list_agent_directories() -> list[Path]:
    try:
        return [path for path in get_agent_cache_root().iterdir() if _AGENT_KEY_PATTERN.search(path.name)]
    except OSError:
        return []


def _select_recent_files(files: set[_CacheFile], max_bytes: int) -> set[_CacheFile]:
    """Select the most recently used files that fit in `max_bytes`."""
    selected_files = set()
    for file in sorted(files, reverse=True):
        if file.byte_count <= max_bytes:
            selected_files.add(file)
            max_bytes -= file.byte_count
    return selected_files


def _list_files(directory: Path) -> set[_CacheFile]:
    files, max_time = set(), time.time() + MAX_CLOCK_SKEW_SECONDS
    for path, name, directory_fd in _walk_files(directory):
        with suppress(OSError):
            status = os.stat(name, dir_fd=directory_fd, follow_symlinks=False)
            # A read-only load updates only the access time. A future timestamp counts as the oldest.
            last_use_time = max(status.st_atime, status.st_mtime)
            byte_count = max(status.st_size, MIN_FILE_BYTES)
            files.add(_CacheFile(last_use_time if last_use_time <= max_time else 0, byte_count, path))
    return files


def _delete_files(directory: Path, files: set[_CacheFile]) -> None:
    if paths := {file.path for file in files}:
        for path, name, directory_fd in _walk_files(directory):
            if path in paths:
                with suppress(OSError):
                    os.unlink(name, dir_fd=directory_fd)


def _walk_files(directory: Path) -> Iterator[tuple[str, str, int | None]]:
    """Yield each file's path, then its name relative to a descriptor of its parent, and that descriptor.

    The descriptor stays valid if an agent replaces the parent with a symbolic link. Windows has no such
    descriptors, so there only the top level is listed, with absolute names.
    """
    with suppress(OSError):
        if hasattr(os, "fwalk"):
            for parent, _, names, directory_fd in os.fwalk(directory):
                yield from ((f"{parent}/{name}", name, directory_fd) for name in names)
        elif not (directory.is_symlink() or directory.is_junction()):
            yield from ((str(path), str(path), None) for path in directory.iterdir())
