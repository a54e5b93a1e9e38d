"""The corners at which a shortest path can turn, and the compiled search for their tangents."""

from math import inf, isqrt, sqrt

import numpy as np
import shapely
from numpy.typing import NDArray

from ...compiler.kernel import allocate_buffer
from .outline import Outline, trace_outline
from .parsing import Region


def split_vectors(vectors: NDArray[np.complex128]) -> NDArray[np.float64]:
    """Convert complex numbers to ``(x, y)`` rows, since compiled code takes only real arrays."""
    return np.column_stack([vectors.real, vectors.imag])


def get_vector(rows: NDArray[np.float64], index: int) -> complex:
    """Return a row of `split_vectors` as a complex number."""
    return complex(rows[index, 0], rows[index, 1])


def compute_cross_product(first: complex, second: complex) -> float:
    """Return the cross product of two vectors, which is positive if `second` points left of `first`."""
    return first.real * second.imag - first.imag * second.real


class EdgeGrid:
    """The edges of an outline, indexed by the grid cells that they touch.

    The grid lines are quantiles of the vertices, so that clustered obstacles do not share one cell.
    """

    def __init__(self, outline: Outline, rounding_error: float) -> None:
        self.starts, self.ends, self.directions = map(
            split_vectors, (outline.starts, outline.ends, outline.directions)
        )
        self.rounding_error = rounding_error
        quantiles = np.linspace(0, 1, isqrt(len(self.starts)) + 1)
        self.x_lines = np.unique(np.quantile(outline.starts.real, quantiles))
        self.y_lines = np.unique(np.quantile(outline.starts.imag, quantiles))
        x, y, margin = self.x_lines, self.y_lines[:, None], 16 * rounding_error
        cells = np.ravel(shapely.box(x[:-1] - margin, y[:-1] - margin, x[1:] + margin, y[1:] + margin))
        segments = np.asarray(shapely.linestrings(np.stack([self.starts, self.ends], axis=1)))
        cell_indices, edges = shapely.STRtree(segments).query(cells, "intersects")
        self.cell_starts = np.searchsorted(cell_indices, np.arange(len(cells) + 1))
        self.cell_edges = np.ascontiguousarray(edges)
        self.last_blocker = 0
        """The edge that last blocked a segment. It often blocks the next, so it is tested first."""

    def is_segment_clear(self, start: complex, end: complex) -> bool:
        """Return whether the segment, which lies within the grid, touches no edge."""
        if start == end:
            return True
        x_lines, y_lines, delta = self.x_lines, self.y_lines, end - start
        direction = delta * (1 / sqrt(delta.real**2 + delta.imag**2))
        if self.touches_edge(start, end, direction, self.last_blocker):
            return False
        column = int(np.searchsorted(x_lines, start.real)) - 1
        row = int(np.searchsorted(y_lines, start.imag)) - 1
        while 0 <= column < len(x_lines) - 1 and 0 <= row < len(y_lines) - 1:
            cell = row * (len(x_lines) - 1) + column
            for index in range(self.cell_starts[cell], self.cell_starts[cell + 1]):
                if self.touches_edge(start, end, direction, self.cell_edges[index]):
                    self.last_blocker = self.cell_edges[index]
                    return False
            # The fractions of the segment at which it leaves this column and this row.
            x_exit = (x_lines[column + (delta.real > 0)] - start.real) / delta.real if delta.real else inf
            y_exit = (y_lines[row + (delta.imag > 0)] - start.imag) / delta.imag if delta.imag else inf
            if min(x_exit, y_exit) >= 1:
                break
            if x_exit < y_exit:
                column += 1 if delta.real > 0 else -1
            else:
                row += 1 if delta.imag > 0 else -1
        return True

    def touches_edge(self, start: complex, end: complex, direction: complex, edge: int) -> bool:
        """Return whether no axis separates `edge` from the segment, whose unit vector is `direction`."""
        error = self.rounding_error
        edge_start, edge_end = get_vector(self.starts, edge), get_vector(self.ends, edge)
        # Rotated by this, the segment lies on the real axis.
        rotation = direction.conjugate()
        first, second = (edge_start - start) * rotation, (edge_end - start) * rotation
        if min(first.imag, second.imag) > error or max(first.imag, second.imag) < -error:
            return False
        edge_direction = get_vector(self.directions, edge)
        start_side = compute_cross_product(edge_direction, start - edge_start)
        end_side = compute_cross_product(edge_direction, end - edge_start)
        if min(start_side, end_side) > error or max(start_side, end_side) < -error:
            return False
        length = ((end - start) * rotation).real
        return bool(max(first.real, second.real) >= -error and min(first.real, second.real) <= length + error)


class Corners:
    """The reflex vertices of a free space.

    Visibility is tested between probes: points moved `tolerance` into the free space. A segment between
    probes is blocked if it touches any edge, so a path can follow an edge, but cannot pass between
    obstacles that touch.
    """

    def __init__(self, free_space: Region, tolerance: float, rounding_error: float) -> None:
        outline = trace_outline(free_space)
        probes = outline.ends + tolerance * 1j * outline.directions * np.exp(-0.5j * outline.turn_angles)
        is_corner = (outline.turn_angles > 0) & shapely.contains_xy(free_space, probes.real, probes.imag)
        self.positions, self.probes = split_vectors(outline.ends[is_corner]), split_vectors(probes[is_corner])
        self.incoming = split_vectors(outline.directions[is_corner])
        self.outgoing = split_vectors(outline.next_directions[is_corner])
        self.edge_grid = EdgeGrid(outline, rounding_error)
        self.tolerance = tolerance
        self.visible = allocate_buffer(len(self.positions) + 1)

    def is_tangent(self, corner: int, point: complex) -> bool:
        """Return whether both edges at `corner` lie on one side of the line from `point` through it."""
        offset = point - get_vector(self.positions, corner)
        incoming_side = compute_cross_product(get_vector(self.incoming, corner), offset)
        outgoing_side = compute_cross_product(get_vector(self.outgoing, corner), offset)
        margin = 2 * self.tolerance
        return min(incoming_side, outgoing_side) <= margin and max(incoming_side, outgoing_side) >= -margin


def scan_corners(corners: Corners, x: float, y: float, probe_x: float, probe_y: float, source: int) -> int:
    """Write the corners with a clear tangent from ``(x, y)`` to `corners.visible`; return their count.

    If ``(x, y)`` is a corner, `source` is its index, and only bitangents to later corners count.
    Otherwise `source` is -1.
    """
    position, probe, visible_count = complex(x, y), complex(probe_x, probe_y), 0
    for corner in range(source + 1, len(corners.positions)):
        if (
            corners.is_tangent(corner, position)
            and (source < 0 or corners.is_tangent(source, get_vector(corners.positions, corner)))
            and corners.edge_grid.is_segment_clear(probe, get_vector(corners.probes, corner))
        ):
            corners.visible[visible_count] = corner
            visible_count += 1
    return visible_count
