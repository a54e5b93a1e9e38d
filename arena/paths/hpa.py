"""Hierarchical A* (HPA*): searches a graph of cluster entrances with precomputed intra-cluster paths."""

import copy
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .best_first import ASTAR, DIJKSTRA, NO_NODE, Searcher, SearchResult
from .graph import EndpointGraph
from .grid import DIAGONAL_EXTRA_LENGTH, STEPS, Grid, shift_cells

CLUSTER_SIZE = 16
MAX_ENTRANCE_SPACING = 7
"""A wide opening has an entrance at each end, and further entrances at most this far apart."""
MAX_DIRECT_SEARCH_DISTANCE = 2 * CLUSTER_SIZE
"""Up to this distance in cells, plain A* is used, because entrances would add too large a detour."""


class ClusterHierarchy:
    """The abstract graph of a grid. Its nodes are the entrances, then a query's start and goal."""

    def __init__(self, grid: Grid) -> None:
        if grid.cut_corners or grid.has_water:
            raise InputError("hpa needs a grid with no water or corner cutting; use astar")
        self._grid, self._cluster_searcher = grid, _restrict_to_clusters(grid).get_searcher()
        crossings = [*_find_crossings(grid, 1, 0), *_find_crossings(grid, 0, 1)]
        self._entrance_nodes = np.unique(np.array(crossings, np.int64))
        entrance_count = len(self._entrance_nodes)
        self._entrances_by_cluster: dict[int, list[int]] = {}
        for entrance, node in enumerate(self._entrance_nodes.tolist()):
            self._entrances_by_cluster.setdefault(self._get_cluster_origin(node), []).append(entrance)

        # Costs and parents from each entrance to each cell of its cluster. The last row is the start's.
        self._costs = np.zeros((entrance_count + 1, CLUSTER_SIZE * CLUSTER_SIZE))
        self._parents = np.zeros((entrance_count + 1, CLUSTER_SIZE * CLUSTER_SIZE), np.int32)
        self._offsets = ((np.arange(CLUSTER_SIZE)[:, None] << grid.shift) + np.arange(CLUSTER_SIZE)).ravel()
        edges = []
        for entrances in self._entrances_by_cluster.values():
            local_indices = self._get_local_indices(self._entrance_nodes[entrances])
            for entrance in entrances:
                self._search_cluster(entrance, int(self._entrance_nodes[entrance]))
                costs = self._costs[entrance, local_indices].tolist()
                edges += [
                    (entrance, other, cost)
                    for other, cost in zip(entrances, costs, strict=True)
                    if 0 < cost < np.inf
                ]
        entrance_pairs = np.searchsorted(self._entrance_nodes, crossings).tolist()
        for nodes, (first, second) in zip(crossings, entrance_pairs, strict=True):
            edges += [(first, second, grid.costs[nodes[1]]), (second, first, grid.costs[nodes[0]])]
        self._graph = EndpointGraph(entrance_count, *np.array(edges).reshape(-1, 3).T)
        self._entrance_y, self._entrance_x = np.divmod(self._entrance_nodes, grid.row_size)
        self._direct_searcher: Searcher | None = None
        """The grid's searcher, if the most recent query used plain A*."""
        self._graph.get_searcher()

    def search(self, start: int, goal: int) -> SearchResult:
        grid, graph = self._grid, self._graph
        if max(map(abs, grid.get_displacement(start, goal))) <= MAX_DIRECT_SEARCH_DISTANCE:
            self._direct_searcher = grid.get_searcher()
            return self._direct_searcher.search(start, goal, ASTAR)
        self._direct_searcher = None
        cluster_expanded_count = self._search_cluster(graph.start, start)
        start_entrances, goal_entrances = (
            np.array(self._entrances_by_cluster.get(self._get_cluster_origin(node), []), np.int64)
            for node in (start, goal)
        )
        start_cells = self._get_local_indices(self._entrance_nodes[start_entrances])
        graph.connect_start(start_entrances, self._costs[graph.start, start_cells])
        graph.connect_goal(goal_entrances, self._costs[goal_entrances, self._get_local_indices(goal)])
        goal_x, goal_y = grid.get_displacement(0, goal)
        dx, dy = np.abs(self._entrance_x - goal_x), np.abs(self._entrance_y - goal_y)
        octile = np.maximum(dx, dy) + DIAGONAL_EXTRA_LENGTH * np.minimum(dx, dy)
        distances = octile if grid.connectivity < 16 else np.hypot(dx, dy)
        graph.estimates[: graph.start] = grid.cheapest * distances
        searcher = graph.get_searcher()
        entrances, cost, expanded_count, stored_count = searcher.search(graph.start, graph.goal, ASTAR)

        path = [start] if len(entrances) else []
        for entrance, next_entrance in pairwise(entrances.tolist()):
            end = goal if next_entrance == graph.goal else int(self._entrance_nodes[next_entrance])
            path += self._refine_edge(entrance, path[-1], end)
        expanded_count += cluster_expanded_count
        stored_count += cluster_expanded_count
        return SearchResult(np.array(path, np.int64), cost, expanded_count, stored_count)

    def find_expanded_nodes(self) -> NDArray[np.int64]:
        if self._direct_searcher is not None:
            return self._direct_searcher.find_expanded_nodes()
        entrances = self._entrance_nodes[self._graph.get_searcher().get_costs()[: self._graph.start] < np.inf]
        return np.union1d(entrances, self._cluster_searcher.find_expanded_nodes())

    def _search_cluster(self, entrance: int, node: int) -> int:
        """Store the costs and parents from `node` in row `entrance`; return the expanded node count."""
        expanded_count = self._cluster_searcher.search(node, NO_NODE, DIJKSTRA).expanded_count
        cells = np.minimum(self._get_cluster_origin(node) + self._offsets, self._grid.size - 1)
        self._costs[entrance] = self._cluster_searcher.get_costs(cells)
        self._parents[entrance] = self._cluster_searcher.get_parents(cells)
        return expanded_count

    def _refine_edge(self, entrance: int, start: int, end: int) -> list[int]:
        """Return the cells after `start` up to `end`, which is in its cluster or across the border."""
        if self._get_cluster_origin(start) != self._get_cluster_origin(end):
            return [end]
        parents, segment = self._parents[entrance].data, []
        while end != start:
            segment.append(end)
            end = parents[self._get_local_indices(end)]
        return segment[::-1]

    def _get_cluster_origin(self, node: int) -> int:
        """Return the top left node of the cluster that contains `node`."""
        x, y = self._grid.get_displacement(0, node)
        return y - y % CLUSTER_SIZE << self._grid.shift | x - x % CLUSTER_SIZE

    def _get_local_indices[Nodes: (int, NDArray[np.int64])](self, nodes: Nodes) -> Nodes:
        """Return the row-major index of each node within its cluster."""
        x, y = nodes % self._grid.row_size, nodes >> self._grid.shift
        indices: Nodes = y % CLUSTER_SIZE * CLUSTER_SIZE + x % CLUSTER_SIZE
        return indices


def _restrict_to_clusters(grid: Grid) -> Grid:
    """Return a copy of `grid` without the steps that leave a cluster."""
    rows, columns = np.indices(grid.open.shape) // CLUSTER_SIZE
    clusters = 1 + rows * grid.width + columns
    intra_cluster_moves = sum(
        (shift_cells(clusters, *step) == clusters).astype(np.uint16) << bit for bit, step in enumerate(STEPS)
    )
    restricted = copy.copy(grid)
    restricted.moves = grid.moves & grid.to_node_array(np.asarray(intra_cluster_moves))
    return restricted


def _find_crossings(grid: Grid, dx: int, dy: int) -> list[tuple[int, int]]:
    """Return the pairs of entrance nodes on the cluster borders that the step ``(dx, dy)`` crosses."""
    passable = grid.open & shift_cells(grid.open, dx, dy)
    nodes = grid.to_cell_array(np.arange(grid.size))
    lines, line_nodes = (passable.T, nodes.T) if dx else (passable, nodes)
    entrances: list[int] = []
    for border in range(CLUSTER_SIZE - 1, len(lines), CLUSTER_SIZE):
        for offset in range(0, lines.shape[1], CLUSTER_SIZE):
            cells = lines[border, offset : offset + CLUSTER_SIZE]
            changes = np.flatnonzero(np.diff(cells, prepend=False, append=False))
            for begin, end in (changes.reshape(-1, 2) + offset).tolist():
                entrance_count = 1 + -(-(end - begin - 1) // MAX_ENTRANCE_SPACING)
                if end - begin < 4:
                    positions = np.array([(begin + end) // 2])
                else:
                    positions = np.linspace(begin, end - 1, entrance_count).round().astype(int)
                entrances += line_nodes[border, positions].tolist()
    return [(entrance, entrance + (dy << grid.shift) + dx) for entrance in entrances]
