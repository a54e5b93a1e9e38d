"""The state that IDA* and SMA* share, and the conversion of their results to routes and errors."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from math import inf
from typing import ClassVar

from ...errors import ExpansionLimitError, MemoryLimitError
from ..open_list import RELATIVE_TOLERANCE
from ..route import Route
from .node_table import EXPANSION_LIMIT, MEMORY_LIMIT, NO_SLOT, BoundedSpace, NodeTable, Storage

type BoundedKernel[Node] = Callable[[Node, Node, int], tuple[int, float, int, int]]
"""`run_bounded_search`, bound to a search."""


@dataclass(eq=False)
class BoundedSearch[Node: Hashable](ABC):
    """A search that stores its nodes in `table`, and sets ``explored[node]`` if `marks_explored` is true."""

    space: BoundedSpace[Node]
    table: NodeTable[Node]
    explored: Storage[Node, int]
    marks_explored: bool
    memory_error_message: ClassVar[str]
    """The message of a `MemoryLimitError`, with the field ``max_nodes``."""

    def __post_init__(self) -> None:
        self.expanded_count = self.max_expansions = 0
        self.cutoff_cost = inf
        """A lower bound on the cost of the paths that were discarded because they do not fit in `table`."""

    @abstractmethod
    def find_goal(self, start: Node, goal: Node) -> int:
        """Return the slot of `goal`, `NO_SLOT`, `EXPANSION_LIMIT` or `MEMORY_LIMIT`."""

    def count_expansion(self, node: Node) -> bool:
        """Count an expansion of `node`, or return False if it would exceed `max_expansions`."""
        if self.expanded_count == self.max_expansions:
            return False
        self.expanded_count += 1
        if self.marks_explored:
            self.explored[node] = 1
        return True

    def estimate_total(self, node: Node, cost: float, goal: Node) -> float:
        """Return the f-value of a path to `node` of the given `cost`."""
        return cost + max(self.space.estimate_cost(node, goal), 0.0)

    def find_route(
        self, kernel: BoundedKernel[Node], start: Node, goal: Node, max_expansions: int
    ) -> Route[Node]:
        """Run `kernel`, and raise `ExpansionLimitError` or `MemoryLimitError` if it reaches a limit."""
        slot, cutoff_cost, expanded_count, peak_count = kernel(start, goal, max_expansions)
        if slot == EXPANSION_LIMIT:
            raise ExpansionLimitError(
                f"the search reached max_expansions={max_expansions:,} with max_nodes="
                f"{self.table.capacity:,}; raise either limit, improve the heuristic, or use astar",
                expanded_count,
                peak_count,
            )
        if slot == MEMORY_LIMIT:
            message = self.memory_error_message.format(max_nodes=self.table.capacity)
            raise MemoryLimitError(message, expanded_count, peak_count)
        cost = inf if slot == NO_SLOT else self.table.costs[slot]
        memory_limited = cutoff_cost * (1 + RELATIVE_TOLERANCE) < cost
        return Route(self.table.get_path(slot), cost, expanded_count, None, peak_count, memory_limited)


def run_bounded_search[Node: Hashable](
    search: BoundedSearch[Node], start: Node, goal: Node, max_expansions: int
) -> tuple[int, float, int, int]:
    """Return the result of `find_goal`, the cutoff cost, and the numbers of expanded and stored nodes."""
    search.expanded_count, search.max_expansions, search.cutoff_cost = 0, max_expansions, inf
    search.table.clear()
    slot = search.find_goal(start, goal)
    return slot, search.cutoff_cost, search.expanded_count, search.table.peak_count
