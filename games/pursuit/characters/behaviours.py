"""The behaviours that machines and trees can name. Each applies a steering function to a `View`."""

import math
from collections.abc import Callable, Sequence

from ...characters.noise import sample_perlin_noise
from . import steering
from .steering import Vector
from .view import View

FEELER_MOVES = 3
"""The length of the feelers of `avoid`, in moves."""
WANDER_PERIOD = 8
"""The mean number of moves between the extrema of the angle of `wander`."""


def seek(view: View) -> Vector:
    """Steer at the enemy."""
    return steering.seek(view.vehicle, view.enemy.position)


def flee(view: View) -> Vector:
    """Steer away from the enemy."""
    return steering.flee(view.vehicle, view.enemy.position)


def arrive(view: View) -> Vector:
    """Steer to a stop at the last point of the route, or else at the enemy."""
    target = complex(*view.route[-1]) if view.route else view.enemy.position
    # The remaining distance takes this many moves at the speed from which half of the braking suffices.
    move_count = max(math.sqrt(abs(target - view.vehicle.position) / view.acceleration), 2)
    return steering.arrive(view.vehicle, target, slowing_distance=view.vehicle.max_speed * move_count)


def wander(view: View) -> Vector:
    """Steer along a heading that drifts with Perlin noise."""
    seed = view.memory.setdefault("wander_seed", view.rng.getrandbits(63))
    return steering.wander(view.vehicle, math.pi * sample_perlin_noise(seed, view.moves_left / WANDER_PERIOD))


def pursue(view: View) -> Vector:
    """Steer at the enemy's predicted position, which is never beyond a wall."""
    return steering.pursue(view.vehicle, view.enemy, _get_max_prediction(view))


def evade(view: View) -> Vector:
    """Steer away from the enemy's predicted position."""
    return steering.evade(view.vehicle, view.enemy, _get_max_prediction(view))


def _get_max_prediction(view: View) -> float:
    """Return the number of moves until the enemy would hit a wall, up to `steering.MAX_PREDICTION`."""
    free_distance = view.navigator.cast_ray(view.enemy.position, view.enemy.heading)
    return min(free_distance / view.enemy_speed, steering.MAX_PREDICTION) if view.enemy_speed else 0


def dodge(view: View) -> Vector:
    """Steer across the enemy's heading, so that it overshoots."""
    return steering.dodge(view.vehicle, view.enemy)


def avoid(view: View) -> Vector:
    """Steer clear of the walls ahead, with feelers that grow with the speed."""
    lookahead = FEELER_MOVES * min(view.speed + view.acceleration, view.vehicle.max_speed)
    return steering.avoid_obstacles(view.vehicle, view.cast_ray, lookahead)


def follow_path(view: View) -> Vector:
    """Follow the route in a cycle, or else the shortest path to the enemy."""
    if view.route:
        return _follow_waypoints(view, [complex(*point) for point in view.route], start_index=0)
    return _follow_shortest_path(view, view.enemy.position)


def sweep(view: View) -> Vector:
    """Follow the map's patrol route in a cycle, from its nearest waypoint."""
    waypoints = view.navigator.patrol_route
    nearest = min(waypoints, key=lambda waypoint: abs(waypoint - view.vehicle.position))
    return _follow_waypoints(view, waypoints, waypoints.index(nearest))


def _follow_waypoints(view: View, waypoints: Sequence[Vector], start_index: int) -> Vector:
    indices = view.memory.setdefault("waypoint_indices", {})
    key = tuple(waypoints)
    index = indices.get(key, start_index)
    position, tolerance = view.vehicle.position, view.vehicle.max_speed
    # The waypoint may lie on a wall, so the line of sight ends just before it.
    near_side = waypoints[index] + (position - waypoints[index]) / 100
    if abs(waypoints[index] - position) <= tolerance and view.navigator.line_of_sight(position, near_side):
        index = (index + 1) % len(waypoints)
    indices[key] = index
    return _follow_shortest_path(view, waypoints[index])


def _follow_shortest_path(view: View, goal: Vector) -> Vector:
    return steering.follow_path(view.vehicle, view.plan_path(goal), lookahead=view.speed + view.acceleration)


BEHAVIOURS: dict[str, Callable[[View], Vector]] = {
    behaviour.__name__: behaviour
    for behaviour in (seek, flee, arrive, wander, pursue, evade, dodge, follow_path, avoid, sweep)
}
