"""Limits how often a recurring task runs."""

from collections.abc import Callable
from time import monotonic

MAX_TIME_FRACTION = 0.01


class Throttle:
    """Runs `task` at most once in `min_interval` seconds, and for at most `MAX_TIME_FRACTION` of the time."""

    def __init__(self, task: Callable[[], None], min_interval: float) -> None:
        self._task, self._min_interval = task, min_interval
        self._due_time = monotonic()

    def run_if_due(self) -> None:
        if (start_time := monotonic()) >= self._due_time:
            self._task()
            self._due_time = start_time + max(
                self._min_interval, (monotonic() - start_time) / MAX_TIME_FRACTION
            )
