"""The funnel algorithm: the shortest path through a corridor of triangles, in linear time."""

from collections import deque
from collections.abc import Sequence

from .parsing import Position
from .triangulation import compute_orientation

type Portal = tuple[Position, Position]
"""The right and left endpoints of an edge that a path crosses."""


def smooth_path(start: Position, portals: Sequence[Portal], goal: Position) -> list[Position]:
    """Return the shortest path from `start` to `goal` that crosses `portals` in order."""
    path = [start]
    # Each chain is the shortest path from the funnel's apex to one endpoint of the current portal.
    right_chain, left_chain = deque([start]), deque([start])

    def extend_chain(chain: deque[Position], opposite: deque[Position], sign: int, point: Position) -> None:
        if point == chain[-1]:
            return
        while len(chain) > 1 and compute_orientation(chain[-2], chain[-1], point) != sign:
            chain.pop()
        if len(chain) == 1:
            while len(opposite) > 1 and compute_orientation(opposite[0], opposite[1], point) == -sign:
                opposite.popleft()
                path.append(opposite[0])
            chain[0] = opposite[0]
        chain.append(point)

    for right, left in portals:
        if start in (right, left):
            continue
        if goal in (right, left):
            break
        extend_chain(right_chain, left_chain, -1, right)
        extend_chain(left_chain, right_chain, 1, left)
    extend_chain(left_chain, right_chain, 1, goal)
    return path + list(left_chain)[1:]
