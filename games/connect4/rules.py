"""Connect Four's rules and search hints."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.core.bitboards import format_plane_rows, sample_set_bit, unpack_bit_planes
from arena.core.display import Cell, Tile
from arena.core.game import RULE_METHODS, Game
from arena.core.primitives import lowest_bit, popcount
from arena.core.rng import to_bounded_int

from .board import (
    BOARD,
    CELLS,
    COLUMN_COUNT,
    FIRST_COLUMN,
    MAX_STONES_PER_SEAT,
    RIGHT,
    TOP_ROW,
    State,
    find_playable_cells,
    has_four,
    mirror_columns,
)
from .features import Features, compute_features
from .threats import (
    compute_priority,
    evaluate_follow_up,
    evaluate_imminent_win,
    find_safe_cells,
    find_threats,
)


@dataclass(frozen=True)
class Connect4(Game[State]):
    """Four in a row on an upright board of 7 columns and 6 rows."""

    action_count = COLUMN_COUNT
    has_one_based_transcripts = True
    compiled = True
    selective_switches = frozenset({"deep_hits", "aspiration", "reductions", "partial"})
    objective = "22 minus the winner's stones"
    # Learned by self-play; `arena tune connect4 --start zero` finds weights of similar strength.
    weights = {
        "centre": 2.48,
        "beside_centre": -0.0251,
        "pairs": 4.55,
        "threats": 1.49,
        "timed_threats": -0.433,
        "zugzwang": 12.3,
        "stacked_threats": 3.99,
        "imminent": 200,
        "timed_pairs": 2.14,
        "sure_win": 64.2,
        "sure_draw": 9.69,
    }
    observation_range = (0, 1)
    tiles = {"X": Tile("disc", "#e4572e"), "O": Tile("disc", "#ffc914"), ".": Tile("disc", "#f4efe6")}
    background = "#29528f"
    # Other rules may give mirror images different values.
    _method_dependencies = {**Game._method_dependencies, "solver_key": RULE_METHODS}

    def initial(self) -> State:
        return State(0, 0)

    def player(self, state: State) -> int:
        return popcount(state.mover | state.opponent) & 1

    def actions(self, state: State) -> Iterator[int]:
        cells = 0 if has_four(state.opponent) else find_playable_cells(state)
        while cells:
            yield lowest_bit(cells) // RIGHT
            cells &= cells - 1

    def allows_action(self, state: State, action: int) -> bool:
        return (
            0 <= action < COLUMN_COUNT
            and not has_four(state.opponent)
            and find_playable_cells(state) & FIRST_COLUMN << RIGHT * int(action) != 0
        )

    def fill_action_mask(self, state: State, mask: NDArray[np.int8]) -> None:
        for column in range(COLUMN_COUNT):
            mask[column] = find_playable_cells(state) & FIRST_COLUMN << RIGHT * column != 0

    def play(self, state: State, action: int) -> State:
        return State(
            state.opponent, state.mover | find_playable_cells(state) & FIRST_COLUMN << RIGHT * int(action)
        )

    def is_over(self, state: State) -> bool:
        return has_four(state.opponent) or state.mover | state.opponent == BOARD

    def reward(self, state: State, seat: int) -> int:
        if not has_four(state.opponent):
            return 0
        return -1 if seat == self.player(state) else 1

    def get_stones(self, state: State, seat: int) -> tuple[int, int]:
        """Return the bitboards of `seat` and of its opponent."""
        return (state.mover, state.opponent) if seat == self.player(state) else (state.opponent, state.mover)

    def features(self, state: State, seat: int) -> Features:
        own, opponent = self.get_stones(state, seat)
        return compute_features(state, own, opponent, seat)

    def search_depth(self, state: State) -> int:
        return 6

    def key(self, state: State) -> int:
        return state.mover + (state.mover | state.opponent)

    def priority(self, state: State, action: int) -> int:
        return -abs(action - 3)

    def random_action(self, state: State, bits: int) -> int:
        # While no column is full, the CPU need not wait for the previous move to select this one.
        if not (state.mover | state.opponent) & TOP_ROW:
            return to_bounded_int(bits, COLUMN_COUNT)
        return sample_set_bit(find_playable_cells(state), bits) // RIGHT

    def exact_value(self, state: State, seat: int) -> int:
        return self.reward(state, seat) * (MAX_STONES_PER_SEAT + 1 - popcount(state.opponent))

    def bounds(self, state: State) -> tuple[int, int]:
        # The exact value, for each seat, of a win with its next stone.
        own = MAX_STONES_PER_SEAT - popcount(state.mover)
        opponent = MAX_STONES_PER_SEAT - popcount(state.opponent)
        occupied = state.mover | state.opponent
        opponent_threats = find_threats(state.opponent, occupied)
        imminent_result = evaluate_imminent_win(
            find_playable_cells(state), find_threats(state.mover, occupied), opponent_threats
        )
        if imminent_result:
            return (own, own) if imminent_result > 0 else (-opponent, -opponent)
        follow_up_result = evaluate_follow_up(
            state.opponent, opponent_threats, occupied, int(own == opponent)
        )
        return -max(opponent - 1, 0), own - 1 if follow_up_result < 0 else min(own - 1, -follow_up_result)

    def candidates(self, state: State) -> Iterator[tuple[int, int]]:
        """Yield the safe moves, prioritised by the threats that they create, then by centrality."""
        occupied = state.mover | state.opponent
        own_threats = find_threats(state.mover, occupied)
        opponent_threats = find_threats(state.opponent, occupied)
        cells = find_safe_cells(find_playable_cells(state), opponent_threats)
        while cells:
            cell, action = cells & -cells, lowest_bit(cells) // RIGHT
            priority = compute_priority(state, cell, own_threats, opponent_threats)
            yield action, priority + 10 * self.priority(state, action)
            cells ^= cell

    def solver_key(self, state: State) -> int:
        return min(self.key(state), mirror_columns(self.key(state)))

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return two 6 x 7 planes, top row first: the stones of `seat`, then those of its opponent."""
        return unpack_bit_planes(self.get_stones(state, seat), CELLS)

    def board(self, state: State) -> list[str]:
        return format_plane_rows(self.observe(state, 0))

    def locate_action(self, state: State, action: int) -> list[list[Cell]]:
        """Accept any cell of the column, and mark the one in which the stone lands."""
        column = [row[action] for row in self.board(state)]
        landing_row = column.count(".") - 1
        return [[((landing_row + offset) % len(column), action) for offset in range(len(column))]]

    def render(self, state: State) -> str:
        return "\n".join(" ".join(row) for row in [*self.board(state), "0123456"])
