"""Node counting, and the node and time limits of a search."""

from math import inf

from arena.core.primitives import read_clock

UNLIMITED = 2**62


def compute_deadline(seconds: float) -> float:
    """Return the time `seconds` from now. Infinity skips the clock read, which is a call into Python."""
    return read_clock() + seconds if seconds < inf else inf


class Budget:
    """Once exhausted it rejects every node, so the search unwinds at once and its result is discarded."""

    def __init__(self, compiled: bool) -> None:
        self.compiled = compiled
        self.nodes_per_clock_check = 2048 if compiled else 8
        self.start(UNLIMITED, inf)

    def start(self, node_limit: int, deadline: float) -> None:
        self.node_count = 0
        self.node_limit = node_limit
        self.deadline = deadline
        self.next_check_at = min(node_limit, self.nodes_per_clock_check)
        self.exhausted = False

    def count_node(self) -> bool:
        """Count a node and return True, or return False if the budget is exhausted."""
        if self.node_count >= self.next_check_at and self.check_exhausted():
            return False
        self.node_count += 1
        return True

    def check_exhausted(self) -> bool:
        """Compare the node count and the clock with their limits, and schedule the next check."""
        # Reading the clock also lets KeyboardInterrupt reach compiled code.
        reads_clock = self.compiled or self.deadline < inf
        is_exhausted = self.exhausted or self.node_count >= self.node_limit
        if is_exhausted or (reads_clock and read_clock() >= self.deadline):
            self.exhausted = True
        else:
            self.next_check_at = min(self.node_limit, self.node_count + self.nodes_per_clock_check)
        return self.exhausted
