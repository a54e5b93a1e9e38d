"""Best-first search. All methods share one loop and differ only in the priority of a node."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property
from math import inf
from threading import get_ident
from typing import NamedTuple, Protocol, Self, cast

import numpy as np
from numpy.typing import NDArray

from ..compiler.kernel import allocate_buffer, bind_kernel
from ..core.buffer import Buffer
from ..core.primitives import prefetch
from .open_list import RELATIVE_TOLERANCE, OpenList

NO_NODE = -1
BFS, DFS, GREEDY, DIJKSTRA, ASTAR = range(5)
BEST_FIRST_METHODS = {"bfs": BFS, "dfs": DFS, "greedy": GREEDY, "dijkstra": DIJKSTRA, "astar": ASTAR}
COST, PARENT, STAMP = 0, 2, 3
"""The columns of a node's record, in units of each field's size."""


class WeightedSpace(Protocol):
    """A weighted graph whose nodes are the integers in ``range(size)``."""

    size: int
    edge_count: int
    priority_range: float
    """How far a child's priority usually exceeds its parent's at most, or 0 to use no buckets."""
    row_size: int
    """The difference between vertically adjacent nodes, which are prefetched; 0 if there are no rows."""

    def iterate_edges(self, node: int, parent: int, goal: int) -> Iterable[tuple[int, float]]: ...

    def estimate_cost(self, node: int, goal: int) -> float: ...


class Workspace:
    """The buffers of a search.

    Each search stamps open and closed nodes with two new values, so the buffers are never cleared.
    """

    def __init__(self, space: WeightedSpace) -> None:
        self.space = space
        self.open_list = OpenList(2 * space.edge_count + 16, space.priority_range)
        # Two views of one 16-byte record for each node, so that a node takes one cache line.
        self.costs = allocate_buffer(space.size, 2, dtype=np.float64)
        self.links = cast(Buffer[int], np.asarray(self.costs).view(np.int32).data)
        self.path = allocate_buffer(space.size + 1)


def run_best_first(
    workspace: Workspace, start: int, goal: int, method: int, open_stamp: int
) -> tuple[int, int, int]:
    """Return the numbers of expanded and stored nodes, and the path length, which is 0 if there is no path.

    The path is written to `workspace.path`, from `goal` to `start`.
    """
    space, open_list, costs, links = workspace.space, workspace.open_list, workspace.costs, workspace.links
    expanded_count, stored_count, push_count, closed_stamp = 0, 1, 0, open_stamp + 1
    open_list.reset(start)
    costs[start, COST], links[start, PARENT], links[start, STAMP] = 0.0, NO_NODE, open_stamp
    while not open_list.is_empty():
        node = open_list.pop()
        if links[node, STAMP] == closed_stamp:
            continue
        links[node, STAMP] = closed_stamp
        expanded_count += 1
        if node == goal:
            return expanded_count, stored_count, reconstruct_path(workspace, goal)
        node_cost = costs[node, COST]
        # DFS reopens the neighbours of the parent, so the space must not omit them.
        parent = NO_NODE if method == DFS else links[node, PARENT]
        for child, edge_cost in space.iterate_edges(node, parent, goal):
            cost = node_cost + edge_cost
            if links[child, STAMP] < open_stamp:
                stored_count += 1
            # Dijkstra and A* relax an edge if it is cheaper; DFS does if the child is still open.
            elif method >= DIJKSTRA:
                if cost >= costs[child, COST] * (1 - RELATIVE_TOLERANCE):
                    continue
            elif method != DFS or links[child, STAMP] == closed_stamp:
                continue
            costs[child, COST], links[child, PARENT], links[child, STAMP] = cost, node, open_stamp
            push_count += 1
            prefetch(costs, child - space.row_size)
            prefetch(costs, child + space.row_size)
            if method >= DIJKSTRA:
                priority = cost + space.estimate_cost(child, goal) if method == ASTAR else cost
                open_list.push(child, priority)
            elif method == GREEDY:
                open_list.heap.push(child, space.estimate_cost(child, goal))
            else:
                open_list.heap.push(child, float(push_count if method == BFS else -push_count))
    return expanded_count, stored_count, 0


def reconstruct_path(workspace: Workspace, node: int) -> int:
    length = 0
    while node != NO_NODE:
        workspace.path[length] = node
        node, length = workspace.links[node, PARENT], length + 1
    return length


class SearchResult(NamedTuple):
    path: NDArray[np.int64]
    """The nodes from the start to the goal; empty if there is no path."""
    cost: float
    expanded_count: int
    stored_count: int
    """The maximum number of search nodes stored at one time."""


class Searcher:
    """The search loop of one space. The getters describe the most recent search."""

    def __init__(self, space: WeightedSpace, compiled: bool = True) -> None:
        workspace = Workspace(space)
        self._kernel = bind_kernel(run_best_first, workspace, 0, 0, 0, 0, compiled=compiled)
        self._costs = np.asarray(workspace.costs)[:, COST]
        self._links, self._path = np.asarray(workspace.links), np.asarray(workspace.path)
        self._open_stamp = 0

    def search(self, start: int, goal: int, method: int) -> SearchResult:
        """Search from `start`. If `goal` is `NO_NODE`, expand every reachable node."""
        if self._open_stamp > 2**31 - 8:  # The stamps are 32-bit integers.
            self._links[:], self._open_stamp = 0, 0
        self._open_stamp += 2
        expanded_count, stored_count, length = self._kernel(start, goal, method, self._open_stamp)
        cost = float(self._costs[goal]) if length else inf
        return SearchResult(self._path[:length][::-1].copy(), cost, expanded_count, stored_count)

    def get_costs(self, nodes: NDArray[np.int64] | slice = slice(None)) -> NDArray[np.float64]:
        """Return the path cost of each of `nodes`, or infinity if it was not expanded."""
        return np.where(self._links[nodes, STAMP] > self._open_stamp, self._costs[nodes], inf)

    def get_parents(self, nodes: NDArray[np.int64]) -> NDArray[np.int32]:
        parents: NDArray[np.int32] = self._links[nodes, PARENT]
        return parents

    def find_expanded_nodes(self) -> NDArray[np.int64]:
        return np.flatnonzero(self.get_costs() < inf)


class PreprocessingCache:
    """Caches the preprocessing of a space for each thread. The cache is not pickled."""

    def get_or_create[Value](self, factory: Callable[[Self], Value]) -> Value:
        """Return ``factory(self)``, which is called once in each thread."""
        cache, key = self._cache, (factory, get_ident())
        if key not in cache:
            cache[key] = factory(self)
        return cast(Value, cache[key])

    @cached_property
    def _cache(self) -> dict[tuple[object, int], object]:
        return {}

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_cache"}


class SearchSpace(PreprocessingCache, ABC):
    """A weighted graph that caches its searcher."""

    size: int
    edge_count: int
    priority_range = 0.0
    row_size = 0

    @abstractmethod
    def iterate_edges(self, node: int, parent: int, goal: int) -> Iterable[tuple[int, float]]:
        """Yield each successor of `node` with the cost of the edge to it.

        Unless `parent` is `NO_NODE` or `node`, those that are cheaper to reach without `node` may be omitted.
        """

    @abstractmethod
    def estimate_cost(self, node: int, goal: int) -> float:
        """Return the heuristic cost from `node` to `goal`."""

    def get_searcher(self) -> Searcher:
        return self.get_or_create(Searcher)
