"""The construction of polygon spaces, their errors, and line of sight."""

import re
import sys
from math import inf, nan

import numpy as np
import pytest
from shapely import LineString, MultiPolygon, Point, Polygon, affinity, box

import arena.paths
from arena.errors import InputError
from arena.paths import PolygonSpace, find_path

ROOM = [(0, 0), (10, 0), (10, 10), (0, 10)]
PILLAR = [(4, 4), (6, 4), (6, 6), (4, 6)]


@pytest.mark.parametrize(
    "obstacles",
    [
        [PILLAR[::-1]],
        [[*PILLAR, PILLAR[0]]],
        [[(4, 4), (5, 4), (5, 4), *PILLAR[1:]]],
        [[(x, y, 7) for x, y in PILLAR]],
        np.array([PILLAR]),
        Polygon(PILLAR),
        [MultiPolygon([box(4, 4, 6, 5.5), box(4, 5, 6, 6)])],
    ],
)
@pytest.mark.parametrize("radius", [0, 0.5])
def test_every_form_of_a_polygon_gives_the_same_space(obstacles, radius):
    expected, space = PolygonSpace(ROOM, [PILLAR], radius), PolygonSpace(ROOM[::-1], obstacles, radius)
    assert space.free_space.symmetric_difference(expected.free_space).area < 1e-9
    assert find_path(space, (1, 5), (9, 5)).cost == pytest.approx(find_path(expected, (1, 5), (9, 5)).cost)


def test_hole_of_an_obstacle_is_a_separate_component():
    space = PolygonSpace(ROOM, [Polygon(box(2, 2, 8, 8).exterior, [PILLAR])])
    assert find_path(space, (4.5, 5), (5.5, 5)).cost == 1
    assert not find_path(space, (5, 5), (1, 1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            (ROOM, [PILLAR, [(1, 1), (3, 3), (3, 1), (1, 3)]]),
            "obstacle 1 is not a valid polygon: self-intersection at (2, 2)",
        ),
        (([(0, 0), (4, 4), (4, 0), (0, 4)],), "the boundary is not a valid polygon"),
        ((ROOM, [[(1, 1), (2, nan), (3, 1)]]), "obstacle 0 has the vertex (2, nan)"),
        ((ROOM, [[(1, 1), (2, inf), (3, 1)]]), "coordinates must be numbers within ±1e+12"),
        ((ROOM, [[(1, 1), (2, 2), (3, 3)]]), "obstacle 0 has no area"),
        ((ROOM, PILLAR), "obstacle 0 must be a list of at least three (x, y) vertices"),
        ((ROOM, [LineString(PILLAR)]), "obstacle 0 must be a non-empty polygon"),
        ((ROOM, None), "obstacles must be a list"),
        ((ROOM, [ROOM]), "no free space"),
        ((ROOM, [], -1), "radius must be a number from 0"),
        ((ROOM, [], nan), "radius must be a number from 0"),
        ((ROOM, [], 6), "radius 6 fits nowhere"),
        ((Point(0, 0).buffer(1, quad_segs=12_501),), "50,004 vertices, and the limit is 50,000"),
    ],
)
def test_invalid_space_is_refused(arguments, message):
    with pytest.raises(InputError, match=re.escape(message)):
        PolygonSpace(*arguments)


@pytest.mark.parametrize(
    ("point", "message"),
    [
        ((5, 5), "(5, 5) is inside obstacle 0"),
        ((3.5, 5), "(3.5, 5) is 0.5 from obstacle 0, less than the radius 1"),
        ((0.25, 5), "0.25 from the boundary"),
        ((11, 5), "(11, 5) is outside the boundary"),
        ((nan, 5), "a point must be (x, y)"),
        ((1, 2, 3), "a point must be (x, y)"),
        ("12", "a point must be (x, y)"),
    ],
)
def test_invalid_point_is_refused(point, message):
    with pytest.raises(InputError, match=re.escape(message)):
        find_path(PolygonSpace(ROOM, [PILLAR], radius=1), (2, 2), point)


@pytest.mark.parametrize(
    ("radius", "start", "end", "expected"),
    [
        (0, (1, 5), (9, 5), False),
        (0, (4, 4), (6, 6), False),
        (0, (1, 4), (9, 4), True),
        (0, (2, 2), (2, 2), True),
        (1, (1, 3.5), (9, 3.5), False),
        (1, (1, 3), (9, 3), True),
    ],
)
def test_line_of_sight(radius, start, end, expected):
    assert PolygonSpace(ROOM, [PILLAR], radius).line_of_sight(start, end) is expected


def test_missing_shapely_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "shapely", None)
    for name in ("arena.paths.polygons", "arena.paths.polygons.space"):
        monkeypatch.delitem(sys.modules, name)
    with pytest.raises(InputError, match=r"install .*shapely>="):
        arena.paths.PolygonSpace(ROOM)


@pytest.mark.parametrize("seed", [0, 22, 73, 85, 456])
@pytest.mark.parametrize("radius", [0, 0.5])
def test_almost_coincident_edges_lose_no_obstacle(seed, radius):
    """With these seeds, a floating-point overlay of the rotated squares drops an area."""
    cells = np.random.default_rng(seed).integers([0, 0, 1], [10, 10, 3], (14, 3))
    polygons = [Polygon(ROOM), *(box(x, y, x + size, y + size) for x, y, size in cells)]
    rotated = [affinity.rotate(polygon, 31, (0, 0)) for polygon in polygons]
    expected = PolygonSpace(polygons[0], polygons[1:], radius).free_space.area
    assert PolygonSpace(rotated[0], rotated[1:], radius).free_space.area == pytest.approx(expected)
