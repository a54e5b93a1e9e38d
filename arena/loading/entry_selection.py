"""Selects the one file or program that is entered from a student's directory. No code is executed."""

import contextlib
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..utils.file_snapshot import use_snapshot
from .agent_detection import appears_to_define_agent
from .agent_files import is_skipped
from .importer import collect_sources
from .notebooks import is_notebook
from .programs import PROGRAM_FILE
from .zip_files import is_metadata, is_zip

DEFAULT_ENTRY_FILE = "agent.py"
MAX_PYTHON_FILES = 2000

_TEST_WORDS = {"test", "tests", "conftest"}
_DRAFT_WORDS = {"draft", "drafts", "old", "backup", "bak", "copy", "scratch", "tmp", "temp", "untitled"}
_SOURCE_SUFFIXES = {".java", ".jar", ".c", ".cc", ".cpp", ".cs", ".go", ".js", ".ts", ".rs", ".kt", ".rb"}
_ARCHIVE_SUFFIXES = {".rar", ".7z", ".tar", ".tgz"}


class FileVersion(NamedTuple):
    zip_count: int = 0
    """The zip files uploaded up to this file. One that holds an agent is a complete resubmission."""
    upload: tuple[int, int] = (0, 0)


class EntrySelection(NamedTuple):
    """All paths are relative to the student's directory."""

    entry: Path | None
    """A Python file, or a program's directory; None if there is none, or several."""
    candidates: list[Path]
    """What appears to be an agent and could not be ruled out."""
    files: list[Path]
    imported_files: set[Path]


def select_entry(directory: Path, entry_file: str, versions: Mapping[Path, FileVersion]) -> EntrySelection:
    """Prefer `entry_file`, then what is no test, draft or imported module, then the latest version."""
    files = list_files(directory)
    programs = [file.parent for file in files if file.name == PROGRAM_FILE]
    files = [file for file in files if not any(map(file.is_relative_to, programs))]
    modules = [file for file in files if is_python(file) and not file.name.startswith("__")]
    if len(modules) > MAX_PYTHON_FILES:
        raise InputError(f"it holds more than the limit of {MAX_PYTHON_FILES:,} Python files")
    sources = {module: _read_sources(directory, module) for module in modules}
    imports = {module: set(sources[module]) - {module} for module in modules}
    agents = [
        module
        for module in modules
        if not sources[module] or appears_to_define_agent(sources[module].values())
    ]
    named = [module for module in modules if entry_file and matches_entry_file(module, entry_file)]
    candidates = named or [*programs, *agents]
    candidates = _prefer(candidates, lambda path: not is_test(path))
    candidates = _select_greatest(candidates, lambda path: (versions.get(path, FileVersion()).zip_count,))
    candidates = _prefer(
        candidates, lambda path: path in programs or matches_entry_file(path, DEFAULT_ENTRY_FILE)
    )
    candidates = _prefer(candidates, lambda path: not is_draft(path))
    helpers = {file for candidate in candidates for file in imports.get(candidate, ())}
    candidates = _prefer(candidates, lambda path: path not in helpers)
    candidates = _select_greatest(candidates, lambda path: versions.get(path, FileVersion()).upload)
    candidates = _prefer(
        candidates,
        lambda path: len(path.parts) == 1 and (path in named or matches_entry_file(path, DEFAULT_ENTRY_FILE)),
    )
    # Only validation can tell whether a file creates its agent dynamically, or why it has none.
    choices = candidates or _prefer(modules, lambda path: matches_entry_file(path, DEFAULT_ENTRY_FILE))
    entry = choices[0] if len(choices) == 1 else None
    return EntrySelection(entry, candidates, files, imports.get(entry, set()) if entry else set())


def explain_unused_files(selection: EntrySelection) -> dict[Path, str]:
    """The reason why each source file is neither the entry nor one of its modules. Any other file is data."""
    reasons = {}
    for file in selection.files:
        if file == selection.entry or file in selection.imported_files or file.name == "__init__.py":
            continue
        if is_python(file) or is_notebook(file) or _is_unsupported_source(file):
            kind = "is a test" if is_test(file) else "is an unused file or a draft"
            reasons[file] = f"it {kind}; the student's entry is {selection.entry}"
    return reasons


def explain_missing_entry(selection: EntrySelection) -> str:
    if selection.candidates:
        names = ", ".join(path.as_posix() for path in selection.candidates)
        return (
            f"it is ambiguous, with more than one agent ({names}); "
            f"keep one, name it {DEFAULT_ENTRY_FILE}, or pass --entry-file NAME"
        )
    if not selection.files:
        return "it is empty"
    source = next(filter(_is_unsupported_source, selection.files), None)
    names = ", ".join(map(Path.as_posix, selection.files[:10])) + ", ..." * (len(selection.files) > 10)
    return f"it has no agent in {names}" + (f"; {source}: {explain_file_type(source)}" if source else "")


def explain_file_type(path: Path) -> str:
    """Why the file at `path` cannot be an entrant."""
    suffixes = [suffix.lower() for suffix in path.suffixes]
    if ".py" in suffixes:
        return f"its name ends in {path.suffix}; rename it to end in .py"
    if not _SOURCE_SUFFIXES.isdisjoint(suffixes):
        return f"a program in another language needs a directory with an {PROGRAM_FILE}"
    if not _ARCHIVE_SUFFIXES.isdisjoint(suffixes):
        return "zip is the only archive format that is read"
    return "it is not a Python file, a notebook or a zip file, and no entrant uses it"


def list_files(directory: Path) -> list[Path]:
    """The files under `directory`, relative to it, without hidden ones and virtual environments."""
    files = []
    for parent, subdirectories, names in os.walk(directory):
        subdirectories[:] = [
            name for name in subdirectories if not (is_metadata(name) or is_skipped(Path(parent, name)))
        ]
        relative_parent = Path(parent).relative_to(directory)
        files += [relative_parent / name for name in names if name[0] != "." and not is_metadata(name)]
    return sorted(files)


def matches_entry_file(path: Path, entry_file: str) -> bool:
    """Whether `path` ends with `entry_file`, in any case and with any suffix."""
    if not path.name:
        return False
    actual, expected = (Path(str(each).lower()).with_suffix("").parts for each in (path, entry_file))
    return actual[-len(expected) :] == expected


def is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def is_test(path: Path) -> bool:
    return not _TEST_WORDS.isdisjoint(_list_words(path))


def is_draft(path: Path) -> bool:
    return not _DRAFT_WORDS.isdisjoint(_list_words(path))


def is_packed(path: Path) -> bool:
    return is_zip(path) or is_notebook(path)


def _is_unsupported_source(path: Path) -> bool:
    return not (is_python(path) or {".py", *_SOURCE_SUFFIXES, *_ARCHIVE_SUFFIXES}.isdisjoint(path.suffixes))


def _list_words(path: Path) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(path))]


def _prefer(paths: list[Path], predicate: Callable[[Path], bool]) -> list[Path]:
    """Those of `paths` that satisfy `predicate`, or all if none does."""
    return list(filter(predicate, paths)) or paths


def _select_greatest(paths: list[Path], key: Callable[[Path], tuple[int, ...]]) -> list[Path]:
    maximum = max(map(key, paths), default=None)
    return [path for path in paths if key(path) == maximum]


def _read_sources(directory: Path, module: Path) -> dict[Path, bytes]:
    """`module` and then what it imports; empty if one of them cannot be read."""
    with contextlib.suppress(InputError), use_snapshot(str(directory), {}):
        sources = collect_sources(directory / module).values()
        return {path.relative_to(directory): source for path, source in sources}
    return {}
