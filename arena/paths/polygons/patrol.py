"""Patrol routes: closed tours of the guards' positions, from which all the free space is seen."""

from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from ...errors import InputError
from ..open_list import RELATIVE_TOLERANCE
from ..queries import find_path
from ..route import Route
from .guards import place_guards
from .parsing import Position, format_position
from .space import PolygonSpace


def find_patrol_route(space: PolygonSpace) -> Route[Position]:
    """Find a closed route that the mover can follow, and from which it sees all the free space.

    The route visits the points of `place_guards` by shortest paths, in an order found by 2-opt.
    It is not always the shortest such route.

    Args:
        space: The space.

    Returns:
        A route whose path ends at its first point; that is its only point if one guard sees everything.
        Its `nodes` counts the expansions of all the searches.

    Raises:
        InputError: The free space is disconnected, or too large for `place_guards`.
    """
    mesh = space.get_navigation_mesh()
    route = Route[Position]([], 0.0, 0)
    parts = shapely.get_parts(space.free_space)
    for first, second in pairwise(part.point_on_surface().coords[0] for part in parts):
        if not (connection := mesh.find_route(first, second)):
            raise InputError(
                f"there is no patrol route, because the free space is disconnected: a mover of radius "
                f"{space.radius:g} has no path from {format_position(first)} to {format_position(second)}"
            )
        route.nodes += connection.nodes
    guards = place_guards(space)
    distances, expanded_count = mesh.estimate_distances(guards)
    route.path.append(guards[0])
    route.nodes += expanded_count
    for start, goal in pairwise(_find_tour(distances)):
        leg = find_path(space, guards[start], guards[goal])
        route.path += leg.path[1:]
        route.cost += leg.cost
        route.nodes += leg.nodes
    return route


def _find_tour(distances: NDArray[np.float64]) -> list[int]:
    """Return a closed tour from index 0: the nearest-neighbour tour, improved by 2-opt."""
    distances = (distances + distances.T) / 2
    tour, unvisited = [0], list(range(1, len(distances)))
    while unvisited:
        tour.append(unvisited.pop(distances[tour[-1], unvisited].argmin()))
    tour.append(0)
    while True:
        starts, ends = tour[:-1], tour[1:]
        lengths = distances[starts, ends]
        exchanged_lengths = distances[np.ix_(starts, starts)] + distances[np.ix_(ends, ends)]
        savings = np.triu(lengths[:, None] + lengths - exchanged_lengths, 2)
        first, last = divmod(int(savings.argmax()), len(savings))
        if savings[first, last] <= RELATIVE_TOLERANCE * lengths.sum():
            return tour
        tour[first + 1 : last + 1] = tour[last:first:-1]
