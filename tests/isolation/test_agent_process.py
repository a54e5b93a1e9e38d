"""The limits on an agent's time and memory, and its reset between games."""

import os
import subprocess
import sys

import psutil
import pytest

from arena.isolation import template
from arena.process import fork_server

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports waits and peak memory")
SLOW_OPPONENT = "import time\ndef act(turn):\n    time.sleep(0.1)\n    return turn.actions[0]"


def test_the_referees_clock_decides(run_agent, assert_forfeits):
    prelude = "arena.utils.stopwatch.perf_counter = time.perf_counter = time.monotonic = lambda: 0.0"
    assert_forfeits(run_agent("time.sleep(0.2)", prelude, move_time=0.1), "timeout")


def test_a_first_import_draws_on_start_time_and_a_repeated_one_on_the_clock(
    run_agent, assert_forfeits, write_file
):
    write_file("tables.py", "import time\ntime.sleep(0.4)")
    results = run_agent("import tables", move_time=0.1)
    assert_forfeits(results, "finished")
    first_moves = results.moves.query("agent == 'bot' and ply < 2")
    assert (first_moves["setup_seconds"] > 0.3).all()
    assert (first_moves["seconds"] < 0.1).all()
    assert_forfeits(run_agent("import tables; del sys.modules[tables.__name__]", move_time=0.1), "timeout")


def test_start_up_and_pauses_share_one_allowance_in_a_game(run_agent, assert_forfeits):
    body = "with arena.utils.stopwatch.stopwatch.paused(): time.sleep(0.4)"
    results = run_agent(body, "time.sleep(0.4)", move_time=0.1, start_time=1)
    assert_forfeits(results, "timeout")
    assert results.games.query("agent == 'bot'")["decisions"].tolist() == [1, 1]


@linux_only
def test_waiting_for_a_cpu_is_not_charged(run_agent, assert_forfeits):
    cpu = max(os.sched_getaffinity(0))
    body = f"""
        os.sched_setaffinity(0, {{{cpu}}})
        start_time, end = time.perf_counter(), time.process_time() + 0.02
        while time.process_time() < end: pass
        return arena.Decision(turn.actions[0], value=time.perf_counter() - start_time)
    """
    spinner = f"import os, time; os.sched_setaffinity(0, {{{cpu}}}); print(flush=True)\n"
    spinner += "while time.process_time() < 10: pass"
    spinners = [
        subprocess.Popen([sys.executable, "-c", spinner], stdout=subprocess.PIPE, start_new_session=True)
        for _ in range(8)
    ]
    try:
        for process in spinners:
            process.stdout.readline()
        results = run_agent(body, move_time=0.1)
    finally:
        for process in spinners:
            process.kill()
            process.communicate()
    assert_forfeits(results, "finished")
    moves = results.moves.query("agent == 'bot'")
    assert moves["value"].max() > 0.1
    assert moves["seconds"].min() > 0.015


@linux_only
def test_delaying_its_own_main_thread_gains_an_agent_nothing(run_agent, assert_forfeits):
    body = """
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        for _ in range(3): os.fork() or spin(0.06) or os._exit(0)
        spin(0.06)
    """
    prelude = """
        def spin(seconds):
            end = time.process_time() + seconds
            while time.process_time() < end: pass
    """
    assert_forfeits(run_agent(body, prelude, move_time=0.1), "timeout")


@pytest.mark.parametrize("worker", ["threading.Thread", "multiprocessing.get_context('fork').Process"])
def test_threads_and_children_do_not_run_on_the_opponents_time(run_agent, write_file, worker):
    prelude = f"""
        import mmap
        ticks = memoryview(mmap.mmap(-1, 8)).cast("q")
        def tick():
            os.setsid() if os.getpid() != PID else None
            while True: time.sleep(0.002); ticks[0] += 1
        PID = os.getpid()
        {worker}(target=tick, daemon=True).start()
    """
    body = "count, ticks[0] = ticks[0], 0; return arena.Decision(turn.actions[0], nodes=count)"
    moves = run_agent(body, prelude, opponent=write_file("slow.py", SLOW_OPPONENT)).moves
    assert moves.query("agent == 'bot'")["nodes"].median() < 10  # It would be about 45.


@linux_only
def test_shared_pages_count_once_and_children_count(run_agent, assert_forfeits):
    prelude = """
        shared = b"x" * 90_000_000
        def start_child(size):
            if os.fork() == 0:
                own = b"x" * size
                time.sleep(60)
    """
    for size, termination in ((0, "finished"), (50_000_000, "memory")):
        body = f"""
            for _ in range(6 if len(turn.history) < 2 else 0): start_child({size})
            time.sleep({size / 2e7 + 0.03})
        """
        assert_forfeits(run_agent(body, prelude, memory_limit=300), termination)


@linux_only
def test_a_peak_within_one_move_counts(run_agent, assert_forfeits):
    assert_forfeits(run_agent("len(b'x' * 100_000_000)", memory_limit=100), "memory")


@pytest.mark.parametrize("sandbox", [True, False])
def test_nothing_survives_a_game(run_agent, assert_forfeits, sandbox):
    prelude = """
        import numpy
        assert not hasattr(numpy, "seen") and "SEEN" not in os.environ
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(9)"], start_new_session=True)
    """
    body = """
        game = turn.game.interpreted.__self__
        assert hasattr(game, "seen") == (len(turn.history) > 1)
        numpy.seen = vars(game)["seen"] = os.environ["SEEN"] = "yes"
        return arena.Decision(turn.actions[0], nodes=child.pid)
    """
    live_children = []

    def count_live_children(batch):
        pids = set(batch.moves["nodes"].to_pylist()) - {1}
        live_children.extend(filter(psutil.pid_exists, pids))

    assert_forfeits(run_agent(body, prelude, rounds=2, sandbox=sandbox, stop=count_live_children), "finished")
    assert not live_children


def test_a_system_without_fork_plays_the_same_games(run_agent, assert_same_rows, monkeypatch):
    body = "assert not hasattr(os, f'seen{len(turn.history)}'); setattr(os, f'seen{len(turn.history)}', 1)"
    forked = run_agent(body, rounds=2)
    monkeypatch.setattr(template, "CAN_FORK", False)
    monkeypatch.setattr(fork_server, "CAN_FORK", False)
    assert_same_rows(forked, run_agent(body, rounds=2))
    assert forked.forfeits().empty


def test_libraries_are_imported_once_and_kernels_compiled_once(run_agent, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE_DIR", os.path.abspath("cache"))  # noqa: PTH100
    body = """
        import fractions
        action = arena.make_agent("minimax:depth=1").decide(turn.game, turn.state).action
        return arena.Decision(action, nodes=int(was_imported))
    """
    moves = run_agent(body, "was_imported = 'fractions' in sys.modules", rounds=2, start_time=120).moves
    games = moves.query("agent == 'bot'").groupby("game_id")
    assert games["nodes"].max().tolist() == [0, 1, 1, 1]
    first, *later = games["setup_seconds"].sum()
    assert max(later) < first / 4
    assert not os.listdir("cache/kernels")  # noqa: PTH208


def test_a_timeout_shows_the_users_line_in_a_directory_named_arena(run_agent, assert_forfeits):
    results = run_agent("while True: pass", path="arena/bot.py", move_time=0.1)
    assert_forfeits(results, "timeout", 'arena/bot.py", line 4')
    assert results.games["error"].dropna().str.count("File ").tolist() == [1, 1]
