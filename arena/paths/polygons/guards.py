"""Guard placement: the art gallery problem. Guards stand in the free space and must see all of it."""

import heapq
from collections import Counter
from collections.abc import Iterable
from functools import cache, partial
from itertools import compress
from numbers import Integral

import numpy as np
import shapely
from scipy.optimize import linprog
from shapely import Point, Polygon
from shapely.geometry.base import BaseGeometry

from ...errors import InputError
from .parsing import Position, Region, count_vertices
from .sight import compute_visibility_polygon
from .space import PolygonSpace
from .triangulation import NO_EDGE, Triangulation, get_next_edge, list_edges

MAX_VERTEX_COUNT = 20_000
"""The most vertices of a free space in which guards are placed."""
MAX_CANDIDATE_COUNT = 1_000
SAMPLE_COUNT = 4_000


def place_guards(space: PolygonSpace, max_guards: int | None = None) -> list[Position]:
    """Select points of the free space that together see all of it.

    No guard is redundant, and a free space that is a simple polygon of n vertices gets at most n // 3.
    The count is not always the minimum, which is NP-hard to find. The result is deterministic.

    Args:
        space: The space. It may have holes and several components.
        max_guards: The most guards to return. If they are too few to see everything, each is selected for
            the area that it adds; `compute_coverage` gives the share that they see.

    Returns:
        The guards' ``(x, y)`` positions.

    Raises:
        InputError: `max_guards` is not a positive integer, or the free space has more than
            `MAX_VERTEX_COUNT` vertices.
    """
    if max_guards is not None and not (isinstance(max_guards, Integral) and max_guards > 0):
        raise InputError(f"max_guards must be a positive integer or None, not {max_guards!r}")
    if (vertex_count := count_vertices(space.free_space)) > MAX_VERTEX_COUNT:
        raise InputError(
            f"the free space has {vertex_count:,} vertices, and guard placement accepts at most "
            f"{MAX_VERTEX_COUNT:,}; simplify the polygons or divide the space"
        )
    gallery = _Gallery(space)
    ranked_guards = gallery.complete_cover(gallery.select_greedily())
    guards = gallery.remove_redundant(ranked_guards)
    if not any(polygon.interiors for polygon in shapely.get_parts(space.free_space)):
        colour_class = _find_smallest_colour_class(gallery.mesh)
        guards = min(guards, gallery.remove_redundant(colour_class), key=len)
    return guards if max_guards is None or len(guards) <= max_guards else ranked_guards[:max_guards]


def compute_coverage(space: PolygonSpace, points: Iterable[object]) -> float:
    """Compute the share of the free space's area that is visible from at least one of `points`.

    Args:
        space: The space.
        points: The ``(x, y)`` viewpoints.

    Returns:
        A share from 0 to 1, rounded to 12 decimals.

    Raises:
        InputError: A point is outside the boundary or inside an obstacle.
    """
    visible = shapely.union_all([compute_visibility_polygon(space, point) for point in points])
    return round(1 - space.free_space.difference(visible).area / space.free_space.area, 12)


class _Gallery:
    """The steps of guard placement, which share a triangulation and a cache of visibility polygons."""

    def __init__(self, space: PolygonSpace) -> None:
        self.free_space = space.free_space
        self.mesh = Triangulation(self.free_space)
        self.centroids: list[Position] = [point.coords[0] for point in shapely.centroid(self.mesh.triangles)]
        border = Counter(
            start
            for (start, _), twin in zip(self.mesh.edges, self.mesh.twins, strict=True)
            if twin == NO_EDGE
        )
        self.vertices = {vertex for vertex, count in border.items() if count == 1}
        """The vertices at which a guard may stand. No path crosses one where obstacles touch."""
        self.get_view = cache(partial(compute_visibility_polygon, space))
        self.distance_tolerance = space.tolerance
        self.area_tolerance = space.rounding_error * self.free_space.length
        """The area of the slivers that rounding can leave between visibility polygons."""
        self.witnesses: list[Point] = []
        """Points of the free space at which a guard was needed."""

    def select_greedily(self) -> list[Position]:
        """Return guards that see a uniform sample of the area, in decreasing order of marginal gain."""
        generator = np.random.default_rng(0)
        corners = np.reshape(self.mesh.edges, (-1, 3, 2, 2))[:, :, 0]
        areas = shapely.area(self.mesh.triangles)
        sampled_corners = generator.choice(corners, SAMPLE_COUNT, p=areas / areas.sum())
        samples = np.einsum("sc,scd->sd", generator.dirichlet([1, 1, 1], SAMPLE_COUNT), sampled_corners)
        # Centroids precede vertices, so that a tie selects a point away from the walls.
        points = [*self.centroids, *sorted(self.vertices)]
        indices = np.sort(generator.permutation(len(points))[:MAX_CANDIDATE_COUNT])
        candidates = [
            self.mesh.locate_point(point)[0]
            for polygon in shapely.get_parts(self.free_space)
            if (point := _find_kernel_point(polygon))
        ] + [points[index] for index in indices]
        self.witnesses += np.asarray(shapely.points(samples)).tolist()
        tree = shapely.STRtree(self.witnesses)
        visible_samples = [tree.query(self.get_view(point), "intersects") for point in candidates]
        # Gains only decrease, so a candidate is re-evaluated only when it is first in the queue.
        queue = sorted((-len(visible), index) for index, visible in enumerate(visible_samples))
        is_unseen = np.ones(SAMPLE_COUNT, bool)
        guards = []
        while queue:
            negative_gain, index = heapq.heappop(queue)
            gain = int(is_unseen[visible_samples[index]].sum())
            if 0 < gain < -negative_gain:
                heapq.heappush(queue, (-gain, index))
            elif gain:
                guards.append(candidates[index])
                is_unseen[visible_samples[index]] = False
        return guards

    def complete_cover(self, guards: list[Position]) -> list[Position]:
        """Return `guards`, followed by one point of each triangle that would remain partly unseen."""
        unseen = self.free_space.difference(shapely.union_all([self.get_view(guard) for guard in guards]))
        added_guards: list[Position] = []
        for gap in sorted(shapely.get_parts(unseen), key=lambda part: -part.area):
            if gap.area <= self.area_tolerance:
                break
            remainder = gap.difference(shapely.union_all(self._find_overlapping_views(gap, added_guards)))
            for triangle in np.sort(self.mesh.tree.query(remainder, "intersects")).tolist():
                unseen_part = remainder.intersection(self.mesh.triangles[triangle])
                if unseen_part.area > self.area_tolerance:
                    self.witnesses.append(unseen_part.point_on_surface())
                    vertices = [self.mesh.edges[edge][0] for edge in list_edges(triangle)]
                    points = [self.centroids[triangle], *(each for each in vertices if each in self.vertices)]
                    remainders = shapely.difference(remainder, [self.get_view(point) for point in points])
                    best_index = shapely.area(remainders).argmin()
                    remainder = remainders[best_index]
                    added_guards.append(points[best_index])
        return guards + added_guards

    def remove_redundant(self, guards: list[Position]) -> list[Position]:
        """Remove, last first, each guard that sees no free space that the others do not."""
        views = [self.get_view(guard) for guard in guards]
        witness_tree, view_tree = shapely.STRtree(self.witnesses), shapely.STRtree(views)
        seen_witnesses = [witness_tree.query(view, "dwithin", self.distance_tolerance) for view in views]
        viewer_counts = np.bincount(np.concatenate(seen_witnesses))
        is_kept = np.ones(len(guards), bool)
        for index, view in reversed(list(enumerate(views))):
            if (viewer_counts[seen_witnesses[index]] == 1).any():
                continue
            nearby = np.sort(view_tree.query(view))
            others = [guards[other] for other in nearby if is_kept[other] and other != index]
            if self._is_seen(view.intersection(self.free_space), others):
                is_kept[index] = False
                viewer_counts[seen_witnesses[index]] -= 1
        return list(compress(guards, is_kept))

    def _is_seen(self, region: BaseGeometry, guards: list[Position]) -> bool:
        """Test whether `guards` see all of `region`. An unseen witness point usually ends the test early."""
        views = self._find_overlapping_views(region, guards)
        while views and region.area > self.area_tolerance:
            part = max(shapely.get_parts(region), key=shapely.area)
            witness = part.point_on_surface()
            sees_witness = shapely.intersects(witness, views)
            if not sees_witness.any() and part.boundary.distance(witness) > self.distance_tolerance:
                return False
            region = region.difference(views.pop(sees_witness.argmax()))
        return region.area <= self.area_tolerance

    def _find_overlapping_views(self, region: BaseGeometry, guards: list[Position]) -> list[Region]:
        shapely.prepare(region)
        views = [self.get_view(guard) for guard in guards]
        return list(compress(views, shapely.intersects(region, views)))


def _find_kernel_point(polygon: Polygon) -> Position | None:
    """Return the centre of the kernel, from which all of `polygon` is visible, if it is star-shaped."""
    if polygon.interiors:
        return None
    ring = shapely.get_coordinates(shapely.orient_polygons(shapely.remove_repeated_points(polygon)))
    offsets = (ring - ring[0]) / polygon.length
    directions = np.diff(offsets, axis=0)
    normals = directions[:, ::-1] * (1, -1) / np.linalg.norm(directions, axis=1, keepdims=True)
    # The variables are x, y and the distance to the nearest edge's line, which is maximised.
    result = linprog(
        [0, 0, -1],
        np.column_stack([normals, np.ones(len(normals))]),
        (normals * offsets[1:]).sum(axis=1),
        bounds=[(None, None), (None, None), (0, None)],
    )
    if result.x is None:
        return None
    x, y = (ring[0] + result.x[:2] * polygon.length).tolist()
    return x, y


def _find_smallest_colour_class(mesh: Triangulation) -> list[Position]:
    """Three-colour a triangulation without holes. Each triangle has a vertex in the class (Fisk's proof)."""
    visited_edges: set[int] = set()
    guards: list[Position] = []
    for root in range(0, len(mesh.edges), 3):
        if root in visited_edges:
            continue
        classes: list[set[Position]] = [set(), set(), set()]
        stack = [(root, 0, 1)]  # A half-edge, and the colours of its start and end.
        while stack:
            edge, start_colour, end_colour = stack.pop()
            for _ in range(3):
                visited_edges.add(edge)
                classes[start_colour].add(mesh.edges[edge][0])
                if (twin := mesh.twins[edge]) != NO_EDGE and twin not in visited_edges:
                    stack.append((twin, end_colour, start_colour))
                edge = get_next_edge(edge)
                start_colour, end_colour = end_colour, 3 - start_colour - end_colour
        smallest_class = min(classes, key=len)
        guards += sorted(smallest_class)
    return list(dict.fromkeys(guards))
