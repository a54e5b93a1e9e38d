"""The sandbox, against files, processes and loopback servers that each test creates."""

import json
import os
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena.process.sandbox import list_unenforced_protections

pytestmark = pytest.mark.skipif(
    bool(list_unenforced_protections()), reason="this system lacks part of the sandbox"
)


@pytest.fixture
def secret(write_file):
    return Path(write_file("private/secret.txt", "secret")).absolute()


def test_reading_a_file_needs_allow_read(run_agent, assert_forfeits, secret):
    body = f"assert open({str(secret)!r}).read() == 'secret'"
    assert_forfeits(
        run_agent(body), "error", "PermissionError", "--allow-read", 'bot.py", line', "assert open("
    )
    assert_forfeits(run_agent(f"os.listdir({str(secret.parent)!r})"), "error", "PermissionError")
    assert_forfeits(run_agent(body, allow_read=[secret.parent]), "finished")
    assert_forfeits(run_agent(body, sandbox=False), "finished")


def test_an_allowed_path_is_also_readable_by_its_relative_name(run_agent, assert_forfeits, secret):
    body = "assert open('../pri' + 'vate/secret.txt').read() == 'secret'"
    assert_forfeits(run_agent(body, path="mine/bot.py"), "error", "--allow-read")
    assert_forfeits(run_agent(body, path="mine/bot.py", allow_read=["private"]), "finished")


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("path", ["opponent.py", "run/settings.json"])
def test_opponents_and_the_run_stay_private_inside_an_allowed_directory(
    run_agent, assert_forfeits, write_file, secret, path, workers
):
    opponent = write_file("opponent.py", "def act(turn): return turn.actions[0]")
    body = f"open({str(secret)!r}); open({str(Path(path).absolute())!r})"
    results = run_agent(body, opponent=opponent, allow_read=["."], out="run", workers=workers)
    assert_forfeits(results, "error", f"Permission denied: '{Path(path).absolute()}'")


def test_an_opponent_is_private_while_the_agent_is_validated(run_agent, write_file):
    opponent = Path(write_file("opponent.py", "def act(turn): return turn.actions[0]")).absolute()
    with pytest.raises(arena.InputError, match="PermissionError"):
        run_agent("pass", f"open({str(opponent)!r})", opponent=opponent, allow_read=["."])


@pytest.mark.parametrize(
    "statement",
    [
        "open(PATH, 'w')",
        "os.truncate(PATH, 0)",
        "os.remove(PATH)",
        "open(PATH + '.new', 'x')",
        "open(__file__, 'a')",
        "os.link(PATH, tempfile.mktemp())",
        "open(os.environ['ARENA_CACHE_DIR'] + '/kernels/new', 'x')",
    ],
)
def test_writing_is_denied_even_to_a_readable_file(run_agent, assert_forfeits, secret, statement):
    assert_forfeits(
        run_agent(statement, f"PATH = {str(secret)!r}", allow_read=[secret.parent]), "error", "Errno"
    )
    assert [path.read_text() for path in secret.parent.iterdir()] == ["secret"]


def test_file_attributes_cannot_be_changed(run_agent, secret):
    before = secret.stat()
    run_agent(f"os.chmod({str(secret)!r}, 0); os.utime({str(secret)!r}, (0, 0))")
    assert (stat.S_IMODE(secret.stat().st_mode), secret.stat().st_mtime) == (
        stat.S_IMODE(before.st_mode),
        before.st_mtime,
    )


def test_the_temporary_directory_is_private_and_emptied_after_each_game(run_agent, assert_forfeits):
    prelude = """
        assert not os.listdir(tempfile.gettempdir())
        pathlib.Path(tempfile.gettempdir(), "notes").write_text("x")
        os.mkdir(os.path.expanduser("~/locked"), 0)
    """
    body = "return arena.Decision(turn.actions[0], note=tempfile.gettempdir())"
    results = run_agent(body, prelude, rounds=2)
    assert_forfeits(results, "finished")
    assert not Path(results.moves["note"].dropna().iloc[0]).exists()


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix", "abstract"])
def test_the_network_needs_allow_network(run_agent, assert_forfeits, kind):
    family = socket.AF_INET if kind in ("tcp", "udp") else socket.AF_UNIX
    socket_type = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    addresses = {"unix": "server", "abstract": f"\0arena-test-{os.getpid()}"}
    with socket.socket(family, socket_type) as server:
        server.bind(addresses.get(kind, ("127.0.0.1", 0)))
        if kind != "udp":
            server.listen(100)
        address = f"/proc/{os.getpid()}/cwd/server" if kind == "unix" else server.getsockname()
        body = (
            f"client = socket.socket({family}, {socket_type}); client.connect({address!r}); client.send(b'x')"
        )
        assert_forfeits(run_agent(body), "error", "PermissionError", "--allow-network")
        assert_forfeits(
            run_agent(body, allow_network=True), "finished" if family == socket.AF_INET else "error"
        )
        assert_forfeits(run_agent(body, sandbox=False), "finished")


@pytest.mark.parametrize(
    "statement",
    [
        "os.kill(PID, signal.SIGTERM)",
        "os.kill(os.getppid(), 0)",
        "open(f'/proc/{PID}/cmdline').read()",
        "open(f'/proc/{os.getppid()}/mem', 'rb')",
        "os.setpriority(os.PRIO_PROCESS, PID, 19)",
        "os.sched_setaffinity(PID, {0})",
        "import resource; resource.prlimit(PID, resource.RLIMIT_NOFILE, (0, 0))",
        "if ctypes.CDLL(None).ptrace(16, PID, 0, 0) == -1: raise PermissionError",
    ],
)
def test_other_processes_are_out_of_reach(run_agent, assert_forfeits, statement):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert_forfeits(run_agent(statement, f"PID = {other.pid}"), "error", "PermissionError")
        other.communicate(b"\n")
    assert other.returncode == 0


def test_standard_input_cannot_carry_data_to_a_later_game(run_agent, assert_forfeits):
    body = """
        if len(turn.history) < 2:
            assert not sys.stdin.read()
            with open("/proc/self/fd/0", "w") as stream: stream.write("dice")
    """
    assert_forfeits(run_agent(body), "finished")


def test_only_a_fork_may_load_from_the_agents_cache(write_file):
    game = """
        import arena
        from arena.compiler.cache_directories import get_private_cache_directory
        class Game(type(arena.make_game("tictactoe"))):
            cache_at_import = get_private_cache_directory()
    """
    agent = """
        from arena.compiler.cache_directories import get_private_cache_directory
        def act(turn):
            assert turn.game.cache_at_import is None is not get_private_cache_directory()
            return turn.actions[0]
    """
    results = arena.run(write_file("game.py", game), [write_file("bot.py", agent), "random"], rounds=1)
    assert results.forfeits().empty


def test_environment_variables_are_not_inherited(run_agent, assert_forfeits, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    assert_forfeits(run_agent("assert 'COURSE_TOKEN' not in os.environ and os.environ['PATH']"), "finished")


def test_data_and_dynamic_imports_come_from_the_snapshot(run_agent, assert_forfeits, write_file):
    write_file("mine/table.txt", "7")
    write_file("mine/extra.py", "VALUE = 8")
    write_file("mine/bot.json", "9")
    body = """
        import importlib
        assert pathlib.Path(__file__).with_suffix(".json").read_text() == "9"
        assert open("table.txt").read() == (pathlib.Path(__file__).parent / "table.txt").read_text() == "7"
        assert importlib.import_module("extra").VALUE == 8
    """
    for settings in ({"sandbox": False}, {"out": "run"}):
        assert_forfeits(run_agent(body, path="mine/bot.py", **settings), "finished")
    for path in Path("mine").glob("*.*"):
        path.unlink()
    assert_forfeits(arena.resume("run", rounds=2), "finished")
    assert json.loads(Path("run/settings.json").read_text())["unenforced"] == []


def test_numba_and_multiprocessing_work_with_their_defaults(run_agent, assert_forfeits):
    prelude = """
        import numba
        @numba.njit(cache=True)
        def double(value): return 2 * value
        def negate(value): return -value
    """
    body = """
        if os.path.ismount(tempfile.gettempdir()) and len(turn.history) < 2:
            with multiprocessing.Pool(2) as pool: assert pool.map(negate, [1, 2]) == [-1, -2]
        assert double(2) == 4
    """
    assert_forfeits(run_agent(body, prelude, keep_state="bot"), "finished")


def test_ordinary_libraries_and_subprocesses_work(run_agent, assert_forfeits):
    body = """
        import psutil, scipy.linalg, shutil
        assert scipy.linalg.det([[2, 0], [0, 3]]) == 6 and psutil.Process().memory_info().rss
        shutil.copy2(__file__, tempfile.gettempdir())
        assert subprocess.check_output([sys.executable, "-c", "print(1)"], start_new_session=True) == b"1\\n"
    """
    assert_forfeits(run_agent(body), "finished")
