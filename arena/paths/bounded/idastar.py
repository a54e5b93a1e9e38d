"""Iterative deepening A* (Korf, 1985), with a small transposition table."""

from collections.abc import Hashable
from math import inf

from ..open_list import RELATIVE_TOLERANCE
from .node_table import EXPANSION_LIMIT, MEMORY_LIMIT, NO_SLOT
from .search import BoundedSearch

CACHE_DIVISOR = 10
"""The transposition table has this fraction of the slots. The depth-first stack has those above it."""


class IterativeDeepeningSearch[Node: Hashable](BoundedSearch[Node]):
    """Repeats a depth-first search, raising its threshold to the least f-value that exceeded it.

    A node's rank is the negated threshold, so an entry from an earlier iteration prunes costlier paths only.
    """

    memory_error_message = "the stack of idastar does not fit in max_nodes={max_nodes:,}; raise max_nodes"

    def find_goal(self, start: Node, goal: Node) -> int:
        table, cache_size = self.table, self.table.capacity // CACHE_DIVISOR
        threshold, cached_count = self.estimate_total(start, 0.0, goal), 0
        while threshold < inf:
            top, next_threshold = cache_size + 1, inf
            table.insert(top, start, 0.0, -threshold, NO_SLOT)
            while top > cache_size:
                slot, node, node_cost = top, table.nodes[top], table.costs[top]
                if not self.count_expansion(node):
                    return EXPANSION_LIMIT
                if node == goal:
                    return slot
                for child, edge_cost in self.space.iterate_edges(node, node, goal):
                    cost = node_cost + edge_cost
                    if table.is_dominated(child, cost, -threshold, table.capacity):
                        continue
                    total = self.estimate_total(child, cost, goal)
                    if total > threshold * (1 + RELATIVE_TOLERANCE):
                        next_threshold = min(next_threshold, total)
                    elif top == table.capacity:
                        return MEMORY_LIMIT
                    else:
                        top += 1
                        table.insert(top, child, cost, -threshold, slot)
                # Backtrack past every node whose subtree is complete.
                while top == slot and top > cache_size:
                    table.remove(top)
                    if cache_size:
                        cached_count = self.cache_node(top, cache_size, cached_count)
                    slot, top = int(table.parents[top]), top - 1
            threshold = next_threshold
        return NO_SLOT

    def cache_node(self, slot: int, cache_size: int, cached_count: int) -> int:
        """Copy `slot` over its node's cached entry or the oldest one. Return the new `cached_count`."""
        table = self.table
        cache_slot = table.find_slot(table.nodes[slot], cache_size)
        is_new = cache_slot == NO_SLOT
        if is_new:
            cache_slot = 1 + cached_count % cache_size
        if not is_new or cached_count >= cache_size:
            table.remove(cache_slot)
        table.insert(cache_slot, table.nodes[slot], table.costs[slot], table.ranks[slot], NO_SLOT)
        return cached_count + is_new
