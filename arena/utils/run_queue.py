"""The time that a thread has spent runnable but waiting for a CPU. Only Linux reports it."""

import os
import threading
from time import perf_counter
from typing import NamedTuple

MAX_READING_AGE_SECONDS = 0.005


class SchedulerTimes(NamedTuple):
    cpu_seconds: float
    waiting_seconds: float


def read_scheduler_times(task_directory: str) -> SchedulerTimes | None:
    """The totals of the thread at `task_directory` in ``/proc``, or None if they are unavailable.

    A wait is added only when it ends.
    """
    try:
        descriptor = os.open(f"{task_directory}/schedstat", os.O_RDONLY)
        try:
            cpu_nanoseconds, waiting_nanoseconds, _ = os.read(descriptor, 100).split()
        finally:
            os.close(descriptor)
    except OSError, ValueError:
        return None
    return SchedulerTimes(int(cpu_nanoseconds) / 1e9, int(waiting_nanoseconds) / 1e9)


class _LastReading(threading.local):
    time = 0.0
    waiting_seconds = 0.0


_last_reading = _LastReading()


def get_waiting_seconds() -> float:
    """The calling thread's total wait, which is read again only after `MAX_READING_AGE_SECONDS`."""
    if (now := perf_counter()) - _last_reading.time > MAX_READING_AGE_SECONDS:
        times = read_scheduler_times("/proc/thread-self")
        _last_reading.time, _last_reading.waiting_seconds = now, times.waiting_seconds if times else 0.0
    return _last_reading.waiting_seconds


def _discard_reading() -> None:
    _last_reading.time = 0.0


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_discard_reading)
