"""Division nim (Grundy's game): split a heap into two unequal heaps, or lose.

An action is ``heap * game.stride + smaller part``.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.game import Game
from arena.core.primitives import replaced
from arena.errors import check_range

MAX_HEAP_SIZE = 127
MAX_EXHAUSTIVE_SEARCH_OBJECTS = 16


def compute_grundy_values(max_heap_size: int) -> NDArray[np.int64]:
    """Return the Sprague-Grundy value of each heap size: the minimum excluded value of its splits."""
    values: list[int] = []
    for heap in range(max_heap_size + 1):
        splits = {values[part] ^ values[heap - part] for part in range(1, (heap + 1) // 2)}
        values.append(next(value for value in count() if value not in splits))
    return np.array(values)


GRUNDY_VALUES = compute_grundy_values(MAX_HEAP_SIZE)


class State(NamedTuple):
    counts: tuple[int, ...]
    """The number of heaps of each size: one byte per size, eight sizes per word."""
    largest: int
    nim_sum: int
    """The XOR of the heaps' Grundy values. The seat to move loses if and only if it is zero."""
    splits: int

    @property
    def heaps(self) -> list[int]:
        """The heaps' sizes, largest first."""
        return [size for size in range(self.largest, 0, -1) for _ in range(count_heaps(self.counts, size))]


class Features(NamedTuple):
    nim_sum: int
    """1 if this seat wins by Sprague-Grundy theory, else -1. It solves the game."""


def count_heaps(counts: tuple[int, ...], size: int) -> int:
    return counts[size >> 3] >> 8 * (size & 7) & 255


def add_heaps(counts: tuple[int, ...], size: int, delta: int) -> tuple[int, ...]:
    return replaced(counts, size >> 3, counts[size >> 3] + (delta << 8 * (size & 7)))


@dataclass(frozen=True)
class Nim(Game[State]):
    """Division nim: split a heap into two unequal heaps; the seat with no move loses.

    Args:
        heap: The number of objects in the initial heap, from 1 to 127.
        nim_sum_weight: The default weight of the `nim_sum` feature. At 0, strength depends on depth.

    Raises:
        InputError: `heap` is out of range.
    """

    heap: Annotated[int, "objects in the starting heap"] = 15
    nim_sum_weight: Annotated[int, "1 makes searches of any depth perfect"] = 0

    compiled = True
    board_legend = (
        "Each number is the size of a heap. A move such as 4+3 splits a heap of 7 into two unequal heaps."
        " The seat that cannot move loses."
    )
    objective = "1 for a win"
    observation_range = (0, MAX_HEAP_SIZE)

    def __post_init__(self) -> None:
        check_range("heap", self.heap, 1, MAX_HEAP_SIZE)
        object.__setattr__(self, "action_count", (self.heap + 1) * self.stride)

    def __setstate__(self, state: dict[str, object]) -> None:
        # A pickle in a format 1 run has no `nim_sum_weight`, and was played with a weight of 1.
        vars(self).update({"nim_sum_weight": 1} | state)

    @property
    def weights(self) -> dict[str, float]:  # type: ignore[override]
        """The default weight of each feature."""
        return {"nim_sum": self.nim_sum_weight}

    @property
    def stride(self) -> int:
        """The multiplier of the heap size in an action, which is ``heap * stride + smaller part``."""
        return (self.heap + 1) // 2

    def initial(self) -> State:
        empty_counts = (0,) * (MAX_HEAP_SIZE // 8 + 1)
        return State(add_heaps(empty_counts, self.heap, 1), self.heap, int(GRUNDY_VALUES[self.heap]), 0)

    def player(self, state: State) -> int:
        return state.splits & 1

    def actions(self, state: State) -> Iterator[int]:
        for size in range(3, state.largest + 1):
            if count_heaps(state.counts, size):
                for part in range(1, (size + 1) // 2):
                    yield size * self.stride + part

    def play(self, state: State, action: int) -> State:
        size, part = divmod(int(action), self.stride)
        counts = add_heaps(add_heaps(add_heaps(state.counts, size, -1), part, 1), size - part, 1)
        largest = state.largest
        while not count_heaps(counts, largest):
            largest -= 1
        nim_sum_change = int(GRUNDY_VALUES[size] ^ GRUNDY_VALUES[part] ^ GRUNDY_VALUES[size - part])
        return State(counts, largest, state.nim_sum ^ nim_sum_change, state.splits + 1)

    def is_over(self, state: State) -> bool:
        return state.largest < 3

    def reward(self, state: State, seat: int) -> int:
        return -1 if seat == self.player(state) else 1

    def features(self, state: State, seat: int) -> Features:
        return Features(1 if (state.nim_sum != 0) == (seat == self.player(state)) else -1)

    def search_depth(self, state: State) -> int:
        splittable_objects = 0
        for size in range(3, state.largest + 1):
            splittable_objects += size * count_heaps(state.counts, size)
        if splittable_objects <= MAX_EXHAUSTIVE_SEARCH_OBJECTS:
            return splittable_objects - 2
        return 4 if splittable_objects <= 40 else 3

    def exact_value(self, state: State, seat: int) -> int:
        return self.reward(state, seat)

    def bounds(self, state: State) -> tuple[int, int]:
        return (1, 1) if state.nim_sum else (-1, -1)

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return the number of heaps of each size from 1 to `heap`."""
        return np.array([count_heaps(state.counts, size) for size in range(1, self.heap + 1)], np.int8)

    def render(self, state: State) -> str:
        return "heaps: " + " ".join(map(str, state.heaps))

    def action_name(self, action: int) -> str:
        size, part = divmod(action, self.stride)
        return f"{size - part}+{part}"
