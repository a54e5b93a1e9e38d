"""Validates each submission, with only its own files, and enters its agents."""

import logging
import os
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import msgspec

from ..core.agent import Agent
from ..core.capabilities import validate_memory_limit
from ..errors import InputError, make_unknown_name_error, prefix_errors
from ..isolation.inspection import EntrantInspector, LocalInspector
from ..isolation.isolated_player import IsolatedPlayer
from ..isolation.pool import MAX_PROCESSES, AgentProcessPool
from ..loading.agent_files import collect_own_files, list_private_paths, withhold_files
from ..loading.descriptor import PICKLED, Descriptor, create_descriptor, describe_withheld_file
from ..loading.export_names import parse_export_name
from ..loading.ownership import FilePolicy
from ..loading.registry import AGENTS
from ..loading.roster import Roster, read_roster
from ..loading.students import identify_students
from ..loading.submissions import Submission, describe_left_out_path, scan_student_directory
from ..loading.sweeps import expand_sweeps
from ..match.forfeits import ForfeitError
from ..utils.file_snapshot import resolve_path
from ..utils.progress import create_progress_bar
from ..utils.text import escape_line
from .accounting import NoAgentError, ValidationResult, record_absent_students, record_left_out
from .entries import is_student_directory, list_entries, scan_entry
from .manifest import RunManifest
from .naming import assign_unique_names

_logger = logging.getLogger(__name__)


class EntrantLoader:
    """Validates each user's agent in a process of its own, which the pool then keeps for the run."""

    def __init__(self, manifest: RunManifest, pool: AgentProcessPool) -> None:
        self._manifest, self._pool = manifest, pool
        self._games, self._existing = manifest.games, manifest.agents
        self._in_process = manifest.config.in_process
        self._started_players: list[IsolatedPlayer] = []

    @cached_property
    def _roster(self) -> Roster | None:
        return read_roster(path) if (path := self._manifest.config.roster) else None

    def load_entrants(
        self, entries: object, progress: bool | None, keep_state: Iterable[str] = ()
    ) -> list[Descriptor]:
        """An agent that is named explicitly must work. One found in a directory is left out if it fails."""
        single_entries = [each for entry in list_entries(entries) for each in expand_sweeps(entry)]
        submissions = [each for entry in single_entries for each in self._expand_entry(entry)]
        results = self._validate_submissions(submissions, progress)
        entrants = [entrant for result in results if isinstance(result, list) for entrant in result]
        course_files = [self._manifest.config.roster, *(path for game in self._games for path in game.files)]
        record_left_out(self._manifest, submissions, results, course_files)
        roster_names = self._roster.names if not self._manifest.stages and self._roster else []
        record_absent_students(self._manifest, [*self._existing, *entrants], roster_names)
        entrants = [new for new in entrants if not any(_is_same_entrant(new, old) for old in self._existing)]
        entered_students = {old.student for old in self._existing if old.student}
        if repeated := [new for new in entrants if new.submitted_paths and new.student in entered_students]:
            names = "; ".join(new.student for new in repeated)
            _logger.warning("already entered, so not added (--replace enters a resubmission): %s", names)
            entrants = [new for new in entrants if new not in repeated]
        assign_unique_names(entrants, self._existing)
        entrants_by_name = {entrant.name: entrant for entrant in entrants}
        for name in keep_state:
            if name not in entrants_by_name:
                raise make_unknown_name_error("agent in keep_state", name, entrants_by_name)
            entrants_by_name[name].keep_state = True
        for player in self._started_players:
            if entrants_by_name.get(player.descriptor.name) is player.descriptor:
                self._pool.add_player(player)
            else:
                player.close()
        _logger.info("Entered %d agents and left out %d", len(entrants), len(self._manifest.left_out))
        return entrants

    def _expand_entry(self, entry: object) -> list[Submission]:
        if (submissions := scan_entry(entry, self._manifest.config.entry_file)) is not None:
            return identify_students(submissions, self._roster)
        descriptor = create_descriptor(entry, AGENTS, self._in_process)
        if descriptor.working_directory and not descriptor.labelled and self._roster:
            export = parse_export_name(Path(descriptor.target))
            keys = (export.student, export.student_id) if export else (descriptor.name,)
            descriptor.student = self._roster.find_student(*keys) or ""
            descriptor.name = descriptor.student or descriptor.name
        return [Submission(descriptor, True, is_from_directory=False)]

    def _validate_submissions(
        self, submissions: list[Submission], progress: bool | None
    ) -> list[ValidationResult]:
        """No code runs with a file of another presumed agent, or is entered with one of a validated agent."""
        file_owners = [*self._existing, *self._list_left_out_agents()]
        file_owners += [each.descriptor for each in submissions if each.is_agent]
        self._pool.add_private_paths(list_private_paths(file_owners))
        policy = self._create_policy(file_owners)
        link_policy = self._create_policy(each for each in file_owners if not _is_link(each))
        submissions = [_collect_files(each, policy, link_policy) for each in submissions]
        results = self._validate_in_parallel(submissions, progress)

        discovered = [
            result[0]
            for submission, result in zip(submissions, results, strict=True)
            if isinstance(result, list) and not submission.is_agent
        ]
        if discovered:
            policy = self._create_policy([*file_owners, *discovered])
            for index, submission in enumerate(submissions):
                if (descriptor := withhold_files(submission.descriptor, policy)) is not submission.descriptor:
                    results[index] = self._validate_submission(submission._replace(descriptor=descriptor))
        if submissions:
            self._existing[:] = [withhold_files(each, policy) for each in self._existing]
        return results

    def _list_left_out_agents(self) -> list[Descriptor]:
        """The agents that an earlier stage of the run left out."""
        base_directories = {each.base_directory for each in self._existing if not each.submitted_paths}
        base_directories.add(".")
        paths = {
            resolve_path(Path(base, name)) for base in base_directories for name in self._manifest.left_out
        }
        submissions = [describe_left_out_path(path) for path in paths if path.exists()]
        return [each.descriptor for each in submissions if each.is_agent]

    def _create_policy(self, file_owners: Iterable[Descriptor]) -> FilePolicy:
        config = self._manifest.config
        if config.roster:
            file_owners = [
                *file_owners,
                Descriptor(name="roster", target="roster", submitted_paths=[config.roster]),
            ]
        return FilePolicy(
            file_owners, self._games, config.allow_read, config.sandbox and not config.in_process
        )

    def load_replacement(self, name: str, entry: object) -> Descriptor:
        """The one agent in `entry`, which must work, named `name`."""
        if isinstance(entry, str | Path) and is_student_directory(entry):
            submissions = [scan_student_directory(Path(entry), self._manifest.config.entry_file)]
        else:
            submissions = self._expand_entry(entry)
        results = self._validate_submissions(submissions, progress=False)
        agents = [agent for result in results if isinstance(result, list) for agent in result]
        for player in self._started_players:
            player.close()
        if len(agents) != 1:
            details = [agent.name for agent in agents] or map(str, results)
            raise InputError(f"{entry} must hold one agent, not {len(agents)}: {'; '.join(details)}")
        return msgspec.structs.replace(agents[0], name=name, labelled=True)

    def load_opponent(self, descriptor: Descriptor) -> Descriptor:
        """The one agent in `descriptor`, which must work. The pool keeps the process that validated it."""
        (agents,) = self._validate_submissions([Submission(descriptor, True, is_from_directory=False)], False)
        for player in self._started_players:
            self._pool.add_player(player)
        assert isinstance(agents, list)  # Only the error of an agent from a directory is returned.
        if len(agents) != 1:
            members = ", ".join(f"{descriptor.target}::{agent.member}" for agent in agents)
            raise InputError(f"{descriptor.target} holds {len(agents)} agents; name one of {members}")
        return agents[0]

    def _validate_in_parallel(
        self, submissions: list[Submission], progress: bool | None
    ) -> list[ValidationResult]:
        threads = ThreadPoolExecutor(os.process_cpu_count())
        try:
            pending = (map if self._in_process else threads.map)(self._validate_submission, submissions)
            return list(
                create_progress_bar(progress, "agent", pending, total=len(submissions), desc="Entering")
            )
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _validate_submission(self, submission: Submission) -> ValidationResult:
        descriptor = submission.descriptor
        if submission.error:
            return submission.error
        memory_limit = self._manifest.config.memory_limit
        if _is_trusted(descriptor):
            agent = descriptor.make_agent()
            with prefix_errors(descriptor.name):
                validate_memory_limit(agent, memory_limit)
            return [descriptor]
        descriptor.isolated = True
        player = self._pool.create_player(descriptor)
        is_local = self._in_process and not descriptor.command
        inspector = (
            LocalInspector(descriptor, [game.make_game() for game in self._games], memory_limit)
            if is_local
            else player
        )
        try:
            entrants = self._validate_members(self._list_members(descriptor, inspector), inspector)
            entrants = self._limit_to_one_entrant(descriptor, entrants)
        except (InputError, ForfeitError) as error:
            player.close()
            if isinstance(error, ForfeitError):
                last_lines = "; ".join(line.strip() for line in error.details.strip().splitlines()[-2:])
                error = InputError(f"{descriptor.target} cannot be started: {last_lines}")
            error = _explain_withheld_files(error, submission)
            if submission.is_from_directory:
                return error
            raise error from None
        player.adopt_entrant(entrants[0])
        if len(self._started_players) < MAX_PROCESSES:
            self._started_players.append(player)
        else:
            player.close()
        return entrants

    def _list_members(self, descriptor: Descriptor, inspector: EntrantInspector) -> list[Descriptor]:
        """A descriptor for each agent in a file."""
        if descriptor.command or not descriptor.spec.is_file or descriptor.member:
            return [descriptor]
        registered_names = inspector.list_agents()
        if not registered_names:
            raise NoAgentError(descriptor.target)
        members = []
        for member, registered_name in registered_names.items():
            name = descriptor.name if len(registered_names) == 1 else f"{descriptor.name}::{member}"
            if registered_name and not descriptor.labelled:
                name = registered_name + f":{descriptor.options}" * bool(descriptor.options)
            members.append(msgspec.structs.replace(descriptor, name=escape_line(name), member=member))
        return members

    def _limit_to_one_entrant(self, descriptor: Descriptor, members: list[Descriptor]) -> list[Descriptor]:
        """A student has one entrant, under their own name. A bare file with no roster may hold several."""
        uses_student_name = descriptor.student and (
            descriptor.submitted_paths or self._manifest.config.roster
        )
        if len(members) > 1 and (uses_student_name or descriptor.owned_directory):
            raise InputError(
                f"{descriptor.target} is ambiguous, with more than one agent "
                f"({', '.join(each.member for each in members)}); start the other names with an underscore"
            )
        if uses_student_name:
            members[0].name = descriptor.name
        return members

    def _validate_members(self, members: list[Descriptor], inspector: EntrantInspector) -> list[Descriptor]:
        """Of several classes, one that cannot be created may be a helper, so it is only left out."""
        valid = list(members)
        for member in members:
            try:
                member.keep_state = inspector.validate_agent(member)
            except InputError as error:
                if len(valid) == 1:
                    raise
                valid.remove(member)
                self._manifest.left_out[escape_line(f"{member.target}::{member.member}")] = str(error)
        return valid


def _is_link(descriptor: Descriptor) -> bool:
    return descriptor.spec.is_file and any(Path(path).is_symlink() for path in descriptor.main_files)


def _collect_files(submission: Submission, policy: FilePolicy, link_policy: FilePolicy) -> Submission:
    """`link_policy` omits the entrants that are symbolic links, so that a link cannot claim its target."""
    descriptor = submission.descriptor
    try:
        if submission.is_from_directory and _is_link(descriptor) and link_policy.is_foreign_link(descriptor):
            raise InputError(f"{descriptor.target} is a symbolic link to another entrant's file")
        return submission._replace(descriptor=collect_own_files(descriptor, policy))
    except InputError as error:
        if not submission.is_from_directory:
            raise
        return submission._replace(error=error)


def _explain_withheld_files(error: InputError, submission: Submission) -> InputError:
    """Add the cause to an error that mentions a withheld file."""
    for path in submission.descriptor.withheld_files:
        is_explained = describe_withheld_file(path).partition(";")[0] in str(error)
        if is_explained or re.search(rf"['/]{re.escape(Path(path).stem)}['./]", str(error)):
            if not submission.is_agent:  # For example, a script that imports the agent beside it.
                return NoAgentError(submission.descriptor.target)
            return error if is_explained else InputError(f"{error}; {describe_withheld_file(path)}")
    return error


def _is_same_entrant(new: Descriptor, old: Descriptor) -> bool:
    """Whether a late entrant is in the run already, as when an interrupted `resume --add` is repeated."""
    same_source = _get_source(new) == _get_source(old)
    same_name = new.name == old.name or not (new.labelled or old.labelled or new.target == PICKLED)
    return same_source and same_name and (new.member, new.options) == (old.member, old.options)


def _get_source(descriptor: Descriptor) -> str:
    return next(iter(descriptor.files or descriptor.main_files), descriptor.target)


def _is_trusted(descriptor: Descriptor) -> bool:
    """Whether `descriptor` is a trusted agent that runs none of the user's code."""
    if descriptor.command or any(path.lower().endswith(".py") for path in descriptor.files):
        return False
    if descriptor.target != PICKLED and descriptor.target not in AGENTS.installed:
        raise make_unknown_name_error("agent", descriptor.target, AGENTS.list_names())
    definition = descriptor.load_definition(AGENTS)
    if isinstance(definition, type):
        return issubclass(definition, Agent) and definition.trusted
    return isinstance(definition, Agent) and definition.trusted and not definition.runs_user_code
