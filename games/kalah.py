"""Kalah. An action is the index of a pit, and seeds are sown towards higher indices.

With six pits, seat 0 has pits 1 to 6 and store 7, and seat 1 has pits 8 to 13 and store 0.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.bitboards import sample_set_bit
from arena.core.display import Cell, Tile
from arena.core.game import Game
from arena.errors import check_range

MAX_PITS, MAX_SEEDS = 10, 12
MAX_TOTAL_SEEDS = 2 * MAX_PITS * MAX_SEEDS
SEAT_COLOURS = ("#f2cf8d", "#b9dbe0")


def get_symbol(seat: int, seed_count: int) -> str:
    """Return the character of `Kalah.board` for a pit or store of `seat`."""
    return chr(0x100 * (seat + 1) + seed_count)


class State(NamedTuple):
    board: tuple[int, ...]
    """The number of seeds in each pit and store. In a terminal state they are all in the stores."""
    seat: int


class Features(NamedTuple):
    """Each is this seat's count minus the opponent's."""

    stored: int
    """Seeds in the store."""
    unstored: int
    """Seeds in the pits."""
    mobility: int
    """Pits that are not empty."""
    extra_turns: int
    """Pits whose last seed would land in the store."""
    turn: int
    """1 for the seat to move."""


@dataclass(frozen=True)
class Kalah(Game[State]):
    """Sow the seeds of a pit around the board, and collect more than half in your store.

    Args:
        pits: The number of pits on each side, from 1 to 10.
        seeds: The initial number of seeds in each pit, from 1 to 12.

    Raises:
        InputError: `pits` or `seeds` is out of range.
    """

    pits: Annotated[int, "on each side"] = 6
    seeds: Annotated[int, "in each pit"] = 4

    compiled = True
    board_legend = (
        "Seat 0 owns the bottom pits and the store on the right; seat 1 owns the top pits and the store "
        "on the left. Seeds are sown anticlockwise, and the fuller store wins. Pits and stores are "
        "numbered in that direction, from 0 at the left store."
    )
    objective = "the final difference in seeds"
    # Learned from initial estimates by: arena tune kalah --agent alphabeta:depth=3 --generations 10 -r 30
    weights = {"stored": 1, "unstored": 0.0454, "mobility": 0.48, "extra_turns": 0.412, "turn": 0.616}
    observation_range = (0, MAX_TOTAL_SEEDS)
    tiles = {
        get_symbol(seat, seed_count): Tile("disc", colour, str(seed_count))
        for seat, colour in enumerate(SEAT_COLOURS)
        for seed_count in range(MAX_TOTAL_SEEDS + 1)
    }
    background = "#7a5230"

    def __post_init__(self) -> None:
        check_range("pits", self.pits, 1, MAX_PITS)
        check_range("seeds", self.seeds, 1, MAX_SEEDS)
        object.__setattr__(self, "action_count", 2 * self.pits + 2)

    def get_first_pit(self, seat: int) -> int:
        return 1 + seat * (self.pits + 1)

    def get_store(self, seat: int) -> int:
        return (1 - seat) * (self.pits + 1)

    def count_unstored_seeds(self, state: State) -> int:
        return 2 * self.pits * self.seeds - state.board[0] - state.board[self.pits + 1]

    def initial(self) -> State:
        return State((0, *[self.seeds] * self.pits) * 2, 0)

    def player(self, state: State) -> int:
        return state.seat

    def actions(self, state: State) -> list[int]:
        first_pit = self.get_first_pit(state.seat)
        return [pit for pit in range(first_pit, first_pit + self.pits) if state.board[pit] > 0]

    def play(self, state: State, action: int) -> State:
        board, pit = list(state.board), int(action)
        store, skipped_store = self.get_store(state.seat), self.get_store(1 - state.seat)
        seed_count, board[pit] = board[pit], 0
        for _ in range(seed_count):
            pit += 1
            pit += pit == skipped_store
            pit = pit if pit < len(board) else 1 - state.seat  # Seat 0 skips store 0.
            board[pit] += 1

        first_pit, opposite_pit = self.get_first_pit(state.seat), len(board) - pit
        if first_pit <= pit < first_pit + self.pits and board[pit] == 1 and board[opposite_pit] > 0:
            board[store] += board[opposite_pit] + 1
            board[pit] = board[opposite_pit] = 0

        south_seeds = sum(board[index] for index in range(1, self.pits + 1))
        north_seeds = 2 * self.pits * self.seeds - south_seeds - board[store] - board[skipped_store]
        if south_seeds == 0 or north_seeds == 0:
            board[self.get_store(0)] += south_seeds
            board[self.get_store(1)] += north_seeds
            for index in range(1, self.pits + 1):
                board[index] = board[len(board) - index] = 0
        return State(tuple(board), state.seat if pit == store else 1 - state.seat)

    def is_over(self, state: State) -> bool:
        return self.count_unstored_seeds(state) == 0

    def score(self, state: State, seat: int) -> int:
        return state.board[self.get_store(seat)]

    def get_lead(self, state: State, seat: int) -> int:
        """Return the score of `seat` minus that of its opponent."""
        return self.score(state, seat) - self.score(state, 1 - seat)

    def reward(self, state: State, seat: int) -> int:
        return max(-1, min(1, self.get_lead(state, seat)))

    def features(self, state: State, seat: int) -> Features:
        unstored = mobility = extra_turns = 0
        for owner in range(2):
            sign, first_pit = 1 if owner == seat else -1, self.get_first_pit(owner)
            for offset in range(self.pits):
                seed_count = state.board[first_pit + offset]
                unstored += sign * seed_count
                mobility += sign * (seed_count > 0)
                extra_turns += sign * (seed_count == self.pits - offset)
        turn = 1 if state.seat == seat else -1
        return Features(self.get_lead(state, seat), unstored, mobility, extra_turns, turn)

    def search_depth(self, state: State) -> int:
        return 6 if self.pits <= 6 else 4

    def priority(self, state: State, action: int) -> int:
        """Order extra turns first, and then the pits nearest to the store."""
        store_distance = self.get_first_pit(state.seat) + self.pits - action
        return (2 * MAX_PITS if state.board[action] == store_distance else 0) - store_distance

    def random_action(self, state: State, bits: int) -> int:
        first_pit, legal_pits = self.get_first_pit(state.seat), 0
        for offset in range(self.pits):
            legal_pits |= (state.board[first_pit + offset] > 0) << offset
        return first_pit + sample_set_bit(legal_pits, bits)

    def exact_value(self, state: State, seat: int) -> int:
        return self.get_lead(state, seat)

    def bounds(self, state: State) -> tuple[int, int]:
        lead, unstored = self.get_lead(state, state.seat), self.count_unstored_seeds(state)
        return lead - unstored, lead + unstored

    def observe(self, state: State, seat: int) -> NDArray[np.uint8]:
        """Return one row for `seat` and one for its opponent: the pits in sowing order, then the store."""
        rows = np.zeros((2, self.pits + 1), np.uint8)
        for row in range(2):
            owner = seat ^ row
            for offset in range(self.pits):
                rows[row, offset] = state.board[self.get_first_pit(owner) + offset]
            rows[row, self.pits] = self.score(state, owner)
        return rows

    def board(self, state: State) -> list[str]:
        south, north = (
            "".join(get_symbol(seat, seed_count) for seed_count in row)
            for seat, row in enumerate(self.observe(state, 0).tolist())
        )
        return [f" {north[-2::-1]} ", f"{north[-1]}{' ' * self.pits}{south[-1]}", f" {south[:-1]} "]

    def locate_action(self, state: State, action: int) -> list[list[Cell]]:
        return [[(2, action) if action <= self.pits else (0, 2 * self.pits + 2 - action)]]

    def render(self, state: State) -> str:
        south, north = range(1, self.pits + 1), range(2 * self.pits + 1, self.pits + 1, -1)
        lines = [
            "    " + "".join(f"{pit:>4} " for pit in north),
            "    " + "".join(f" [{state.board[pit]:>2}]" for pit in north),
            f"[{self.score(state, 1):>2}]{' ' * (5 * self.pits)} [{self.score(state, 0):>2}]",
            "    " + "".join(f" [{state.board[pit]:>2}]" for pit in south),
            "    " + "".join(f"{pit:>4} " for pit in south),
        ]
        return "\n".join(line.rstrip() for line in lines)
