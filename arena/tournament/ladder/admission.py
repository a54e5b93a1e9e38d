"""Turns new and changed submissions into versions of a ladder's entrants."""

from collections import Counter
from collections.abc import Callable
from copy import copy
from hashlib import sha256
from pathlib import Path

import msgspec

from ...errors import InputError
from ...isolation.pool import AgentProcessPool
from ...loading.agent_files import is_skipped
from ...loading.descriptor import Descriptor
from ...loading.specs import parse_spec
from ...loading.submissions import Submission
from ...utils.file_snapshot import resolve_path, use_snapshot
from ...utils.file_watcher import FileWatcher
from ..accounting import ValidationResult
from ..entries import Entrants, list_entries
from ..manifest import RunManifest
from ..registration import EntrantLoader
from ..scheduling.format import LadderState

type _ResultCache = dict[bytes, ValidationResult]


class SubmissionMonitor:
    """Adds versions to `manifest` and to `state`, and passes a line about each event to `report`."""

    def __init__(
        self,
        manifest: RunManifest,
        state: LadderState,
        entrants: Entrants,
        output_directory: Path,
        stable_time: float,
        report: Callable[[str], None],
    ) -> None:
        self._manifest, self._state, self._report = manifest, state, report
        self._entries, self._base_directory = list_entries(entrants.entries), str(entrants.base_directory)
        self._output_directory = output_directory
        with use_snapshot(self._base_directory, {}):
            self._roots = [path for entry in self._entries if (path := _get_path(entry)) and path.exists()]
        self.watcher = FileWatcher(self._roots, stable_time, is_skipped)
        self._loaded_files: object = None
        self._cache: _ResultCache = {}
        self._last_error = ""

    @property
    def has_pending_changes(self) -> bool:
        """Whether the last poll saw a change that has not been loaded."""
        return bool(self.watcher.unstable_paths) or self.watcher.stable_files != self._loaded_files

    def admit_changes(self) -> bool:
        """Load the submissions if a stable file has changed, and return whether one did."""
        self.watcher.poll_files()
        if self.watcher.stable_files == self._loaded_files:
            return False
        try:
            loaded = self._load_submissions()
        except (InputError, OSError) as error:  # For example, a file vanished, or the roster is being edited.
            if self._loaded_files is None:
                raise
            message = f"The submissions cannot be read, and will be tried again: {error}"
            if message != self._last_error:
                self._report(message)
            self._last_error = message
            return False
        self._loaded_files, self._last_error = self.watcher.stable_files, ""
        self.watcher.poll_files()  # A file may have been written while it was read.
        student_counts = Counter(entrant.student for entrant in loaded.agents)
        for entrant in loaded.agents:
            if not _has_unstable_files(entrant, self.watcher):
                is_only_agent = entrant.student and student_counts[entrant.student] == 1
                self._add_version(entrant.student if is_only_agent else entrant.name, entrant)
        self._record_left_out(loaded)
        return True

    def _load_submissions(self) -> RunManifest:
        """The manifest that a new run of the present files would have."""
        loaded = msgspec.structs.replace(self._manifest, agents=[], left_out={}, absent_students={})
        with loaded.open_pool(self._output_directory) as pool, use_snapshot(self._base_directory, {}):
            loader = _IncrementalLoader(loaded, pool, self._roots, self.watcher, self._cache)
            loaded.agents += loader.load_entrants(self._entries, progress=False)
        self._cache = loader.results
        return loaded

    def _add_version(self, submission_name: str, entrant: Descriptor) -> None:
        agents, indices = self._manifest.agents, self._state.versions.setdefault(submission_name, [])
        if indices and _get_contents(agents[indices[-1]]) == _get_contents(entrant):
            return
        used_names, number = {agent.name for agent in agents}, len(indices) + 1
        name = f"{entrant.name}@{number}" if indices else entrant.name
        while name in used_names:
            number += 1
            name = f"{entrant.name}@{number}"
        self._report(f"Entered {name}" + (f", which replaces {agents[indices[-1]].name}" if indices else ""))
        indices.append(len(agents))
        agents.append(msgspec.structs.replace(entrant, name=name) if name != entrant.name else entrant)

    def _record_left_out(self, loaded: RunManifest) -> None:
        manifest, versions = self._manifest, self._state.versions
        for student in loaded.absent_students.keys() & versions.keys():
            reason, name = loaded.absent_students.pop(student), manifest.agents[versions[student][-1]].name
            for path in [path for path, each in loaded.left_out.items() if each == reason]:
                loaded.left_out[path] += f"; the previous version, {name}, stays"
        for path, reason in loaded.left_out.items():
            if manifest.left_out.get(path) != reason:
                self._report(f"Left out: {reason}")
        manifest.left_out, manifest.absent_students = loaded.left_out, loaded.absent_students


class _IncrementalLoader(EntrantLoader):
    """Runs only the submissions that are stable and not in `cache`. A fault under `roots` is never fatal."""

    def __init__(
        self,
        manifest: RunManifest,
        pool: AgentProcessPool,
        roots: list[Path],
        watcher: FileWatcher,
        cache: _ResultCache,
    ) -> None:
        super().__init__(manifest, pool)
        self._roots, self._watcher, self._cache = roots, watcher, cache
        self.results: _ResultCache = {}
        """The cache for the next load."""

    def _expand_entry(self, entry: object) -> list[Submission]:
        if _get_path(entry) not in self._roots:
            return super()._expand_entry(entry)
        try:
            return [each._replace(is_from_directory=True) for each in super()._expand_entry(entry)]
        except InputError as error:
            self._manifest.left_out[str(entry)] = str(error)
            return []

    def _validate_submission(self, submission: Submission) -> ValidationResult:
        if _has_unstable_files(submission.descriptor, self._watcher):
            return InputError(f"{submission.path or submission.descriptor.target} is still being written")
        if submission.error or not submission.is_from_directory:
            return super()._validate_submission(submission)
        key = sha256(msgspec.msgpack.encode(submission.descriptor)).digest()
        result = self.results[key] = self._cache.get(key) or super()._validate_submission(submission)
        return [copy(entrant) for entrant in result] if isinstance(result, list) else result


def _get_path(entry: object) -> Path | None:
    """The file or directory that `entry` would name, if it is not an object."""
    if isinstance(entry, tuple):
        return _get_path(entry[-1])
    if not isinstance(entry, str | Path):
        return None
    return path if (path := resolve_path(entry)).exists() else resolve_path(parse_spec(str(entry)).target)


def _has_unstable_files(descriptor: Descriptor, watcher: FileWatcher) -> bool:
    paths = [*descriptor.files, *descriptor.data_files, *descriptor.submitted_paths]
    return any(Path(path) in watcher.unstable_paths for path in (*paths, descriptor.owned_directory))


def _get_contents(descriptor: Descriptor) -> object:
    """What makes a version. Paths do not, since an export renames a file with every upload."""
    files = [*descriptor.files.values(), *descriptor.data_files.values()]
    return files, descriptor.member, descriptor.options, descriptor.command
