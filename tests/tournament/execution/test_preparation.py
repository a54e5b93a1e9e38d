"""Workers share the compilation of a run only when several of its kernels may be missing."""

from unittest.mock import Mock, create_autospec

import pytest

from arena.compiler.cache_misses import cache_miss_listener
from arena.errors import InputError
from arena.tournament.execution import executors
from arena.tournament.execution.batch_runner import BatchRunner
from arena.tournament.execution.preparation import prepare_runner


@pytest.fixture
def workers(monkeypatch):
    created_workers = []

    def create_worker(_):
        created_workers.append(Mock())
        return created_workers[-1]

    monkeypatch.setattr(executors, "Worker", create_worker)
    return created_workers


def create_runner(kernel_count, miss_count, error=None):
    def prepare(_):
        for _ in range(miss_count):
            cache_miss_listener.get()()
        if error:
            raise error

    runner = create_autospec(BatchRunner, instance=True)
    runner.estimate_kernel_count.return_value, runner.prepare.side_effect = kernel_count, prepare
    return runner


@pytest.mark.parametrize(
    ("kernel_count", "miss_count", "core_count", "expected_fractions"),
    [(9, 0, 2, []), (3, 3, 2, []), (9, 6, 1, []), (9, 6, 2, [0, 1]), (9, 6, 64, [0, 0.5, 0.75, 1])],
)
def test_workers_start_once_on_a_cache_miss(
    workers, kernel_count, miss_count, core_count, expected_fractions
):
    executor = prepare_runner(create_runner(kernel_count, miss_count), None, core_count, False)
    assert [worker.start.call_args.args[0] for worker in workers] == expected_fractions
    assert (executor is not None) == bool(expected_fractions)
    assert cache_miss_listener.get() is None


def test_workers_are_closed_if_preparation_fails(workers):
    with pytest.raises(InputError, match="bad option"):
        prepare_runner(create_runner(9, 1, InputError("bad option")), None, 2, False)
    assert [worker.close.call_count for worker in workers] == [1, 1]
