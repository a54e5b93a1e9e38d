"""Reads a `PolygonSpace` from GeoJSON."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import shapely
from shapely import MultiPolygon, Polygon

from ...errors import InputError, prefix_errors
from ...utils.file_snapshot import read_text
from .overlay import compute_grid_size, fill_holes, merge_regions
from .parsing import Region, parse_region, parse_ring
from .space import PolygonSpace

_GEOMETRIES_WITHOUT_AREA = ("point", "multipoint", "linestring", "multilinestring")
_COLLECTION_MEMBERS = {"featurecollection": "features", "geometrycollection": "geometries"}


class _Shape(NamedTuple):
    region: Region
    role: str
    """The ``role`` property of its feature, in lower case."""


def load_space(path: str | Path, radius: float = 0.0) -> PolygonSpace:
    """Read a space from a GeoJSON file. Coordinates are planar, and points and lines are ignored.

    The boundary is the features with the property ``"role": "boundary"``. Without one, it is the geometry
    that contains all others. Every other polygon is an obstacle, and so is each hole of the boundary.

    Args:
        path: The path of the file.
        radius: The radius of the mover.

    Returns:
        The space.

    Raises:
        InputError: The file is not GeoJSON, a polygon is invalid, or the boundary is ambiguous.
    """
    text = read_text(path, "GeoJSON file")
    with prefix_errors(str(path)):
        try:
            shapes = list(_iterate_shapes(json.loads(text), "the geometry", ""))
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"not valid JSON: {error}") from None
        boundary, obstacles = _split_boundary(shapes)
        return PolygonSpace(boundary, obstacles, radius)


def _iterate_shapes(member: object, name: str, role: str) -> Iterator[_Shape]:
    """Yield the polygons of the GeoJSON object `member`. Errors refer to it as `name`."""
    if not isinstance(member, dict) or "type" not in member:
        raise InputError(f'{name} is not a GeoJSON object: it has no "type"')
    kind = str(member["type"]).lower()
    if kind in _COLLECTION_MEMBERS:
        key = _COLLECTION_MEMBERS[kind]
        for index, child in enumerate(_require_list(member.get(key), name, key)):
            yield from _iterate_shapes(child, f"feature {index}" if key == "features" else name, role)
    elif kind == "feature":
        properties = _normalise_properties(member.get("properties"))
        if member.get("geometry") is not None:
            label = f"{name} ({properties['name']!r})" if "name" in properties else name
            yield from _iterate_shapes(member["geometry"], label, properties.get("role", "").lower())
    elif kind in ("polygon", "multipolygon"):
        coordinates = _require_list(member.get("coordinates"), name, "coordinates")
        parts = [coordinates] if kind == "polygon" else coordinates
        if polygons := [_parse_polygon(part, name) for part in parts if part]:
            region = polygons[0] if len(polygons) == 1 else MultiPolygon(polygons)
            yield _Shape(parse_region(region, name), role)
    elif kind not in _GEOMETRIES_WITHOUT_AREA:
        raise InputError(f"{name} has the type {member['type']!r}, which is not a GeoJSON type")


def _parse_polygon(rings: object, name: str) -> Polygon:
    shell, *holes = (parse_ring(ring, f"a ring of {name}") for ring in _require_list(rings, name, "rings"))
    return Polygon(shell, holes)


def _require_list(value: object, name: str, contents: str) -> list[object]:
    if not isinstance(value, list):
        raise InputError(f"{name} needs a list of {contents}")
    return value


def _normalise_properties(properties: object) -> dict[str, str]:
    items = properties.items() if isinstance(properties, dict) else ()
    return {key.strip().lower(): value.strip() for key, value in items if isinstance(value, str)}


def _split_boundary(shapes: list[_Shape]) -> tuple[Region, list[Region]]:
    """Return the boundary, with its holes, and the obstacles."""
    if not shapes:
        raise InputError("it has no Polygon or MultiPolygon")
    if marked := [region for region, role in shapes if role == "boundary"]:
        obstacles = [region for region, role in shapes if role != "boundary"]
        return merge_regions(marked, compute_grid_size(marked)), obstacles
    largest = max(shapes, key=lambda shape: fill_holes(shape.region).area)
    others = [shape.region for shape in shapes if shape is not largest]
    if largest.role == "obstacle" or not shapely.covers(fill_holes(largest.region), others).all():
        raise InputError(
            "the boundary is ambiguous: no polygon contains all the others and is not an obstacle; "
            'give the feature that is the boundary the property "role": "boundary"'
        )
    return largest.region, others
