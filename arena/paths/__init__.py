"""Path search on grids and waypoint graphs. Points on a grid are ``(x, y)``, from the top left."""

from importlib import import_module
from typing import TYPE_CHECKING

from ..errors import ExpansionLimitError, MemoryLimitError, SearchLimitError
from .graph import Graph
from .grid import Grid
from .map_files import Scenario, load_grid, load_scenarios
from .pra import iterate_path
from .queries import METHODS, count_shortest_paths, distance_field, find_path
from .replanner import Replanner
from .route import Route

if TYPE_CHECKING:
    from .polygons.geojson import load_space as load_space
    from .polygons.guards import compute_coverage as compute_coverage
    from .polygons.guards import place_guards as place_guards
    from .polygons.patrol import find_patrol_route as find_patrol_route
    from .polygons.sight import compute_visibility_polygon as compute_visibility_polygon
    from .polygons.space import PolygonSpace as PolygonSpace

_POLYGON_MODULES = {
    "PolygonSpace": "space",
    "compute_coverage": "guards",
    "compute_visibility_polygon": "sight",
    "find_patrol_route": "patrol",
    "load_space": "geojson",
    "place_guards": "guards",
}
"""The module of each name that needs Shapely. They are imported on first use, and are not in `__all__`."""

__all__ = [
    "METHODS",
    "ExpansionLimitError",
    "Graph",
    "Grid",
    "MemoryLimitError",
    "Replanner",
    "Route",
    "Scenario",
    "SearchLimitError",
    "count_shortest_paths",
    "distance_field",
    "find_path",
    "iterate_path",
    "load_grid",
    "load_scenarios",
]


def __getattr__(name: str) -> object:
    if name not in _POLYGON_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".polygons.{_POLYGON_MODULES[name]}", __name__), name)
