"""Reading spaces from GeoJSON."""

import json
import re

import pytest
from shapely import GeometryCollection, LineString, MultiPolygon, Point, Polygon, box, force_3d
from shapely.geometry import mapping

from arena.errors import InputError
from arena.paths import load_space

ROOM, PILLAR = box(0, 0, 10, 10), box(4, 4, 6, 6)
FREE_SPACE = ROOM.difference(PILLAR)


def create_feature(geometry, **properties):
    return {"type": "Feature", "geometry": geometry and mapping(geometry), "properties": properties or None}


def create_collection(*features):
    return {"type": "FeatureCollection", "features": features}


def load_document(directory, document, encoding="utf-8"):
    file = directory / "space.geojson"
    file.write_text(document if isinstance(document, str) else json.dumps(document), encoding)
    return load_space(file)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize(
    "document",
    [
        mapping(FREE_SPACE),
        mapping(force_3d(FREE_SPACE, 3)),
        mapping(MultiPolygon([FREE_SPACE])),
        mapping(GeometryCollection([PILLAR, ROOM])),
        create_feature(FREE_SPACE),
        create_collection(
            *map(create_feature, [Point(1, 1), PILLAR, LineString([(0, 0), (20, 1)]), None, ROOM])
        ),
        create_collection(
            create_feature(ROOM, Role=" Boundary"), create_feature(MultiPolygon([PILLAR, box(20, 0, 50, 50)]))
        ),
    ],
)
def test_every_layout_gives_the_same_space(tmp_path, document, encoding):
    assert load_document(tmp_path, document, encoding).free_space.equals(FREE_SPACE)


def test_lone_multi_polygon_is_the_free_space(tmp_path):
    islands = MultiPolygon([FREE_SPACE, box(20, 0, 30, 10)])
    assert load_document(tmp_path, mapping(islands)).free_space.equals(islands)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ("{", "not valid JSON"),
        ("[]", 'has no "type"'),
        ({"type": "Topology"}, "not a GeoJSON type"),
        ({"type": "Polygon"}, "needs a list of coordinates"),
        (
            {"type": "Polygon", "coordinates": [[0, 0], [1, 0], [1, 1]]},
            "a ring of the geometry must be a list",
        ),
        (mapping(Point(1, 1)), "no Polygon or MultiPolygon"),
        (create_collection(create_feature(ROOM), create_feature(box(9, 9, 12, 12))), '"role": "boundary"'),
        (create_feature(ROOM, role="obstacle"), "the boundary is ambiguous"),
        (
            create_collection(
                create_feature(ROOM), create_feature(Polygon([(1, 1), (3, 3), (3, 1), (1, 3)]), name="desk")
            ),
            "feature 1 ('desk') is not a valid polygon: self-intersection at (2, 2)",
        ),
    ],
)
def test_invalid_file_is_refused(tmp_path, document, message):
    with pytest.raises(InputError, match=f"space.geojson.*{re.escape(message)}"):
        load_document(tmp_path, document)
