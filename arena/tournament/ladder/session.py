"""Alternates between admitting submissions, playing until the ratings are settled, and idling."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from time import sleep

import msgspec

from ...compiler.cache_eviction import prune_cache
from ...errors import InputError
from ...isolation.pool import AgentProcessPool
from ...storage.outcome_cursor import OutcomeCursor
from ...storage.schema import ResultBatch
from ...utils.throttle import Throttle
from ..entries import Entrants
from ..events import RunListener
from ..execution.worker import WorkerSetup
from ..executor_selection import ExecutionOptions, create_dispatcher
from ..manifest import RunManifest, save_manifest
from ..scheduling.format import Stage
from ..scheduling.ladder import Ladder, LadderHistory
from ..scheduling.schedule import Schedule
from .admission import SubmissionMonitor
from .settings import LadderSettings

POLL_INTERVAL_SECONDS = 0.25


class LadderSession:
    """One process's part of a ladder. The caller has locked `directory`.

    The writer, the cursor and the history outlive each change of entrants, so that no change reads or
    rewrites the earlier games.
    """

    def __init__(
        self,
        manifest: RunManifest,
        directory: Path,
        entrants: Entrants,
        settings: LadderSettings,
        options: ExecutionOptions,
        report: Callable[[str], None],
    ) -> None:
        assert manifest.ladder is not None
        self._manifest, self._state, self._directory = manifest, manifest.ladder, directory
        self._settings, self._options, self._report = settings, options, report
        self._monitor = SubmissionMonitor(
            manifest, self._state, entrants, directory, settings.stable_time, report
        )
        self._writer = manifest.create_writer(directory)
        if self._writer.next_game_id < self._state.first_game_id:
            raise InputError(
                f"{directory} holds {self._writer.next_game_id} games, and its settings need "
                f"{self._state.first_game_id}; restore its tables, or start a new ladder"
            )
        self._cursor, self.history = OutcomeCursor(self._writer), LadderHistory()
        self._stored_agent_count = len(manifest.agents)
        self._admission = Throttle(self._admit_changes, POLL_INTERVAL_SECONDS)
        self._is_settled, self._published_count = False, -1

    def run(self, listeners: Sequence[RunListener], write_standings: Callable[[], object]) -> None:
        """Play until interrupted, or until settled if the settings say so."""

        def publish_results() -> None:
            self._writer.merge()
            write_standings()
            prune_cache()
            self._published_count = self._writer.next_game_id

        publication = Throttle(publish_results, POLL_INTERVAL_SECONDS)
        self._monitor.watcher.poll_files()
        if self._monitor.watcher.unstable_paths:
            sleep(self._settings.stable_time)
        self._admit_changes()
        try:
            while True:
                if self._has_new_plan:
                    self._store_plan()
                if not self._is_settled:
                    self._play_games(listeners)
                elif self._settings.until_settled and not self._monitor.has_pending_changes:
                    return
                else:
                    sleep(POLL_INTERVAL_SECONDS)
                    self._admit_changes()
                if self._published_count != self._writer.next_game_id:
                    publication.run_if_due()
        finally:
            if self._published_count != self._writer.next_game_id:
                publish_results()

    @property
    def _has_new_plan(self) -> bool:
        has_new_agents = len(self._manifest.agents) > self._stored_agent_count
        return has_new_agents or self._settings.precision != self._state.precision

    def _admit_changes(self) -> None:
        """New versions are stored by `_store_plan`, once the games of the old ones have stopped."""
        if self._monitor.admit_changes() and not self._has_new_plan:
            save_manifest(self._manifest, self._directory)

    def _store_plan(self) -> None:
        """Every earlier game has been flushed, so `first_game_id` never passes the stored games."""
        manifest = self._manifest
        self._state.first_game_id, self._state.precision = self._writer.next_game_id, self._settings.precision
        manifest.stages = [Stage(len(manifest.agents), self.history.round_count)]
        manifest.add_unenforced(manifest.find_unenforced_protections())
        save_manifest(manifest, self._directory)
        self._stored_agent_count, self._is_settled = len(manifest.agents), False

    def _play_games(self, listeners: Sequence[RunListener]) -> None:
        """Play until the ratings are settled or a version has been admitted."""
        schedule = Schedule(self._manifest.create_schedule().plan, Ladder(self.history), self._cursor)
        manifest = self._copy_current_manifest()
        setup = WorkerSetup(manifest, manifest.create_isolation_settings(self._directory))
        pool = AgentProcessPool(manifest.games, setup.isolation_settings)
        try:
            with (
                closing(pool),
                closing(create_dispatcher(setup, schedule, pool, self._options)) as dispatcher,
            ):
                self._is_settled = dispatcher.run(self._writer, listeners, self._inspect_batch) is None
        finally:
            self._writer.flush()
            self._writer.write_logs(pool.take_output())
        if self._is_settled and len(self._state.versions) > 1:
            self._report(f"Ratings are settled after {self._writer.next_game_id:,} games")

    def _inspect_batch(self, batch: ResultBatch) -> int | None:
        if self._manifest.add_unenforced(batch.unenforced):
            save_manifest(self._manifest, self._directory)
        self._admission.run_if_due()
        return batch.ids.stop if self._has_new_plan else None

    def _copy_current_manifest(self) -> RunManifest:
        """The manifest for the workers, which need no files of replaced versions."""
        current_indices = set(self._state.list_current_indices())
        agents = [
            msgspec.structs.replace(agent, files={}, data_files={}, keep_state=False)
            if agent.isolated and index not in current_indices
            else agent
            for index, agent in enumerate(self._manifest.agents)
        ]
        return msgspec.structs.replace(self._manifest, agents=agents)
