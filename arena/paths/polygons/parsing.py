"""Validation of the points and polygons that users pass."""

from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely import MultiPolygon, Polygon

from ...errors import InputError
from .overlay import Region as Region
from .overlay import compute_grid_size, merge_regions

type Position = tuple[float, float]
type RegionLike = Region | ArrayLike

MAX_COORDINATE = 1e12
MAX_VERTICES = 50_000


def parse_position(point: object) -> Position:
    """Convert an ``(x, y)`` pair or a Shapely point, or raise `InputError`."""
    try:
        coordinates = point.coords[0][:2] if isinstance(point, shapely.Point) else point
        x, y = np.asarray(coordinates, float).tolist()
        if abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE:
            return x, y
    except TypeError, ValueError, IndexError, OverflowError:
        pass
    raise InputError(f"a point must be (x, y), two numbers within ±{MAX_COORDINATE:g}, not {point!r}")


def format_position(position: Iterable[float]) -> str:
    """Format `position` as ``(x, y)`` for a message."""
    return f"({', '.join(f'{coordinate:.12g}' for coordinate in position)})"


def check_vertex_count(vertex_count: int, name: str) -> None:
    """Raise `InputError` if `vertex_count` exceeds `MAX_VERTICES`."""
    if vertex_count > MAX_VERTICES:
        raise InputError(
            f"{name} has {vertex_count:,} vertices, and the limit is {MAX_VERTICES:,}; "
            "simplify the polygons, or use fewer"
        )


def count_vertices(regions: Region | list[Region]) -> int:
    """Count the vertices of `regions`, without the one that closes each ring."""
    rings = shapely.get_rings(shapely.get_parts(regions))
    return int(shapely.get_num_coordinates(rings).sum()) - len(rings)


def parse_region(region: object, name: str) -> Region:
    """Convert vertices or a Shapely geometry to valid 2-D polygons. Errors refer to it as `name`."""
    if not isinstance(region, shapely.Geometry):
        region = Polygon(parse_ring(region, name))
    if not isinstance(region, Polygon | MultiPolygon) or region.is_empty:
        raise InputError(f"{name} must be a non-empty polygon, not {region!r}")
    _check_coordinates(shapely.get_coordinates(region), name)
    check_vertex_count(count_vertices(region), name)
    for polygon in shapely.get_parts(region):
        if polygon.convex_hull.area == 0:
            raise InputError(f"{name} has no area: its vertices are collinear")
        if not polygon.is_valid:
            reason, _, location = shapely.is_valid_reason(polygon).rstrip("]").partition("[")
            position = format_position(map(float, location.split()[:2]))
            raise InputError(f"{name} is not a valid polygon: {reason.lower()} at {position}")
    if not region.is_valid:  # The parts of a multi-polygon may overlap, as separate obstacles may.
        region = merge_regions(list(shapely.get_parts(region)), compute_grid_size([region]))
    return shapely.force_2d(region)


def parse_ring(ring: object, name: str) -> NDArray[np.float64]:
    """Convert a list of vertices to an array of shape ``(n, 2)``. A third coordinate is dropped."""
    try:
        vertices = np.array([vertex[:2] for vertex in cast(Iterable[Sequence[float]], ring)], float)
    except TypeError, ValueError, LookupError, OverflowError:
        vertices = np.zeros(0)
    if vertices.shape[1:] != (2,) or len(vertices) < 3:
        raise InputError(f"{name} must be a list of at least three (x, y) vertices")
    _check_coordinates(vertices, name)
    return vertices


def _check_coordinates(vertices: NDArray[np.float64], name: str) -> None:
    is_valid = (np.abs(vertices) <= MAX_COORDINATE).all(axis=1)
    if not is_valid.all():
        raise InputError(
            f"{name} has the vertex {format_position(vertices[is_valid.argmin()])}; "
            f"coordinates must be numbers within ±{MAX_COORDINATE:g}"
        )
