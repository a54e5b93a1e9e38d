import os
import signal
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

import msgspec
import psutil
import pytest

from arena import ArenaError
from arena.process.child_process import ChildProcess, launch_interpreter
from arena.process.fork_server import CAN_FORK, ForkServer
from arena.process.watchdog import Watchdog

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="needs fork")

MODULE_SOURCE = """
    import os, tempfile
    import msgspec
    from arena.process.channel import Channel

    history = []

    def preload():
        pass

    def serve(connection):
        channel = Channel(connection, msgspec.msgpack.Decoder(str))
        while True:
            channel.send(eval(channel.receive()))
"""


@pytest.fixture
def start_child(write_file):
    write_file("evaluator.py", MODULE_SOURCE)
    launch_server = partial(launch_interpreter, search_path=[str(Path.cwd())])
    with closing(Watchdog()) as watchdog, closing(ForkServer(watchdog, launch_server)) as server:
        yield lambda name="evaluator": ChildProcess(name, msgspec.msgpack.Decoder(), watchdog, server.launch)


def evaluate(child, expression):
    child.send(f"[{expression}]")
    while (response := child.receive()) is None:
        pass
    return response[0]


def test_children_share_only_the_server(start_child):
    first = start_child()
    evaluate(first, "history.append(print('first'))")
    evaluate(first, "os.set_blocking(0, False)")
    second = start_child()
    assert evaluate(first, "os.getppid()") == evaluate(second, "os.getppid()") != os.getpid()
    assert evaluate(second, "history") == []
    assert evaluate(second, "os.get_blocking(0)")
    assert not second.connection.get_inheritable()
    assert os.getsid(second.pid) == second.pid
    assert psutil.Process(second.pid).num_fds() == 4  # The standard streams and its own socket.
    directories = {evaluate(child, "tempfile.gettempdir()") for child in (first, second)}
    assert len(directories - {tempfile.gettempdir()}) == 2
    assert (first.read_output_tail(timeout=5), second.read_output_tail()) == ("first\n", "")

    first.send("os._exit(7)")
    assert first.wait_for_exit() == 7
    second.kill()
    assert second.wait_for_exit() == -signal.SIGKILL
    assert not any(map(psutil.pid_exists, (first.pid, second.pid)))
    assert not any(Path(directory).exists() for directory in directories)


def test_children_outlive_a_killed_server(start_child):
    first = start_child()
    server = psutil.Process(evaluate(first, "os.getppid()"))
    server.kill()
    while server.status() != psutil.STATUS_ZOMBIE:
        pass
    assert evaluate(start_child(), "os.getppid()") != server.pid
    assert evaluate(first, "1 + 1") == 2
    first.kill()
    with pytest.raises(ArenaError, match="No module named 'absent_module'"):
        start_child("absent_module")
