"""A priority queue of nodes for compiled searches."""

import numpy as np

from ..compiler.kernel import allocate_buffer


class BinaryHeap:
    """A min-heap, indexed from 1."""

    def __init__(self, capacity: int) -> None:
        self.priorities = allocate_buffer(capacity + 2, dtype=np.float64)
        self.nodes = allocate_buffer(capacity + 2, dtype=np.int32)
        self.size = 0

    def push(self, node: int, priority: float) -> None:
        if self.size + 2 >= len(self.nodes):
            raise ValueError(
                "the open list is full: the heuristic is inconsistent and reopens too many nodes"
            )
        self.size += 1
        self.sift_up(self.size, node, priority)

    def sift_up(self, index: int, node: int, priority: float) -> None:
        priorities, nodes = self.priorities, self.nodes
        while index > 1 and priorities[index >> 1] > priority:
            priorities[index], nodes[index] = priorities[index >> 1], nodes[index >> 1]
            index >>= 1
        priorities[index], nodes[index] = priority, node

    def pop(self) -> int:
        priorities, nodes, last_index = self.priorities, self.nodes, self.size
        min_node, self.size = nodes[1], last_index - 1
        # Bottom-up deletion: move the hole to a leaf without branching, then sift the last entry up from it.
        index = 1
        while 2 * index < last_index:
            child = 2 * index + (priorities[2 * index + 1] < priorities[2 * index])
            priorities[index], nodes[index] = priorities[child], nodes[child]
            index = child
        if index < last_index:
            self.sift_up(index, nodes[last_index], priorities[last_index])
        return min_node
