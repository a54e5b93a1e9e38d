"""Deletes directories that an agent has written to."""

import contextlib
import os
import shutil
from pathlib import Path


def empty_directory(directory: Path) -> None:
    """Delete the contents of `directory`, including subdirectories that were created without permissions."""
    for parent, subdirectories, _ in os.walk(directory):
        for subdirectory in (Path(parent, name) for name in subdirectories):
            if not subdirectory.is_symlink():
                subdirectory.chmod(0o700)
    for entry in directory.iterdir():
        if entry.is_dir(follow_symlinks=False):
            shutil.rmtree(entry)
        else:
            entry.unlink()


def delete_directory(directory: Path) -> None:
    """Delete as much of `directory` as possible."""
    with contextlib.suppress(OSError):
        empty_directory(directory)
    shutil.rmtree(directory, ignore_errors=True)
