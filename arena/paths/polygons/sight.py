"""Visibility polygons, by triangular expansion. Sight is blocked by the obstacles as given."""

from collections.abc import Iterator
from functools import partial
from math import dist

import shapely
from shapely import MultiPolygon

from .parsing import Position, Region, parse_position
from .space import PolygonSpace
from .triangulation import NO_EDGE, Triangulation, compute_orientation, get_next_edge, list_edges


def compute_visibility_polygon(space: PolygonSpace, point: object) -> Region:
    """Compute the region that is visible from `point`, in all directions and at any distance.

    Args:
        space: The space. Its radius does not affect sight.
        point: The ``(x, y)`` viewpoint, which may be on a vertex or an edge.

    Returns:
        The visible region, without lines of zero width. It has several parts only if obstacles touch each
        other or the boundary at `point`.

    Raises:
        InputError: `point` is outside the boundary or inside an obstacle.
    """
    mesh, position = space.get_or_create(_triangulate_open_region), parse_position(point)
    viewpoint, triangles = mesh.locate_point(position)
    if dist(viewpoint, position) > space.tolerance:
        viewpoint, triangles = mesh.locate_point(space.locate_point(position))
    # Snap-rounding moves a given vertex, and the view from beside a corner differs from the view from it.
    vertices = (mesh.edges[edge][0] for triangle in triangles for edge in list_edges(triangle))
    nearest_vertex = min(vertices, key=partial(dist, position))
    if dist(nearest_vertex, position) <= space.rounding_error:
        viewpoint, triangles = mesh.locate_point(nearest_vertex)
    # The edges that face the viewpoint form a cycle around it, or one chain for each sector on a border.
    facing_edges = {
        mesh.edges[edge][0]: edge
        for triangle in triangles
        for edge in list_edges(triangle)
        if compute_orientation(viewpoint, *mesh.edges[edge]) > 0
    }
    chain_starts = sorted(facing_edges.keys() - {mesh.edges[edge][1] for edge in facing_edges.values()})
    sectors = []
    for vertex in chain_starts or [min(facing_edges)]:
        ring = [viewpoint] if chain_starts else []
        while (edge := facing_edges.pop(vertex, NO_EDGE)) != NO_EDGE:
            ring += _expand_cone(mesh, viewpoint, edge)
            vertex = mesh.edges[edge][1]
        sectors.append(shapely.polygons(ring))
    # Rounded intersections can make a very thin spike cross itself.
    region = shapely.make_valid(MultiPolygon(sectors), method="structure", keep_collapsed=False)
    parts = shapely.get_parts(shapely.remove_repeated_points(region)).tolist()
    return parts[0] if len(parts) == 1 else MultiPolygon(parts)


def _triangulate_open_region(space: PolygonSpace) -> Triangulation:
    """Triangulate the region that sight crosses: the boundary less the obstacles as given."""
    return Triangulation(
        (PolygonSpace(space.boundary, space.obstacles) if space.radius else space).free_space
    )


def _expand_cone(mesh: Triangulation, viewpoint: Position, first_edge: int) -> Iterator[Position]:
    """Yield the endpoints of the border segments that are visible through `first_edge`, counterclockwise."""
    edges, twins = mesh.edges, mesh.twins
    stack = [(first_edge, *edges[first_edge])]
    while stack:
        edge, right, left = stack.pop()
        if twins[edge] == NO_EDGE:
            yield _intersect_ray(viewpoint, right, *edges[edge])
            yield _intersect_ray(viewpoint, left, *edges[edge])
            continue
        right_edge = get_next_edge(twins[edge])
        left_edge, apex = get_next_edge(right_edge), edges[right_edge][1]
        if compute_orientation(viewpoint, right, apex) <= 0:
            stack.append((left_edge, right, left))
        elif compute_orientation(viewpoint, apex, left) <= 0:
            stack.append((right_edge, right, left))
        else:
            stack += (left_edge, apex, left), (right_edge, right, apex)


def _intersect_ray(origin: Position, target: Position, start: Position, end: Position) -> Position:
    """Return the point at which the ray from `origin` through `target` meets a segment that it crosses."""
    if target in (start, end):
        return target
    ray_x, ray_y = target[0] - origin[0], target[1] - origin[1]
    start_offset = abs(ray_x * (start[1] - origin[1]) - ray_y * (start[0] - origin[0]))
    end_offset = abs(ray_x * (end[1] - origin[1]) - ray_y * (end[0] - origin[0]))
    if end_offset == 0:
        return end
    fraction = start_offset / (start_offset + end_offset)
    return start[0] + fraction * (end[0] - start[0]), start[1] + fraction * (end[1] - start[1])
