"""What evaluations and learners measure in a state."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .collisions import Walls, get_squared_distance, is_blocked
from .kinematics import Limits, project
from .maps import Map
from .state import UNIT, Body, State

LOOKAHEAD_MOVES = 3
SENSOR_ANGLES = (-90, -40, 0, 40, 90)
SENSOR_RANGE_MOVES = 8
SENSOR_BITS = 4


class Features(NamedTuple):
    """From the chaser's side, and negated for the evader. Lengths are in moves at the chaser's top speed."""

    distance: float
    predicted_distance: float
    """The distance after `LOOKAHEAD_MOVES` at the present velocities."""
    facing: float
    """The cosine of the angle between the chaser's heading and the direction of the evader."""
    chaser_speed: float
    evader_speed: float
    chaser_blocked: float
    """1 if a wall is within `LOOKAHEAD_MOVES` ahead, at top speed."""
    evader_blocked: float
    out_of_sight: float


def compute_features(walls: Walls, state: State, chaser: Limits, evader: Limits, sign: int) -> Features:
    chaser_point, evader_point = _get_point_ahead(state.chaser, 0, 0), _get_point_ahead(state.evader, 0, 0)
    distance = math.sqrt(get_squared_distance(chaser_point, evader_point))
    chaser_forecast = _get_point_ahead(state.chaser, 0, LOOKAHEAD_MOVES * state.chaser.speed)
    evader_forecast = _get_point_ahead(state.evader, 0, LOOKAHEAD_MOVES * state.evader.speed)
    predicted_distance = math.sqrt(get_squared_distance(chaser_forecast, evader_forecast))
    chaser_probe = _get_point_ahead(state.chaser, 0, LOOKAHEAD_MOVES * chaser.max_speed)
    evader_probe = _get_point_ahead(state.evader, 0, LOOKAHEAD_MOVES * evader.max_speed)
    return Features(
        sign * distance / chaser.max_speed,
        sign * predicted_distance / chaser.max_speed,
        sign * _measure_offset(state.chaser, 0, state.evader) / max(distance, 1.0),
        sign * state.chaser.speed / chaser.max_speed,
        sign * state.evader.speed / chaser.max_speed,
        float(sign * is_blocked(walls, chaser_point, chaser_probe)),
        float(sign * is_blocked(walls, evader_point, evader_probe)),
        float(sign * is_blocked(walls, chaser_point, evader_point)),
    )


def encode_body(game_map: Map, body: Body, limits: Limits, other: Body) -> NDArray[np.float64]:
    """Return a mover's position, heading and speed, the offset of `other`, and its wall sensors."""
    values = np.empty(7 + len(SENSOR_ANGLES))
    cosine, sine = project(body.heading, UNIT)
    values[0] = 2 * (body.x - game_map.left) / game_map.width - 1
    values[1] = 2 * (body.y - game_map.bottom) / game_map.height - 1
    values[2], values[3], values[4] = cosine / UNIT, sine / UNIT, body.speed / limits.max_speed
    for index in range(2):
        values[5 + index] = max(-1.0, min(_measure_offset(body, 90 * index, other) / game_map.diagonal, 1.0))
    for index, angle in enumerate(SENSOR_ANGLES):
        values[7 + index] = _sense_wall(game_map.walls, body, angle, SENSOR_RANGE_MOVES * limits.max_speed)
    return values


def _get_point_ahead(body: Body, angle: int, length: int) -> tuple[int, int]:
    dx, dy = project(body.heading + angle, length)
    return body.x + dx, body.y + dy


def _measure_offset(body: Body, angle: int, other: Body) -> float:
    """Return the fixed-point offset of `other` along the direction at `angle` from the heading of `body`."""
    cosine, sine = project(body.heading + angle, UNIT)
    return ((other.x - body.x) * cosine + (other.y - body.y) * sine) / UNIT


def _sense_wall(walls: Walls, body: Body, angle: int, sensor_range: int) -> float:
    """Return the fraction of `sensor_range` that is clear of walls, to `SENSOR_BITS` bits, by bisection."""
    clear_steps = 0
    for bit in range(SENSOR_BITS - 1, -1, -1):
        steps = clear_steps + (1 << bit)
        probe = _get_point_ahead(body, angle, sensor_range * steps >> SENSOR_BITS)
        if not is_blocked(walls, (body.x, body.y), probe):
            clear_steps = steps
    return clear_steps / (1 << SENSOR_BITS)
