"""Sector abstraction: each connected region of a square sector becomes one node of a smaller graph."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .graph import IndexedGraph
from .grid import STEP_LENGTHS, STEPS, Grid

FIRST_SECTOR_SIZE = 8
SECTOR_SIZE_RATIO = 3
MAX_TOP_LEVEL_SECTORS = 32
"""Levels are added until the longer side of the grid spans at most this many sectors."""


class _Level(NamedTuple):
    """An undirected graph that lists each edge once, with the cell coordinates of its nodes."""

    x: NDArray[np.int64]
    y: NDArray[np.int64]
    sources: NDArray[np.int64]
    targets: NDArray[np.int64]
    weights: NDArray[np.float64]


class RegionGraph(IndexedGraph):
    """The searchable form of a level. Its heuristic is the Euclidean distance times `min_cost`."""

    def __init__(self, level: _Level, min_cost: float) -> None:
        x, y, sources, targets, weights = level
        super().__init__(len(x), np.r_[sources, targets], np.r_[targets, sources], np.r_[weights, weights])
        self.x, self.y = x * min_cost, y * min_cost

    def estimate_cost(self, node: int, goal: int) -> float:
        dx, dy = self.x[node] - self.x[goal], self.y[node] - self.y[goal]
        return sqrt(dx * dx + dy * dy)


class Abstraction(NamedTuple):
    """A graph of regions. Two are connected exactly if their nodes on the level below are."""

    graph: RegionGraph
    regions: NDArray[np.int64]
    """The region of each node of the level below."""
    centres: NDArray[np.int64]
    """For each region, its node on the level below that is nearest to its centroid."""


def build_abstractions(grid: Grid) -> list[Abstraction]:
    """Return the abstractions of `grid`, which must have no water, from the finest to the coarsest."""
    cells = np.flatnonzero(grid.to_node_array(grid.open))
    cell_indices = np.zeros(grid.size, np.int64)
    cell_indices[cells] = np.arange(len(cells))
    sector_size = FIRST_SECTOR_SIZE
    level, regions, centres = _merge_regions(_build_cell_level(grid, cells, cell_indices), sector_size)
    abstractions = [Abstraction(RegionGraph(level, grid.cheapest), regions[cell_indices], cells[centres])]
    while sector_size * MAX_TOP_LEVEL_SECTORS < max(grid.width, grid.height):
        sector_size *= SECTOR_SIZE_RATIO
        level, regions, centres = _merge_regions(level, sector_size)
        abstractions.append(Abstraction(RegionGraph(level, grid.cheapest), regions, centres))
    return abstractions


def _build_cell_level(grid: Grid, cells: NDArray[np.int64], cell_indices: NDArray[np.int64]) -> _Level:
    """Return the graph of the open `cells`. An edge's weight is the mean cost of its two directions."""
    # Knight's steps are omitted: they connect no cells that straight steps do not.
    steps = np.array([STEPS.index(step) for step in ((1, 0), (0, 1), (1, 1), (-1, 1))], np.uint16)
    sources, step_indices = np.nonzero(grid.moves[cells, None] >> steps & 1)
    targets = cell_indices[cells[sources] + grid.offsets[steps][step_indices]]
    costs = grid.costs[cells]
    weights = (costs[sources] + costs[targets]) / 2 * STEP_LENGTHS[steps][step_indices]
    y, x = np.divmod(cells, grid.row_size)
    return _Level(x, y, sources, targets, weights)


def _merge_regions(level: _Level, sector_size: int) -> tuple[_Level, NDArray[np.int64], NDArray[np.int64]]:
    """Return the graph of the regions of `level`, the region of each node, and each region's centre.

    An edge's weight is the minimum cost from one centre to the other within the two regions.
    """
    from scipy.sparse import csgraph, csr_array  # Imported on demand, because it is slow to import.

    x, y, sources, targets, weights = level
    sectors = y // sector_size * (x.max() + 1) + x // sector_size
    is_internal = sectors[sources] == sectors[targets]
    internal_edges = csr_array(
        (weights[is_internal], (sources[is_internal], targets[is_internal])), shape=(len(x), len(x))
    )
    region_count, labels = csgraph.connected_components(internal_edges, directed=False)
    regions = labels.astype(np.int64)
    centroid_x, centroid_y = (np.bincount(regions, axis) / np.bincount(regions) for axis in (x, y))
    centres = _find_group_minima(regions, np.hypot(x - centroid_x[regions], y - centroid_y[regions]))
    centre_costs = csgraph.dijkstra(internal_edges, directed=False, indices=centres, min_only=True)

    sources, targets = sources[~is_internal], targets[~is_internal]
    weights = centre_costs[sources] + weights[~is_internal] + centre_costs[targets]
    sources, targets = np.sort([regions[sources], regions[targets]], axis=0)
    edges = _find_group_minima(sources * region_count + targets, weights)
    return _Level(x[centres], y[centres], sources[edges], targets[edges], weights[edges]), regions, centres


def _find_group_minima(groups: NDArray[np.int64], values: NDArray[np.float64]) -> NDArray[np.int64]:
    """Return the index of the minimum of `values` in each group, in ascending order of group."""
    order = np.lexsort((values, groups))
    return order[np.flatnonzero(np.diff(groups[order], prepend=-1))]
