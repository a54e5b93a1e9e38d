"""The only storage of a memory-bounded search, and the interface of the space that it searches."""

from collections.abc import Hashable, Iterable
from typing import Protocol

import numpy as np

from ...compiler.kernel import allocate_buffer
from ..open_list import RELATIVE_TOLERANCE

NO_SLOT = 0
EXPANSION_LIMIT, MEMORY_LIMIT = -1, -2
"""A search returns one of these, `NO_SLOT` if there is no path, or else the goal's slot."""
MAX_BUCKET_COUNT = 2**22


class BoundedSpace[Node](Protocol):
    """A weighted graph whose estimates are admissible, and whose edges have a fixed order."""

    def iterate_edges(self, node: Node, parent: Node, goal: Node) -> Iterable[tuple[Node, float]]: ...

    def estimate_cost(self, node: Node, goal: Node) -> float: ...

    def estimate_steps(self, node: Node, goal: Node) -> int: ...


class Storage[Key, Value](Protocol):
    """A buffer in compiled code, or a dict in interpreted code."""

    def __getitem__(self, key: Key, /) -> Value: ...

    def __setitem__(self, key: Key, value: Value, /) -> None: ...


class NodeTable[Node: Hashable]:
    """A search tree in the slots 1 to `capacity`, with a chained hash index to detect duplicates."""

    def __init__(self, capacity: int, nodes: Storage[int, Node]) -> None:
        self.capacity, self.nodes = capacity, nodes
        self.costs = allocate_buffer(capacity + 1, dtype=np.float64)
        self.ranks = allocate_buffer(capacity + 1, dtype=np.float64)
        """Of two paths to a node with equal cost, one dominates the other unless its rank is higher."""
        self.parents = allocate_buffer(capacity + 1, dtype=np.int32)
        self.depths = allocate_buffer(capacity + 1, dtype=np.int32)
        self.next_slots = allocate_buffer(capacity + 1, dtype=np.int32)
        self.buckets = allocate_buffer(min(capacity, MAX_BUCKET_COUNT) | 1, dtype=np.int32)
        self.stored_count = self.peak_count = 0

    def clear(self) -> None:
        for bucket in range(len(self.buckets)):
            self.buckets[bucket] = NO_SLOT
        self.stored_count = self.peak_count = 0

    def get_bucket(self, node: Node) -> int:
        return hash(node) % len(self.buckets)

    def insert(self, slot: int, node: Node, cost: float, rank: float, parent: int) -> None:
        bucket = self.get_bucket(node)
        self.nodes[slot], self.costs[slot], self.ranks[slot], self.parents[slot] = node, cost, rank, parent
        self.depths[slot] = self.depths[parent] + 1
        self.next_slots[slot], self.buckets[bucket] = self.buckets[bucket], slot
        self.stored_count += 1
        self.peak_count = max(self.peak_count, self.stored_count)

    def remove(self, slot: int) -> None:
        bucket = self.get_bucket(self.nodes[slot])
        previous = self.buckets[bucket]
        if previous == slot:
            self.buckets[bucket] = self.next_slots[slot]
        else:
            while self.next_slots[previous] != slot:
                previous = self.next_slots[previous]
            self.next_slots[previous] = self.next_slots[slot]
        self.stored_count -= 1

    def find_slot(self, node: Node, max_slot: int) -> int:
        """Return a slot up to `max_slot` that holds `node`, or `NO_SLOT`."""
        slot = self.buckets[self.get_bucket(node)]
        while slot != NO_SLOT and (slot > max_slot or self.nodes[slot] != node):
            slot = self.next_slots[slot]
        return int(slot)

    def is_dominated(self, node: Node, cost: float, rank: float, max_depth: int) -> bool:
        """Test whether a stored path to `node`, of at most `max_depth` nodes, makes this one redundant."""
        slot = self.buckets[self.get_bucket(node)]
        while slot != NO_SLOT:
            if self.nodes[slot] == node and self.depths[slot] <= max_depth:
                if self.costs[slot] < cost * (1 - RELATIVE_TOLERANCE):
                    return True
                if self.costs[slot] <= cost * (1 + RELATIVE_TOLERANCE) and self.ranks[slot] <= rank:
                    return True
            slot = self.next_slots[slot]
        return False

    def get_path(self, slot: int) -> list[Node]:
        """Return the nodes from the root to `slot`."""
        path = []
        while slot != NO_SLOT:
            path.append(self.nodes[slot])
            slot = self.parents[slot]
        return path[::-1]
