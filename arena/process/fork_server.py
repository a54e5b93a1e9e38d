"""Starts child processes as forks of one interpreter, so that their module is imported only once.

The server learns only the module and the ``TMPDIR`` of each child. All else passes through the child's own
socket, so a child inherits no data of another.
"""

import contextlib
import gc
import os
import signal
import socket
import subprocess
import tempfile
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from importlib import import_module
from typing import NoReturn

import msgspec

from ..errors import ArenaError
from .channel import Channel
from .child_process import ChildProcess, LaunchedProcess, Launcher, describe_exit
from .output_capture import redirect_to_null
from .process_tree import has_exited
from .watchdog import Watchdog

CAN_FORK = hasattr(os, "fork")


class _Launch(msgspec.Struct, tag=True):
    """It is answered with the child's id, its socket and its output pipe."""

    module_name: str
    temporary_directory: str


class _Reap(msgspec.Struct, tag=True):
    """It is answered with the exit code of a child that has exited."""

    pid: int


class ForkServer:
    """The server's process is started by `launch_server` when needed, and again if it has exited."""

    def __init__(self, watchdog: Watchdog, launch_server: Launcher) -> None:
        self.watchdog, self._launch_server = watchdog, launch_server
        self._server: ChildProcess[None] | None = None
        self._lock = threading.Lock()

    def launch(self, module_name: str, temporary_directory: str) -> LaunchedProcess:
        """A `Launcher` for a module that also defines ``preload()``, which the server calls before a fork.

        Where the system has no `fork`, each child is launched as the server would be.
        """
        if not CAN_FORK:
            return self._launch_server(module_name, temporary_directory)
        with self._lock:
            if self._server is None or has_exited(self._server.pid):
                self.close()
                decoder = msgspec.msgpack.Decoder(type(None))
                self._server = ChildProcess(__name__, decoder, self.watchdog, self._launch_server)
            pid, (connection, output) = _send_request(self._server, _Launch(module_name, temporary_directory))
        return LaunchedProcess(
            _ForkedProcess(pid, self._reap), socket.socket(fileno=connection), os.fdopen(output, "rb", 0)
        )

    def close(self) -> None:
        """Kill the server and its children."""
        if self._server:
            self._server.kill()

    def _reap(self, pid: int) -> int:
        assert self._server is not None
        with self._lock, contextlib.suppress(ArenaError):
            return _send_request(self._server, _Reap(pid))[0]
        return -signal.SIGKILL  # The exit code was lost with the server.


class _ForkedProcess:
    """A `Process` whose parent is the server."""

    def __init__(self, pid: int, reap: Callable[[int], int]) -> None:
        self.pid, self._reap = pid, reap
        self._exit_code: int | None = None
        self._lock = threading.Lock()

    def poll(self) -> int | None:
        with self._lock:
            if self._exit_code is None and has_exited(self.pid):
                self._exit_code = self._reap(self.pid)
        return self._exit_code

    def wait(self, timeout: float | None = None) -> int:
        start_time = time.monotonic()
        while (exit_code := self.poll()) is None:
            if timeout is not None and time.monotonic() - start_time > timeout:
                raise subprocess.TimeoutExpired(f"process {self.pid}", timeout)
            time.sleep(0.002)
        return exit_code

    def kill(self) -> None:
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)


def _send_request(server: ChildProcess[None], request: _Launch | _Reap) -> tuple[int, list[int]]:
    try:
        return server.request_descriptors(request)
    except EOFError:
        details = describe_exit(server.wait_for_exit(), server.read_output_tail())
        raise ArenaError(f"cannot start a process: {details}") from None
    except KeyboardInterrupt:  # The next request would receive the response to this one.
        server.kill()
        raise


def serve(connection: socket.socket) -> None:
    """The server's main function."""
    channel = Channel(connection, msgspec.msgpack.Decoder(_Launch | _Reap))
    while True:
        match request := channel.receive():
            case _Launch():
                _fork_child(connection, request)
            case _Reap(pid):
                exit_code: int = -signal.SIGKILL
                with contextlib.suppress(ChildProcessError):  # It was a child of the previous server.
                    exit_code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
                connection.sendall(b"%d" % exit_code)


def _fork_child(connection: socket.socket, request: _Launch) -> None:
    module = import_module(request.module_name)
    module.preload()
    gc.freeze()  # A collection in a fork would copy every page that holds an object.
    parent_socket, child_socket = socket.socketpair()
    read_descriptor, write_descriptor = os.pipe()
    with parent_socket, child_socket, os.fdopen(read_descriptor, "rb") as output:
        with warnings.catch_warnings(action="ignore"):  # A library may have started an idle thread.
            pid = os.fork()
        if pid == 0:
            for server_file in (connection, parent_socket, output):
                server_file.close()
            _run_child(module.serve, child_socket, write_descriptor, request.temporary_directory)
        os.close(write_descriptor)
        socket.send_fds(connection, [b"%d" % pid], [parent_socket.fileno(), read_descriptor])


def _run_child(
    serve_child: Callable[[socket.socket], None], connection: socket.socket, output: int, directory: str
) -> NoReturn:
    try:
        os.setsid()
        redirect_to_null(0, os.O_RDONLY)  # The flags of an inherited descriptor are shared by all children.
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.close(output)
        tempfile.tempdir = os.environ["TMPDIR"] = directory
        with contextlib.suppress(EOFError, ConnectionError):
            serve_child(connection)
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
