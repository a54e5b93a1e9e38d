"""Random pseudonyms for students, and the private key file that maps them to names."""

import csv
import secrets
from collections.abc import Collection, Mapping
from pathlib import Path

from ..errors import InputError
from ..tournament.archive import Archive
from ..tournament.students import find_students
from ..utils.file_snapshot import read_text
from ..utils.lazy_imports import pd
from .output_file import write_output_file
from .tables import format_csv

KEY_FILE = "private-key.csv"
_COLUMNS = ["pseudonym", "agent"]


def list_private_names(archive: Archive) -> list[str]:
    """Return the names that identify a student."""
    students = find_students(archive)
    return [*students.names, *students.retired]


def assign_pseudonyms(names: Collection[str], key_path: Path) -> dict[str, str]:
    """Return each name's pseudonym. Those in the file `key_path` are kept, and new ones are added to it."""
    key = extend_key(read_key(key_path), names)
    rows = sorted((pseudonym, name) for name, pseudonym in key.items())
    write_output_file(key_path, format_csv(pd.DataFrame(rows, columns=_COLUMNS)), is_private=True)
    return {name: key[name] for name in names}


def extend_key(key: Mapping[str, str], names: Collection[str]) -> dict[str, str]:
    """Return a copy of `key` with a random pseudonym for each of `names` that it lacks."""
    key = dict(key)
    for name in names:
        if f"'{name}" in key and name not in key:  # `format_csv` escaped it.
            key[name] = key.pop(f"'{name}")
    digit_count = len(str(len(key) + len(names))) + 2
    used_names = {*key.values(), *names}
    for name in names:
        while name not in key:
            pseudonym = f"entrant-{secrets.randbelow(10**digit_count):0{digit_count}}"
            if pseudonym not in used_names:
                key[name] = pseudonym
                used_names.add(pseudonym)
    return key


def read_key(path: Path) -> dict[str, str]:
    """Return the pseudonym of each name in the key file `path`, which need not exist."""
    if not path.exists():
        return {}
    rows = list(filter(None, csv.reader(read_text(path, "key file").splitlines())))
    if rows[:1] != [_COLUMNS] or not all(len(row) == len(_COLUMNS) and all(row) for row in rows):
        raise InputError(f"{path} is not a key file: it needs exactly the columns {' and '.join(_COLUMNS)}")
    key = {name: pseudonym for pseudonym, name in rows[1:]}
    if len(set(key.values())) < len(rows) - 1:
        raise InputError(f"the key file {path} repeats a pseudonym or an agent")
    return key
