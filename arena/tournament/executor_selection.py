"""Selects where a run plays: in this process, in a pool of workers, or on a cluster."""

import os
from functools import partial
from typing import NamedTuple

from ..errors import InputError
from ..isolation.pool import AgentProcessPool
from .config import validate_positive_int
from .execution.batch_runner import BatchRunner
from .execution.dask_executor import DaskExecutor
from .execution.dispatcher import BatchDispatcher
from .execution.executors import InlineExecutor, WorkerPoolExecutor
from .execution.preparation import prepare_runner
from .execution.worker import WorkerSetup
from .scheduling.schedule import Schedule

MAX_WORKERS = 1024


class ExecutionOptions(NamedTuple):
    """The settings that do not affect results."""

    workers: object
    scheduler: object
    progress: bool | None


def create_dispatcher(
    setup: WorkerSetup, schedule: Schedule, pool: AgentProcessPool, options: ExecutionOptions
) -> BatchDispatcher:
    """With no `workers`, the run starts in this process and moves to every core if it proves long."""
    manifest, in_process = setup.manifest, setup.manifest.config.in_process
    worker_count = (
        1 if options.workers is None else validate_positive_int("workers", options.workers, MAX_WORKERS)
    )
    if in_process and (options.scheduler or worker_count > 1):
        raise InputError("in_process plays in this process, so it takes no workers or scheduler")
    runner = BatchRunner(manifest, pool)
    if options.scheduler:
        runner.prepare(options.progress)
        pool.close()
        return BatchDispatcher(schedule, DaskExecutor(setup, str(options.scheduler)))

    # An agent that learns across games should see them all, unless told otherwise.
    is_sequential = in_process or any(agent.keep_state for agent in manifest.agents)
    core_count = os.process_cpu_count() or 1
    may_scale = options.workers is None and not is_sequential and core_count > 1
    create_parallel_executor = partial(WorkerPoolExecutor, setup, core_count) if may_scale else None
    if executor := prepare_runner(runner, setup, core_count if may_scale else 1, options.progress):
        pool.close()
        may_grow = executor.worker_count < core_count
        return BatchDispatcher(schedule, executor, create_parallel_executor if may_grow else None)
    # A user's game may depend on string hashing, which can be fixed only in a new process.
    if worker_count > 1 or (not in_process and any(game.has_user_code for game in manifest.games)):
        pool.close()
        executor = WorkerPoolExecutor(setup, min(worker_count, schedule.game_count or worker_count))
        return BatchDispatcher(schedule, executor, create_parallel_executor)
    return BatchDispatcher(schedule, InlineExecutor(runner), create_parallel_executor)
