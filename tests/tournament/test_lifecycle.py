import contextlib
import errno
import os
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import arena
from arena.compiler.cache_directories import get_submission_cache_root
from arena.storage import writer
from arena.tournament.execution.worker import Worker

SLOW_AGENT = """
    import time
    def act(turn):
        time.sleep(0.002)
        return turn.rng.choice(turn.actions)
"""
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


def start_run(*arguments):
    def restore_sigint():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell's background job passes on that it is ignored.

    command = [sys.executable, "-m", "arena", "run", "-q", *arguments]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=restore_sigint)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def have_exited(processes):
    def is_alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(is_alive, processes))


@posix_only
@pytest.mark.parametrize(("signal_name", "workers"), [("SIGINT", "2"), ("SIGKILL", "2")])
def test_a_stopped_run_resumes_to_the_same_rows(write_file, assert_same_rows, signal_name, workers):
    agents = [write_file("slow.py", SLOW_AGENT), "random"]
    process = start_run("-g", "tictactoe", *agents, "--rounds", "60", "--out", "cut", "--workers", workers)
    wait_until(lambda: list(Path().glob("cut/parts/*.games")))
    with pytest.raises(arena.InputError, match="another run is writing"):
        arena.resume("cut")
    descendants = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(getattr(signal, signal_name))
    assert ("arena resume cut" in process.communicate()[1]) == (signal_name == "SIGINT")
    wait_until(lambda: have_exited(descendants))

    partial = arena.load("cut")
    assert not partial.complete
    assert set(partial.games["termination"]) == {"finished"}
    assert len(partial.moves) == partial.games["plies"].sum() / 2
    uninterrupted = arena.run("tictactoe", agents, rounds=60, workers=1, seed=partial.seed)
    assert_same_rows(arena.resume("cut"), uninterrupted)


@posix_only
def test_a_hung_agent_and_its_children_die_with_a_killed_run(write_file):
    write_file(
        "hangs.py",
        """
        import subprocess, sys
        def act(turn):
            subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
            sum(range(10**12))
        """,
    )
    process = start_run("-g", "tictactoe", "hangs.py", "random")

    def has_sleeping_descendant():
        with contextlib.suppress(psutil.Error):  # A process may exit while it is inspected.
            children = psutil.Process(process.pid).children(recursive=True)
            return any("import time; time.sleep(60)" in child.cmdline() for child in children)

    wait_until(has_sleeping_descendant)
    descendants = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.communicate()
    wait_until(lambda: have_exited(descendants))
    assert len(descendants) >= 2


@pytest.mark.parametrize("write_count", range(1, 8))
def test_a_full_disk_at_any_write_loses_nothing(monkeypatch, assert_same_rows, write_count):
    calls, fsync = [], os.fsync

    def fsync_or_fail(descriptor):
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            calls.append(descriptor)
        if len(calls) > write_count:
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    settings = {"games": "tictactoe", "agents": ["random", "minimax:depth=1"], "rounds": 4}
    with monkeypatch.context() as patch:
        patch.setattr(writer, "MAX_BUFFERED_ROWS", 0)
        patch.setattr("os.fsync", fsync_or_fail)
        with pytest.raises(arena.ArenaError, match=r"No space left.*arena resume"):
            arena.run(**settings, out="full")
    assert_same_rows(arena.resume("full"), arena.run(**settings))


def test_rounds_and_entrants_can_be_added(write_file, assert_same_rows):
    agents = ["random", "minimax:depth=1"]
    first = arena.run(["tictactoe", "nim"], agents, rounds=2, seed=0, out="cup")
    assert_same_rows(arena.resume("cup", rounds=5), arena.run(["tictactoe", "nim"], agents, rounds=5))
    late = write_file("late.py", SLOW_AGENT)
    extended = arena.resume("cup", rounds=6, add=[late])
    uninterrupted = arena.run(["tictactoe", "nim"], [*agents, late], rounds=6, seed=0)
    columns = ["game", "round", "seed", "seat", "agent", "opponent", "outcome", "fingerprint"]
    assert sorted(extended.games[columns].to_numpy().tolist()) == sorted(
        uninterrupted.games[columns].to_numpy().tolist()
    )
    assert extended.games.head(16).drop(columns="nodes").equals(first.games.drop(columns="nodes"))
    with pytest.raises(arena.InputError, match="already has 6"):
        arena.resume("cup", rounds=2)


@pytest.mark.parametrize("changed", ["bot.py", "helper.py", "maze.lay"])
def test_a_changed_file_is_refused_by_name(write_file, monkeypatch, changed):
    write_file("bot.py", "import helper\ndef act(turn):\n    return turn.actions[helper.PICK]\n")
    write_file("helper.py", "PICK = 0\n")
    write_file("maze.lay", "%%%%%\n%P.G%\n%%%%%\n")
    directory = arena.run("chase:maze=maze.lay", ["bot.py", "random"], rounds=1).directory.absolute()
    changed = Path(changed).absolute()
    monkeypatch.chdir(directory)
    assert len(arena.resume(directory, rounds=2).games) == 8
    changed.write_text(changed.read_text() + "\n")
    with pytest.raises(arena.InputError, match=f"{changed.name} has changed"):
        arena.resume(directory, rounds=3)


@pytest.mark.parametrize("out", [None, "cup"])
def test_workers_hide_the_output_directory_and_the_entrants(out, write_file, monkeypatch):
    private_paths, initialize_worker = [], Worker.__init__

    def record_setup(worker, setup):
        private_paths.append(set(setup.isolation_settings.private_paths))
        initialize_worker(worker, setup)

    monkeypatch.setattr(Worker, "__init__", record_setup)
    arena.run("tictactoe", [write_file("bot.py", SLOW_AGENT), "random"], rounds=1, workers=2, out=out)
    expected_paths = {str(Path(name).resolve()) for name in (out or "results", "bot.py")}
    assert private_paths == 2 * [expected_paths | {str(get_submission_cache_root())}]
