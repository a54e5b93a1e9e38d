"""Parses the names that Canvas and Moodle give to the files of an export."""

import re
from pathlib import Path
from typing import NamedTuple

_CANVAS_NAME = re.compile(
    r"(?P<student>\D+?)(?:[_-]late)?_(?P<id>\d{3,})_(?P<upload>\d{4,})_(?P<file>.+)", re.IGNORECASE
)
_MOODLE_NAME = re.compile(r"(?P<student>.+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)")
_RESUBMISSION_SUFFIX = re.compile(r"-(\d+)(?=\.\w+$)")


class ExportName(NamedTuple):
    student: str
    student_id: str
    file_name: str
    """As exported, without the prefix; empty for a directory of the student's files."""
    original_name: str
    """`file_name` without the number that Canvas appends to a resubmission."""
    version: tuple[int, int] = (0, 0)
    """Greater for a later upload."""


def parse_export_name(path: Path) -> ExportName | None:
    if match := _MOODLE_NAME.fullmatch(path.name):
        file_name = match["file"].strip(".")
        return ExportName(match["student"].strip(), match["id"], file_name, file_name)
    if (match := _CANVAS_NAME.fullmatch(path.name)) and (file_name := match["file"].strip(".")):
        suffix = _RESUBMISSION_SUFFIX.search(file_name)
        version = (int(match["upload"]), int(suffix[1]) if suffix else 0)
        original_name = _RESUBMISSION_SUFFIX.sub("", file_name)
        return ExportName(match["student"], match["id"], file_name, original_name, version)
    return None
