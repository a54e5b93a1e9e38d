"""A character's memory of where it has seen enemies, and its D* Lite route around those cells."""

import numpy as np

from arena.paths import Replanner

from .view import View

DANGER_RADIUS = 6
"""Cells fewer than this many steps from a visible enemy have an additional cost."""
DANGER_COST = 2
"""The additional cost is this factor times the square of the steps inside `DANGER_RADIUS`."""
DANGER_DECAY = 0.85
"""The fraction of an additional cost that remains after one move."""


class DangerMap:
    """The additional cost of each cell, and a planner that is kept until the target pellet changes."""

    def __init__(self, view: View) -> None:
        self._danger = self._planned_danger = np.zeros(len(view.maze.points), np.int64)
        self._move_count = view.state.moves
        self._target = view.cell
        self._planner: Replanner | None = None

    def find_next_cell(self, view: View) -> int:
        """Return the next cell of the minimum-cost route to a pellet, and add the expansions to `nodes`."""
        self._update_danger(view)
        pellets, distances = view.pellets, view.maze.distances[view.cell]
        if self._target not in pellets or self._danger[self._target]:
            target = pellets[int((distances[pellets] + self._danger[pellets]).argmin())]
            if target != self._target:
                self._target, self._planner = target, None
        if distances[self._target] <= 1:
            return self._target
        position = view.get_point(view.cell)
        if self._planner is None:
            self._planner = Replanner(view.maze.grid, position, view.get_point(self._target))
            self._planned_danger = np.zeros_like(self._danger)
        changed_cells = np.flatnonzero(self._danger != self._planned_danger).tolist()
        self._planner.update_costs({view.get_point(cell): 1 + self._danger[cell] for cell in changed_cells})
        self._planned_danger = self._danger
        self._planner.move_start(position)
        route = self._planner.find_path()
        view.nodes += route.nodes
        return view.get_cell(route.path[1])

    def _update_danger(self, view: View) -> None:
        remembered = self._danger * DANGER_DECAY ** (view.state.moves - self._move_count)
        distances = view.maze.distances[view.enemies].min(axis=0, initial=DANGER_RADIUS).astype(np.int64)
        self._danger = np.maximum(remembered.astype(np.int64), DANGER_COST * (DANGER_RADIUS - distances) ** 2)
        self._move_count = view.state.moves
