"""A fixed-size transposition table for the depth-limited searches."""

from math import inf
from typing import cast

import numpy as np

from arena.compiler.kernel import allocate_buffer
from arena.core.buffer import Buffer
from arena.core.primitives import shift_right
from arena.core.rng import GOLDEN_GAMMA

from ..move_list import NO_MOVE

# The columns of an entry. The tag packs the draft above the move.
KEY, TAG, LOWER_BOUND, UPPER_BOUND = range(4)
ENTRY_BYTES = 32
MOVE_BITS = 17
DRAFTS_PER_PASS = 256


class TranspositionTable:
    """Bounds on a position's value, and its best move, with an always-replace policy.

    An entry's draft encodes its pass and its remaining depth. Bounds are used only for an equal draft,
    which implies an equal distance from the root, so a hit never changes a value. The move is also used
    for ordering in later passes of the same decision. Entries of earlier decisions count as empty, so
    decisions are independent.
    """

    def __init__(self, slot_count: int) -> None:
        self.int_view = allocate_buffer(slot_count, 4)
        self.float_view = cast("Buffer[float]", np.asarray(self.int_view).view(np.float64).data)
        self.slot_count = slot_count
        self.min_valid_draft = self.pass_draft = DRAFTS_PER_PASS
        self.hit_count = 0

    def start_decision(self) -> None:
        self.min_valid_draft = self.pass_draft + DRAFTS_PER_PASS
        self.hit_count = 0

    def start_pass(self) -> None:
        self.pass_draft += DRAFTS_PER_PASS

    def get_slot(self, key: int) -> int:
        return (shift_right(key * GOLDEN_GAMMA, 32) * self.slot_count) >> 32

    def probe(self, key: int, depth: int) -> tuple[float, float, int]:
        """Return the lower and upper bounds of the position at `depth`, and the move to search first."""
        slot = self.get_slot(key)
        draft = self.int_view[slot, TAG] >> MOVE_BITS
        if self.int_view[slot, KEY] != key or draft < self.min_valid_draft:
            return -inf, inf, NO_MOVE
        self.hit_count += 1
        move = (self.int_view[slot, TAG] & (1 << MOVE_BITS) - 1) + NO_MOVE
        if draft != self.pass_draft + depth:
            return -inf, inf, move
        return self.float_view[slot, LOWER_BOUND], self.float_view[slot, UPPER_BOUND], move

    def get_draft(self, key: int) -> int:
        """Return the draft of the entry in the slot of `key`."""
        return self.int_view[self.get_slot(key), TAG] >> MOVE_BITS

    def store(self, key: int, depth: int, lower: float, upper: float, move: int) -> None:
        slot = self.get_slot(key)
        self.int_view[slot, KEY] = key
        self.int_view[slot, TAG] = (self.pass_draft + depth) << MOVE_BITS | move - NO_MOVE
        self.float_view[slot, LOWER_BOUND] = lower
        self.float_view[slot, UPPER_BOUND] = upper
