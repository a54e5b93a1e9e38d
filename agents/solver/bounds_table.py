"""The solver's transposition table."""

from typing import cast

import numpy as np

from arena.core.buffer import Buffer
from arena.core.primitives import prefetch, shift_right
from arena.core.rng import GOLDEN_GAMMA

VALUE_INFINITY = 2**23 - 1
"""Greater than any exact value."""
INITIAL_BUCKET_COUNT = 2**12
STORES_PER_BUCKET = 16
"""The load at which the table doubles. Most entries are cheap to recompute, and a larger table is slower."""
GENERATION_MASK = 1023
BUCKET_BYTES = 32


def compute_max_bucket_count(slot_count: int) -> int:
    """Return the largest power of two whose buckets hold at most `slot_count` entries, and at least 1."""
    return 1 << max(slot_count // 2, 1).bit_length() - 1


class BoundsTable:
    """Lower and upper bounds on the exact values of positions.

    The table starts small enough for the CPU cache and grows as it fills. Each bucket has two entries:
    one for the largest subtree and one that is always replaced. An entry is a key and a data word. From
    the high end, the word has 24 bits for each bound, 6 for the log2 node count and 10 for the generation.
    """

    def __init__(self, slot_count: int) -> None:
        self.max_bucket_count = compute_max_bucket_count(slot_count)
        memory = np.zeros(4 * self.max_bucket_count + 8, np.int64)
        offset = -memory.ctypes.data % 64 // 8  # Aligned, so that no bucket spans two cache lines.
        aligned_memory = memory[offset : offset + 4 * self.max_bucket_count]
        self.entries = cast("Buffer[int]", aligned_memory.reshape(-1, 4).data)
        self.bucket_count = self.stores_until_growth = self.generation = self.dirty_bucket_count = 0

    def clear(self) -> None:
        """Start a new generation. Older entries count as empty, so memory is zeroed only on wraparound."""
        self.generation = self.generation % GENERATION_MASK + 1
        if self.generation == 1:
            for bucket in range(self.dirty_bucket_count):
                self.entries[bucket, 1] = self.entries[bucket, 3] = 0
            self.dirty_bucket_count = 0
        self.bucket_count = min(INITIAL_BUCKET_COUNT, self.max_bucket_count)
        self.stores_until_growth = STORES_PER_BUCKET * self.bucket_count
        self.dirty_bucket_count = max(self.dirty_bucket_count, self.bucket_count)

    def get_bucket(self, key: int) -> int:
        return shift_right(key * GOLDEN_GAMMA, 32) & self.bucket_count - 1

    def prefetch_entry(self, key: int) -> None:
        prefetch(self.entries, self.get_bucket(key))

    def probe(self, key: int) -> tuple[int, int]:
        """Return the lower and upper bounds for `key`, which are infinite on a miss."""
        entries, bucket = self.entries, self.get_bucket(key)
        for way in (0, 2):
            word = entries[bucket, way + 1]
            if entries[bucket, way] == key and word & GENERATION_MASK == self.generation:
                return word >> 40, (word >> 16 & 0xFFFFFF) - VALUE_INFINITY
        return -VALUE_INFINITY, VALUE_INFINITY

    def store(self, key: int, lower: int, upper: int, log2_node_count: int) -> None:
        entries, bucket = self.entries, self.get_bucket(key)
        first_word = entries[bucket, 1]
        way = (
            0
            if entries[bucket, 0] == key
            or first_word & GENERATION_MASK != self.generation
            or log2_node_count >= first_word >> 10 & 63
            else 2
        )
        entries[bucket, way] = key
        entries[bucket, way + 1] = (
            lower << 40 | upper + VALUE_INFINITY << 16 | log2_node_count << 10 | self.generation
        )
        self.stores_until_growth -= 1
        if self.stores_until_growth == 0 and self.bucket_count < self.max_bucket_count:
            self.grow()

    def grow(self) -> None:
        """Double the bucket count, and rehash the current generation's entries in place."""
        entries, previous_count = self.entries, self.bucket_count
        self.bucket_count, self.stores_until_growth = 2 * previous_count, STORES_PER_BUCKET * previous_count
        self.dirty_bucket_count = max(self.dirty_bucket_count, self.bucket_count)
        for bucket in range(previous_count):
            for way in (0, 2):
                key, word = entries[bucket, way], entries[bucket, way + 1]
                new_bucket = self.get_bucket(key)
                entries[bucket, way + 1] = entries[previous_count + bucket, way + 1] = 0
                if word & GENERATION_MASK == self.generation:
                    entries[new_bucket, way], entries[new_bucket, way + 1] = key, word
