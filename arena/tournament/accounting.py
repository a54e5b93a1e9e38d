"""Records the files that are left out of a run, and the students who have no entrant."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from ..loading.descriptor import Descriptor
from ..loading.submissions import Submission, list_imported_files
from ..utils.text import escape_line
from .manifest import RunManifest

NO_SUBMISSION = "on the roster, but sent nothing"


class NoAgentError(InputError):
    """A file can be imported, but defines no agent."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} has no agent; it needs a function act(turn), or a class with one")


type ValidationResult = list[Descriptor] | InputError


def record_left_out(
    manifest: RunManifest,
    submissions: list[Submission],
    results: list[ValidationResult],
    course_files: Iterable[str],
) -> None:
    """Add each submission that is neither entered nor a helper to `left_out`, and remove the entered ones.

    `course_files` are absolute paths that the run itself uses, such as the game's file.
    """
    entrants = [entrant for result in results if isinstance(result, list) for entrant in result]
    helper_files = list_imported_files(each.descriptor for each in submissions)
    helper_files.update(course_files, *(entrant.data_files for entrant in entrants))
    helper_paths = {path for file in map(Path, helper_files) for path in (file, *file.parents)}
    for submission, result in zip(submissions, results, strict=True):
        descriptor, path = submission.descriptor, submission.path or submission.descriptor.target
        if isinstance(result, list):
            for entered_path in (path, *map(str, Path(path).parents)):
                manifest.left_out.pop(escape_line(entered_path), None)
        elif _is_helper(submission, result, helper_paths):
            continue
        else:
            reason = str(result) if path in str(result) else f"{path}: {result}"
            manifest.left_out[escape_line(path)] = reason
            has_reason = manifest.absent_students.get(descriptor.student, NO_SUBMISSION) != NO_SUBMISSION
            if descriptor.student and (submission.is_agent or not has_reason):
                manifest.absent_students[descriptor.student] = reason
        manifest.left_out |= {escape_line(file): reason for file, reason in submission.unused_files.items()}


def record_absent_students(
    manifest: RunManifest, entrants: list[Descriptor], roster_names: list[str]
) -> None:
    """Add the students of the roster who sent nothing to `manifest`, and remove those with an entrant."""
    present_students = {entrant.student or entrant.name for entrant in entrants}
    reasons = dict.fromkeys(roster_names, NO_SUBMISSION) | manifest.absent_students
    manifest.absent_students = {name: reasons[name] for name in reasons if name not in present_students}


def _is_helper(submission: Submission, error: InputError, helper_paths: set[Path]) -> bool:
    descriptor = submission.descriptor
    has_no_agent = isinstance(error, NoAgentError) or (submission.error and not submission.is_agent)
    paths = descriptor.submitted_paths or [descriptor.owned_directory or descriptor.main_files[0]]
    return bool(has_no_agent) and not helper_paths.isdisjoint(map(Path, paths))
