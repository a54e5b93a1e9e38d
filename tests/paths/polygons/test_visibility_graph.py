"""Shortest paths among polygons, against closed forms and a brute-force visibility graph."""

import pickle
from itertools import combinations, pairwise
from math import acos, dist, inf, pi, sqrt

import networkx as nx
import numpy as np
import pytest
import shapely
from shapely import LineString, Point, Polygon, affinity, box

from arena.errors import InputError
from arena.paths import PolygonSpace, find_path
from arena.paths.polygons import visibility_graph

ROOM = box(0, 0, 10, 10)
PILLAR = box(4, 4, 6, 6)


def compute_brute_force_length(region, start, goal):
    """Return the shortest length in `region`, over segments between all of its vertices."""
    points = {start, goal, *map(tuple, shapely.get_coordinates(region).tolist())}
    pairs, padded = list(combinations(points, 2)), region.buffer(1e-9, join_style="mitre")
    shapely.prepare(padded)
    graph = nx.empty_graph(points)
    for pair, is_clear in zip(pairs, shapely.covers(padded, shapely.linestrings(pairs)), strict=True):
        if is_clear:
            graph.add_edge(*pair, weight=dist(*pair))
    return nx.single_source_dijkstra_path_length(graph, start).get(goal, inf)


def sample_points(region, rng, count):
    points = rng.uniform(0, 10, (500, 2))
    return list(map(tuple, points[shapely.contains_xy(region, points)][:count].tolist()))


def sample_triangles(rng, count):
    return [Polygon(rng.uniform(0, 10, 2) + rng.uniform(-2.5, 2.5, (3, 2))) for _ in range(count)]


@pytest.mark.parametrize("seed", range(12))
def test_lengths_equal_brute_force_among_overlapping_triangles(seed):
    rng = np.random.default_rng(seed)
    space = PolygonSpace(ROOM, sample_triangles(rng, 10))
    for start, goal in pairwise(sample_points(space.free_space, rng, 4)):
        expected = compute_brute_force_length(space.free_space, start, goal)
        assert find_path(space, start, goal).cost == pytest.approx(expected, rel=1e-9)
        assert find_path(space, start, goal, "dijkstra").cost == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(("angle", "offset"), [(0, 0), (31, 0), (31, 5e6)])
@pytest.mark.parametrize("seed", range(8))
def test_lengths_equal_brute_force_among_touching_squares(seed, angle, offset):
    """Rotation turns the shared edges and collinear vertices into near misses."""

    def transform(geometry):
        return affinity.translate(affinity.rotate(geometry, angle, (0, 0)), offset, offset)

    rng = np.random.default_rng(seed)
    squares = [box(x, y, x + size, y + size) for x, y, size in rng.integers([0, 0, 1], [10, 10, 3], (18, 3))]
    space = PolygonSpace(transform(ROOM), [transform(square) for square in squares])
    # The erosion closes each point at which two squares touch.
    region = ROOM.difference(shapely.union_all(squares)).buffer(-1e-6, join_style="mitre")
    centres = [(x + 0.5, y + 0.5) for x, y in np.floor(sample_points(region, rng, 4)).tolist()]
    for start, goal in pairwise(centres):
        route = find_path(space, transform(Point(start)), transform(Point(goal)))
        assert route.cost == pytest.approx(compute_brute_force_length(region, start, goal), abs=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_disc_keeps_its_clearance_on_a_shortest_path(seed):
    rng = np.random.default_rng(seed)
    obstacles, radius = sample_triangles(rng, 4), rng.uniform(0.1, 0.6)
    space, region = PolygonSpace(ROOM, obstacles, radius), ROOM.difference(shapely.union_all(obstacles))
    inner, outer = region.buffer(-1.02 * radius, quad_segs=8), region.buffer(-radius, quad_segs=8)
    assert outer.buffer(1e-9).covers(space.free_space)
    assert space.free_space.covers(inner)
    start, goal = sample_points(inner, rng, 2)
    route = find_path(space, start, goal)
    assert route.cost == pytest.approx(compute_brute_force_length(space.free_space, start, goal))
    assert not route or LineString(route.path).distance(region.boundary) >= radius - 1e-9


def test_disc_path_matches_tangents_and_arcs():
    route = find_path(PolygonSpace(ROOM, [PILLAR], radius=1), (1, 5), (9, 5))
    arc = pi / 2 + acos(3 / sqrt(10)) - acos(1 / sqrt(10))
    expected = 2 * (3 + arc) + 2
    assert expected <= route.cost <= expected * 1.001


def test_disc_may_start_touching_a_corner():
    start = (4 - 0.6, 4 - 0.8)
    route = find_path(PolygonSpace(ROOM, [PILLAR], radius=1), start, (9, 9))
    assert (route.path[0], route.path[-1]) == (start, (9, 9))
    assert LineString(route.path).length == pytest.approx(route.cost)
    assert LineString(route.path).distance(PILLAR) >= 1 - 1e-9


@pytest.mark.parametrize(("radius", "is_reachable"), [(0.999, True), (1.001, False)])
def test_disc_passes_only_a_gap_wider_than_itself(radius, is_reachable):
    space = PolygonSpace(ROOM, [box(4, 0, 6, 4), box(4, 6, 6, 10)], radius)
    assert bool(find_path(space, (2, 2), (8, 8))) == is_reachable


@pytest.mark.parametrize(
    "obstacles",
    [
        [box(4, -1, 6, 5), box(4, 5, 6, 11)],
        [box(3, 0, 5, 5), box(5, 5, 7, 10)],
        [[(4, 0), (6, 0), (5, 5)], [(5, 5), (6, 10), (4, 10)]],
        [[(4, 0), (6, 0), (5, 10)]],
    ],
)
def test_no_path_leads_between_touching_obstacles(obstacles):
    route = find_path(PolygonSpace(ROOM, obstacles), (1, 5), (9, 5))
    assert (bool(route), route.path, route.cost) == (False, [], inf)


@pytest.mark.parametrize(
    ("start", "goal", "expected"),
    [
        ((4, 4), (6, 6), 4),
        ((4, 5), (6, 5), 4),
        ((4, 4.5), (4, 5.5), 1),
        ((0, 0), (10, 0), 10),
        ((0, 4), (10, 4), 10),
        ((0, 0), (10, 10), 2 * sqrt(52)),
        ((4, 4), (4, 4), 0),
    ],
)
def test_endpoints_may_lie_on_edges_and_vertices(start, goal, expected):
    route = find_path(PolygonSpace(ROOM, [PILLAR]), start, goal)
    assert route.cost == pytest.approx(expected)
    assert (route.path[0], route.path[-1]) == (start, goal)
    assert len(set(route.path)) == len(route.path)


def test_path_leaves_a_point_of_contact_on_either_side():
    space = PolygonSpace(ROOM, [box(0, 0, 5, 5), box(5, 5, 10, 10)])
    assert [find_path(space, (5, 5), goal).cost for goal in [(2, 9), (9, 2)]] == [5, 5]


def test_route_lists_turns_and_expanded_points():
    space = PolygonSpace(ROOM, [PILLAR])
    route = find_path(space, (1, 4.5), (9, 4.5), explored=True)
    assert route.path == [(1, 4.5), (4, 4), (6, 4), (9, 4.5)]
    assert (route.nodes, set(route.explored)) == (4, set(route.path))
    assert find_path(pickle.loads(pickle.dumps(space)), (1, 4.5), (9, 4.5), explored=True) == route


def test_space_without_corners_has_straight_paths():
    assert find_path(PolygonSpace(ROOM), (1, 1), (4, 5)).path == [(1, 1), (4, 5)]


def test_unsupported_queries_are_refused(monkeypatch):
    space = PolygonSpace(ROOM, [PILLAR])
    with pytest.raises(InputError, match="unknown method for a polygon space 'jps'"):
        find_path(space, (1, 1), (9, 9), "jps")
    with pytest.raises(InputError, match="heuristic applies to graphs only"):
        find_path(space, (1, 1), (9, 9), heuristic={})
    monkeypatch.setattr(visibility_graph, "MAX_BITANGENTS", 3)
    with pytest.raises(InputError, match="more than 3 edges"):
        find_path(space, (1, 1), (9, 9))
