"""Submits a schedule to an executor in batches, and stores the results in order."""

import heapq
import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from ...match.recorder import MAX_GAMES
from ...storage.schema import ResultBatch
from ...storage.writer import RunWriter
from ..events import RunListener, notify_play
from ..scheduling.schedule import Schedule, Segment
from .executors import Executor
from .reusable_games import ReusableGames

TARGET_BATCH_SECONDS = 0.1
TARGET_BATCH_MOVES = 100_000
"""A larger batch spends more on page faults than it saves in fixed costs."""
MAX_BACKLOG_ROWS = 2_000_000
"""In the batches that finished ahead of a slow one."""
MIN_PARALLEL_SECONDS = 5.0
"""The remaining play time above which starting workers saves time."""

type StopRule = Callable[[ResultBatch], int | None]
"""Receives each batch in order, and returns the game id at which to stop, or None to continue."""

_logger = logging.getLogger(__name__)


class BatchDispatcher:
    """If the run proves long, it replaces `executor` by the result of `create_parallel_executor`."""

    def __init__(
        self,
        schedule: Schedule,
        executor: Executor,
        create_parallel_executor: Callable[[], Executor] | None = None,
    ) -> None:
        self._schedule, self._executor = schedule, executor
        self._create_parallel_executor = create_parallel_executor
        self._batch_size, self._timed_seconds, self._timed_game_count = 1, 0.0, 0

    def run(
        self,
        writer: RunWriter,
        listeners: Sequence[RunListener],
        stop: StopRule | None = None,
        reusable_games: ReusableGames | None = None,
        may_stop_early: bool = False,
    ) -> int | None:
        """Play the games that `writer` lacks. If `stop` ends the run, return the number of rounds begun."""
        with notify_play(listeners, writer, None if may_stop_early else self._schedule.game_count):
            for segment in self._schedule.iterate_segments(writer):
                next_id = max(writer.next_game_id, segment.ids.start)
                for batch in self._iterate_batches(segment, next_id, reusable_games):
                    stop_id = stop(batch) if stop else None
                    stored_batch = batch if stop_id is None else batch.truncate(stop_id)
                    writer.append(stored_batch)
                    for listener in listeners:
                        listener.add_batch(stored_batch)
                    if stop_id is not None:
                        return int(segment.get_games(range(stop_id - 1, stop_id)).rounds[0]) + 1
        return None

    def close(self) -> None:
        self._executor.close()

    def _iterate_batches(
        self, segment: Segment, next_id: int, reusable_games: ReusableGames | None
    ) -> Iterator[ResultBatch]:
        """The segment's batches from `next_id` on, in order. Games that a batch skips are submitted again."""
        end_id = segment.ids.stop
        unsubmitted = [(next_id, end_id)]
        running: dict[Future[ResultBatch], range] = {}
        finished: dict[int, ResultBatch] = {}
        while next_id < end_id:
            capacity = self._update_executor(
                (self._schedule.game_count or end_id) - next_id, is_idle=not running
            )
            is_backlogged = sum(len(batch.moves) + 100 for batch in finished.values()) >= MAX_BACKLOG_ROWS
            may_submit = False
            while (
                unsubmitted
                and len(running) < capacity
                and (not is_backlogged or unsubmitted[0][0] == next_id)
            ):
                start, stop = heapq.heappop(unsubmitted)
                # Batches shrink towards the end, so that the workers finish together.
                size = min(self._batch_size, max(1, (end_id - start) // (2 * capacity - 1)))
                ids = range(start, min(stop, segment.find_pair_boundary(start + size)))
                if reusable_games and not (ids := reusable_games.limit_to_unplayed(segment, ids)):
                    finished[start] = reusable_games.read_batch(segment, range(start, stop))
                    ids = finished[start].ids
                else:
                    running[self._executor.submit(segment.get_games(ids))] = ids
                if ids.stop < stop:
                    heapq.heappush(unsubmitted, (ids.stop, stop))
                if may_submit := start in finished:
                    break  # The reused rows are stored, or counted in the backlog, before more are read.
            for future in wait(running, 0 if may_submit else None, FIRST_COMPLETED).done:
                requested_ids, batch = running.pop(future), future.result()
                finished[requested_ids.start] = batch
                if batch.ids.stop < requested_ids.stop:
                    heapq.heappush(unsubmitted, (batch.ids.stop, requested_ids.stop))
                self._update_batch_size(batch)
            while next_id in finished:
                batch = finished.pop(next_id)
                next_id = batch.ids.stop
                yield batch

    def _update_executor(self, remaining_count: int, is_idle: bool) -> int:
        """Switch to the parallel executor when due; return how many batches may now be pending."""
        is_long = self._timed_seconds > 0.5 and (
            self._timed_seconds / self._timed_game_count * remaining_count > MIN_PARALLEL_SECONDS
        )
        if self._create_parallel_executor and is_long:
            if not is_idle:
                return 0
            _logger.info("Moving the remaining %d games to parallel workers", remaining_count)
            self._executor.close()
            self._executor, self._create_parallel_executor = self._create_parallel_executor(), None
        return self._executor.max_pending_batches

    def _update_batch_size(self, batch: ResultBatch) -> None:
        _logger.debug("Played games %d to %d in %.3f s", batch.ids.start, batch.ids.stop - 1, batch.seconds)
        target_fraction = max(batch.seconds / TARGET_BATCH_SECONDS, len(batch.moves) / TARGET_BATCH_MOVES)
        target_size = int(len(batch.ids) / target_fraction)
        self._batch_size = max(1, min(target_size, 8 * self._batch_size, MAX_GAMES - 16))
        if batch.ids.start:  # The first batch includes start-up.
            self._timed_seconds += batch.seconds
            self._timed_game_count += len(batch.ids)
