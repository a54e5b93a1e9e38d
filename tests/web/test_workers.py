import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module

import psutil
import pytest

from arena.errors import InputError
from arena.web.workers import WorkerError, WorkerPool, WorkerPoolBusyError, WorkerTimeoutError

FUNCTIONS = """
import os
import time

from arena.errors import InputError

def divide_integers(dividend, divisor) -> tuple[int, int]:
    if divisor < 0:
        raise InputError("divisor is negative")
    return divmod(dividend, divisor)

def get_process_id() -> int:
    return os.getpid()

def wait_for_deletion(path) -> int:
    path.touch()
    while path.exists():
        time.sleep(0.01)
    return os.getpid()
"""


def start_blocked_call(threads, pool, functions, path):
    future = threads.submit(pool.call, functions.wait_for_deletion, path, timeout=60)
    while not (path.exists() or future.done()):
        time.sleep(0.01)
    return future


@pytest.fixture(scope="module")
def functions(tmp_path_factory):
    directory = tmp_path_factory.mktemp("modules")
    (directory / "worker_functions.py").write_text(FUNCTIONS)
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.syspath_prepend(directory)
        yield import_module("worker_functions")


@pytest.fixture(scope="module")
def pool():
    with closing(WorkerPool(max_workers=2)) as pool:
        yield pool


def test_results_are_typed_and_errors_keep_the_process(pool, functions):
    process_id = pool.call(functions.get_process_id)
    assert pool.call(functions.divide_integers, 7, 2) == (3, 1)
    with pytest.raises(InputError, match="divisor is negative"):
        pool.call(functions.divide_integers, 7, -2)
    with pytest.raises(WorkerError, match="ZeroDivisionError"):
        pool.call(functions.divide_integers, 7, 0)
    assert pool.call(functions.get_process_id) == process_id != os.getpid()


def test_a_long_call_does_not_block_another(pool, functions, tmp_path):
    with ThreadPoolExecutor() as threads:
        futures = [start_blocked_call(threads, pool, functions, tmp_path / "first")]
        assert pool.call(functions.divide_integers, 9, 3) == (3, 0)
        futures.append(start_blocked_call(threads, pool, functions, tmp_path / "second"))
        with pytest.raises(WorkerPoolBusyError):
            pool.call(functions.get_process_id)
        for path in tmp_path.iterdir():
            path.unlink()
        assert len({future.result() for future in futures}) == 2


def test_a_timeout_kills_the_process(pool, functions, tmp_path):
    process_id = pool.call(functions.get_process_id)
    with pytest.raises(WorkerTimeoutError, match=r"0\.1 s"):
        pool.call(functions.wait_for_deletion, tmp_path / "flag", timeout=0.1)
    assert not psutil.pid_exists(process_id)
