"""Validates a run, creates its directory and plays it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from ..compiler.cache_eviction import prune_cache
from ..errors import ArenaError, InputError
from ..isolation.pool import AgentProcessPool
from ..loading.agent_files import list_private_paths
from ..storage.schema import ResultBatch
from ..utils.file_snapshot import use_snapshot
from .accounting import NO_SUBMISSION
from .config import validate_positive_int
from .entries import Entrants, list_entries
from .events import RunListener
from .execution.dispatcher import BatchDispatcher, StopRule
from .execution.reusable_games import ReusableGames
from .execution.worker import WorkerSetup
from .executor_selection import ExecutionOptions, create_dispatcher
from .field_changes import FieldChanges, apply_changes
from .manifest import (
    RunManifest,
    check_sources_unchanged,
    load_manifest,
    load_playable_manifest,
    save_manifest,
)
from .registration import EntrantLoader
from .run_directory import DEFAULT_PARENT, check_unused, create_run_directory, open_for_writing
from .scheduling.format import Stage
from .superseded import commit_revision, delete_stale_tables

MAX_ROUNDS = 10**9

_logger = logging.getLogger(__name__)


class PreparedRun(NamedTuple):
    """A run that has been validated and compiled, with its directory locked."""

    manifest: RunManifest
    directory: Path
    dispatcher: BatchDispatcher
    pool: AgentProcessPool

    def play(self, listeners: Sequence[RunListener], stop: StopRule | None = None) -> None:
        """Play the games that the directory lacks, and merge its tables however that ends."""
        writer = self.manifest.create_writer(self.directory)
        save_manifest(self.manifest, self.directory)
        _logger.info("Playing into %s from game %d", self.directory, writer.next_game_id)

        def inspect_batch(batch: ResultBatch) -> int | None:
            if self.manifest.add_unenforced(batch.unenforced):
                save_manifest(self.manifest, self.directory)
            return stop(batch) if stop else None

        try:
            reusable_games = ReusableGames(self.manifest, self.directory)
            round_count = self.dispatcher.run(
                writer, listeners, inspect_batch, reusable_games, may_stop_early=stop is not None
            )
            if round_count is not None:
                # A knockout plays more rounds than it was given, which is the length of one match.
                round_count = min(round_count, self.manifest.stages[-1].round_count)
                self.manifest.stages = [Stage(len(self.manifest.agents), round_count)]
                save_manifest(self.manifest, self.directory)
        except (KeyboardInterrupt, ArenaError) as error:
            error.add_note(f"Finished games are kept. To continue: arena resume {self.directory}")
            raise
        finally:
            try:
                self.dispatcher.close()
                self.pool.close()
                writer.write_logs(self.pool.take_output())
                writer.merge()
            finally:
                writer.flush()
            if any(agent.working_directory for agent in self.manifest.agents):
                prune_cache()  # A sandboxed agent may have filled its own.


@contextmanager
def prepare_new_run(
    manifest: RunManifest,
    entrants: Entrants,
    rounds: object,
    directory: Path | None,
    options: ExecutionOptions,
) -> Iterator[PreparedRun]:
    """Nothing is written until everything has been validated and compiled."""
    round_count = validate_positive_int("rounds", rounds, MAX_ROUNDS)
    if directory:
        check_unused(directory)
    manifest.seeding = list(entrants.seeding)
    private_directory = directory or DEFAULT_PARENT
    with _add_stage(manifest, entrants, round_count, private_directory, options) as (dispatcher, pool):
        directory = create_run_directory(directory)
        with open_for_writing(directory):
            check_unused(directory)
            yield PreparedRun(manifest, directory, dispatcher, pool)


@contextmanager
def prepare_stored_run(
    directory: Path,
    late_entrants: Entrants,
    rounds: object,
    options: ExecutionOptions,
    changes: FieldChanges | None = None,
) -> Iterator[PreparedRun]:
    # This refuses any other directory before a lock file is created.
    if load_playable_manifest(directory, with_sources=False).ladder:
        raise InputError(f"{directory} holds a ladder; repeat its `arena ladder` command to continue it")
    with open_for_writing(directory):
        manifest = load_manifest(directory)
        delete_stale_tables(manifest, directory)
        stored_count = manifest.stages[-1].round_count
        round_count = stored_count if rounds is None else validate_positive_int("rounds", rounds, MAX_ROUNDS)
        if round_count < stored_count:
            raise InputError(f"rounds is the new total, and the run already has {stored_count}")
        is_changed = False
        if changes:
            with manifest.open_pool(directory) as pool:
                is_changed = apply_changes(manifest, changes, pool)
        else:
            check_sources_unchanged(manifest)
        with _add_stage(manifest, late_entrants, round_count, directory, options) as (dispatcher, pool):
            if is_changed:
                commit_revision(manifest, directory)
            yield PreparedRun(manifest, directory, dispatcher, pool)


@contextmanager
def _add_stage(
    manifest: RunManifest,
    entrants: Entrants,
    round_count: int,
    output_directory: Path,
    options: ExecutionOptions,
) -> Iterator[tuple[BatchDispatcher, AgentProcessPool]]:
    """Extend `manifest` by `entrants` and to `round_count` rounds, and start what will play it."""
    with manifest.open_pool(output_directory) as pool:
        keep_state = [str(name) for name in list_entries(entrants.keep_state)]
        if entrants.baselines:
            _add_baselines(manifest, pool, entrants.baselines, keep_state, options.progress)
            keep_state = [name for name in keep_state if name not in manifest.baselines]
        loader = EntrantLoader(manifest, pool)
        with use_snapshot(str(entrants.base_directory), {}):
            manifest.agents += loader.load_entrants(entrants.entries, options.progress, keep_state)
        pool.add_private_paths(list_private_paths(manifest.agents))
        if manifest.has_user_agents:
            manifest.draw_secret_seed()
        manifest.add_unenforced(manifest.find_unenforced_protections())
        _validate_seat_counts(manifest)
        if entrants.seeding and {agent.name for agent in manifest.agents}.isdisjoint(entrants.seeding):
            raise InputError("seeding: that run ranks none of the entrants; they must have the same names")
        if (stage := Stage(len(manifest.agents), round_count)) not in manifest.stages:
            manifest.stages.append(stage)
            manifest.create_schedule().validate_plan()
            manifest.validate_openings()
        setup = WorkerSetup(manifest, manifest.create_isolation_settings(output_directory))
        with closing(create_dispatcher(setup, manifest.create_schedule(), pool, options)) as dispatcher:
            yield dispatcher, pool


def _add_baselines(
    manifest: RunManifest,
    pool: AgentProcessPool,
    baselines: Entrants,
    keep_state: list[str],
    progress: bool | None,
) -> None:
    """Baselines are entered first, so that no entrant can take the name of one."""
    loader = EntrantLoader(manifest, pool)
    with use_snapshot(str(baselines.base_directory), {}):
        manifest.agents += loader.load_entrants(baselines.entries, progress)
    for reason in manifest.absent_students.values():
        if reason != NO_SUBMISSION:
            raise InputError(f"a baseline cannot be entered: {reason}")
    for agent in manifest.agents:
        agent.keep_state |= agent.name in keep_state
        manifest.baselines.append(agent.name)


def _validate_seat_counts(manifest: RunManifest) -> None:
    if manifest.config.sprt and len(manifest.agents) != 2:
        raise InputError(f"a duel takes exactly two agents, not {len(manifest.agents)}")
    for game, seat_count in zip(manifest.games, manifest.seat_counts, strict=True):
        if not 1 <= seat_count <= len(manifest.agents):
            reasons = "".join(f"; left out {reason}" for reason in manifest.left_out.values())
            raise InputError(
                f"{game.name} has {seat_count} seats and there are {len(manifest.agents)} agents; "
                f"a tournament needs an agent for each seat{reasons}"
            )
