"""A priority queue whose entries can be updated and removed."""

import numpy as np

from ...compiler.kernel import allocate_buffer


class IndexedHeap:
    """A binary min-heap of the slots 1 to `capacity`, ordered by priority and then by tie-breaker."""

    def __init__(self, capacity: int) -> None:
        self.priorities = allocate_buffer(capacity + 1, dtype=np.float64)
        self.tie_breakers = allocate_buffer(capacity + 1, dtype=np.int32)
        self.slots = allocate_buffer(capacity + 1, dtype=np.int32)
        self.indices = allocate_buffer(capacity + 1, dtype=np.int32)
        """Each slot's index in `slots`, from 1. It is stale if the slot is not in the heap."""
        self.size = 0

    def contains(self, slot: int) -> bool:
        return 0 < self.indices[slot] <= self.size and self.slots[self.indices[slot]] == slot

    def get_min(self) -> int:
        return int(self.slots[1])

    def put(self, slot: int, priority: float, tie_breaker: int) -> None:
        """Insert `slot`, or change its priority."""
        self.priorities[slot], self.tie_breakers[slot] = priority, tie_breaker
        if not self.contains(slot):
            self.size += 1
            self.indices[slot] = self.size
        self.sift(slot, int(self.indices[slot]))

    def discard(self, slot: int) -> None:
        if self.contains(slot):
            self.size -= 1
            if self.indices[slot] <= self.size:
                self.sift(int(self.slots[self.size + 1]), int(self.indices[slot]))

    def precedes(self, slot: int, other: int) -> bool:
        if self.priorities[slot] == self.priorities[other]:
            return self.tie_breakers[slot] < self.tie_breakers[other]
        return self.priorities[slot] < self.priorities[other]

    def sift(self, slot: int, index: int) -> None:
        """Move the hole at `index` up or down to where `slot` belongs, and fill it."""
        slots, indices = self.slots, self.indices
        while True:
            next_index = index >> 1
            if next_index == 0 or not self.precedes(slot, slots[next_index]):
                next_index = 2 * index
                if next_index < self.size and self.precedes(slots[next_index + 1], slots[next_index]):
                    next_index += 1
                if next_index > self.size or not self.precedes(slots[next_index], slot):
                    break
            slots[index], indices[slots[next_index]] = slots[next_index], index
            index = next_index
        slots[index], indices[slot] = slot, index
