"""Othello's rules and search hints."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.core.bitboards import clear_lowest_bit, format_plane_rows, sample_set_bit, unpack_bit_planes
from arena.core.display import Cell, Tile
from arena.core.game import Game
from arena.core.primitives import lowest_bit, popcount, wrap
from arena.core.state_hash import hash_state

from .board import CORNERS, QUADRANTS, SQUARES, State, find_flips, find_legal_squares
from .features import Features, compute_features

PASS = 64


@dataclass(frozen=True)
class Othello(Game[State]):
    """Outflank the opponent's discs to flip them; whoever has more at the end wins."""

    action_count = PASS + 1
    compiled = True
    selective_switches = frozenset({"deep_hits", "aspiration", "reductions", "partial"})
    objective = "the final disc difference, with empty squares to the winner"
    # Learned by self-play; `arena tune othello --start zero` finds weights of similar strength.
    weights = {
        "mobility": 4.41,
        "corners": 25,
        "frontier": -4.9,
        "x_squares": -30,
        "c_squares": -4.78,
        "anchored": 8.17,
        "discs": 1.03,
    }
    observation_range = (0, 1)
    tiles = {"X": Tile("disc", "#14171f"), "O": Tile("disc", "#f4efe6"), ".": Tile("dot", "#266b47")}
    background = "#2f8558"

    def initial(self) -> State:
        return self.position(1 << 28 | 1 << 35, 1 << 27 | 1 << 36, 0)

    def position(self, mover: int, opponent: int, seat: int) -> State:
        """Return the state with `seat` to move, its discs `mover` and its opponent's discs `opponent`."""
        return State(wrap(mover), wrap(opponent), seat, find_legal_squares(wrap(mover), wrap(opponent)))

    def player(self, state: State) -> int:
        return state.seat

    def actions(self, state: State) -> Iterator[int]:
        moves = state.moves
        if not moves and not self.is_over(state):
            yield PASS
        while moves:
            yield lowest_bit(moves)
            moves = clear_lowest_bit(moves)

    def play(self, state: State, action: int) -> State:
        mover, opponent, seat, _ = state
        if action != PASS:
            flipped = find_flips(mover, opponent, int(action))
            mover, opponent = mover | flipped | 1 << int(action), opponent ^ flipped
        return self.position(opponent, mover, 1 - seat)

    def is_over(self, state: State) -> bool:
        return not state.moves and not find_legal_squares(state.opponent, state.mover)

    def get_discs(self, state: State, seat: int) -> tuple[int, int]:
        """Return the bitboards of `seat` and of its opponent."""
        return (state.mover, state.opponent) if seat == state.seat else (state.opponent, state.mover)

    def score(self, state: State, seat: int) -> int:
        return popcount(self.get_discs(state, seat)[0])

    def reward(self, state: State, seat: int) -> int:
        return max(-1, min(1, self.score(state, seat) - self.score(state, 1 - seat)))

    def features(self, state: State, seat: int) -> Features:
        own, opponent = self.get_discs(state, seat)
        return compute_features(state, own, opponent, seat)

    def search_depth(self, state: State) -> int:
        return 4

    def key(self, state: State) -> int:
        return hash_state((state.mover, state.opponent, state.seat))

    def priority(self, state: State, action: int) -> int:
        return 16 if action != PASS and CORNERS >> action & 1 else 0

    def random_action(self, state: State, bits: int) -> int:
        return sample_set_bit(state.moves, bits) if state.moves else PASS

    def exact_value(self, state: State, seat: int) -> int:
        empty = popcount(~(state.mover | state.opponent))
        return self.score(state, seat) - self.score(state, 1 - seat) + self.reward(state, seat) * empty

    def bounds(self, state: State) -> tuple[int, int]:
        return -64, 64

    def candidates(self, state: State) -> Iterator[tuple[int, int]]:
        """Yield the moves, prioritised by few replies (fastest first), then by odd quadrant parity."""
        empty = ~(state.mover | state.opponent)
        for action in self.actions(state):
            replies = self.play(state, action).moves
            parity = popcount(empty & int(QUADRANTS[action >> 4 & 2 | action >> 2 & 1])) & 1
            mobility = popcount(replies) + popcount(replies & CORNERS)
            yield action, parity + self.priority(state, action) // 8 - 2 * mobility

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return two 8 x 8 planes: the discs of `seat`, then those of its opponent."""
        return unpack_bit_planes(self.get_discs(state, seat), SQUARES)

    def board(self, state: State) -> list[str]:
        return format_plane_rows(self.observe(state, 0))

    def locate_action(self, state: State, action: int) -> list[list[Cell]]:
        return [] if action == PASS else [[divmod(action, 8)]]

    def render(self, state: State) -> str:
        rows = [f"{number}{row}" for number, row in enumerate(self.board(state), 1)]
        return "\n".join(" ".join(row) for row in [" abcdefgh", *rows])

    def action_name(self, action: int) -> str:
        return "pass" if action == PASS else f"{'abcdefgh'[action % 8]}{action // 8 + 1}"
