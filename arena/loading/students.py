"""Gives each submission its student's name, and each student at most one submission."""

import logging
from collections import defaultdict
from pathlib import Path

from ..errors import InputError
from .notebooks import is_notebook
from .roster import Roster
from .submissions import Submission

_logger = logging.getLogger(__name__)


def identify_students(submissions: list[Submission], roster: Roster | None) -> list[Submission]:
    """Rename `submissions` by `roster`, make their names unique, and refuse a student's competing agents."""
    if roster:
        for submission in submissions:
            _apply_roster(submission, roster)
    _disambiguate_names(submissions)
    agent_paths: defaultdict[str, list[Path]] = defaultdict(list)
    for submission in submissions:
        if submission.is_agent and not submission.error and submission.descriptor.student:
            agent_paths[submission.descriptor.student].append(Path(submission.path))
    return [_refuse_competing_agent(each, agent_paths[each.descriptor.student]) for each in submissions]


def _apply_roster(submission: Submission, roster: Roster) -> None:
    descriptor = submission.descriptor
    if name := roster.find_student(descriptor.student, submission.student_id):
        descriptor.name = descriptor.student = name
    elif submission.is_agent:
        _logger.warning("%s matches no single row of the roster, so it keeps its name", submission.path)
    elif not submission.student_id:
        descriptor.student = ""


def _disambiguate_names(submissions: list[Submission]) -> None:
    ids_by_student: defaultdict[str, set[str]] = defaultdict(set)
    exported = [each for each in submissions if each.student_id]
    for submission in exported:
        ids_by_student[submission.descriptor.student].add(submission.student_id)
    for submission in exported:
        descriptor = submission.descriptor
        if len(ids_by_student[descriptor.student]) > 1:
            descriptor.name = descriptor.student = f"{descriptor.student}_{submission.student_id}"


def _refuse_competing_agent(submission: Submission, agent_paths: list[Path]) -> Submission:
    """`agent_paths` are all of the student's. A notebook yields to the Python file of the same name."""
    path = Path(submission.path)
    if path not in agent_paths:
        return submission
    paths = [
        each for each in agent_paths if not is_notebook(each) or each.with_suffix(".py") not in agent_paths
    ]
    if path not in paths:
        reason = f"it is superseded by {path.with_suffix('.py').name}"
    elif len(paths) > 1:
        choices = ", ".join(map(str, paths))
        reason = (
            f"it is ambiguous: {submission.descriptor.student} has more than one agent ({choices}); keep one"
        )
    else:
        return submission
    return submission._replace(error=InputError(f"{path}: {reason}"))
