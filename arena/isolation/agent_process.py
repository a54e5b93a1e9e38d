"""A fork of an agent's template, held to the limits on time and memory."""

import contextlib
import os
import signal
import sys
from collections.abc import Callable
from time import perf_counter, sleep

from ..match.forfeits import ForfeitError, Termination
from ..process.channel import ProtocolError, set_io_timeout
from ..process.child_process import POLL_INTERVAL_SECONDS, describe_exit
from ..process.process_tree import has_exited
from ..process.time_meter import TimeMeter
from ..utils.tracebacks import remove_own_frames
from .confinement import explain_denial
from .settings import IsolationSettings
from .template import Template
from .template_protocol import Purpose

GRACE_SECONDS = 0.25
"""A process is killed only this long after its limit, since a wait for a CPU is credited when it ends."""
MAX_SLOWDOWN = 50
"""A process that takes this many times its limit is killed, however much of that it waited for a CPU."""
MAX_PROCESS_COUNT = 256


class AgentProcess:
    """It runs only within `wait_for`. After any `ForfeitError` it has been killed.

    Attributes:
        needs_suspension: False if the process provably does nothing between requests.
        setup_allowance: What remains of `start_time` for this game.
    """

    def __init__(
        self, template: Template, purpose: Purpose, settings: IsolationSettings, is_python: bool
    ) -> None:
        self._template, self._settings, self._is_python = template, settings, is_python
        self.tree, self.connection = template.fork(purpose)
        set_io_timeout(self.connection, POLL_INTERVAL_SECONDS)
        self._meter = TimeMeter(self.tree)
        self.setup_allowance, self.memory_megabytes = settings.start_seconds, settings.memory_megabytes
        self.is_alive = self.needs_suspension = True

    def wait_for[Result](
        self, poll: Callable[[], Result | None], timeout: float, task: str
    ) -> tuple[Result, float]:
        """Call `poll` until it returns a result, and return that with the seconds charged.

        `poll` may raise what a channel does. It should send the request too, so that the clock starts first.
        """
        meter, had_exited = self._meter, False
        next_check_time = perf_counter() + POLL_INTERVAL_SECONDS
        meter.start()
        if self.needs_suspension:
            self.tree.resume()
        while True:
            try:
                if (result := poll()) is not None:
                    break
            except TimeoutError, BlockingIOError:
                if had_exited:  # Its children may hold the socket open.
                    raise self._forfeit_crash() from None
                had_exited = has_exited(self.tree.pid)  # Poll once more, for what it sent last.
                next_check_time = 0.0
            except EOFError, ConnectionError:
                raise self._forfeit_crash() from None
            except ProtocolError as error:
                raise self.forfeit(
                    Termination.CRASH if self._is_python else Termination.ILLEGAL, str(error)
                ) from None
            if (now := perf_counter()) < next_check_time:  # Output may arrive in many small parts.
                continue
            next_check_time = now + POLL_INTERVAL_SECONDS
            deadline = timeout + GRACE_SECONDS
            if meter.sample() > deadline or meter.elapsed_seconds > MAX_SLOWDOWN * deadline:
                raise self.forfeit(Termination.TIMEOUT, f"{self._capture_stack_trace()}did not {task}")
            self._check_memory(is_busy=True)
        if self.needs_suspension:
            self.tree.suspend()
        if (seconds := meter.stop_without_sample(timeout)) is None:
            seconds = meter.stop()
            self._check_memory(is_busy=False)
        return result, seconds

    def wait_for_setup[Result](self, poll: Callable[[], Result | None], task: str) -> Result:
        """Like `wait_for`, with the time drawn from `setup_allowance`."""
        task = f"{task} within {self._settings.start_seconds:.3g} s"
        result, seconds = self.wait_for(poll, self.setup_allowance, task)
        self.setup_allowance -= seconds
        if self.setup_allowance < 0:
            raise self.forfeit(Termination.TIMEOUT, f"did not {task}")
        return result

    def run_to_exit(self, timeout: float, task: str) -> int:
        """Wait for a process that takes no requests, and return its exit code."""

        def poll() -> bool | None:
            sleep(0.005)
            return has_exited(self.tree.pid) or None

        self.wait_for(poll, timeout, f"{task} within {timeout:g} s")
        return self.kill()

    def forfeit(self, termination: Termination, details: str) -> ForfeitError:
        self.kill()
        return ForfeitError(termination, remove_own_frames(details))

    def explain(self, details: str) -> str:
        return explain_denial(details) if self._template.is_sandboxed else details

    def describe_exit(self) -> str:
        """Kill the process, and describe its last output and exit code."""
        return self.explain(describe_exit(self.kill(), self._template.child.read_output_tail()))

    def kill(self) -> int:
        """Return the exit code, which is the process's own if it has already exited."""
        if self.is_alive:
            self.is_alive = False
            self._exit_code = self._template.reap(self.tree)
            self.connection.close()
        return self._exit_code

    def _forfeit_crash(self) -> ForfeitError:
        deadline = perf_counter() + GRACE_SECONDS  # A process closes its socket shortly before it exits.
        while not has_exited(self.tree.pid) and perf_counter() < deadline:
            sleep(0.002)
        return self.forfeit(Termination.CRASH, self.describe_exit())

    def _check_memory(self, is_busy: bool) -> None:
        if len(self.tree.pids) > MAX_PROCESS_COUNT:
            raise self.forfeit(Termination.MEMORY, f"started more than {MAX_PROCESS_COUNT} processes")
        if self.tree.exceeds_memory(self._settings.memory_megabytes):
            stack_trace = self._capture_stack_trace() if is_busy else ""
            raise self.forfeit(
                Termination.MEMORY, f"{stack_trace}used more than {self._settings.memory_megabytes:,} MB"
            )

    def _capture_stack_trace(self) -> str:
        if not self._is_python or sys.platform == "win32":
            return ""
        self._template.child.clear_output_tail()
        with contextlib.suppress(OSError):
            os.kill(self.tree.pid, signal.SIGUSR1)
        return self._template.child.read_output_tail(timeout=0.3)
