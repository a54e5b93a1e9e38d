"""Navigation meshes, visibility polygons, guards and patrols, against Shapely's predicates."""

from itertools import pairwise

import numpy as np
import pytest
import shapely
from shapely import affinity, box

from arena.errors import InputError
from arena.paths import (
    PolygonSpace,
    compute_coverage,
    compute_visibility_polygon,
    find_path,
    find_patrol_route,
    place_guards,
)

ROOM = box(0, 0, 10, 10)


def make_simple_space(seed):
    """Return a simple polygon: a random triangulation, eroded from its border."""
    generator = np.random.default_rng(seed)
    points = generator.uniform(0, 10, (30, 2))
    points = points.round() if seed % 2 else points  # Integer vertices are often collinear.
    return PolygonSpace(shapely.concave_hull(shapely.multipoints(points), ratio=0.05))


def make_cell_space(seed):
    """Return a room with unit squares, which align, touch at corners and disconnect it."""
    cells = np.random.default_rng(seed).integers(0, 6, (10, 2))
    return PolygonSpace(box(0, 0, 6, 6), [box(x, y, x + 1, y + 1) for x, y in cells])


def make_cluttered_space(seed, radius=0.0):
    generator = np.random.default_rng(seed)
    vertices = generator.uniform(0, 10, (6, 1, 2)) + generator.uniform(-2, 2, (6, 3, 2))
    return PolygonSpace(ROOM, vertices, radius)


def make_rounded_space(seed):
    return make_cluttered_space(seed, radius=0.2)


def make_comb(tooth_count):
    teeth = [vertex for x in range(0, 3 * tooth_count, 3) for vertex in [(x, 1), (x + 0.5, 20), (x + 1, 1)]]
    return PolygonSpace([(0, 0), *teeth[1:-1], (3 * tooth_count - 2, 0)])


each_seed = pytest.mark.parametrize("seed", range(2))
each_family = pytest.mark.parametrize(
    "make_space", [make_simple_space, make_cell_space, make_cluttered_space, make_rounded_space]
)


def sample_points(region, count, seed=0):
    points = np.random.default_rng(seed).uniform(region.bounds[:2], region.bounds[2:], (20 * count, 2))
    return points[shapely.contains_xy(region, *points.T)][:count]


def sample_border_points(region, count, seed):
    """Return `count` vertices and `count` midpoints of edges."""
    rings = shapely.get_rings(shapely.get_parts(region))
    edges = np.random.default_rng(seed).choice(
        [edge for ring in rings for edge in pairwise(ring.coords)], count
    )
    return [*edges[:, 0], *edges.mean(axis=1)]


def get_open_region(space):
    return space.boundary.difference(shapely.union_all(space.obstacles))


def compute_visibility(space, viewpoints, targets):
    """Return whether each viewpoint (row) sees each target (column)."""
    region = get_open_region(space).buffer(1e-11)
    shapely.prepare(region)
    return np.array(
        [
            shapely.covers(region, shapely.linestrings([[point, end] for end in targets]))
            for point in viewpoints
        ]
    )


def assert_path_is_valid(space, route):
    line = shapely.LineString([route.path[0], *route.path])
    assert space.free_space.buffer(1e-9).covers(line)
    assert route.cost == pytest.approx(line.length)


@each_seed
@each_family
def test_navmesh_path_is_valid_and_optimal_in_a_simple_polygon(make_space, seed):
    space = make_space(seed)
    points = [*sample_points(space.free_space, 10, seed), *sample_border_points(space.free_space, 8, seed)]
    for start, goal in np.random.default_rng(seed).choice(points, (25, 2)).tolist():
        route, shortest = find_path(space, start, goal, "navmesh"), find_path(space, start, goal)
        assert bool(route) == bool(shortest)
        assert route.nodes > 0
        if route:
            assert_path_is_valid(space, route)
            assert [route.path[0], route.path[-1]] == [tuple(start), tuple(goal)]
            assert route.cost >= shortest.cost - 1e-9
        if make_space is make_simple_space:
            assert route.cost == pytest.approx(shortest.cost)


def test_navmesh_lists_explored_points():
    route = find_path(PolygonSpace(ROOM, [box(4, 0, 6, 8)]), (1, 1), (9, 1), "navmesh", explored=True)
    assert route.path == [(1, 1), (4, 8), (6, 8), (9, 1)]
    assert len(route.explored) == route.nodes


@each_seed
@each_family
def test_visibility_polygon_contains_exactly_the_visible_points(make_space, seed):
    space = make_space(seed)
    region = get_open_region(space)
    viewpoints = [*sample_points(region, 3, seed + 1), *sample_border_points(region, 5, seed)]
    targets = sample_points(region, 100)
    for viewpoint, expected in zip(viewpoints, compute_visibility(space, viewpoints, targets), strict=True):
        polygon = compute_visibility_polygon(space, viewpoint)
        assert polygon.is_valid
        assert shapely.intersects_xy(polygon, *targets.T).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("viewpoint", "expected_area"),
    [((0, 5), 100 - 4 - 17), ((4, 5), 40), ((4, 4), 64), ((0, 4), 100 - 4 - 17)],
)
def test_visibility_polygon_has_the_exact_area(viewpoint, expected_area):
    space = PolygonSpace(ROOM, [box(4, 4, 6, 6)], radius=1)
    assert compute_visibility_polygon(space, viewpoint).area == pytest.approx(expected_area, abs=1e-12)


@pytest.mark.parametrize(
    ("viewpoint", "message"), [((5, 5), "inside obstacle 0"), ((11, 5), "outside"), ("a", "must be")]
)
def test_invalid_viewpoint_is_rejected(viewpoint, message):
    with pytest.raises(InputError, match=message):
        compute_visibility_polygon(PolygonSpace(ROOM, [box(4, 4, 6, 6)]), viewpoint)


@each_seed
@each_family
def test_guards_see_all_free_space_and_none_is_redundant(make_space, seed):
    space = make_space(seed)
    guards = place_guards(space)
    assert shapely.intersects(space.free_space, shapely.points(guards)).all()
    assert compute_visibility(space, guards, sample_points(space.free_space, 200)).any(axis=0).all()
    assert compute_coverage(space, guards) == 1
    assert all(compute_coverage(space, set(guards) - {guard}) < 1 for guard in guards)
    if make_space is make_simple_space:
        assert len(guards) <= (len(space.boundary.exterior.coords) - 1) // 3


@pytest.mark.parametrize("tooth_count", [1, 2, 7])
def test_comb_needs_a_guard_for_every_three_vertices(tooth_count):
    space = make_comb(tooth_count)
    assert len(place_guards(space)) == (len(space.boundary.exterior.coords) - 1) // 3 == tooth_count


@pytest.mark.parametrize("offset", [0, 5e6])
def test_star_shaped_room_needs_one_guard(offset):
    vertices = np.exp(2j * np.pi * np.arange(24) / 24) * np.tile([1, 10], 12)
    star = affinity.translate(shapely.Polygon(np.c_[vertices.real, vertices.imag]), offset, offset)
    assert len(place_guards(PolygonSpace(star))) == 1


def test_coverage_increases_with_max_guards_and_matches_sampling():
    space = make_cluttered_space(0)
    targets = sample_points(space.free_space, 1000)
    placements = [place_guards(space, max_guards) for max_guards in (1, 2, 100)]
    shares = [compute_coverage(space, guards) for guards in placements]
    assert [len(guards) for guards in placements[:2]] == [1, 2]
    assert compute_coverage(space, []) == 0 < shares[0] < shares[1] < shares[2] == 1
    assert shares[0] == pytest.approx(compute_visibility(space, placements[0], targets).mean(), abs=0.05)


@pytest.mark.parametrize("max_guards", [0, -1, 1.5, "2"])
def test_invalid_max_guards_is_rejected(max_guards):
    with pytest.raises(InputError, match="max_guards must be a positive integer"):
        place_guards(PolygonSpace(ROOM), max_guards)


def test_space_past_the_vertex_limit_is_rejected():
    with pytest.raises(InputError, match="at most 20,000"):
        place_guards(PolygonSpace(shapely.Point(0, 0).buffer(1, quad_segs=5001)))


@pytest.mark.parametrize(
    "space", [make_comb(4), make_simple_space(0), PolygonSpace(ROOM, [box(2, 2, 4, 4), box(6, 5, 8, 8)], 0.5)]
)
def test_patrol_route_is_closed_and_sees_all_free_space(space):
    route = find_patrol_route(space)
    assert route.path[0] == route.path[-1]
    assert route.nodes > 0
    assert_path_is_valid(space, route)
    assert compute_visibility(space, route.path, sample_points(space.free_space, 100)).any(axis=0).all()


def test_patrol_route_of_a_convex_room_is_one_point():
    route = find_patrol_route(PolygonSpace(ROOM))
    assert (route.path, route.cost) == ([pytest.approx((5, 5))], 0)


def test_no_route_leads_between_obstacles_that_touch():
    space = PolygonSpace(ROOM, [box(0, 0, 5, 5), box(5, 5, 10, 10)])
    assert not find_path(space, (1, 9), (9, 1), "navmesh")
    with pytest.raises(InputError, match="disconnected"):
        find_patrol_route(space)


def test_no_guard_stands_where_obstacles_touch():
    assert (5, 5) not in place_guards(PolygonSpace(ROOM, [box(1, 1, 5, 5), box(5, 5, 9, 9)]))


def test_disconnected_space_has_no_patrol_route():
    with pytest.raises(InputError, match=r"disconnected: a mover of radius 0\.6 has no path"):
        find_patrol_route(PolygonSpace(ROOM, [box(4, 0, 6, 9)], radius=0.6))


@pytest.mark.parametrize(("angle", "bounds"), [(1, (0, 2, 3, 3)), (10, (7, 4, 10, 6))])
def test_guards_cover_a_rotated_room_whose_obstacle_touches_the_boundary(angle, bounds):
    boundary, obstacle = (affinity.rotate(each, angle, origin=(0, 0)) for each in (ROOM, box(*bounds)))
    space = PolygonSpace(boundary, [obstacle])
    assert compute_coverage(space, place_guards(space)) == pytest.approx(1)
    assert compute_coverage(space, shapely.get_coordinates(space.free_space)) == pytest.approx(1)
