"""D* Lite (Koenig and Likhachev, 2002): a backward search from the goal that is repaired after changes."""

from math import inf

import numpy as np

from ..compiler.kernel import allocate_buffer
from .best_first import NO_NODE
from .binary_heap import BinaryHeap
from .mutable_grid import MutableGrid
from .open_list import RELATIVE_TOLERANCE

# Rounding makes equal keys compare arbitrarily, so these factors break ties by a margin far above it.
UNDERCONSISTENT_KEY_FACTOR = 1 - 1e-6
"""A node whose cost has risen precedes every tied node, so no path is extracted through it."""
HEURISTIC_FACTOR = 1 + 1e-10
"""Among other tied nodes, the nearest to the start is first. This also bounds a path's relative error."""


class DStarLite:
    """The state of the search. Exactly the nodes whose `costs` and `lookahead_costs` differ are open."""

    def __init__(self, grid: MutableGrid, start: int, goal: int) -> None:
        self.grid, self.start, self.goal = grid, start, goal
        self.heuristic_scale = grid.cost_lower_bound
        self.key_offset = 0.0
        """The paper's k_m: added to new keys, so that old keys remain lower bounds after the start moves."""
        self.costs = allocate_buffer(grid.size, dtype=np.float64)
        """The paper's g: each node's cost to the goal when it was last expanded."""
        self.lookahead_costs = allocate_buffer(grid.size, dtype=np.float64)
        """The paper's rhs: each node's cost to the goal through its best successor."""
        self.keys = allocate_buffer(grid.size, dtype=np.float64)
        """The key of each open node, or infinity. An entry of `open_list` with another key is stale."""
        for buffer in (self.costs, self.lookahead_costs, self.keys):
            np.asarray(buffer).fill(inf)
        self.open_list_capacity = 2 * grid.size
        self.open_list = BinaryHeap(self.open_list_capacity + 2)
        self.changed_nodes = allocate_buffer(grid.size)
        self.path = allocate_buffer(grid.size)

    def repair_path(self, start: int, heuristic_scale: float, changed_count: int) -> tuple[int, float, int]:
        """Search after the edges of the first `changed_count` of `changed_nodes` have changed.

        Returns:
            The length of `path`, which is 0 if there is none, its cost, and the number of expansions.
        """
        self.key_offset += HEURISTIC_FACTOR * self.estimate_cost_from_start(start)
        self.start = start
        if heuristic_scale != self.heuristic_scale:
            self.heuristic_scale = heuristic_scale
            self.rebuild_open_list()
        for index in range(changed_count):
            self.update_node(self.changed_nodes[index])
        expanded_count = self.expand_nodes()
        length, cost = self.extract_path()
        return length, cost, expanded_count

    def expand_nodes(self) -> int:
        """Expand until the start's cost is correct, and return the number of expansions."""
        grid, open_list, expanded_count = self.grid, self.open_list, 0
        while open_list.size and (
            self.keys[self.start] < inf or open_list.priorities[1] < self.compute_key(self.start)
        ):
            key, node = open_list.priorities[1], open_list.pop()
            if key != self.keys[node]:
                continue
            self.keys[node] = inf
            if key >= self.compute_key(node):
                expanded_count += 1
                self.costs[node] = inf if self.is_underconsistent(node) else self.lookahead_costs[node]
                for step in range(grid.connectivity):
                    predecessor = node - grid.offsets[step]
                    if 0 <= predecessor < grid.size and grid.moves[predecessor] >> step & 1:
                        self.update_node(predecessor)
            self.update_node(node)
        return expanded_count

    def update_node(self, node: int) -> None:
        """Recompute the lookahead cost of `node`, and open or close it."""
        self.lookahead_costs[node] = 0.0 if node == self.goal else self.find_best_edge(node)[2]
        if not (self.is_underconsistent(node) or is_less(self.lookahead_costs[node], self.costs[node])):
            self.keys[node] = inf
            return
        key = self.compute_key(node)
        if key != self.keys[node]:
            self.keys[node] = key
            self.open_list.push(node, key)
            if self.open_list.size >= self.open_list_capacity:
                self.rebuild_open_list()

    def find_best_edge(self, node: int) -> tuple[int, float, float]:
        """Return the best successor of `node`, the cost of the edge to it, and the cost to the goal."""
        best_child, best_edge_cost, best_cost = NO_NODE, inf, inf
        for child, edge_cost in self.grid.iterate_edges(node, NO_NODE, self.goal):
            # An edge must add more than the tolerance, or a cycle of outdated costs would be consistent.
            cost = self.costs[child] + max(edge_cost, 4 * RELATIVE_TOLERANCE * self.costs[child])
            if cost < best_cost:
                best_child, best_edge_cost, best_cost = child, edge_cost, cost
        return best_child, best_edge_cost, best_cost

    def is_underconsistent(self, node: int) -> bool:
        return is_less(self.costs[node], self.lookahead_costs[node])

    def estimate_cost_from_start(self, node: int) -> float:
        return self.heuristic_scale * self.grid.estimate_cost(self.start, node)

    def compute_key(self, node: int) -> float:
        estimate = self.estimate_cost_from_start(node)
        if self.is_underconsistent(node):
            return UNDERCONSISTENT_KEY_FACTOR * (self.costs[node] + estimate) + self.key_offset
        return self.lookahead_costs[node] + HEURISTIC_FACTOR * estimate + self.key_offset

    def rebuild_open_list(self) -> None:
        """Recompute every key, and discard the stale entries."""
        self.open_list.size = 0
        self.key_offset = 0.0
        for node in range(self.grid.size):
            if self.keys[node] < inf:
                self.keys[node] = self.compute_key(node)
                self.open_list.push(node, self.keys[node])

    def extract_path(self) -> tuple[int, float]:
        """Write the nodes from the start to the goal to `path`, and return their number and cost."""
        if self.costs[self.start] == inf:
            return 0, inf
        self.path[0], length, cost = self.start, 1, 0.0
        while self.path[length - 1] != self.goal:
            self.path[length], edge_cost, _ = self.find_best_edge(self.path[length - 1])
            length, cost = length + 1, cost + edge_cost
        return length, cost


def is_less(cost: float, other_cost: float) -> bool:
    """Whether `cost` is less than `other_cost` by more than rounding error."""
    return cost < other_cost * (1 - RELATIVE_TOLERANCE)
