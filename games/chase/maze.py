"""A validated maze and the lookup tables that the rules use."""

from importlib.resources import files

import numpy as np

from arena.errors import InputError, make_unknown_name_error, prefix_errors
from arena.paths import Grid, distance_field
from arena.paths.grid import Point
from arena.paths.maze_format import find_open_area, format_position, parse_maze
from arena.utils.file_snapshot import is_file, read_text

NORTH, EAST, SOUTH, WEST, STAY = range(5)
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0), (0, 0))
WALL = -1
BUILT_IN_MAZES = ("small", "medium", "large")
RANDOM_MAZE = "random"
MAX_OPEN_CELLS = 5000
MAX_GHOSTS = 16
MAX_CORRIDOR_STEPS = 40


class Maze:
    """Open cells are indexed in row-major order. Pellets are too, with all food before the capsules."""

    def __init__(self, layout: str) -> None:
        symbols = parse_maze(layout)
        area = find_open_area(symbols)
        cell_count = int(area.sum())
        runners, ghosts, food, capsules = (np.flatnonzero(symbols[area] == symbol) for symbol in "PG.O")
        if len(runners) != 1:
            raise InputError(f"it needs exactly one runner (P), and has {len(runners)}")
        if not len(food):
            raise InputError("it has no food (.)")
        if len(ghosts) > MAX_GHOSTS or cell_count > MAX_OPEN_CELLS:
            limits = f"the limits are {MAX_GHOSTS} and {MAX_OPEN_CELLS:,}"
            raise InputError(f"it has {len(ghosts)} ghosts and {cell_count:,} open cells; {limits}")

        self.grid, self.walls = Grid(area, connectivity=4), symbols == "%"
        y, x = np.nonzero(area)
        self.points = np.column_stack([x, y])
        self.cell_at = np.full(area.shape, WALL)
        self.cell_at[area] = range(cell_count)
        self.neighbours = np.column_stack([self.cell_at[y + down, x + right] for right, down in STEPS])
        """The cell that each action leads to, or `WALL`."""
        self.exits = (self.neighbours[:, :STAY] != WALL).sum(axis=1)
        for ghost in ghosts[self.exits[ghosts] == 0]:
            raise InputError(
                f"the ghost at {format_position(*self.points[ghost])} is walled in, and ghosts must move"
            )

        self.runner_start, self.ghost_starts, self.food_count = int(runners[0]), ghosts, len(food)
        self.pellet_cells = np.concatenate([food, capsules])
        self.pellet_at = np.full(cell_count, -1)
        self.pellet_at[self.pellet_cells] = range(len(self.pellet_cells))
        self.distances = np.zeros((cell_count, cell_count), np.int16)
        """The shortest-path steps between each pair of cells; the cell count if there is no path."""
        for cell, point in enumerate(self.points.tolist()):
            self.distances[cell] = np.minimum(distance_field(self.grid, point)[area], cell_count)
        self.nearest_food = np.argsort(self.distances[:, food], axis=1, kind="stable").astype(np.int16, "C")
        """For each cell, the food indices in order of increasing distance."""
        adjacency = self.neighbours[:, :STAY].tolist()
        junctions = [_find_junction(adjacency, *start) for start in np.ndindex(cell_count, STAY)]
        self.junctions = np.array(junctions).reshape(cell_count, STAY, 2)
        """For each cell and direction, the next junction and the steps to it; `WALL` if there is none."""
        for table in vars(self).values():
            if isinstance(table, np.ndarray):
                table.setflags(write=False)

    def get_point(self, cell: int) -> Point:
        return int(self.points[cell, 0]), int(self.points[cell, 1])

    def find_cell(self, point: Point) -> int:
        """Return the cell at `point`, or `WALL` if it is a wall or is outside the maze."""
        (x, y), (height, width) = point, self.cell_at.shape
        return int(self.cell_at[y, x]) if 0 <= x < width and 0 <= y < height else WALL


def _find_junction(adjacency: list[list[int]], cell: int, direction: int) -> tuple[int, int]:
    previous, current = cell, adjacency[cell][direction]
    for steps in range(1, MAX_CORRIDOR_STEPS):
        neighbours = [] if current == WALL else adjacency[current]
        successors = [other for other in neighbours if other not in (WALL, previous)]
        if len(successors) != 1:
            return (current if successors else WALL), steps
        previous, current = current, successors[0]
    return current, MAX_CORRIDOR_STEPS


def load_maze(name: str) -> Maze:
    """Return the built-in maze `name`, or read a maze from the file `name`."""
    if name in BUILT_IN_MAZES:
        return Maze((files(__package__) / "mazes" / f"{name}.lay").read_text())
    if name.isalnum() and not is_file(name):
        raise make_unknown_name_error("maze", name, [*BUILT_IN_MAZES, RANDOM_MAZE])
    layout = read_text(name, "maze")
    with prefix_errors(f"maze {name}"):
        return Maze(layout)
