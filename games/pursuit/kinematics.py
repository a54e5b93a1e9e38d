"""How a control changes a body, before collisions. An action is ``3 * steering + throttle``."""

import math
from typing import NamedTuple

import numpy as np

from .state import Body, FixedPoint

STEERING_NAMES = ("left", "straight", "right")
THROTTLE_NAMES = ("brake", "coast", "accelerate")
ACTION_COUNT = 9
COSINE_SCALE = 2**14
COSINES = memoryview(np.array([round(COSINE_SCALE * math.cos(math.radians(angle))) for angle in range(360)]))


class Limits(NamedTuple):
    """What one mover can do in one move. Lengths are fixed-point."""

    max_speed: int
    acceleration: int
    """The change of speed from accelerating or braking."""
    turn: int
    """The change of heading from steering, in degrees."""


def project(heading: int, length: int) -> FixedPoint:
    """Return the vector of `length` along `heading`, rounded to the nearest ints."""
    half = COSINE_SCALE // 2
    cosine, sine = COSINES[heading % 360], COSINES[(heading + 270) % 360]
    return (length * cosine + half) // COSINE_SCALE, (length * sine + half) // COSINE_SCALE


def apply_control(body: Body, limits: Limits, action: int) -> Body:
    """Turn, change speed, and then move in a straight line, ignoring walls."""
    steering, throttle = divmod(int(action), 3)
    heading = (body.heading + (1 - steering) * limits.turn) % 360
    speed = max(0, min(body.speed + (throttle - 1) * limits.acceleration, limits.max_speed))
    dx, dy = project(heading, speed)
    return Body(body.x + dx, body.y + dy, heading, speed)
