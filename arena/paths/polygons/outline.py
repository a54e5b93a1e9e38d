"""The edges of a region, and their Minkowski sum with a disc."""

from math import cos, pi
from typing import NamedTuple, cast

import numpy as np
import shapely
from numpy.typing import NDArray

from .overlay import subtract_regions
from .parsing import Region, check_vertex_count

MAX_ARC_STEP = 2 * pi / 32
"""The largest angle that one segment of a rounded corner spans."""
RADIUS_TOLERANCE = 1 / cos(MAX_ARC_STEP / 2) - 1
"""The largest excess of a rounded corner over the radius, as a fraction of the radius."""


class Outline(NamedTuple):
    """The directed edges of a region, which lies on their left. Points are complex numbers, ``x + yj``."""

    starts: NDArray[np.complex128]
    ends: NDArray[np.complex128]
    directions: NDArray[np.complex128]
    """The unit vector of each edge."""
    next_directions: NDArray[np.complex128]
    """The unit vector of the edge that follows each edge."""

    @property
    def turn_angles(self) -> NDArray[np.float64]:
        """The clockwise turn at the end of each edge, which is positive at a reflex vertex."""
        return np.angle(self.directions / self.next_directions)


def trace_outline(region: Region) -> Outline:
    """List the edges of every ring of `region`."""
    ring_outlines = []
    for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(region))):
        vertices = shapely.get_coordinates(shapely.remove_repeated_points(ring)) @ np.array([1, 1j])
        directions = np.sign(np.diff(vertices))
        ring_outlines.append((vertices[:-1], vertices[1:], directions, np.roll(directions, -1)))
    return Outline(*np.concatenate(ring_outlines, axis=1))


def erode_region(region: Region, radius: float, grid_size: float) -> Region:
    """Return the points of `region` that are at least `radius` from its outline.

    Shapely's ``buffer`` inscribes its arcs, which would let a disc clip corners. These arcs are
    circumscribed, and straight edges move by exactly `radius`. Vertices are rounded to `grid_size`.
    """
    outline = trace_outline(region)
    turn_angles = outline.turn_angles
    step_counts = np.ceil(turn_angles / MAX_ARC_STEP - 1e-9).clip(0).astype(int)
    check_vertex_count(
        int(step_counts.clip(1).sum()), f"the space, with corners rounded to radius {radius:g},"
    )
    hulls = []
    for start, end, direction, turn_angle, step_count in zip(
        outline.starts, outline.ends, outline.directions, turn_angles, step_counts, strict=True
    ):
        step = turn_angle / step_count if step_count else 0.0
        arc = np.exp(-1j * step * (np.arange(step_count) + 0.5)) / cos(step / 2)
        # The offsets -1 and 1 extend the hull along the edge, so that consecutive hulls overlap.
        start_offsets = np.array([1j, -1, -1j])
        end_offsets = np.array([1j, 1, -1j, *(1j * arc), 1j * np.exp(-1j * step * step_count)])
        points = np.append(start + radius * direction * start_offsets, end + radius * direction * end_offsets)
        hulls.append(shapely.LineString(np.column_stack([points.real, points.imag])))
    eroded = subtract_regions(region, list(shapely.convex_hull(hulls)), grid_size)
    return cast(Region, eroded.simplify(2 * grid_size))
