"""Constrained Delaunay triangulations with adjacency, and the exact predicate for traversing them."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import shapely

from .parsing import Position, Region

NO_EDGE = -1
_ROUNDING_ERROR_BOUND = 1e-15
"""An upper bound on the relative error of the floating-point determinant in `compute_orientation`."""


def compute_orientation(origin: Position, first: Position, second: Position) -> int:
    """Return the exact sign of the turn from `first` to `second` about `origin`: 1 if counterclockwise."""
    x, y = origin
    minuend, subtrahend = (first[0] - x) * (second[1] - y), (first[1] - y) * (second[0] - x)
    if abs(minuend - subtrahend) > _ROUNDING_ERROR_BOUND * abs(minuend + subtrahend):
        return 1 if minuend > subtrahend else -1
    if first == second or minuend == subtrahend == 0:
        return 0
    x0, y0, x1, y1, x2, y2 = map(Fraction, (*origin, *first, *second))
    determinant = (x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0)
    return (determinant > 0) - (determinant < 0)


def list_edges(triangle: int) -> range:
    """Return the half-edges of `triangle`, in counterclockwise order."""
    return range(3 * triangle, 3 * triangle + 3)


def get_next_edge(edge: int) -> int:
    """Return the half-edge that follows `edge` counterclockwise in its triangle."""
    return edge - 2 if edge % 3 == 2 else edge + 1


class Triangulation:
    """A half-edge mesh of a polygonal region. Half-edge ``e`` belongs to triangle ``e // 3``.

    Attributes:
        triangles: The triangles, as an array of Shapely polygons.
        edges: The start and end of each half-edge. From within its triangle, the start is on the right.
        twins: The opposite of each half-edge, or `NO_EDGE` on the border of the region.
        tree: The spatial index of `triangles`.
    """

    def __init__(self, region: Region) -> None:
        self.triangles = shapely.orient_polygons(
            shapely.get_parts(shapely.constrained_delaunay_triangles(region))
        )
        rings = shapely.get_coordinates(self.triangles).reshape(-1, 4, 2).tolist()
        self.edges: list[tuple[Position, Position]] = [
            ((x0, y0), (x1, y1)) for ring in rings for (x0, y0), (x1, y1) in pairwise(ring)
        ]
        edge_indices = {endpoints: edge for edge, endpoints in enumerate(self.edges)}
        self.twins = [edge_indices.get((end, start), NO_EDGE) for start, end in self.edges]
        self.tree = shapely.STRtree(self.triangles)

    def locate_point(self, point: Position) -> tuple[Position, list[int]]:
        """Return `point` and all triangles that cover it.

        A point computed to lie on an oblique border can be outside the region by a rounding error. It is
        replaced by a covered point, at a distance of the same order.
        """
        if triangles := self._find_covering_triangles(point):
            return point, triangles
        nearest = self.triangles[self.tree.nearest(shapely.Point(point))]
        offset = shapely.get_coordinates(shapely.centroid(nearest))[0] - point
        for exponent in range(-52, 1):
            x, y = (point + np.ldexp(offset, exponent)).tolist()
            if triangles := self._find_covering_triangles((x, y)):
                break
        return (x, y), triangles

    def _find_covering_triangles(self, point: Position) -> list[int]:
        return [
            triangle
            for triangle in sorted(self.tree.query(shapely.Point(point)).tolist())
            if all(compute_orientation(point, *self.edges[edge]) >= 0 for edge in list_edges(triangle))
        ]
