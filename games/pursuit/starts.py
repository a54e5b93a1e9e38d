"""Seeded start positions."""

from arena.core.rng import get_random_bits, to_bounded_int, to_uniform_float

from .collisions import get_squared_distance, is_blocked
from .maps import Map
from .state import Body, FixedPoint, State

WALK_LENGTH, MAX_STEP_COUNT = 40, 1000
SEPARATION = 0.35
"""The preferred distance between the movers, as a fraction of the map's diagonal."""


def sample_start(game_map: Map, seed: int) -> State:
    """Place both movers at rest on a random walk, so that a path joins them, with random headings."""
    points = _sample_walk(game_map, get_random_bits(seed, 0))
    chaser, squared_separation = points[-1], round(SEPARATION * game_map.diagonal) ** 2
    evader = min(points, key=lambda point: abs(get_squared_distance(point, chaser) - squared_separation))
    chaser_heading, evader_heading = (to_bounded_int(get_random_bits(seed, index), 360) for index in (1, 2))
    return State(Body(*chaser, chaser_heading, 0), Body(*evader, evader_heading, 0), 0, 0)


def _sample_walk(game_map: Map, seed: int) -> list[FixedPoint]:
    """Return the points of a walk that rejects blocked steps. Its short steps pass through corridors."""
    points = [game_map.interior_point]
    for step in range(MAX_STEP_COUNT):
        dx, dy = (
            round((to_uniform_float(get_random_bits(seed, 2 * step + axis)) - 0.5) * (extent >> step % 5))
            for axis, extent in enumerate((game_map.width, game_map.height))
        )
        target = points[-1][0] + dx, points[-1][1] + dy
        if not is_blocked(game_map.walls, points[-1], target):
            points.append(target)
        if len(points) == WALK_LENGTH:
            break
    return points
