"""Converts a steering force to one of the game's discrete controls."""

from ..collisions import is_blocked
from ..kinematics import ACTION_COUNT, apply_control
from ..state import get_body
from . import steering
from .steering import Vector, normalize
from .view import View, create_vehicle


def select_control(view: View, force: Vector) -> int:
    """Select the control that best achieves a steering force.

    Args:
        view: The view of the character that is to move.
        force: The desired change of its velocity.

    Returns:
        Of the actions that hit no wall, if there are any, the one whose velocity is nearest to the desired
        one. A tie, as when turning at rest, goes to the nearest heading.
    """
    desired_velocity = _deflect_along_wall(view, view.vehicle.velocity + force)
    body, limits = get_body(view.state, view.seat), view.game.get_limits(view.seat)

    def compute_cost(action: int) -> tuple[bool, float, float]:
        moved = apply_control(body, limits, action)
        vehicle = create_vehicle(moved, limits)
        return (
            is_blocked(view.game.map.walls, (body.x, body.y), (moved.x, moved.y)),
            abs(vehicle.velocity - desired_velocity),
            abs(vehicle.heading - (normalize(desired_velocity) or view.vehicle.heading)),
        )

    return min(range(ACTION_COUNT), key=compute_cost)


def _deflect_along_wall(view: View, desired_velocity: Vector) -> Vector:
    """Return `desired_velocity`, or one along the wall if it points into an adjacent wall."""
    vehicle, margin = view.vehicle, abs(desired_velocity) / 2
    if view.cast_ray(normalize(desired_velocity)) >= margin:
        return desired_velocity
    force = steering.avoid_obstacles(vehicle, view.cast_ray, lookahead=view.speed + margin)
    return vehicle.velocity + force if force else vehicle.heading * abs(desired_velocity)
