"""A character's view of the state when it is to move."""

import random
from collections.abc import Mapping
from math import inf

from arena.errors import InputError
from arena.paths import Route, SearchLimitError, find_path
from arena.paths.grid import Point

from ...characters.domain import CharacterView, Memory
from ..maze import WALL
from ..rules import Chase
from ..state import HIDDEN, State, has_pellet


class View(CharacterView):
    """The argument of conditions and behaviours. Cells are indices into the maze's open cells.

    Args:
        game: The game in progress.
        state: A state in which this character is to move, masked for its side.
        memory: The character's private storage, which persists for one game.
        rng: The character's seeded random number generator.

    Attributes:
        steps: The destination cell of each legal action.
        scared: For a ghost, whether it can be eaten; for the runner, whether any ghost can.
        time: The number of moves made in the machine's current mode.
    """

    def __init__(self, game: Chase, state: State, memory: Memory, rng: random.Random) -> None:
        super().__init__(memory, rng, character_index=max(state.turn - 1, 0))
        self.game, self.maze, self.state = game, game.maze, state
        self.is_runner = state.turn == 0
        self.cell = state.runner if self.is_runner else state.ghosts[self.character_index]
        self.steps = {action: int(self.maze.neighbours[self.cell, action]) for action in game.actions(state)}

        ghosts = [(ghost, cell) for ghost, cell in enumerate(state.ghosts) if cell != HIDDEN]
        runners = [] if state.runner == HIDDEN else [state.runner]
        edible = [cell for ghost, cell in ghosts if state.scared >> ghost & 1]
        hunting = [cell for ghost, cell in ghosts if not state.scared >> ghost & 1]
        self.enemies = hunting if self.is_runner else runners
        self.prey = edible if self.is_runner else runners.copy()
        self.scared = bool(state.scared if self.is_runner else state.scared >> self.character_index & 1)

    # The senses that a machine's conditions can name, in addition to `scared` and `time`.

    @property
    def enemy_distance(self) -> float:
        """The steps to the nearest enemy; infinite if there is none."""
        return self.get_min_distance(self.enemies)

    @property
    def prey_distance(self) -> float:
        """The steps to the nearest prey; infinite if there is none."""
        return self.get_min_distance(self.prey)

    @property
    def post_distance(self) -> float:
        """The steps to `post`."""
        return self.get_min_distance([self.post])

    @property
    def sees_enemy(self) -> bool:
        """Whether an enemy is in line of sight."""
        return any(map(self.can_see, self.enemies))

    @property
    def food_left(self) -> int:
        """The number of remaining food pellets. With limited sight, the ghosts count those that they see."""
        if self.state.food_left == HIDDEN:
            return len(self.game.get_food_positions(self.state))
        return self.state.food_left

    @property
    def capsule_moves(self) -> int:
        """The number of runner moves until the capsule expires."""
        return self.state.capsule_moves

    # Cells.

    @property
    def pellets(self) -> list[int]:
        """The cells that still hold food or a capsule."""
        cells = self.maze.pellet_cells.tolist()
        return [cell for pellet, cell in enumerate(cells) if has_pellet(self.state.pellets, pellet)]

    @property
    def post(self) -> int:
        """The cell that this character guards: a capsule's, or its start cell if the maze has no capsules."""
        capsules = self.maze.pellet_cells[self.maze.food_count :]
        start = self.maze.runner_start if self.is_runner else self.maze.ghost_starts[self.character_index]
        return int(capsules[self.character_index % len(capsules)] if len(capsules) else start)

    @property
    def corners(self) -> list[int]:
        """The cells nearest the four corners, clockwise from the top left."""
        diagonals = ((1, 1), (-1, 1), (-1, -1), (1, -1))
        return [int((self.maze.points @ diagonal).argmin()) for diagonal in diagonals]

    def get_point(self, cell: int) -> Point:
        return self.maze.get_point(cell)

    def get_cell(self, point: Point) -> int:
        """Return the cell at `point`, or raise `InputError` if it is not open."""
        if (cell := self.maze.find_cell(point)) == WALL:
            raise InputError(f"({point[0]}, {point[1]}) is not an open cell of the maze")
        return cell

    def get_min_distance(self, cells: list[int], start: int | None = None) -> float:
        """Return the steps from `start` (default: this character) to the nearest of `cells`, or infinity."""
        row = self.maze.distances[self.cell if start is None else start]
        return int(row[cells].min()) if cells else inf

    def find_nearest(self, cells: list[int]) -> int:
        return cells[int(self.maze.distances[self.cell, cells].argmin())]

    def can_see(self, cell: int) -> bool:
        if self.game.sight:
            return bool(self.game.visibility[self.cell, cell])
        return self.maze.grid.line_of_sight(self.get_point(self.cell), self.get_point(cell))

    # Action selection.

    def select_best_action[Score: (float, tuple[float, ...])](self, scores: Mapping[int, Score]) -> int:
        """Return an action with the maximum score, breaking ties at random."""
        best_score = max(scores.values())
        return self.rng.choice([action for action, score in scores.items() if score == best_score])

    def towards(self, target: int, actions: list[int] | None = None) -> int:
        """Select the first step of a path by `path_method`, and add the expanded nodes to `nodes`.

        Args:
            target: The destination cell.
            actions: The legal actions to choose from; by default all of them.

        Returns:
            The action whose destination is nearest to `target`. Ties are broken at random.
        """
        actions = actions or list(self.steps)
        if len(actions) == 1:
            return actions[0]
        routes = {action: self._find_route(self.steps[action], target) for action in actions}
        self.nodes += sum(route.nodes for route in routes.values())
        return self.select_best_action({action: -route.cost for action, route in routes.items()})

    def _find_route(self, start: int, target: int) -> Route:
        """Search by `path_method`. If that reaches a limit, A* answers, and both searches are counted."""
        query = self.maze.grid, self.get_point(start), self.get_point(target)
        try:
            return find_path(*query, self.path_method)
        except SearchLimitError as error:
            self.nodes += error.nodes
            return find_path(*query)
