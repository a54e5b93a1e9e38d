"""A pool of child processes for searches and compilation, which would hold the server's GIL."""

import pickle
import socket
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import get_type_hints

import msgspec

from ..errors import ArenaError, InputError
from ..process.channel import Channel
from ..process.child_process import ChildProcess, describe_exit
from ..process.watchdog import Watchdog
from ..utils.tracebacks import format_error

MAX_WORKERS = 6
MAX_IDLE_WORKERS = 2
DEFAULT_TIMEOUT_SECONDS = 120.0
"""It allows for the first compilation of a kernel."""


class WorkerError(ArenaError):
    """A call raised an exception other than `InputError`, or its process exited."""


class WorkerTimeoutError(InputError):
    """A call exceeded its timeout, and its process was killed."""


class WorkerPoolBusyError(InputError):
    """Every worker is running a call."""


class _Raised(msgspec.Struct):
    message: str
    is_input_error: bool


def serve(connection: socket.socket) -> None:
    """The worker's main function. Requests are pickles, since the worker trusts its parent."""
    channel = Channel(connection, msgspec.msgpack.Decoder(bytes))
    while True:
        request = channel.receive()
        try:
            channel.send(msgspec.msgpack.encode(pickle.loads(request)()))
        except Exception as error:
            channel.send(_Raised(format_error(error), isinstance(error, InputError)))


class _Worker:
    def __init__(self) -> None:
        self.affinity: Hashable = None
        self._watchdog = Watchdog()
        self._child = ChildProcess(__name__, msgspec.msgpack.Decoder(bytes | _Raised), self._watchdog)

    def exchange_messages(self, request: bytes, timeout: float) -> bytes | _Raised:
        deadline, child = time.monotonic() + timeout, self._child
        child.send(request, timeout)
        try:
            while (response := child.receive()) is None:
                if time.monotonic() > deadline:
                    raise WorkerTimeoutError(f"the computation exceeded its time limit of {timeout:g} s")
        except EOFError:
            raise WorkerError(describe_exit(child.wait_for_exit(), child.read_output_tail())) from None
        return response

    def close(self) -> None:
        self._child.kill()
        self._watchdog.close()


class WorkerPool:
    """Runs each call in an idle process, or else in a new one, so that no call waits for another.

    It is thread-safe. A process keeps its imports, kernels and module-level caches between calls.
    """

    def __init__(self, max_workers: int = MAX_WORKERS) -> None:
        self._max_workers, self._lock = max_workers, threading.Lock()
        self._idle_workers: list[_Worker] = []
        self._busy_workers: set[_Worker] = set()

    def call[*Arguments, Result](
        self,
        function: Callable[[*Arguments], Result],
        *arguments: *Arguments,
        timeout: float = DEFAULT_TIMEOUT_SECONDS,
        affinity: Hashable = None,
    ) -> Result:
        """Return ``function(*arguments)``. It blocks, so it must not be called on the event loop.

        Args:
            function: A module-level function. msgspec decodes the result as its return annotation.
            *arguments: Picklable values. A user's game or agent is passed as its `Descriptor`.
            timeout: The seconds after which the process is killed.
            affinity: An idle process whose last call had an equal `affinity` is preferred.

        Raises:
            InputError: `function` raised it.
            WorkerTimeoutError: The call exceeded `timeout`.
            WorkerPoolBusyError: `max_workers` calls are running.
            WorkerError: `function` raised another exception, or the process exited.
        """
        request = pickle.dumps(partial(function, *arguments))
        with self._acquire_worker(affinity) as worker:
            response = worker.exchange_messages(request, timeout)
        if isinstance(response, _Raised):
            raise (InputError if response.is_input_error else WorkerError)(response.message)
        result: Result = msgspec.msgpack.decode(response, type=get_type_hints(function)["return"])
        return result

    def close(self) -> None:
        """Kill every process. A running call raises `WorkerError`, and a later one starts a process."""
        with self._lock:
            workers = [*self._idle_workers, *self._busy_workers]
            self._idle_workers, self._busy_workers = [], set()
        for worker in workers:
            worker.close()

    @contextmanager
    def _acquire_worker(self, affinity: Hashable) -> Iterator[_Worker]:
        with self._lock:
            if len(self._busy_workers) >= self._max_workers:
                raise WorkerPoolBusyError(f"{self._max_workers} searches are running; retry when one ends")
            if candidates := [w for w in self._idle_workers if w.affinity == affinity] or self._idle_workers:
                self._idle_workers.remove(worker := candidates[-1])
            else:
                worker = _Worker()
            worker.affinity = affinity
            self._busy_workers.add(worker)
        is_reusable = False
        try:
            yield worker
            is_reusable = True
        finally:
            self._release_worker(worker, is_reusable)

    def _release_worker(self, worker: _Worker, is_reusable: bool) -> None:
        with self._lock:
            if worker not in self._busy_workers:  # `close` has killed it.
                return
            self._busy_workers.remove(worker)
            if is_reusable and len(self._idle_workers) < MAX_IDLE_WORKERS:
                self._idle_workers.append(worker)
                return
        worker.close()
