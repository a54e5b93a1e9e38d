"""The members of `Chase` that give an agent positions and distances in the maze."""

from arena.core.game import Game
from arena.errors import InputError
from arena.paths.grid import Point

from .maze import WALL, Maze
from .state import HIDDEN, State, get_ghost_cell, has_pellet


class MazeQueries(Game[State]):
    """Converts the cells of a state to ``(x, y)`` points."""

    maze: Maze
    ghost_count: int

    def get_runner_position(self, state: State) -> Point:
        """Locate the runner.

        Args:
            state: A terminal or non-terminal state.

        Returns:
            The ``(x, y)`` point: the column and the row, from 0 at the top left. It is ``(-1, -1)`` if
            `state` is masked and the runner is out of sight.
        """
        return (HIDDEN, HIDDEN) if state.runner == HIDDEN else self.maze.get_point(state.runner)

    def get_ghost_positions(self, state: State) -> list[Point]:
        """Locate the ghosts, whether scared or not.

        Args:
            state: A terminal or non-terminal state.

        Returns:
            The ``(x, y)`` point of each ghost that `state` shows, in the order in which they move.
        """
        cells = [get_ghost_cell(state.ghosts, ghost) for ghost in range(self.ghost_count)]
        return [self.maze.get_point(cell) for cell in cells if cell != HIDDEN]

    def get_food_positions(self, state: State) -> list[Point]:
        """Locate the remaining food.

        Args:
            state: A terminal or non-terminal state.

        Returns:
            The ``(x, y)`` points, in row-major order.
        """
        return self._find_pellets(state, 0, self.maze.food_count)

    def get_capsule_positions(self, state: State) -> list[Point]:
        """Locate the remaining capsules.

        Args:
            state: A terminal or non-terminal state.

        Returns:
            The ``(x, y)`` points, in row-major order.
        """
        return self._find_pellets(state, self.maze.food_count, len(self.maze.pellet_cells))

    def get_maze_distance(self, a: Point, b: Point) -> int:
        """Look up the length of a shortest path.

        Args:
            a: The ``(x, y)`` point of an open cell.
            b: The ``(x, y)`` point of an open cell.

        Returns:
            The number of steps, or the number of open cells if there is no path.

        Raises:
            InputError: `a` or `b` is a wall or is outside the maze.
        """
        start, goal = self.maze.find_cell(a), self.maze.find_cell(b)
        if WALL in (start, goal):
            raise InputError("a and b must be the (x, y) points of open cells, not walls or outside the maze")
        return int(self.maze.distances[start, goal])

    def _find_pellets(self, state: State, start: int, stop: int) -> list[Point]:
        return [
            self.maze.get_point(self.maze.pellet_cells[pellet])
            for pellet in range(start, stop)
            if has_pellet(state.pellets, pellet)
        ]
