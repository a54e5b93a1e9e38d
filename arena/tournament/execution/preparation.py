"""Prepares a run, on several cores if its kernels are not in the cache."""

import logging

from ...compiler.cache_misses import cache_miss_listener
from .batch_runner import BatchRunner
from .executors import WorkerPoolExecutor
from .worker import WorkerSetup

MIN_KERNELS_PER_WORKER = 2
"""Starting a worker takes about as long as compiling one kernel."""

_logger = logging.getLogger(__name__)


def prepare_runner(
    runner: BatchRunner, setup: WorkerSetup, max_worker_count: int, progress: bool | None
) -> WorkerPoolExecutor | None:
    """Call ``runner.prepare``. Return the workers that shared the compilation, if any were started."""
    worker_count = min(max_worker_count, runner.estimate_kernel_count() // MIN_KERNELS_PER_WORKER)
    executor: WorkerPoolExecutor | None = None

    def start_workers() -> None:
        nonlocal executor
        if executor is None and worker_count > 1:
            _logger.info("Compiling on %d cores", worker_count)
            executor = WorkerPoolExecutor(setup, worker_count)
            executor.start_precompiling()

    try:
        with cache_miss_listener.set(start_workers):
            runner.prepare(progress)
    except BaseException:
        if executor:
            executor.close()
        raise
    return executor
