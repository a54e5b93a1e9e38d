"""Simplified memory-bounded A* (Russell, 1992), with duplicate detection among the stored nodes."""

from collections.abc import Hashable
from math import inf

import numpy as np

from ...compiler.kernel import allocate_buffer
from ..open_list import RELATIVE_TOLERANCE
from .indexed_heap import IndexedHeap
from .node_table import EXPANSION_LIMIT, MEMORY_LIMIT, NO_SLOT
from .search import BoundedSearch


class MemoryBoundedSearch[Node: Hashable](BoundedSearch[Node]):
    """A* that evicts its worst leaf when the table is full, and backs up the leaf's f-value to its parent.

    A node's rank is its initial f-value. A regenerated node inherits that from a subtree that may have left
    some paths to duplicates, so it must not prune a path of equal cost with a lower f-value.
    """

    memory_error_message = "no path fits in max_nodes={max_nodes:,}; a path of n points needs max_nodes >= n"

    def __post_init__(self) -> None:
        super().__post_init__()
        table = self.table
        self.open_list = IndexedHeap(table.capacity)
        """Every node, by the f-value of its successors that are not stored; the deepest first on a tie."""
        self.leaves = IndexedHeap(table.capacity)
        """The nodes without stored children, in the opposite order."""
        self.evicted_totals = allocate_buffer(table.capacity + 1, dtype=np.float64)
        """The least f-value of the children evicted since the node's current expansion began."""
        self.next_edges = allocate_buffer(table.capacity + 1, dtype=np.int32)
        """The edge index at which a node's expansion resumes."""
        self.child_counts = allocate_buffer(table.capacity + 1, dtype=np.int32)
        self.compares_depths = False

    def find_goal(self, start: Node, goal: Node) -> int:
        """Search for the cheapest path and, if that may not fit, again for the cheapest that does.

        Only the second search keeps a costlier path to a node for having fewer steps.
        """
        for compares_depths in (False, True):
            self.compares_depths, self.cutoff_cost = compares_depths, inf
            slot = self.search_tree(start, goal)
            if slot != MEMORY_LIMIT:
                break
        return slot

    def search_tree(self, start: Node, goal: Node) -> int:
        table, open_list = self.table, self.open_list
        peak_count = table.peak_count
        table.clear()
        table.peak_count, open_list.size, self.leaves.size = peak_count, 0, 0
        self.add_leaf(start, 0.0, self.estimate_total(start, 0.0, goal), NO_SLOT)
        while True:
            slot = open_list.get_min()
            node, total = table.nodes[slot], open_list.priorities[slot]
            if total == inf:
                return MEMORY_LIMIT if self.cutoff_cost < inf else NO_SLOT
            if not self.compares_depths and total > self.cutoff_cost * (1 + RELATIVE_TOLERANCE):
                return MEMORY_LIMIT
            if self.is_dominated(node, table.costs[slot], -inf, int(table.depths[slot])):
                self.set_total(slot, inf)
            elif self.next_edges[slot] == 0 and not self.count_expansion(node):
                return EXPANSION_LIMIT
            elif node == goal:
                return slot
            else:
                self.expand_node(slot, total, goal)

    def expand_node(self, slot: int, node_total: float, goal: Node) -> None:
        """Generate successors until one has the f-value `node_total`, so that ties go depth first."""
        table, first_edge, edge_count = self.table, self.next_edges[slot], 0
        node, child_depth = table.nodes[slot], table.depths[slot] + 1
        if first_edge == 0:
            self.evicted_totals[slot] = inf
        self.leaves.discard(slot)
        for child, edge_cost in self.space.iterate_edges(node, node, goal):
            edge_count += 1
            if edge_count <= first_edge:
                continue
            cost = table.costs[slot] + edge_cost
            total = self.estimate_total(child, cost, goal)
            if total <= node_total * (1 + RELATIVE_TOLERANCE):
                total = node_total
            if total == inf or self.is_dominated(child, cost, total, child_depth):
                continue
            if child_depth + self.space.estimate_steps(child, goal) > table.capacity:
                self.cutoff_cost = min(self.cutoff_cost, total)
                continue
            self.add_leaf(child, cost, total, slot)
            if total == node_total:
                self.next_edges[slot] = edge_count
                return
        self.next_edges[slot] = 0
        self.set_total(slot, self.evicted_totals[slot])

    def is_dominated(self, node: Node, cost: float, total: float, depth: int) -> bool:
        max_depth = depth if self.compares_depths else self.table.capacity
        return self.table.is_dominated(node, cost, total, max_depth)

    def add_leaf(self, node: Node, cost: float, total: float, parent: int) -> None:
        table = self.table
        self.child_counts[parent] += 1
        slot = self.evict_leaf() if table.stored_count == table.capacity else table.stored_count + 1
        table.insert(slot, node, cost, total, parent)
        self.evicted_totals[slot], self.next_edges[slot], self.child_counts[slot] = inf, 0, 0
        self.set_total(slot, total)

    def evict_leaf(self) -> int:
        """Remove the shallowest leaf with the highest f-value, and return its slot."""
        slot, totals = self.leaves.get_min(), self.open_list.priorities
        parent = int(self.table.parents[slot])
        self.table.remove(slot)
        self.child_counts[parent] -= 1
        self.evicted_totals[parent] = min(self.evicted_totals[parent], totals[slot])
        self.set_total(parent, min(totals[parent], totals[slot]))
        return slot

    def set_total(self, slot: int, total: float) -> None:
        depth = int(self.table.depths[slot])
        self.open_list.put(slot, total, -depth)
        if self.child_counts[slot] == 0:
            self.leaves.put(slot, -total, depth)
