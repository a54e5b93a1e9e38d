"""Writes to the path that the user chose."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError
from ..utils.atomic_write import write_atomically


@contextmanager
def open_output_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` atomically, or raise `InputError`."""
    try:
        with write_atomically(path) as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def write_output_file(path: Path, text: str, is_private: bool = False) -> Path:
    """Replace `path` atomically, or raise `InputError`. Only its owner can read a private file."""
    with open_output_file(path) as file:
        if is_private:
            Path(file.name).chmod(0o600)
        file.write(text.encode(errors="replace"))
    return path
