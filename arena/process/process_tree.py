"""Suspends, measures and kills a process together with its descendants."""

import contextlib
import os
import re
import signal
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from ..utils.run_queue import SchedulerTimes, read_scheduler_times

_HAS_CHILDREN_FILES = Path("/proc/thread-self/children").exists()
_PEAK_RSS_PATTERN = re.compile(rb"VmHWM:\s*(\d+)")
_BUSY_STATES = (b"R", b"D")


class ProcessTree:
    """The process `pid`, which leads a process group, and the other descendants of `ancestor_pid`."""

    def __init__(self, pid: int, ancestor_pid: int) -> None:
        self.pid, self._ancestor_pid = pid, ancestor_pid
        self.pids = [pid]
        # Entries outlive their processes and threads, so that the totals never fall.
        self._cpu_seconds: dict[int, float] = {}
        self._waiting_seconds: dict[str, float] = {}

    def refresh(self) -> None:
        """Update `pids`."""
        self.pids = list({self.pid, *list_descendants(self._ancestor_pid)})

    def suspend(self) -> None:
        self._send_signal("SIGSTOP", psutil.Process.suspend)

    def resume(self) -> None:
        self._send_signal("SIGCONT", psutil.Process.resume)

    def kill(self) -> None:
        self._send_signal("SIGKILL", psutil.Process.kill)

    def read_times(self) -> SchedulerTimes:
        """The totals over every thread. They are zero where the system does not report waits."""
        for pid in self.pids if sys.platform == "linux" else ():
            with contextlib.suppress(OSError):
                self._cpu_seconds[pid] = time.clock_gettime(~pid << 3 | 2)  # As `clock_getcpuclockid`.
            for directory in _list_task_directories(pid):
                if times := read_scheduler_times(directory):
                    self._waiting_seconds[directory] = times.waiting_seconds
        return SchedulerTimes(sum(self._cpu_seconds.values()), sum(self._waiting_seconds.values()))

    def exceeds_memory(self, megabytes: int) -> bool:
        """Whether one process ever did, or all of them do now, with shared pages counted once."""
        limit = megabytes * 2**20
        peaks = [_read_peak_rss(pid) for pid in self.pids]
        # The proportional set size is slow to read, and never above the peak.
        return max(peaks) > limit or (
            sum(peaks) > limit and sum(map(_read_proportional_size, self.pids)) > limit
        )

    def is_idle(self) -> bool:
        """Whether every thread is blocked."""
        if sys.platform != "linux":
            return True
        directories = [directory for pid in self.pids for directory in _list_task_directories(pid)]
        return not any(
            _read_file(f"{each}/stat").rpartition(b") ")[2].startswith(_BUSY_STATES) for each in directories
        )

    def _send_signal(self, name: str, windows_method: Callable[[psutil.Process], None]) -> None:
        if sys.platform == "win32":
            self.refresh()
            for pid in self.pids:
                with contextlib.suppress(psutil.Error):
                    windows_method(psutil.Process(pid))
        else:
            try:  # noqa: SIM105  This runs twice for each move, and `suppress` costs three calls.
                os.killpg(self.pid, getattr(signal, name))
            except OSError:
                pass


def has_exited(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.Error:
        return True


def kill_processes(pids: list[int]) -> None:
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            psutil.Process(pid).kill()


def list_descendants(pid: int) -> list[int]:
    if not _HAS_CHILDREN_FILES:  # psutil scans every process, which is a hundred times slower.
        with contextlib.suppress(psutil.Error):
            return [child.pid for child in psutil.Process(pid).children(recursive=True)]
    pids = [pid]
    for parent in pids:
        for directory in _list_task_directories(parent):
            pids += map(int, _read_file(f"{directory}/children").split())
    return pids[1:]


def _list_task_directories(pid: int) -> Iterator[str]:
    with contextlib.suppress(OSError):
        for thread_id in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
            yield f"/proc/{pid}/task/{thread_id}"


def _read_file(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()
    except OSError:
        return b""


def _read_peak_rss(pid: int) -> int:
    """In bytes. Where the system keeps no peak, it is the current size."""
    if sys.platform == "linux":
        # A process whose main thread has exited reports its memory only through the other threads.
        peaks = (
            _PEAK_RSS_PATTERN.search(_read_file(f"{each}/status")) for each in _list_task_directories(pid)
        )
        return next((int(peak[1]) * 1024 for peak in peaks if peak), 0)
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).memory_info().rss
    return 0


def _read_proportional_size(pid: int) -> int:
    try:
        memory = psutil.Process(pid).memory_full_info()
    except psutil.Error:  # A process can make itself unreadable.
        return _read_peak_rss(pid)
    return getattr(memory, "pss", memory.uss) or _read_peak_rss(pid)
