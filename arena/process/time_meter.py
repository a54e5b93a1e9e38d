"""Measures the time that a process tree is charged for."""

from time import perf_counter

from ..utils.run_queue import SchedulerTimes, get_waiting_seconds
from .process_tree import ProcessTree

SAMPLE_INTERVAL_SECONDS = 0.005
"""Sampling costs more than a fast move, so shorter intervals are charged in full and sampled together."""
MAX_UNSAMPLED_SECONDS, MAX_UNSAMPLED_FRACTION = 0.1, 0.01
"""Limits on the total of such intervals, in seconds and as a fraction of the timeout.

A wait within them may be credited to the next interval that is sampled.
"""


class TimeMeter:
    """Charges elapsed time, less the time that the tree or this thread waited for a CPU.

    The charge is never below the tree's CPU time, so threads that delay each other gain nothing.
    """

    def __init__(self, tree: ProcessTree) -> None:
        self._tree = tree
        self._baseline = self._latest = SchedulerTimes(0.0, 0.0)
        self._unsampled_seconds = 0.0
        self.start()

    @property
    def elapsed_seconds(self) -> float:
        return perf_counter() - self._start_time

    def start(self) -> None:
        self._own_waiting_seconds = get_waiting_seconds()
        self._start_time = perf_counter()

    def stop_without_sample(self, timeout: float) -> float | None:
        """End the interval and return its length; or None, if a sample is due."""
        elapsed = perf_counter() - self._start_time
        total = self._unsampled_seconds + elapsed
        if total > SAMPLE_INTERVAL_SECONDS and (
            elapsed > SAMPLE_INTERVAL_SECONDS
            or total > MAX_UNSAMPLED_SECONDS
            or total > MAX_UNSAMPLED_FRACTION * timeout
        ):
            return None
        self._unsampled_seconds = total
        return elapsed

    def stop(self) -> float:
        """End the interval and return its charge."""
        seconds = self.sample()
        self._baseline, self._unsampled_seconds = self._latest, 0.0
        return seconds

    def sample(self) -> float:
        """The charge since `start`. It is too high by any wait that has not ended yet."""
        elapsed, own_wait = self.elapsed_seconds, get_waiting_seconds() - self._own_waiting_seconds
        self._tree.refresh()
        self._latest = self._tree.read_times()
        cpu = self._latest.cpu_seconds - self._baseline.cpu_seconds - self._unsampled_seconds
        wait = self._latest.waiting_seconds - self._baseline.waiting_seconds + own_wait
        return min(elapsed, max(elapsed - wait, cpu, 0.0))
