"""The state of the pursuit. It holds only ints, so compiled and interpreted results are identical."""

from typing import NamedTuple

CHASER, EVADER = 0, 1
UNIT = 1000
"""The fixed-point value of one unit of a map's coordinates."""

type FixedPoint = tuple[int, int]
"""An ``(x, y)`` point in multiples of ``1 / UNIT``."""


class Body(NamedTuple):
    """The position and velocity of one mover. The y axis points up."""

    x: int
    y: int
    heading: int
    """Degrees counter-clockwise from the x axis, from 0 to 359."""
    speed: int
    """The fixed-point length of its last move."""


class State(NamedTuple):
    """Both movers. A state is indexed by seat: ``state[CHASER]`` is the chaser's body."""

    chaser: Body
    evader: Body
    ply: int
    """The number of moves by both seats. The chaser moves when it is even."""
    caught: int
    """1 once the evader is caught, and otherwise 0."""


def get_body(state: State, seat: int) -> Body:
    return state.chaser if seat == CHASER else state.evader


def get_position(body: Body) -> tuple[float, float]:
    """Return the ``(x, y)`` point of `body` in the map's coordinates."""
    return body.x / UNIT, body.y / UNIT
