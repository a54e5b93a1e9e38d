"""Polls files for changes. Unlike the system's notifications, that works on network file systems too."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import NamedTuple


class _Observation(NamedTuple):
    signature: tuple[int, int, int]
    """The size, the modification time and the status change time, which no copy can preserve."""
    first_time: float
    """When `signature` was first seen, on this machine's monotonic clock."""


class FileWatcher:
    """Watches the files at and under `roots`. A file is stable once unchanged for `stable_time` seconds."""

    def __init__(self, roots: list[Path], stable_time: float, is_ignored: Callable[[Path], bool]) -> None:
        self._roots, self._stable_time, self._is_ignored = roots, stable_time, is_ignored
        self._observations: dict[Path, _Observation] = {}
        self.stable_files: dict[Path, _Observation] = {}
        """The latest stable state of each file, as of the last poll."""
        self.unstable_paths: set[Path] = set()
        """The files that were not stable at the last poll, and the directories that hold them."""

    def poll_files(self) -> None:
        observations, now = {}, monotonic()
        for path in self._iterate_files():
            with suppress(OSError):
                status = path.stat()
                signature = status.st_size, status.st_mtime_ns, status.st_ctime_ns
                previous = self._observations.get(path)
                is_same = previous is not None and previous.signature == signature
                observations[path] = self._observations[path] if is_same else _Observation(signature, now)
        unstable = {path for path, each in observations.items() if now - each.first_time < self._stable_time}
        self.stable_files = {
            path: self.stable_files[path] if path in unstable else each
            for path, each in observations.items()
            if path not in unstable or path in self.stable_files
        }
        self.unstable_paths = {each for path in unstable for each in (path, *path.parents)}
        self._observations = observations

    def _iterate_files(self) -> Iterator[Path]:
        visited: set[Path] = set()
        for root in self._roots:
            if root.is_file():
                yield root
            for parent, subdirectories, names in os.walk(root, followlinks=True):
                if (real_path := Path(parent).resolve()) in visited:
                    subdirectories.clear()
                    continue
                visited.add(real_path)
                subdirectories[:] = [
                    name
                    for name in sorted(subdirectories)
                    if not self._is_ignored(path := Path(parent, name))
                    and (Path(parent) == root or not path.is_symlink())
                ]
                yield from (Path(parent, name) for name in names if not name.startswith("."))
