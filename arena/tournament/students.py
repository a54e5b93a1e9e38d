"""Divides the agents of stored runs into students and reference opponents."""

from collections.abc import Sequence
from typing import NamedTuple

from ..loading.descriptor import Descriptor
from .archive import Archive


class Students(NamedTuple):
    """All names are those of the tables. Excluded names are omitted."""

    entered: list[str]
    absent: dict[str, str]
    """The reason why each of these students has no entrant."""
    references: list[str]
    """The agents that belong to no student."""
    retired: Sequence[str] = ()
    """The versions of students' agents that a later version has replaced in a ladder."""

    @property
    def names(self) -> list[str]:
        return sorted([*self.entered, *self.absent], key=str.casefold)


def find_students(archive: Archive) -> Students:
    """In a run with baselines, every other agent is a student's.

    Otherwise the unlabelled built-ins are the references, unless the run has nothing else.
    """
    is_student: dict[str, bool] = {}
    absent: dict[str, str] = {}
    retired_names: set[str] = set()
    for run in archive.runs:
        baselines = run.manifest.baselines
        for agent in run.manifest.agents:
            is_student[run.get_name(agent.name)] = (
                agent.name not in baselines if baselines else not _is_plain_builtin(agent)
            )
        absent |= {run.get_name(name): reason for name, reason in run.manifest.absent_students.items()}
        if ladder := run.manifest.ladder:
            retired_names.update(
                run.get_name(run.manifest.agents[index].name)
                for indices in ladder.versions.values()
                for index in indices[:-1]
            )
    if not (absent or any(is_student.values())):
        is_student = dict.fromkeys(is_student, True)
    names = [name for name in is_student if name not in archive.excluded_names]
    return Students(
        entered=[name for name in names if is_student[name] and name not in retired_names],
        absent={
            name: reason
            for name, reason in absent.items()
            if name not in is_student and name not in archive.excluded_names
        },
        references=[name for name in names if not is_student[name]],
        retired=[name for name in names if is_student[name] and name in retired_names],
    )


def _is_plain_builtin(agent: Descriptor) -> bool:
    has_label = agent.labelled and agent.name != agent.options  # The name level=3 is its own options.
    return not (agent.isolated or agent.has_user_code or has_label)
