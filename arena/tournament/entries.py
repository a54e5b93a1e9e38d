"""Expands what a user enters, such as a spec or a directory, into games and submissions."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..loading.descriptor import Descriptor, create_descriptor
from ..loading.entry_selection import is_packed
from ..loading.programs import PROGRAM_FILE, PROGRAM_TARGETS, is_program_directory
from ..loading.registry import AGENTS, GAMES
from ..loading.specs import Spec, parse_spec
from ..loading.submissions import Submission, scan_directory, scan_packed_file
from ..utils.file_snapshot import resolve_path
from .naming import assign_unique_names


class Entrants(NamedTuple):
    entries: object
    base_directory: Path
    """Relative paths in `entries` are resolved against it."""
    keep_state: object = ()
    baselines: Entrants | None = None
    seeding: Sequence[str] = ()
    """The agents of the run that seeds this one, best first."""


def list_entries(entries: object) -> list[object]:
    """Entries as a list: a single one is wrapped, and a mapping becomes ``(label, entry)`` pairs."""
    if isinstance(entries, Mapping):
        return list(entries.items())
    return list(entries) if isinstance(entries, Iterable) and not isinstance(entries, str) else [entries]


def load_games(entries: object, in_process: bool) -> list[Descriptor]:
    descriptors = [create_descriptor(entry, GAMES, in_process) for entry in list_entries(entries)]
    if not descriptors:
        raise InputError("a run needs at least one game")
    assign_unique_names(descriptors, [])
    return descriptors


def scan_entry(entry: object, entry_file: str) -> list[Submission] | None:
    """The submissions in a directory, a notebook or a zip file; None if `entry` is anything else."""
    if not isinstance(entry, str | Path):
        return None
    if is_packed(Path(entry)) and resolve_path(entry).is_file():
        return scan_packed_file(Path(entry), entry_file)
    spec = Spec(str(entry)) if resolve_path(entry).is_dir() else parse_spec(str(entry))
    is_registered = isinstance(entry, str) and spec.target in AGENTS.list_names()
    is_program = (spec.target in PROGRAM_TARGETS and spec.options) or is_program_directory(spec.target)
    if is_registered or is_program:
        return None
    if resolve_path(spec.target).is_dir():
        if spec.label or spec.options:
            raise InputError(f"{entry}: a directory without {PROGRAM_FILE} takes no label or options")
        return scan_directory(Path(spec.target), entry_file)
    if is_packed(Path(spec.target)):
        raise InputError(f"there is no file {entry}; a notebook or zip takes no label or options")
    if not spec.is_file and Path(spec.target).name != spec.target:
        raise InputError(f"{spec.target} is not a directory or a .py file")
    return None


def is_student_directory(entry: str | Path) -> bool:
    is_registered = isinstance(entry, str) and entry in AGENTS.list_names()
    return not is_registered and resolve_path(entry).is_dir() and not is_program_directory(entry)
