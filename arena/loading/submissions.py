"""Accounts for everything in a directory or zip file of submissions. No code is executed."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from ..errors import InputError, prefix_errors
from ..utils.file_snapshot import resolve_path, use_snapshot
from ..utils.text import escape_line
from .agent_detection import appears_to_define_agent
from .agent_files import is_skipped
from .descriptor import Descriptor, describe_agent
from .entry_selection import (
    DEFAULT_ENTRY_FILE,
    MAX_PYTHON_FILES,
    EntrySelection,
    explain_file_type,
    explain_missing_entry,
    explain_unused_files,
    is_draft,
    is_packed,
    is_python,
    is_test,
    list_files,
    matches_entry_file,
    select_entry,
)
from .export_names import ExportName, parse_export_name
from .notebooks import is_notebook
from .programs import PROGRAM_FILE, is_program_directory
from .registry import AGENTS
from .specs import Spec
from .unpacking import UnpackedFiles, find_common_directory, prune_unpacked_files, write_to_cache
from .zip_files import CLASS_LIMIT, is_metadata, is_zip, list_zip_paths, read_zip

_COURSE_FILE_STEMS = {"readme", "license", "requirements", "index", "roster", "grades"}


class Submission(NamedTuple):
    descriptor: Descriptor
    is_agent: bool
    """Whether it appears to define an agent. Only validation can tell for certain."""
    error: InputError | None = None
    """Why it cannot be entered. Its files are still its own."""
    is_from_directory: bool = True
    path: str = ""
    """The file or directory by which the user knows it."""
    student_id: str = ""
    """The student's id in Canvas or Moodle."""
    unused_files: Mapping[str, str] = MappingProxyType({})
    """The reason why each of the student's other files is not entered."""


def scan_directory(directory: Path, entry_file: str = "") -> list[Submission]:
    """A submission for each student in `directory`, and for each other file or subdirectory."""
    prune_unpacked_files()
    submissions = _scan_class(directory, entry_file)
    if all(each.error and not each.is_agent for each in submissions):
        reasons = "".join(f"; {each.error}" for each in submissions[:10])
        raise InputError(
            f"{directory} holds no Python files and no directory with an {PROGRAM_FILE}{reasons}"
        )
    return submissions


def scan_packed_file(path: Path, entry_file: str = "") -> list[Submission]:
    """The submissions in a notebook, or in the zip file of one student or of a class."""
    prune_unpacked_files()
    if is_zip(path) and (submissions := _scan_class_zip(path, entry_file, needs_export_names=False)):
        return submissions
    submission = _unpack_plain_path(path, entry_file)
    if submission.error:
        raise submission.error
    return [submission._replace(is_from_directory=False)]


def scan_student_directory(path: Path, entry_file: str) -> Submission:
    """One student's submission: used where it is, unless its agent may be in a notebook or a zip file."""
    selection = select_entry(resolve_path(path), entry_file, {})
    is_settled = selection.entry in selection.candidates and (
        not any(map(is_notebook, selection.files))
        or matches_entry_file(selection.entry or Path(), entry_file or DEFAULT_ENTRY_FILE)
    )
    if is_settled or not any(map(is_packed, selection.files)):
        submission = _describe_selection(path, selection, path, {})
    else:
        submission = _unpack_plain_path(path, entry_file)
    if selection.entry and not submission.descriptor.submitted_paths:
        entry = selection.entry.with_suffix("") if is_python(selection.entry) else selection.entry
        submission.descriptor.name = escape_line((path.name / entry).as_posix())
    submission.descriptor.student = escape_line(path.name)
    return submission


def describe_left_out_path(path: Path) -> Submission:
    """Describe what a run left out earlier, so that its files stay hidden from later entrants."""
    if is_python(path) or is_program_directory(path):
        return _describe_source(path)
    is_agent = is_packed(path) or any(map(is_python, list_files(resolve_path(path))))
    return Submission(_describe_unusable_path(path), is_agent)


def list_imported_files(descriptors: Iterable[Descriptor]) -> set[str]:
    return {path for descriptor in descriptors for path in list(descriptor.files)[1:]}


def _describe_source(path: Path) -> Submission:
    """Describe a Python file or a program's directory, even one that cannot be read."""
    try:
        descriptor = describe_agent(Spec(AGENTS.format_path(path)))
    except InputError as error:
        return Submission(_describe_unusable_path(path), True, error, path=str(path))
    is_agent = bool(descriptor.command) or appears_to_define_agent(descriptor.files.values())
    return Submission(descriptor, is_agent, path=str(path))


def _describe_unusable_path(path: Path) -> Descriptor:
    """A descriptor that cannot play, but keeps the file or directory at `path` from other entrants."""
    source = resolve_path(path)
    if source.is_dir():
        return Descriptor(name=path.name, target=str(path), owned_directory=str(source))
    return Descriptor(name=path.stem, target=str(path), main_files=[str(source)])


def _scan_class(directory: Path, entry_file: str) -> list[Submission]:
    paths = _list_directory(directory)
    if sum(map(is_python, paths)) > MAX_PYTHON_FILES:
        raise InputError(f"{directory} holds more than {MAX_PYTHON_FILES:,} Python files, which is the limit")
    submissions: list[Submission] = []
    exports: dict[tuple[str, str], dict[Path, ExportName]] = {}
    for path in paths:
        if name := parse_export_name(path):
            exports.setdefault((name.student, name.student_id), {})[path] = name
            continue
        try:
            submissions += _scan_path(path, entry_file, is_alone=len(paths) == 1)
        except InputError as error:
            submissions.append(_reject_path(path, str(error), path.stem, is_agent=True))
    for (student, student_id), uploads in exports.items():
        latest_path = max(uploads, key=lambda path: uploads[path].version)
        submission = _unpack_student(latest_path, student, uploads, entry_file)
        has_code = any(is_python(path) or is_packed(path) or resolve_path(path).is_dir() for path in uploads)
        submissions.append(submission._replace(is_agent=has_code, student_id=student_id))
    return submissions


def _list_directory(directory: Path) -> list[Path]:
    try:
        names = os.listdir(resolve_path(directory))  # noqa: PTH208 (only the names are needed)
    except OSError as error:
        raise InputError(f"cannot read directory {directory}: {error.strerror}") from None
    return [directory / name for name in sorted(names) if not is_metadata(name)]


def _scan_path(path: Path, entry_file: str, is_alone: bool) -> list[Submission]:
    """Scan one entry of a class's directory. It holds several students only if it is an export."""
    source = resolve_path(path)
    if path.name.startswith("~") or is_skipped(source):
        return [_reject_path(path, "it is hidden or temporary, or is a virtual environment or a stored run")]
    if path.name.startswith("_" if source.is_dir() else "__"):
        return [_reject_path(path, "its name starts with an underscore")]
    if source.is_dir():
        if source.is_symlink() and source.resolve().is_relative_to(source.parent.resolve()):
            return [_reject_path(path, "it is a symbolic link to another entrant's directory", path.name)]
        if _is_export(_list_directory(path)):
            return _scan_class(path, entry_file)
        return [scan_student_directory(path, entry_file)]
    if is_zip(path) and (submissions := _scan_class_zip(path, entry_file, needs_export_names=not is_alone)):
        return submissions
    if is_packed(path):
        return [_unpack_plain_path(path, entry_file)]
    if not is_python(path):
        student = path.name.partition(".")[0]
        is_course_file = student.lower() in _COURSE_FILE_STEMS
        return [_reject_path(path, explain_file_type(path), "" if is_course_file else student)]
    submission = _describe_source(path)
    if is_test(Path(path.name)) and len(submission.descriptor.files) > 1:
        return [_reject_path(path, "it is a test")]
    submission.descriptor.student = escape_line(path.stem)
    return [submission]


def _scan_class_zip(path: Path, entry_file: str, needs_export_names: bool) -> list[Submission]:
    """The submissions in the zip file at `path`; none if it is one student's, or is refused."""
    try:
        names = list_zip_paths(resolve_path(path))
    except InputError:
        return []
    prefix = find_common_directory(names)
    while any(parse_export_name(Path(part)) for part in prefix.parts):
        prefix = prefix.parent
    is_export = _is_export({Path(name.relative_to(prefix).parts[0]) for name in names})
    has_entry_file = any(
        name.parent == prefix
        and (name.name == PROGRAM_FILE or matches_entry_file(name, entry_file or DEFAULT_ENTRY_FILE))
        for name in names
    )
    if not is_export and (needs_export_names or has_entry_file):
        return []
    with prefix_errors(str(path)):
        base_directory = write_to_cache(path, path.name, read_zip(resolve_path(path), CLASS_LIMIT))
    with use_snapshot(str(base_directory), {}):
        submissions = _scan_class(path.name / prefix, entry_file)
    students = [Path(each.descriptor.student) for each in submissions if each.is_agent]
    if not is_export and sum(not (is_draft(name) or is_test(name)) for name in students) < 2:
        return []
    for submission in submissions:
        submission.descriptor.submitted_paths.append(str(resolve_path(path)))
    return submissions


def _is_export(paths: Collection[Path]) -> bool:
    """Whether most of `paths` have exported names. A student's data file may have one by chance."""
    return 2 * sum(parse_export_name(path) is not None for path in paths) > len(paths)


def _unpack_plain_path(path: Path, entry_file: str) -> Submission:
    """Unpack a file or directory that is all of a student's submission."""
    student = path.name if resolve_path(path).is_dir() else path.stem
    name = parse_export_name(path) or ExportName(student, "", path.name, path.name)
    return _unpack_student(path, name.student, {path: name}, entry_file)


def _unpack_student(
    path: Path, student: str, uploads: Mapping[Path, ExportName], entry_file: str
) -> Submission:
    """Unpack the latest version of each of `uploads` into one directory, and select its entry."""
    unpacked, superseded = _unpack_latest_uploads(uploads)
    directory = Path(student.lstrip(".~") or "student")
    try:
        base_directory = write_to_cache(path, directory.name, unpacked.files)
        selection = select_entry(base_directory / directory, entry_file, unpacked.versions)
    except InputError as error:
        submission = _reject_path(path, str(error), is_agent=True)
    else:
        if unpacked.failures and not selection.candidates:
            submission = _reject_path(*next(iter(unpacked.failures.items())), is_agent=True)
        else:
            with use_snapshot(str(base_directory), {}):
                submission = _describe_selection(directory, selection, path, unpacked.origins)
    descriptor = submission.descriptor
    descriptor.name = descriptor.student = escape_line(student)
    descriptor.submitted_paths = [str(resolve_path(upload)) for upload in uploads]
    reasons = {old: f"it is superseded by {new.name}" for old, new in superseded.items()} | unpacked.failures
    if submission.error:
        reasons = dict.fromkeys(uploads, f"{student} has no entrant") | reasons
    unused_files = {str(file): f"{file}: {reason}" for file, reason in reasons.items()}
    unused_files |= submission.unused_files
    unused_files.pop(submission.path, None)
    return submission._replace(unused_files=unused_files)


def _unpack_latest_uploads(uploads: Mapping[Path, ExportName]) -> tuple[UnpackedFiles, dict[Path, Path]]:
    """Return the files, and each superseded file with the one that replaces it."""
    ordered = sorted(uploads, key=lambda path: (uploads[path].version, is_python(path)))
    latest = {uploads[path].original_name.lower() or str(path): path for path in ordered}
    unpacked, superseded = UnpackedFiles(), {}
    for path in ordered:
        name = uploads[path]
        if (replacement := latest[name.original_name.lower() or str(path)]) == path:
            unpacked.add_upload(path, name.original_name, name.version)
        else:
            superseded[path] = replacement
        if name.file_name != name.original_name and not (is_python(path) or is_packed(path)):
            unpacked.add_upload(path, name.file_name, name.version)  # The number may be part of its name.
    return unpacked, superseded | unpacked.replaced


def _describe_selection(
    directory: Path, selection: EntrySelection, path: Path, origins: Mapping[Path, Path]
) -> Submission:
    """The user knows `directory` as `path`, and the files in it by their `origins`."""
    if selection.entry is None:
        error = InputError(f"{path}: {explain_missing_entry(selection)}")
        return Submission(
            _describe_unusable_path(directory), bool(selection.candidates), error, path=str(path)
        )
    submission = _describe_source(directory / selection.entry)
    if not submission.descriptor.command:
        submission.descriptor.owned_directory = str(resolve_path(directory))
    entry_origin = origins.get(selection.entry, path if origins else path / selection.entry)
    used_origins = {entry_origin, *(origins.get(file) for file in selection.imported_files)}
    unused_files = {
        str(origin): f"{origin}: {reason}"
        for file, reason in explain_unused_files(selection).items()
        if (origin := origins.get(file, path / file)) not in used_origins
    }
    return submission._replace(path=str(entry_origin), unused_files=unused_files)


def _reject_path(path: Path, reason: str, student: str = "", is_agent: bool = False) -> Submission:
    descriptor = _describe_unusable_path(path)
    descriptor.student = escape_line(student)
    message = reason if reason.startswith(str(path)) else f"{path}: {reason}"
    return Submission(descriptor, is_agent, InputError(message), path=str(path))
