"""Reads a class's roster, and finds students in it."""

import codecs
import csv
import io
import re
import unicodedata
from collections import Counter
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..utils.file_snapshot import read_bytes
from ..utils.text import escape_line

_FULL_NAME_COLUMNS = ("name", "fullname", "studentname", "student", "sortablename", "displayname")
_FIRST_NAME_COLUMNS = ("firstname", "first", "givenname", "forename")
_LAST_NAME_COLUMNS = ("lastname", "last", "surname", "familyname")
_CANVAS_PLACEHOLDERS = {"pointspossible", "studenttest", "teststudent"}
_MAX_PERMUTED_WORDS = 4


class _Row(NamedTuple):
    name: str
    cells: list[str]


class Roster:
    """The students of a class.

    Attributes:
        names: One for each row. A duplicate name is followed by a cell that is unique to its row.
    """

    def __init__(self, rows: list[_Row]) -> None:
        name_counts = Counter(row.name for row in rows)
        cell_counts = Counter(cell for row in rows for cell in row.cells)
        self.names: list[str] = []
        self._names_by_key: dict[str, set[str]] = {}
        for name, cells in rows:
            distinct_cell = next((cell for cell in cells if cell and cell_counts[cell] == 1), None)
            is_duplicate = name_counts[name] > 1 and distinct_cell
            self.names.append(escape_line(f"{name} ({distinct_cell})" if is_duplicate else name))
            for key in filter(None, _list_keys(name, cells)):
                self._names_by_key.setdefault(key, set()).add(self.names[-1])

    def find_student(self, name: str, student_id: str = "") -> str | None:
        """The roster's name for a submission's `name` and `student_id`, unless no row or several match."""
        by_name = self._names_by_key.get(_normalize_text(name), set())
        by_id = self._names_by_key.get(_normalize_text(student_id), set())
        matches = by_name & by_id or by_name or by_id
        return next(iter(matches)) if len(matches) == 1 else None


def read_roster(path: str | Path) -> Roster:
    """Read a CSV file with a column of names, or of first and last names. Titles may precede its header."""
    text = _decode_text(read_bytes(path, "roster"))
    if "\0" in text:
        raise InputError(f"roster {path} is not a text file; save it as CSV UTF-8")
    try:
        tables = [_parse_table(text, delimiter) for delimiter in ",;\t|"]
    except csv.Error as error:
        raise InputError(f"roster {path} is not a CSV file: {error}") from None
    headed_tables = [table for table in tables if table]
    if not headed_tables:
        raise InputError(
            f"roster {path} has no header with a column 'name', or with 'first name' and 'last name'"
        )
    # With a single column, a comma is part of a name such as ``Doe, Jane``.
    header, *records = max(headed_tables, key=lambda table: (len(table[0]), -max(map(len, table))))
    columns = _find_name_columns(header)
    rows = []
    for cells in records:
        name = " ".join(cells[index] for index in columns if index < len(cells)).strip()
        if not name and any(cells) and not _is_canvas_note(cells):
            name = next(filter(None, cells))
        if cells != header and _normalize_text(name) not in ("", *_CANVAS_PLACEHOLDERS):
            rows.append(_Row(name, cells))
    if not rows:
        raise InputError(f"roster {path} lists no students")
    return Roster(rows)


def _decode_text(contents: bytes) -> str:
    """Excel writes UTF-16 with a byte-order mark, UTF-8, or Windows-1252."""
    is_utf16 = contents.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return contents.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        return contents.decode("cp1252", errors="replace")


def _parse_table(text: str, delimiter: str) -> list[list[str]]:
    """The rows from the header on; none if `delimiter` gives no header."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    rows = [[unicodedata.normalize("NFC", " ".join(cell.split())) for cell in row] for row in reader]
    return next((rows[index:] for index, row in enumerate(rows) if _find_name_columns(row)), [])


def _find_name_columns(header: list[str]) -> list[int]:
    titles = list(map(_normalize_text, header))
    full, first, last = (
        [titles.index(title) for title in choices if title in titles][:1]
        for choices in (_FULL_NAME_COLUMNS, _FIRST_NAME_COLUMNS, _LAST_NAME_COLUMNS)
    )
    return first + last if first and last else full


def _is_canvas_note(cells: list[str]) -> bool:
    return "Manual Posting" in cells or "Muted" in cells


def _list_keys(name: str, cells: list[str]) -> set[str]:
    """Each cell, the local part of an email address, and the words of `name` in any order."""
    words = name.replace(",", " ").split()
    rotations = [words[index:] + words[:index] for index in range(len(words))]
    orders = permutations(words) if len(words) <= _MAX_PERMUTED_WORDS else rotations
    texts = [*cells, *(cell.partition("@")[0] for cell in cells), *map("".join, orders)]
    return set(map(_normalize_text, texts))


def _normalize_text(text: str) -> str:
    """`text` without case, accents and punctuation, or a number as a spreadsheet may have reformatted it."""
    if number := re.fullmatch(r"0*(\d+)(?:[.,]0+)?", text):
        return number[1]
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
