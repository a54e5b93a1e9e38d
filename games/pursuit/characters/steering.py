"""Craig Reynolds's steering behaviours, as pure functions.

A vector is a complex number ``x + yj``. Each behaviour returns a steering force: the velocity that it desires
minus the current velocity. Lengths are in the map's units, and times in moves.
"""

import cmath
import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

type Vector = complex

MAX_PREDICTION = 10
"""The default limit on the number of moves by which a position is extrapolated."""
FEELER_ANGLES = tuple(math.radians(side * angle) for angle in range(15, 181, 15) for side in (1, -1))
"""The deviations from the heading that `avoid_obstacles` tests, smallest first."""


class Vehicle(NamedTuple):
    """A point mass with a heading, which is a unit vector and is defined at rest too."""

    position: Vector
    velocity: Vector
    max_speed: float
    heading: Vector = 1


def normalize(vector: Vector) -> Vector:
    """Return the unit vector along `vector`, or 0 for the zero vector."""
    return vector / abs(vector) if vector else 0j


def seek(vehicle: Vehicle, target: Vector) -> Vector:
    """Return the force that steers `vehicle` towards `target` at its maximum speed."""
    return normalize(target - vehicle.position) * vehicle.max_speed - vehicle.velocity


def flee(vehicle: Vehicle, threat: Vector) -> Vector:
    """Return the force that steers `vehicle` away from `threat` at its maximum speed."""
    return normalize(vehicle.position - threat) * vehicle.max_speed - vehicle.velocity


def arrive(vehicle: Vehicle, target: Vector, slowing_distance: float) -> Vector:
    """Return the force of `seek`, with a speed that falls linearly to 0 within `slowing_distance`."""
    speed = vehicle.max_speed * min(abs(target - vehicle.position) / slowing_distance, 1)
    return seek(vehicle._replace(max_speed=speed), target)


def wander(vehicle: Vehicle, angle: float, radius: float = 0.9) -> Vector:
    """Seek a point on a circle whose centre is one unit ahead.

    Args:
        vehicle: The vehicle to steer.
        angle: The point's angle from the heading, in radians. The caller varies it smoothly.
        radius: The circle's radius. A larger one gives sharper turns.

    Returns:
        The steering force.
    """
    return seek(vehicle, vehicle.position + vehicle.heading * (1 + cmath.rect(radius, angle)))


def compute_intercept_time(pursuer: Vehicle, target: Vehicle) -> float:
    """Return the earliest time at which `pursuer` can meet a `target` of constant velocity, or infinity."""
    offset = target.position - pursuer.position
    if not offset:
        return 0
    # To stay on a collision course, the pursuer matches the target's velocity across the line between them.
    velocity = target.velocity / normalize(offset)
    squared_speed = pursuer.max_speed**2 - velocity.imag**2
    closing_speed = math.sqrt(squared_speed) - velocity.real if squared_speed >= 0 else 0
    return abs(offset) / closing_speed if closing_speed > 0 else math.inf


def pursue(vehicle: Vehicle, target: Vehicle, max_prediction: float = MAX_PREDICTION) -> Vector:
    """Return the force that seeks where `target` can be intercepted, up to `max_prediction` moves ahead."""
    time = min(compute_intercept_time(vehicle, target), max_prediction)
    return seek(vehicle, target.position + target.velocity * time)


def evade(vehicle: Vehicle, pursuer: Vehicle, max_prediction: float = MAX_PREDICTION) -> Vector:
    """Return the force that flees the predicted position of `pursuer`."""
    # At most half the distance, so that the prediction never passes `vehicle` and reverses the force.
    halfway_time = abs(pursuer.position - vehicle.position) / (2 * pursuer.max_speed)
    return flee(vehicle, pursuer.position + pursuer.velocity * min(halfway_time, max_prediction))


def dodge(vehicle: Vehicle, pursuer: Vehicle) -> Vector:
    """Return the force that steers across the heading of `pursuer`, to the side that is sooner reached."""
    left = pursuer.heading * 1j
    offset = vehicle.position + 2 * vehicle.velocity - pursuer.position
    return seek(vehicle, vehicle.position + (left if (offset / left).real >= 0 else -left))


def follow_path(vehicle: Vehicle, path: Sequence[Vector], lookahead: float) -> Vector:
    """Seek a point ahead on a polyline.

    Args:
        vehicle: The vehicle to steer.
        path: At least one point.
        lookahead: The length of `path` between its point nearest to `vehicle` and the target.

    Returns:
        The steering force.
    """
    segments = list(pairwise(path))
    projections = [_project_onto_segment(vehicle.position, *segment) for segment in segments]
    if projections:
        index = min(range(len(segments)), key=lambda index: abs(projections[index] - vehicle.position))
        for start, end in pairwise([projections[index], *path[index + 1 :]]):
            if lookahead <= abs(end - start):
                return seek(vehicle, start + normalize(end - start) * lookahead)
            lookahead -= abs(end - start)
    return seek(vehicle, path[-1])


def _project_onto_segment(point: Vector, start: Vector, end: Vector) -> Vector:
    fraction = ((point - start) / (end - start)).real if start != end else 0
    return start + (end - start) * max(0, min(fraction, 1))


def avoid_obstacles(vehicle: Vehicle, cast_ray: Callable[[Vector], float], lookahead: float) -> Vector:
    """Steer to the unobstructed direction that is nearest to the heading.

    Args:
        vehicle: The vehicle to steer.
        cast_ray: Returns the distance from `vehicle` to the first obstacle along a unit vector.
        lookahead: The length of the feelers.

    Returns:
        The steering force, which is 0 if no obstacle is within `lookahead` ahead.
    """
    if cast_ray(vehicle.heading) >= lookahead:
        return 0j
    feelers = (vehicle.heading * cmath.rect(1, angle) for angle in FEELER_ANGLES)
    return seek(vehicle, vehicle.position + max(feelers, key=lambda feeler: min(cast_ray(feeler), lookahead)))


def blend_forces(weighted_forces: Iterable[tuple[float, Vector]]) -> Vector:
    """Return the weighted mean of ``(weight, force)`` pairs. A force of 0 is inactive, and has no weight."""
    active = [(weight, force) for weight, force in weighted_forces if weight and force]
    total_weight = sum(weight for weight, _ in active)
    return sum((weight / total_weight * force for weight, force in active), 0j)
