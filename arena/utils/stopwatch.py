"""Measures the time charged to an agent, which excludes imports and compilation."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter


class Stopwatch(threading.local):
    """A per-thread timer with nestable pauses. `listener` receives True on pause and False on resume."""

    def __init__(self) -> None:
        self.listener: Callable[[bool], None] | None = None
        self._pause_depth = 0
        self._paused_at = self._seconds_paused = 0.0

    def read(self) -> float:
        """Return the seconds since an arbitrary origin, excluding pauses."""
        return (self._paused_at if self._pause_depth else perf_counter()) - self._seconds_paused

    def pause(self) -> None:
        self._pause_depth += 1
        if self._pause_depth == 1:
            self._paused_at = perf_counter()
            if self.listener:
                self.listener(True)

    def resume(self) -> None:
        self._pause_depth -= 1
        if self._pause_depth == 0:
            if self.listener:
                self.listener(False)
            self._seconds_paused += perf_counter() - self._paused_at

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.pause()
        try:
            yield
        finally:
            self.resume()


stopwatch = Stopwatch()
