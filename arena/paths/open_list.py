"""The open list of a best-first search."""

from math import inf

import numpy as np

from ..compiler.kernel import allocate_buffer
from ..core.primitives import lowest_bit, wrap
from .binary_heap import BinaryHeap

RELATIVE_TOLERANCE = 1e-12
"""Costs within this relative difference are equal, since rounding depends on summation order."""
WORD_COUNT = 16
BUCKET_COUNT = 64 * WORD_COUNT
NO_ENTRY = 0
NODE, NEXT_ENTRY = range(2)


class OpenList:
    """A priority queue that takes constant time for most nodes of Dijkstra's search and of A*.

    A ring of buckets covers the priorities up to `priority_range` above the last one popped. A bucket is a
    linked stack of nodes with equal priorities. A node that fits no bucket goes to a binary heap.
    """

    def __init__(self, capacity: int, priority_range: float) -> None:
        self.heap = BinaryHeap(capacity)
        self.entries = allocate_buffer(capacity + 1, 2, dtype=np.int32)
        self.bucket_tops = allocate_buffer(BUCKET_COUNT, dtype=np.int32)
        self.bucket_priorities = allocate_buffer(BUCKET_COUNT, dtype=np.float64)
        self.bucket_masks = allocate_buffer(WORD_COUNT)
        """A bit for each bucket that is not empty."""
        self.word_mask = 0
        """A bit for each of `bucket_masks` that is not zero."""
        self.priority_range = priority_range
        # Two words are spare, so that the end of the range never shares a word with its start.
        self.buckets_per_unit = (BUCKET_COUNT - 128) / priority_range if priority_range else 0.0
        self.entry_count = NO_ENTRY
        self.top = NO_ENTRY
        """The top of the stack of nodes that tie with `last_priority`."""
        self.last_priority = -inf

    def reset(self, start: int) -> None:
        """Remove every node, and add `start`."""
        self.heap.size = 0
        while self.word_mask:
            self.bucket_masks[lowest_bit(self.word_mask)] = 0
            self.word_mask &= self.word_mask - 1
        self.entry_count, self.last_priority = NO_ENTRY, -inf
        self.top = self.add_entry(start, NO_ENTRY)

    def push(self, node: int, priority: float) -> None:
        """Add `node`. Unless `priority` exceeds that of the last node popped, it is popped next."""
        if self.entry_count + 1 < len(self.entries):
            if priority <= self.last_priority * (1 + RELATIVE_TOLERANCE):
                self.top = self.add_entry(node, self.top)
                return
            if priority - self.last_priority < self.priority_range and self.push_to_bucket(node, priority):
                return
        self.heap.push(node, priority)

    def push_to_bucket(self, node: int, priority: float) -> bool:
        """Add `node` to its bucket, or return False if that holds another priority."""
        bucket = self.get_bucket(priority)
        word, bit = bucket >> 6, bucket & 63
        is_used = self.bucket_masks[word] >> bit & 1  # A factor, since a branch on it is unpredictable.
        if is_used * abs(priority - self.bucket_priorities[bucket]) > priority * RELATIVE_TOLERANCE:
            return False
        self.bucket_tops[bucket] = self.add_entry(node, is_used * self.bucket_tops[bucket])
        self.bucket_priorities[bucket] = priority
        self.bucket_masks[word] |= wrap(1 << bit)
        self.word_mask |= 1 << word
        return True

    def get_bucket(self, priority: float) -> int:
        return int(priority * self.buckets_per_unit) & BUCKET_COUNT - 1

    def add_entry(self, node: int, next_entry: int) -> int:
        entry = self.entry_count = self.entry_count + 1
        self.entries[entry, NODE], self.entries[entry, NEXT_ENTRY] = node, next_entry
        return entry

    def is_empty(self) -> bool:
        return not (self.top or self.word_mask or self.heap.size)

    def pop(self) -> int:
        """Remove and return a node of minimum priority."""
        entry, heap = self.top, self.heap
        if entry == NO_ENTRY:
            bucket = self.find_first_bucket() if self.word_mask else 0
            if not self.word_mask or (heap.size and heap.priorities[1] < self.bucket_priorities[bucket]):
                self.last_priority = heap.priorities[1]
                return heap.pop()
            entry, self.last_priority = self.bucket_tops[bucket], self.bucket_priorities[bucket]
            word = bucket >> 6
            self.bucket_masks[word] ^= wrap(1 << (bucket & 63))
            self.word_mask ^= (self.bucket_masks[word] == 0) << word
        self.top = self.entries[entry, NEXT_ENTRY]
        return self.entries[entry, NODE]

    def find_first_bucket(self) -> int:
        """Return the first bucket that is not empty, in ring order from that of `last_priority`."""
        later_words = self.word_mask & -1 << (self.get_bucket(self.last_priority) >> 6)
        word = lowest_bit(later_words or self.word_mask)
        return word << 6 | lowest_bit(self.bucket_masks[word])
