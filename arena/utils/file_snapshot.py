"""Reads user files from disk or from a run's snapshot.

A run reads each file once. Every later read, in any process on any machine, uses the snapshot, so editing
a file does not affect a run in progress and a cluster needs no shared file system.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError

MAX_FILE_BYTES = 256 * 2**20


class _Snapshot(NamedTuple):
    base_directory: str
    files: dict[str, bytes]
    """File contents by absolute path."""


_active_snapshot: ContextVar[_Snapshot | None] = ContextVar("active_snapshot", default=None)
_mirror_root: Path | None = None


def get_mirrored_path(root: Path, path: str | Path) -> Path:
    """The copy of the absolute `path` in a tree beneath `root` that mirrors the file system."""
    return root / Path(path).drive.strip(":\\/") / Path(path).relative_to(Path(path).anchor)


def use_mirror(root: Path) -> None:
    """Declare that this process runs in a copy of an agent's files beneath `root`."""
    global _mirror_root
    _mirror_root = root


def get_readable_path(path: Path) -> Path:
    """The copy of the absolute `path` if this process runs in a mirror that has one, and otherwise `path`."""
    return copy if _mirror_root and (copy := get_mirrored_path(_mirror_root, path)).exists() else path


@contextmanager
def use_snapshot(base_directory: str, files: dict[str, bytes]) -> Iterator[None]:
    """Resolve paths against `base_directory` and read from `files`, adding each file read from disk."""
    token = _active_snapshot.set(_Snapshot(base_directory, files))
    try:
        yield
    finally:
        _active_snapshot.reset(token)


def resolve_path(path: str | Path) -> Path:
    """Return the absolute, normalized form of `path`, without following symbolic links."""
    snapshot = _active_snapshot.get()
    base_directory = snapshot.base_directory if snapshot else Path.cwd()
    expanded_path = os.path.expanduser(path)  # noqa: PTH111 (it never raises)
    return Path(os.path.normpath(Path(base_directory, expanded_path)))


def is_file(path: str | Path) -> bool:
    """Whether `path` is a file in the active snapshot or on disk."""
    absolute_path = str(resolve_path(path))
    return absolute_path in _get_files() or os.path.isfile(absolute_path)  # noqa: PTH113 (it never raises)


def read_bytes(path: str | Path, kind: str) -> bytes:
    """Read a file, or raise an `InputError` that describes it as `kind`."""
    files, key = _get_files(), str(resolve_path(path))
    if key not in files:
        # An agent's own code names its data relative to the copy in which it runs.
        absolute_path = Path(path).expanduser().absolute() if _mirror_root else Path(key)
        try:
            if absolute_path.exists() and not absolute_path.is_file():
                raise InputError(f"{kind} {path} is not a file")
            if absolute_path.stat().st_size > MAX_FILE_BYTES:
                raise InputError(f"{kind} {path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
            files[key] = absolute_path.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {kind} {path}: {error.strerror}") from None
    return files[key]


def read_text(path: str | Path, kind: str) -> str:
    """Read a UTF-8 file and strip any byte-order mark. Errors describe the file as `kind`."""
    try:
        return read_bytes(path, kind).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{kind} {path} is not UTF-8 text; save it as UTF-8") from None


def _get_files() -> dict[str, bytes]:
    snapshot = _active_snapshot.get()
    return snapshot.files if snapshot else {}
