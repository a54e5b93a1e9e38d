"""Runs IDA* and SMA* as compiled kernels on grids and graphs."""

from collections.abc import Hashable

import numpy as np

from ...compiler.kernel import allocate_buffer, bind_kernel
from ..graph import IndexedGraph
from ..grid import Grid
from ..route import Route, SearchOptions
from .idastar import IterativeDeepeningSearch
from .node_table import NodeTable
from .search import BoundedKernel, BoundedSearch, run_bounded_search
from .smastar import MemoryBoundedSearch

BOUNDED_METHODS = ("idastar", "smastar")
DEFAULT_MAX_NODES = 10_000
DEFAULT_MAX_EXPANSIONS = 5_000_000
MAX_NODES_LIMIT, MAX_EXPANSIONS_LIMIT = 10**8, 10**18


def get_search_class[Node: Hashable](method: str) -> type[BoundedSearch[Node]]:
    return IterativeDeepeningSearch if method == "idastar" else MemoryBoundedSearch


class BoundedSearcher:
    """The bounded searches of one space. It keeps the kernel of the most recent options."""

    def __init__(self, space: Grid | IndexedGraph) -> None:
        self._space = space
        self._bindings: dict[object, tuple[BoundedSearch[int], BoundedKernel[int]]] = {}

    def find_route[Waypoint](self, start: int, goal: int, options: SearchOptions[Waypoint]) -> Route[int]:
        max_nodes = int(options.max_nodes or DEFAULT_MAX_NODES)
        key = (options.method, max_nodes, options.explored)
        if key not in self._bindings:
            search_class: type[BoundedSearch[int]] = get_search_class(options.method)
            table: NodeTable[int] = NodeTable(max_nodes, allocate_buffer(max_nodes + 1))
            flags = allocate_buffer(self._space.size if options.explored else 1, dtype=np.uint8)
            search = search_class(self._space, table, flags, bool(options.explored))
            self._bindings = {key: (search, bind_kernel(run_bounded_search, search, 0, 0, 0, compiled=True))}
        search, kernel = self._bindings[key]
        explored = np.asarray(search.explored)
        explored[:] = 0
        route = search.find_route(kernel, start, goal, options.max_expansions or DEFAULT_MAX_EXPANSIONS)
        if options.explored:
            route.explored = np.flatnonzero(explored).tolist()
        return route
