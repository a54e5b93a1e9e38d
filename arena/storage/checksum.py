"""A checksum that a file carries within itself, so that one rename replaces both.

The writer puts `PLACEHOLDER` near the end of the file, wherever the file's format allows free text. Its
digits then become the CRC-32 of every other byte, so a Parquet footer is covered as well as the data.

The CRC also covers a salt that is not in the file, so that a file from another run fails verification.
"""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError
from ..utils.atomic_write import write_atomically

PLACEHOLDER = "arena-crc32:00000000"
_PATTERN = re.compile(rb"(?s:.*)arena-crc32:([0-9a-f]{8})")
_TAIL_BYTES = 4096
_BLOCK_BYTES = 2**20


class DamagedFileError(InputError):
    """A file of a run differs from what Arena wrote."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} is damaged: {' '.join(str(cause).split())}")


@contextmanager
def write_with_checksum(path: Path, salt: str = "") -> Iterator[BinaryIO]:
    """Like `write_atomically`. The block must write `PLACEHOLDER` within the last `_TAIL_BYTES`."""
    with write_atomically(path) as file:
        yield file
        offsets = find_checksum(file)
        assert offsets is not None
        digits = _compute_checksum(file, offsets, salt)
        file.seek(offsets.start)
        file.write(digits)


def verify_checksum(path: Path, is_required: bool, salt: str = "") -> None:
    """Raise `DamagedFileError` if the checksum of `path` is wrong, or is absent although `is_required`."""
    with path.open("rb") as file:
        if offsets := find_checksum(file):
            file.seek(offsets.start)
            if file.read(len(offsets)) != _compute_checksum(file, offsets, salt):
                other_cause = ", or it is another run's file" if salt else ""
                raise DamagedFileError(path, f"its contents do not match its checksum{other_cause}")
        elif is_required:
            raise DamagedFileError(path, "it has no checksum, so it was truncated or rewritten")


def find_checksum(file: BinaryIO) -> range | None:
    """The offsets of the checksum's digits, or None if `file` has none."""
    tail_offset = file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
    match = _PATTERN.match(file.read())
    return range(tail_offset + match.start(1), tail_offset + match.end(1)) if match else None


def _compute_checksum(file: BinaryIO, excluded_offsets: range, salt: str) -> bytes:
    checksum = zlib.crc32(salt.encode())
    file.seek(0)
    for offset in range(0, excluded_offsets.start, _BLOCK_BYTES):
        checksum = zlib.crc32(file.read(min(_BLOCK_BYTES, excluded_offsets.start - offset)), checksum)
    file.seek(excluded_offsets.stop)
    return b"%08x" % zlib.crc32(file.read(), checksum)
