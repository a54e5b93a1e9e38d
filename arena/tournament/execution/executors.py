"""Executors that play batches in this process, or in worker processes on this machine."""

import queue
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from ...storage.schema import ResultBatch
from ..scheduling.schedule import ScheduledGames
from .batch_runner import BatchRunner
from .worker import Worker, WorkerSetup


class Executor(Protocol):
    @property
    def max_pending_batches(self) -> int: ...

    def submit(self, games: ScheduledGames) -> Future[ResultBatch]:
        """Play `games`, or a prefix of at least one pair."""

    def close(self) -> None:
        """End every process. It may be called more than once."""


class InlineExecutor:
    max_pending_batches = 1

    def __init__(self, runner: BatchRunner) -> None:
        self._runner = runner

    def submit(self, games: ScheduledGames) -> Future[ResultBatch]:
        future: Future[ResultBatch] = Future()
        future.set_result(self._runner.play_batch(games))
        return future

    def close(self) -> None:
        self._runner.close()


class WorkerPoolExecutor:
    def __init__(self, setup: WorkerSetup, worker_count: int) -> None:
        self.worker_count, self.max_pending_batches = worker_count, worker_count + 1
        self._workers = [Worker(setup) for _ in range(worker_count)]
        self._idle_workers: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        for worker in self._workers:
            self._idle_workers.put(worker)
        self._threads = ThreadPoolExecutor(worker_count)

    def start_precompiling(self) -> None:
        """Divide the kernels between the workers, leaving the first share and one core to this process."""
        for index, worker in enumerate(self._workers):
            worker.start((index + 1) / self.worker_count if index else 0.0)

    def submit(self, games: ScheduledGames) -> Future[ResultBatch]:
        return self._threads.submit(self._play_batch, games)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()

    def _play_batch(self, games: ScheduledGames) -> ResultBatch:
        worker = self._idle_workers.get()
        try:
            return worker.play_batch(games)
        finally:
            self._idle_workers.put(worker)
