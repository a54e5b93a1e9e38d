"""Atomic file replacement."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file that replaces `path` after it is synced to disk. An error discards it."""
    temporary_path = get_temporary_path(path)
    try:
        with temporary_path.open("w+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary_path.replace(path)
        sync_directory(path.parent)
    finally:
        temporary_path.unlink(missing_ok=True)


def get_temporary_path(path: Path) -> Path:
    """The file that `write_atomically` leaves in place of `path` if its process is killed."""
    return path.with_name(f".{path.name}.tmp")


def create_directory(directory: Path) -> None:
    """Create `directory` if it is missing, and sync its entry in its parent."""
    if not directory.is_dir():
        directory.mkdir(exist_ok=True)
        sync_directory(directory.parent)


def sync_directory(directory: Path) -> None:
    """Make the entries of `directory` survive a power failure, where the system supports that."""
    if sys.platform == "win32" or not os.access(directory, os.R_OK):
        return
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):
            raise
    finally:
        os.close(descriptor)
