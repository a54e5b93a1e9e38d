"""A real Dask scheduler and workers on the loopback address."""

import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.isolation.pool import AgentProcessPool
from arena.tournament.execution import dask_executor
from arena.tournament.execution.batch_runner import BatchRunner

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

AGENT = """
    import time, helper
    def act(turn):
        time.sleep(helper.DELAY_SECONDS)
        return turn.rng.choice(turn.actions)
"""


LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}


@pytest.fixture
def cluster(tmp_path_factory):
    with distributed.LocalCluster(n_workers=0, **LOOPBACK) as scheduler:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        workers = [
            subprocess.Popen(command, cwd=tmp_path_factory.mktemp("worker"), stderr=subprocess.DEVNULL)
            for _ in range(2)
        ]
        try:
            scheduler.wait_for_workers(2, timeout=60)
            yield scheduler.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_gives_the_same_rows_with_a_worker_killed_and_no_shared_files(
    cluster, write_file, assert_same_rows
):
    address, workers = cluster
    write_file("mine/helper.py", "DELAY_SECONDS = 0.001")
    write_file("mine/maze.lay", "%%%%%%\n%P..G%\n%....%\n%%%%%%")
    settings = {
        "games": ["tictactoe", "chase:maze=mine/maze.lay"],
        "agents": [write_file("mine/bot.py", AGENT), "random"],
        "seed": 0,
    }
    expected = arena.run(**settings, rounds=20, workers=1)

    def delete_files_and_kill_worker():
        while not Path("remote/settings.json").exists():
            time.sleep(0.005)
        shutil.rmtree("mine")
        while not list(Path().glob("remote/parts/*.games")):
            time.sleep(0.005)
        workers[0].kill()

    threading.Thread(target=delete_files_and_kill_worker, daemon=True).start()
    assert_same_rows(expected, arena.run(**settings, rounds=20, scheduler=address, out="remote"))
    assert workers[0].poll() is not None


@pytest.fixture
def threaded_cluster(monkeypatch):
    """Its worker is a thread of this process, and plays without a child process."""

    class InlineWorker:
        def __init__(self, setup, idle_timeout):
            runner = BatchRunner(setup.manifest, AgentProcessPool([], setup.isolation_settings))
            self.play_batch, self.close = runner.play_batch, runner.close

    monkeypatch.setattr(dask_executor, "Worker", InlineWorker)
    monkeypatch.setattr(dask_executor, "CONNECT_TIMEOUT_SECONDS", 1.0)
    options = {"n_workers": 1, "threads_per_worker": 1, "processes": False, "protocol": "tcp://"}
    # A closing worker would wait 30 seconds for a lost scheduler.
    timeout = dask.config.set({"distributed.comm.timeouts.connect": "1s"})
    with timeout, distributed.LocalCluster(**options, **LOOPBACK) as cluster:
        yield cluster


def test_a_worker_with_another_arena_is_refused_by_address(threaded_cluster, monkeypatch):
    client_thread = threading.get_ident()
    monkeypatch.setattr(
        dask_executor, "describe_build", lambda: f"Arena {1 if threading.get_ident() == client_thread else 2}"
    )
    address = threaded_cluster.workers[0].address
    with pytest.raises(arena.InputError, match=f"{address} has Arena 2, and this machine has Arena 1"):
        arena.run("nim", ["random", "random"], scheduler=threaded_cluster.scheduler_address, out="run")
    assert not Path("run").exists()


def test_a_lost_scheduler_leaves_merged_tables_and_the_resume_command(threaded_cluster):
    def close_scheduler(batch):
        threaded_cluster.sync(threaded_cluster.scheduler.close)

    settings = {"scheduler": threaded_cluster.scheduler_address, "stop": close_scheduler, "out": "run"}
    with pytest.raises(arena.ArenaError, match=r"^lost the connection.*\n.*arena resume run$"):
        arena.run("nim", ["random", "random"], rounds=100, **settings)
    assert 0 < len(pd.read_parquet("run/games.parquet")) < 400
    assert arena.resume("run").complete
