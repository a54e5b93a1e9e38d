import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

from arena.storage.writer import RunWriter
from arena.tournament.execution.dispatcher import BatchDispatcher
from arena.tournament.scheduling import FORMATS
from arena.tournament.scheduling.format import Stage, TournamentPlan
from arena.tournament.scheduling.schedule import Schedule

GAME_COUNT = 600
SCHEDULE = Schedule(
    TournamentPlan(0, ["game"], [2], ["a", "b", "c"], [Stage(3, 100)]), FORMATS["round-robin"]
)


class FakeExecutor:
    """Plays a random number of each batch's pairs, and finishes batches out of order."""

    max_pending_batches = 4

    def __init__(self, make_batch, seconds_per_game=0.002):
        self._make_batch, self._seconds_per_game = make_batch, seconds_per_game
        self._rng, self._threads = random.Random(0), ThreadPoolExecutor(4)
        self.requests, self.played_ids, self.is_closed = [], [], False

    def submit(self, games):
        assert not self.is_closed
        self.requests.append(games)
        ids = range(games.first_id, games.first_id + 2 * self._rng.randint(1, len(games.seeds) // 2))
        self.played_ids += ids
        return self._threads.submit(self._finish_after, self._rng.random() / 200, ids)

    def close(self):
        self.is_closed = True
        self._threads.shutdown()

    def _finish_after(self, delay, ids):
        time.sleep(delay)
        return self._make_batch(ids, len(ids) * self._seconds_per_game)


def run_dispatcher(dispatcher, stop=None):
    writer = RunWriter(Path())
    round_count = dispatcher.run(writer, [], stop)
    dispatcher.close()
    writer.merge()
    return round_count, pd.read_parquet("games.parquet")["game_id"].tolist()


def test_every_game_is_played_once_and_stored_in_order(make_batch):
    executor = FakeExecutor(make_batch)
    assert run_dispatcher(BatchDispatcher(SCHEDULE, executor)) == (None, list(range(GAME_COUNT)))
    assert executor.played_ids != sorted(executor.played_ids) == list(range(GAME_COUNT))
    assert all(games.rotations[0] == 0 and games.rotations[-1] == 1 for games in executor.requests)


def test_batches_grow_to_the_target_duration(make_batch):
    executor = FakeExecutor(make_batch, seconds_per_game=0.005)
    run_dispatcher(BatchDispatcher(SCHEDULE, executor))
    sizes = [len(games.seeds) for games in executor.requests]
    assert (sizes[0], max(sizes)) == (2, 20)


def test_a_stop_rule_truncates_the_run_and_resuming_continues_from_there(make_batch):
    def stop(batch):
        return 64 if batch.ids.stop >= 64 else None

    assert run_dispatcher(BatchDispatcher(SCHEDULE, FakeExecutor(make_batch)), stop) == (11, list(range(64)))
    executor = FakeExecutor(make_batch)
    assert run_dispatcher(BatchDispatcher(SCHEDULE, executor)) == (None, list(range(GAME_COUNT)))
    assert min(executor.played_ids) == 64


@pytest.mark.parametrize(("seconds_per_game", "is_long"), [(0.002, False), (0.05, True)])
def test_only_a_long_run_moves_to_the_parallel_executor(make_batch, seconds_per_game, is_long):
    first, second = FakeExecutor(make_batch, seconds_per_game), FakeExecutor(make_batch)
    assert run_dispatcher(BatchDispatcher(SCHEDULE, first, lambda: second))[1] == list(range(GAME_COUNT))
    assert first.is_closed
    assert bool(second.played_ids) == is_long
    assert sorted(first.played_ids + second.played_ids) == list(range(GAME_COUNT))
