"""Hex, without the swap rule. An action is a cell, ``size * row + column``.

Seat 0 (X) connects the top edge to the bottom, and seat 1 (O) the left edge to the right.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.display import Cell, Tile
from arena.core.primitives import replaced
from arena.errors import check_range

from .stone_game import EMPTY, State, StoneGame

NEIGHBOUR_STEPS = ((-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1), (0, -1))
"""``(down, right)`` steps, clockwise."""
STONE, CONNECTED_STONE = 1, 2
"""The magnitudes in `State.board`. A connected stone has a chain to its seat's top or left edge."""
SEAT_COLOURS = ("#d1495b", "#00798c")


class Features(NamedTuple):
    """Each is this seat's value minus the opponent's."""

    distance: int
    """The least number of further stones that connect the seat's edges."""
    bridges: int
    """Pairs of stones with two empty cells that are adjacent to both."""
    centrality: int
    """The sum of each stone's distance from the nearest edge."""
    turn: int
    """1 for the seat to move."""


@dataclass(frozen=True)
class Hex(StoneGame):
    """Connect your two edges of a rhombus of hexagons.

    Args:
        size: The number of rows and of columns, from 2 to 25.

    Raises:
        InputError: `size` is out of range.
    """

    size: Annotated[int, "rows and columns"] = 11

    compiled = True
    board_legend = (
        "Each seat connects the two edges of its colour: seat 0 the top and bottom, and seat 1 the left "
        "and right."
    )
    # Learned from initial estimates by: arena tune hex:size=7 --agent alphabeta:depth=2 --generations 8 -r 15
    weights = {"distance": -10, "bridges": 1.14, "centrality": 0.714, "turn": 0.405}
    tiles = {
        "X": Tile("disc", SEAT_COLOURS[0]),
        "O": Tile("disc", SEAT_COLOURS[1]),
        ".": Tile("disc", "#ddd5c7"),
        "x": Tile("dot", SEAT_COLOURS[0]),
        "o": Tile("dot", SEAT_COLOURS[1]),
    }
    row_offset = 0.5

    def __post_init__(self) -> None:
        check_range("size", self.size, 2, 25)
        object.__setattr__(self, "action_count", self.size**2)

    def is_connected(self, state: State, seat: int, cell: int) -> bool:
        """Whether `cell` is on the first edge of `seat`, or adjacent to one of its connected stones."""
        row, column = divmod(cell, self.size)
        connected_stone = CONNECTED_STONE * (1 - 2 * seat)
        is_connected = (column if seat == 1 else row) == 0
        for down, right in NEIGHBOUR_STEPS:
            if self.is_on_board(row + down, column + right):
                is_connected |= state.board[cell + down * self.size + right] == connected_stone
        return is_connected

    def play(self, state: State, action: int) -> State:
        seat = self.player(state)
        sign = 1 - 2 * seat
        if not self.is_connected(state, seat, int(action)):
            return State(replaced(state.board, int(action), sign * STONE), state.stone_count + 1, False)

        board, stack, is_won = list(state.board), [int(action)], False
        board[action] = sign * CONNECTED_STONE
        while stack:
            cell = stack.pop()
            row, column = divmod(cell, self.size)
            is_won |= (column if seat == 1 else row) == self.size - 1
            for down, right in NEIGHBOUR_STEPS:
                neighbour = cell + down * self.size + right
                if self.is_on_board(row + down, column + right) and board[neighbour] == sign * STONE:
                    board[neighbour] = sign * CONNECTED_STONE
                    stack.append(neighbour)
        return State(tuple(board), state.stone_count + 1, is_won)

    def measure_distance(self, state: State, seat: int) -> int:
        """Return the least number of empty cells on a path between the edges of `seat`, or `size` squared.

        This is a breadth-first search in which the seat's own stones cost nothing.
        """
        unvisited = [stone * (1 - 2 * seat) for stone in state.board]  # Negative once visited or if blocked.
        edge = [index * self.size if seat == 1 else index for index in range(self.size)]
        frontier = [cell for cell in edge if unvisited[cell] > 0]
        next_frontier = [cell for cell in edge if unvisited[cell] == EMPTY]
        for cell in edge:
            unvisited[cell] = -1
        distance = 0
        while frontier or next_frontier:
            if not frontier:
                frontier, next_frontier, distance = next_frontier, frontier, distance + 1
            cell = frontier.pop()
            row, column = divmod(cell, self.size)
            if (column if seat == 1 else row) == self.size - 1:
                return distance
            for down, right in NEIGHBOUR_STEPS:
                neighbour = cell + down * self.size + right
                if self.is_on_board(row + down, column + right) and unvisited[neighbour] >= 0:
                    if unvisited[neighbour] == EMPTY:
                        next_frontier.append(neighbour)
                    else:
                        frontier.append(neighbour)
                    unvisited[neighbour] = -1
        return self.action_count

    def count_bridges(self, state: State, row: int, column: int) -> int:
        """Count a stone's bridges in three of the six directions, so that each is counted at one end."""
        cell, count = row * self.size + column, 0
        for index in range(3):
            (down, right), (next_down, next_right) = NEIGHBOUR_STEPS[index], NEIGHBOUR_STEPS[index + 1]
            first_step, second_step = down * self.size + right, next_down * self.size + next_right
            if (
                self.is_on_board(row + down + next_down, column + right + next_right)
                and state.board[cell + first_step + second_step] * state.board[cell] > 0
                and state.board[cell + first_step] == EMPTY
                and state.board[cell + second_step] == EMPTY
            ):
                count += 1
        return count

    def measure_centrality(self, row: int, column: int) -> int:
        return min(row, column, self.size - 1 - row, self.size - 1 - column)

    def features(self, state: State, seat: int) -> Features:
        bridges = centrality = 0
        for cell, stone in enumerate(state.board):
            if stone != EMPTY:
                row, column = divmod(cell, self.size)
                sign = 1 if (stone > 0) == (seat == 0) else -1
                bridges += sign * self.count_bridges(state, row, column)
                centrality += sign * self.measure_centrality(row, column)
        distance = self.measure_distance(state, seat) - self.measure_distance(state, 1 - seat)
        return Features(distance, bridges, centrality, 1 if seat == self.player(state) else -1)

    def priority(self, state: State, action: int) -> int:
        return self.measure_centrality(action // self.size, action % self.size)

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return three planes: the stones of `seat`, those of its opponent, and `seat` in every cell."""
        planes = self.encode_stones(state, seat, 3)
        planes[2].fill(seat)
        return planes

    def board(self, state: State) -> list[str]:
        """Return the cells, inside a border that shows whose each edge is."""
        edge = f" {'x' * self.size} "
        return [edge, *(f"o{row}o" for row in self.format_rows(state)), edge]

    def locate_action(self, state: State, action: int) -> list[list[Cell]]:
        row, column = divmod(action, self.size)
        return [[(row + 1, column + 1)]]

    def render(self, state: State) -> str:
        return f"{super().render(state)}\nX connects top and bottom; O connects left and right"
