"""Child processes that exchange messages, can be monitored and killed, and never outlive their parent.

An interpreter is started with `subprocess`, which works from Dask's daemonic workers, from notebooks, and
from scripts that have no ``if __name__ == "__main__"``.
"""

import contextlib
import logging
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple, Protocol

import msgspec

from ..utils.directories import delete_directory
from .channel import Channel
from .output_capture import OutputCapture
from .process_tree import kill_processes, list_descendants
from .watchdog import Watchdog

POLL_INTERVAL_SECONDS = 0.02
RESPONSE_TIMEOUT_SECONDS = 120.0
"""For Arena's own work in a child, which is not charged to an agent."""

_SINGLE_THREADED = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_logger = logging.getLogger(__name__)


class Process(Protocol):
    """The part of `subprocess.Popen` that a `ChildProcess` uses."""

    pid: int

    def poll(self) -> int | None: ...
    def wait(self, timeout: float | None = None) -> int: ...
    def kill(self) -> None: ...


class LaunchedProcess(NamedTuple):
    process: Process
    """It leads a new session."""
    connection: socket.socket
    output: IO[bytes]
    """Its standard output and standard error, unbuffered."""


type Launcher = Callable[[str, str], LaunchedProcess]
"""Takes the name of a module and a ``TMPDIR``, and runs the module's ``serve(connection)`` in a process."""


def launch_interpreter(
    module_name: str,
    temporary_directory: str,
    environment: Mapping[str, str] = os.environ,
    search_path: Sequence[str] = sys.path,
) -> LaunchedProcess:
    """A `Launcher` that starts a new interpreter."""
    executable, redirection = _find_interpreter()
    fixed_variables = {
        "PYTHONHASHSEED": "0",
        "PYTHONIOENCODING": "utf-8:replace",
        "TMPDIR": temporary_directory,
    }
    connection, child_socket = socket.socketpair()
    arguments = [module_name, str(child_socket.fileno()), *map(str, search_path)]
    with child_socket:
        process = subprocess.Popen(
            [executable, "-uP", "-m", f"{__package__}.bootstrap", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            pass_fds=() if sys.platform == "win32" else (child_socket.fileno(),),
            env={**_SINGLE_THREADED, **environment, **fixed_variables, **redirection},
            start_new_session=True,
        )
        assert process.stdin is not None
        with process.stdin as stdin:
            if sys.platform == "win32":
                stdin.write(child_socket.share(process.pid))
    assert process.stdout is not None
    return LaunchedProcess(process, connection, process.stdout)


class ChildProcess[Incoming]:
    """A process that runs ``serve(connection)`` from the module `module_name`.

    Its ``TMPDIR`` is a new directory, which is deleted with it.
    """

    def __init__(
        self,
        module_name: str,
        decoder: msgspec.msgpack.Decoder[Incoming],
        watchdog: Watchdog,
        launch: Launcher = launch_interpreter,
    ) -> None:
        self._watchdog, self._directory = watchdog, tempfile.mkdtemp(prefix="arena-")
        watchdog.register(self._directory)
        self._process, self.connection, output = launch(module_name, self._directory)
        self.pid = self._process.pid
        watchdog.register(self.pid)
        self._channel = Channel(self.connection, decoder)
        self.output = OutputCapture(output)
        self._lock = threading.Lock()
        self._is_alive = True
        self.connection.settimeout(POLL_INTERVAL_SECONDS)
        _logger.debug("Started %s as process %d", module_name, self.pid)

    def send(self, message: object, timeout: float | None = None) -> None:
        """A long message needs a `timeout`: the seconds that the child may take to read it."""
        with contextlib.suppress(OSError):  # The next `receive` reports that the child has exited.
            if timeout:
                self.connection.settimeout(timeout)
            self._channel.send(message)
            if timeout:
                self.connection.settimeout(POLL_INTERVAL_SECONDS)

    def receive(self) -> Incoming | None:
        """The next message, or None after one poll interval. `EOFError` means that the child has exited."""
        try:
            return self._channel.receive()
        except TimeoutError:
            if self._process.poll() is None:
                return None
            raise EOFError from None
        except OSError:
            raise EOFError from None

    def request_descriptors(self, message: object) -> tuple[int, list[int]]:
        """Send `message`, and return the number and the file descriptors with which the child responds.

        `EOFError` means that the child has exited, or has exceeded `RESPONSE_TIMEOUT_SECONDS`.
        """
        self.send(message)
        try:
            self.connection.settimeout(RESPONSE_TIMEOUT_SECONDS)
            number, descriptors, _, _ = socket.recv_fds(self.connection, 32, 2)
            self.connection.settimeout(POLL_INTERVAL_SECONDS)
            for descriptor in descriptors:
                os.set_inheritable(descriptor, False)
            return int(number), descriptors
        except OSError, ValueError:
            raise EOFError from None

    def clear_output_tail(self) -> None:
        self.output.tail = b""

    def read_output_tail(self, timeout: float = 0.0) -> str:
        """The latest output, once it has paused. If there is none, wait up to `timeout` seconds."""
        deadline, previous = time.monotonic() + timeout, None
        while (tail := self.output.tail) != previous or (not tail and time.monotonic() < deadline):
            previous = tail
            time.sleep(POLL_INTERVAL_SECONDS)
            if time.monotonic() > deadline + 0.2:
                break
        return self.output.tail.decode(errors="replace")

    def wait_for_exit(self) -> int:
        """Kill the child unless it exits within a second, and return its exit code."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.kill()
        return self._process.wait()

    def kill(self) -> None:
        with self._lock:
            if not self._is_alive:
                return
            self._is_alive = False
            if self._process.poll() is None:
                kill_processes(list_descendants(self.pid))
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    os.killpg(self.pid, signal.SIGKILL)
            self._process.kill()
            self._process.wait()
            self._watchdog.unregister(self.pid)
            self.output.wait_until_closed(1)
            self.connection.close()
            delete_directory(Path(self._directory))
            self._watchdog.unregister(self._directory)


def describe_exit(exit_code: int, last_output: str) -> str:
    if exit_code < 0:
        status = f"was killed by signal {-exit_code} ({signal.strsignal(-exit_code)})"
    else:
        status = f"exited with status {exit_code}"
    return f"{last_output.rstrip()}\nthe process {status}".strip()


def _find_interpreter() -> tuple[str, dict[str, str]]:
    """The executable to start, and the environment variables that it needs.

    On Windows a virtual environment's python.exe only starts the base interpreter, and a socket shared with
    it would not reach that one. Like `multiprocessing`, start the base interpreter and name the environment.
    """
    base_executable = getattr(sys, "_base_executable", sys.executable)
    if sys.platform == "win32" and os.path.normcase(base_executable) != os.path.normcase(sys.executable):
        return base_executable, {"__PYVENV_LAUNCHER__": sys.executable}
    return sys.executable, {}
