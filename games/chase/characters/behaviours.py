"""Movement behaviours for the runner and the ghosts. Each maps a `View` to an action.

A function's name is the behaviour's name in specs and TOML files.
"""

import math
from collections.abc import Callable, Sequence
from typing import cast

from arena.paths.grid import Point

from ...characters.noise import sample_perlin_noise
from ..maze import STAY, STEPS, WALL
from ..state import HIDDEN
from .danger_map import DangerMap
from .view import View

LOOKAHEAD_STEPS = 4
WANDER_NOISE_FREQUENCY = 0.08


def wander(view: View) -> int:
    """Follow a heading that drifts with Perlin noise, and reverse only if no other step is legal."""
    seed = view.memory.setdefault("noise_seed", view.rng.getrandbits(60))
    drift = sample_perlin_noise(seed, view.state.moves * WANDER_NOISE_FREQUENCY)
    angle, scores = seed % 628 / 100 + 2 * math.pi * drift, {}
    for action, cell in view.steps.items():
        alignment = STEPS[action][0] * math.cos(angle) + STEPS[action][1] * math.sin(angle)
        scores[action] = (action != STAY, cell != view.memory.get("previous_cell"), alignment)
    return view.select_best_action(scores)


def chase(view: View) -> int:
    """Follow a shortest path to the prey: the runner or, for the runner, a scared ghost or else food.

    A ghost whose side does not see the runner goes to the cell where it was last seen, and then wanders.
    """
    if not view.prey and not view.is_runner:
        last_seen_cell = view.memory.get("last_seen_runner_cell")
        return wander(view) if last_seen_cell is None else view.towards(last_seen_cell)
    return view.towards(view.find_nearest(view.prey or view.pellets))


def seek(view: View) -> int:
    """Move towards prey or food that is in line of sight; otherwise wander."""
    for targets in (view.prey, view.pellets if view.is_runner else []):
        if visible := [cell for cell in targets if view.can_see(cell)]:
            return view.towards(view.find_nearest(visible))
    return wander(view)


def intercept(view: View) -> int:
    """Move towards the prey's extrapolated cell, or chase it once it is within 2 steps."""
    if not view.prey or view.prey_distance <= 2:
        return chase(view)
    cell, state = view.find_nearest(view.prey), view.state
    previous = (
        state.came_from[state.ghosts.index(cell)]
        if view.is_runner
        else view.memory.get("previous_runner_cell", cell)
    )
    for _ in range(LOOKAHEAD_STEPS):
        neighbours = view.maze.neighbours[cell, :STAY].tolist()
        if previous == HIDDEN or previous not in neighbours:
            break
        straight = neighbours[(neighbours.index(previous) + 2) % 4]
        exits = [other for other in neighbours if other not in (WALL, previous)]
        successors = exits if straight == WALL else [straight]
        if len(successors) != 1 or successors[0] == view.cell:
            break
        previous, cell = cell, successors[0]
    return view.towards(cell)


def flee(view: View) -> int:
    """Maximise the distance to the nearest enemy, avoiding dead ends."""
    scores = {}
    for action, cell in view.steps.items():
        distance, exits = view.get_min_distance(view.enemies, cell), view.maze.exits[cell]
        scores[action] = (distance > 1, exits > 1, distance, exits)
    return view.select_best_action(scores)


def patrol(view: View) -> int:
    """Visit the points of the route cyclically; by default the four corners."""
    waypoints = [view.get_cell(point) for point in cast(Sequence[Point], view.route)] or view.corners
    waypoint_index = view.memory.setdefault("waypoint_index", view.character_index)
    if view.cell == waypoints[waypoint_index % len(waypoints)]:
        waypoint_index = view.memory["waypoint_index"] = waypoint_index + 1
    return view.towards(waypoints[waypoint_index % len(waypoints)])


def forage(view: View) -> int:
    """Move towards the nearest pellet, using only cells that no enemy can reach in one step."""
    if not (pellets := view.pellets):  # A ghost with limited sight may see none.
        return wander(view)
    safe_actions = [
        action for action, cell in view.steps.items() if view.get_min_distance(view.enemies, cell) > 1
    ]
    return view.towards(view.find_nearest(pellets), safe_actions) if safe_actions else flee(view)


def detour(view: View) -> int:
    """Route to a pellet with D* Lite, around the cells where enemies were recently seen.

    If the route's next step is illegal, or an enemy can reach it in one move, forage instead.
    """
    if view.pellets:
        if "danger_map" not in view.memory:
            view.memory["danger_map"] = DangerMap(view)
        next_cell = view.memory["danger_map"].find_next_cell(view)
        for action, cell in view.steps.items():
            if cell == next_cell and view.get_min_distance(view.enemies, cell) > 1:
                return action
    return forage(view)


def scatter(view: View) -> int:
    """Move towards the corner assigned to this character."""
    return view.towards(view.corners[view.character_index % 4])


def defend(view: View) -> int:
    """Move towards the post, and chase prey that is within 8 steps of it."""
    is_prey_near = view.get_min_distance(view.prey, view.post) <= 2 * LOOKAHEAD_STEPS
    return chase(view) if is_prey_near else view.towards(view.post)


def sleep(view: View) -> int:
    """Stay at the cell where the mode began. A ghost, which must move, stays near it."""
    if view.time == 0 or "sleep_cell" not in view.memory:
        view.memory["sleep_cell"] = view.cell
    return view.towards(view.memory["sleep_cell"])


BEHAVIOURS: dict[str, Callable[[View], int]] = {
    behaviour.__name__: behaviour
    for behaviour in (wander, seek, chase, intercept, flee, patrol, forage, detour, scatter, defend, sleep)
}
