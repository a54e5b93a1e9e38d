"""Finds the TOML files that a TOML file names, so that a run's snapshot holds them too."""

import contextlib
import tomllib
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..utils.file_snapshot import is_file, read_bytes, read_text

MAX_TOML_LENGTH = 1_000_000


def is_toml(path: str | Path) -> bool:
    """Whether `path` has the suffix ``.toml``, in any letter case."""
    return str(path).lower().endswith(".toml")


def snapshot_toml_includes(path: str) -> None:
    """Read each TOML file whose path, relative to the TOML file `path`, is a value in one of its tables."""
    # The game or agent that loads `path` reports its errors.
    with contextlib.suppress(InputError, tomllib.TOMLDecodeError, RecursionError):
        if len(text := read_text(path, "file")) > MAX_TOML_LENGTH:
            return
        for value in _iterate_strings(tomllib.loads(text)):
            if is_toml(value) and is_file(included_path := Path(path).parent / value):
                read_bytes(included_path, "file")


def _iterate_strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value.strip()
    elif isinstance(value, dict):
        for item in value.values():
            yield from _iterate_strings(item)
