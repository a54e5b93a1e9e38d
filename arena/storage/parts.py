"""The files in ``parts/``: for a range of game ids and a table, an Arrow stream and then a checksum."""

import os
import re
from pathlib import Path

import pyarrow as pa

from .checksum import PLACEHOLDER, find_checksum, write_with_checksum

PARTS_DIRECTORY = "parts"
_NAME_PATTERN = re.compile(r"([0-9]{12})-([0-9]{12})\.games")
_END_OF_STREAM = b"\xff\xff\xff\xff\x00\x00\x00\x00"


def get_part_path(directory: Path, ids: range, table: str) -> Path:
    return directory / PARTS_DIRECTORY / f"{ids.start:012}-{ids.stop:012}.{table}"


def list_part_ids(directory: Path) -> list[range]:
    """The game ids in the name of each part, in order. Files with other names are ignored."""
    matches = (_NAME_PATTERN.fullmatch(path.name) for path in sorted(directory.glob(f"{PARTS_DIRECTORY}/*")))
    ranges = (range(int(match[1]), int(match[2])) for match in matches if match)
    return [ids for ids in ranges if ids and get_part_path(directory, ids, "games").is_file()]


def write_part(path: Path, rows: pa.Table, salt: str) -> None:
    with write_with_checksum(path, salt) as file:
        options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
        with pa.ipc.new_stream(file, rows.schema, options=options) as stream:
            stream.write_table(rows)
        file.write(PLACEHOLDER.encode())


def read_part(path: Path) -> pa.Table:
    with pa.OSFile(str(path)) as file:
        return pa.ipc.open_stream(file, options=pa.ipc.IpcReadOptions(use_threads=False)).read_all()


def is_truncated(path: Path, requires_checksum: bool) -> bool:
    """Whether the part is missing or lacks its end. One with a corrupt end is damaged, not truncated."""
    if not path.is_file():
        return True
    with path.open("rb") as file:
        if find_checksum(file):
            return False
        file.seek(max(file.seek(0, os.SEEK_END) - len(_END_OF_STREAM) - len(PLACEHOLDER), 0))
        tail = file.read()
    if not requires_checksum:
        return not tail.endswith(_END_OF_STREAM)
    # Rows may contain the bytes of `_END_OF_STREAM`, but they are not followed by a checksum's text.
    has_checksum_text = b"arena" in tail or b"crc32" in tail
    return not (tail.startswith(_END_OF_STREAM) and has_checksum_text)
