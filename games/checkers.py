"""Checkers (English draughts). Seat 0 starts at the bottom, and each jump of a multiple capture is an action.

An action is ``8 * square + 2 * direction + is_capture``, where a square is ``8 * row + column`` from the top
left, and the directions are up-left, up-right, down-right and down-left.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.display import Cell, Tile
from arena.core.game import Game
from arena.core.rng import to_bounded_int

EMPTY, MAN, KING = 0, 1, 2
NO_SQUARE = -1
DRAW_PLIES = 40
DIRECTIONS = ((-1, -1), (-1, 1), (1, 1), (1, -1))
DARK_SQUARES = tuple(square for square in range(64) if (square // 8 + square % 8) % 2 == 1)
NEIGHBOURS = tuple(
    8 * (row + down) + column + right if 0 <= row + down < 8 and 0 <= column + right < 8 else NO_SQUARE
    for row in range(8)
    for column in range(8)
    for down, right in DIRECTIONS
)
"""At index ``4 * square + direction``, the adjacent square or `NO_SQUARE`."""
SYMBOLS = {EMPTY: ".", MAN: "o", KING: "O", -MAN: "x", -KING: "X"}


class State(NamedTuple):
    board: tuple[int, ...]
    """`EMPTY`, `MAN` or `KING` on each of the 64 squares; positive for seat 0 and negative for seat 1."""
    seat: int
    jumping_square: int
    """The square of the piece that must continue its capture, or `NO_SQUARE`."""
    plies_since_capture: int


class Features(NamedTuple):
    """Each is this seat's count minus the opponent's."""

    men: int
    kings: int
    advancement: int
    """The total number of rows that the men have advanced."""
    back_row: int
    """Men on their own first row, where they prevent crowning."""
    centre: int
    """Pieces on the central 4 x 4 squares."""


def get_directions(piece: int) -> range:
    if abs(piece) == KING:
        return range(4)
    return range(2) if piece > 0 else range(2, 4)


def can_step(board: tuple[int, ...], square: int, direction: int) -> bool:
    target = NEIGHBOURS[4 * square + direction]
    return target != NO_SQUARE and board[target] == EMPTY


def can_jump(board: tuple[int, ...], square: int, direction: int) -> bool:
    jumped = NEIGHBOURS[4 * square + direction]
    return jumped != NO_SQUARE and board[jumped] * board[square] < 0 and can_step(board, jumped, direction)


def can_capture(board: tuple[int, ...], square: int) -> bool:
    return any(can_jump(board, square, direction) for direction in get_directions(board[square]))


def find_target(action: int) -> int:
    """Return the square on which the step or jump `action` ends, or `NO_SQUARE` if it leaves the board."""
    direction, is_capture = action // 2 % 4, action % 2 == 1
    neighbour = NEIGHBOURS[4 * (action // 8) + direction]
    return NEIGHBOURS[4 * neighbour + direction] if is_capture and neighbour != NO_SQUARE else neighbour


def format_square(square: int) -> str:
    return f"{'abcdefgh'[square % 8]}{8 - square // 8}"


@dataclass(frozen=True)
class Checkers(Game[State]):
    """Capture or block all the opponent's pieces; captures are compulsory."""

    action_count = 512
    compiled = True
    # Learned from initial estimates by: arena tune checkers --agent alphabeta:depth=2 --generations 8 -r 20
    weights = {"men": 91.5, "kings": 140, "advancement": 0.4, "back_row": 16.6, "centre": 0.898}
    observation_range = (0, 1)
    tiles = {
        "o": Tile("disc", "#e4572e"),
        "O": Tile("disc", "#e4572e", "K"),
        "x": Tile("disc", "#fbf8f2"),
        "X": Tile("disc", "#fbf8f2", "K"),
        ".": Tile("dot", "#4a6b52"),
        "-": Tile("square", "#d8cfb4"),
    }
    background = "#4a6b52"

    def initial(self) -> State:
        board = [EMPTY] * 64
        for square in DARK_SQUARES[:12]:
            board[square], board[63 - square] = -MAN, MAN
        return State(tuple(board), 0, NO_SQUARE, 0)

    def player(self, state: State) -> int:
        return state.seat

    def actions(self, state: State) -> list[int]:
        board, sign = state.board, 1 - 2 * state.seat
        steps: list[int] = []
        jumps: list[int] = []
        if state.plies_since_capture < DRAW_PLIES:
            for square in DARK_SQUARES:
                if board[square] * sign > 0 and state.jumping_square in (NO_SQUARE, square):
                    for direction in get_directions(board[square]):
                        if can_step(board, square, direction):
                            steps.append(8 * square + 2 * direction)
                        elif can_jump(board, square, direction):
                            jumps.append(8 * square + 2 * direction + 1)
        return jumps or steps

    def play(self, state: State, action: int) -> State:
        square, direction, is_capture = int(action) // 8, int(action) // 2 % 4, action % 2 == 1
        board = list(state.board)
        piece, board[square] = board[square], EMPTY
        target = NEIGHBOURS[4 * square + direction]
        if is_capture:
            board[target] = EMPTY
            target = NEIGHBOURS[4 * target + direction]
        is_crowned = abs(piece) == MAN and target // 8 == 7 * state.seat
        board[target] = KING * piece if is_crowned else piece
        next_board = tuple(board)
        if is_capture and not is_crowned and can_capture(next_board, target):
            return State(next_board, state.seat, target, 0)
        return State(
            next_board, 1 - state.seat, NO_SQUARE, 0 if is_capture else state.plies_since_capture + 1
        )

    def is_over(self, state: State) -> bool:
        if state.plies_since_capture >= DRAW_PLIES:
            return True
        board, sign = state.board, 1 - 2 * state.seat
        for square in DARK_SQUARES:
            if board[square] * sign > 0:
                for direction in get_directions(board[square]):
                    if can_step(board, square, direction) or can_jump(board, square, direction):
                        return False
        return True

    def reward(self, state: State, seat: int) -> int:
        if state.plies_since_capture >= DRAW_PLIES:
            return 0
        return -1 if seat == state.seat else 1

    def features(self, state: State, seat: int) -> Features:
        men = kings = advancement = back_row = centre = 0
        for square in DARK_SQUARES:
            piece = state.board[square]
            if piece != EMPTY:
                row, column = divmod(square, 8)
                sign = 1 if (piece > 0) == (seat == 0) else -1
                centre += sign * (2 <= row < 6 and 2 <= column < 6)
                if abs(piece) == KING:
                    kings += sign
                else:
                    rows_advanced = 7 - row if piece > 0 else row
                    men += sign
                    advancement += sign * rows_advanced
                    back_row += sign * (rows_advanced == 0)
        return Features(men, kings, advancement, back_row, centre)

    def search_depth(self, state: State) -> int:
        return 5

    def is_quiet(self, state: State) -> bool:
        """False if the seat to move must capture."""
        sign = 1 - 2 * state.seat
        return not any(
            state.board[square] * sign > 0 and can_capture(state.board, square) for square in DARK_SQUARES
        )

    def random_action(self, state: State, bits: int) -> int:
        actions = self.actions(state)
        return actions[to_bounded_int(bits, len(actions))]

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return four 8 x 8 planes: the men and the kings of `seat`, then those of its opponent."""
        planes = np.zeros((4, 8, 8), np.int8)
        for square in DARK_SQUARES:
            piece = state.board[square] * (1 - 2 * seat)
            if piece != EMPTY:
                planes[piece - 1 if piece > 0 else 1 - piece, square // 8, square % 8] = 1
        return planes

    def board(self, state: State) -> list[str]:
        symbols = "".join(
            SYMBOLS[piece] if square in DARK_SQUARES else "-" for square, piece in enumerate(state.board)
        )
        return [symbols[start : start + 8] for start in range(0, 64, 8)]

    def locate_action(self, state: State, action: int) -> list[list[Cell]]:
        return [[divmod(action // 8, 8)], [divmod(find_target(action), 8)]]

    def render(self, state: State) -> str:
        rows = [f"{8 - index}{row.replace('-', ' ')}" for index, row in enumerate(self.board(state))]
        return "\n".join(" ".join(row).rstrip() for row in [*rows, " abcdefgh"])

    def action_name(self, action: int) -> str:
        """Return the origin and the target, such as ``a3b4``, or the number if there is no such target."""
        target = find_target(action)
        return str(action) if target == NO_SQUARE else format_square(action // 8) + format_square(target)
