"""The rules of the chase. Seat 0 is the runner; seat 1 moves each ghost in turn.

Actions are 0 north, 1 east, 2 south, 3 west and, for the runner, 4 stay.
"""

import copy
import math
from collections.abc import Iterator
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray

from arena.core.display import Cell, Tile
from arena.core.primitives import replaced
from arena.core.state_hash import hash_state
from arena.errors import InputError, check_range

from .features import Features, compute_features
from .maze import RANDOM_MAZE, STAY, WALL, Maze, load_maze
from .maze_generator import generate_layout
from .observation import encode_planes
from .queries import MazeQueries
from .sampling import sample_for_ghosts, sample_for_runner
from .sight import compute_visibility, mask_for_ghosts, mask_for_runner
from .state import (
    CAPSULE_MOVES,
    ENDING_POINTS,
    FOOD_POINTS,
    GHOST_POINTS,
    HIDDEN,
    STEP_COST,
    WORD_BITS,
    State,
    get_ghost_cell,
    get_mover_cell,
    has_pellet,
    pad_to_power_of_two,
    toggle_pellet,
)

RUNNER, GHOSTS = 0, 1
DEFAULT_SEARCH_LEAVES = 30_000


class Chase(MazeQueries):
    """A runner clears a maze of food while ghosts hunt it.

    Args:
        maze: ``small``, ``medium``, ``large``, the path of a layout file, or ``random``.
        move_limit: The number of runner moves after which the game is a draw, from 1 to 10,000. The default
            is 8 per open cell.
        width: The width of a random maze; odd, from 7 to 91.
        height: The height of a random maze; odd, from 7 to 91.
        ghosts: The number of ghosts in a random maze.
        seed: The seed of a random maze. If it is None, each `variant` has a different maze.
        sight: The number of steps within which a character sees the cells in its line of sight, from 1 to
            10,000. If it is None, both sides see everything.

    Raises:
        InputError: The maze is unknown or invalid, an option is out of range, or an option of random mazes
            is given with another `maze`.
    """

    action_count = 5
    compiled = True
    board_legend = (
        "The yellow runner eats the dots and avoids the red ghosts. A ring is a capsule, which turns the "
        "ghosts blue and edible."
    )
    # Learned by: arena tune chase --start zero
    weights = {
        "score": -0.0308,
        "food": 11.0,
        "food_distance": -0.759,
        "ghost_distance": -0.0847,
        "pack_distance": 0.075,
        "scared_ghosts": -0.242,
        "trapped": -300,
    }
    observation_range = (0, 1)
    tiles = {
        "%": Tile("square", "#3d5a99"),
        ".": Tile("dot", "#f4efe6"),
        "o": Tile("ring", "#f4efe6"),
        "P": Tile("disc", "#ffc914"),
        "G": Tile("disc", "#e4572e"),
        "g": Tile("disc", "#76c7f0"),
    }
    background = "#14171f"

    def __init__(
        self,
        maze: Annotated[str, "small, medium, large, a file, or random for a fresh one each pair"] = "medium",
        move_limit: Annotated[
            int | None, "runner's moves until a draw; 8 for each open cell if unset"
        ] = None,
        width: Annotated[int, "of a random maze; odd"] = 19,
        height: Annotated[int, "of a random maze; odd"] = 11,
        ghosts: Annotated[int, "in a random maze"] = 2,
        seed: Annotated[int | None, "fixes one random maze for every game"] = None,
        sight: Annotated[int | None, "steps within which each side sees; nothing is hidden if unset"] = None,
    ) -> None:
        check_range("move_limit", move_limit, 1, 10_000)
        check_range("sight", sight, 1, 10_000)
        if maze != RANDOM_MAZE and (width, height, ghosts, seed) != (19, 11, 2, None):
            raise InputError(f"width, height, ghosts and seed require maze={RANDOM_MAZE}")
        self._has_variants = maze == RANDOM_MAZE and seed is None
        # A list, because a tuple would become part of the compiled type.
        self._options = [move_limit or 0, width, height, ghosts]
        self.maze = (
            Maze(generate_layout(width, height, ghosts, seed or 0))
            if maze == RANDOM_MAZE
            else load_maze(str(maze))
        )
        self.move_limit = move_limit or min(8 * len(self.maze.points), 10_000)
        self.ghost_count = len(self.maze.ghost_starts)
        # A ghost's branching factor is about 1.6 in corridors and 3 in open areas.
        has_open_areas = (self.maze.exits == 4).mean() > 0.1
        round_branching = 5 * 3**self.ghost_count if has_open_areas else 4 * 1.6**self.ghost_count
        rounds = min(4, math.log(DEFAULT_SEARCH_LEAVES, round_branching))
        self._default_depth = int(rounds * (1 + self.ghost_count))
        self._derive_attributes(sight or 0)

    def _derive_attributes(self, sight: int) -> None:
        self._key_padding = pad_to_power_of_two([0] * self.ghost_count)[self.ghost_count :]
        self.sight = sight
        self.hides_information = sight > 0 or type(self).mask_state is not Chase.mask_state
        self.visibility = compute_visibility(self.maze, sight) if sight else np.zeros((0, 0), np.bool_)
        self.visibility.setflags(write=False)

    def __setstate__(self, attributes: dict[str, object]) -> None:
        """A format 1 pickle has no `sight`, and has other names for two attributes."""
        new_names = {"_fresh": "_has_variants", "prompt_depth": "_default_depth"}
        vars(self).update({new_names.get(name, name): value for name, value in attributes.items()})
        if "sight" not in attributes:
            self._derive_attributes(0)

    def variant(self, seed: int) -> Self:
        if not self._has_variants:
            return self
        game = copy.copy(self)
        move_limit, width, height, ghosts = self._options
        Chase.__init__(game, RANDOM_MAZE, move_limit or None, width, height, ghosts, seed, self.sight or None)
        return game

    def initial(self) -> State:
        maze = self.maze
        ghosts = tuple(maze.ghost_starts.tolist())
        full_word_count, remaining_bits = divmod(len(maze.pellet_cells), WORD_BITS)
        pellets = pad_to_power_of_two([2**WORD_BITS - 1] * full_word_count + [2**remaining_bits - 1])
        return State(maze.runner_start, ghosts, ghosts, pellets, maze.food_count, 0, 0, 0, 0, 0, 0)

    def player(self, state: State) -> int:
        return GHOSTS if state.turn else RUNNER

    def actions(self, state: State) -> Iterator[int]:
        if not self.is_over(state) and not (self.hides_information and get_mover_cell(state) == HIDDEN):
            for action in range(self.action_count):
                if self.is_legal_step(state, state.turn, action):
                    yield action

    def is_legal_step(self, state: State, turn: int, action: int) -> bool:
        """Whether character `turn` may play `action`. A ghost must move, and reverses only in a dead end."""
        if turn == 0:
            return bool(self.maze.neighbours[state.runner, action] != WALL)
        cell = get_ghost_cell(state.ghosts, turn - 1)
        target = self.maze.neighbours[cell, action]
        if action == STAY or target == WALL:
            return False
        return bool(target != get_ghost_cell(state.came_from, turn - 1) or self.maze.exits[cell] == 1)

    def play(self, state: State, action: int) -> State:
        runner, ghosts, came_from, pellets, food_left, scared, capsule_moves, turn, moves, score, result = (
            state
        )
        if turn == 0:
            runner = int(self.maze.neighbours[runner, action])
            moves += 1
            score -= STEP_COST
            if capsule_moves:
                capsule_moves -= 1
            else:
                scared = 0
            pellet = int(self.maze.pellet_at[runner])
            if pellet >= 0 and has_pellet(pellets, pellet):
                pellets = toggle_pellet(pellets, pellet)
                if pellet < self.maze.food_count:
                    food_left -= 1
                    score += FOOD_POINTS
                else:
                    scared, capsule_moves = (1 << self.ghost_count) - 1, CAPSULE_MOVES
            result = 1 if food_left == 0 else 0
        else:
            cell = get_ghost_cell(ghosts, turn - 1)
            came_from = replaced(came_from, turn - 1, cell)
            ghosts = replaced(ghosts, turn - 1, int(self.maze.neighbours[cell, action]))

        # Characters move one at a time, so two that meet head-on share a cell and cannot swap.
        for ghost in range(self.ghost_count):
            if get_ghost_cell(ghosts, ghost) == runner and turn in (0, ghost + 1) and result == 0:
                if scared >> ghost & 1:
                    start_cell = int(self.maze.ghost_starts[ghost])
                    ghosts = replaced(ghosts, ghost, start_cell)
                    came_from = replaced(came_from, ghost, start_cell)
                    scared ^= 1 << ghost
                    score += GHOST_POINTS
                else:
                    result = -1
        score += result * ENDING_POINTS
        turn = 0 if turn == self.ghost_count else turn + 1
        return State(
            runner, ghosts, came_from, pellets, food_left, scared, capsule_moves, turn, moves, score, result
        )

    def is_over(self, state: State) -> bool:
        return state.result != 0 or state.moves >= self.move_limit

    def reward(self, state: State, seat: int) -> int:
        return state.result if seat == RUNNER else -state.result

    def score(self, state: State, seat: int) -> int:
        return state.score if seat == RUNNER else -state.score

    def mask_state(self, state: State, seat: int) -> State:
        """Hide what is out of the sight of `seat`. A terminal state hides nothing."""
        if not self.sight or self.is_over(state):
            return state
        if seat == RUNNER:
            return mask_for_runner(self.visibility, state)
        return mask_for_ghosts(self.maze, self.visibility, state)

    def sample_state(self, masked_state: State, seat: int, seed: int) -> State:
        if not self.sight or self.is_over(masked_state):
            return masked_state
        if seat == RUNNER:
            return sample_for_runner(self.maze, self.visibility, masked_state, seed)
        return sample_for_ghosts(self.maze, self.visibility, self.mask_state(masked_state, seat), seed)

    def features(self, state: State, seat: int) -> Features:
        return compute_features(self.maze, state, 1 if seat == RUNNER else -1)

    def search_depth(self, state: State) -> int:
        return self._default_depth

    def key(self, state: State) -> int:
        """Hash the state with the ghosts padded to a power of two, which is the key that books store."""
        padding = self._key_padding
        return hash_state((state.runner, state.ghosts + padding, state.came_from + padding) + state[3:])  # noqa: RUF005

    def is_quiet(self, state: State) -> bool:
        """False if a hunting ghost that has yet to move in this round can step onto the runner."""
        if state.turn:
            for turn in range(state.turn, self.ghost_count + 1):
                cell, is_hunting = get_ghost_cell(state.ghosts, turn - 1), not state.scared >> turn - 1 & 1
                for action in range(STAY):
                    reaches_runner = self.maze.neighbours[cell, action] == state.runner
                    if reaches_runner and self.is_legal_step(state, turn, action) and is_hunting:
                        return False
        return True

    def observe(self, state: State, seat: int) -> NDArray[np.int8]:
        """Return planes of walls, food, capsules, runner, hunting ghosts, scared ghosts and the mover."""
        return encode_planes(self.maze, self.mask_state(state, seat))

    def board(self, state: State) -> list[str]:
        walls, food, capsules, runner, hunting, scared, _ = encode_planes(self.maze, state) == 1
        symbols = np.select([hunting, runner, scared, capsules, food, walls], list("GPgo.%"), " ")
        return ["".join(row) for row in symbols]

    def locate_action(self, state: State, action: int) -> list[list[Cell]]:
        column, row = self.maze.get_point(self.maze.neighbours[get_mover_cell(state), action])
        return [[(row, column)]]

    def render(self, state: State) -> str:
        score = "hidden" if state.food_left == HIDDEN else state.score
        return "\n".join([*self.board(state), f"score {score}, move {state.moves} of {self.move_limit}"])

    def action_name(self, action: int) -> str:
        return ("north", "east", "south", "west", "stay")[action]
