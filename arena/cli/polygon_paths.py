"""The table and the image that ``arena path`` produces for a GeoJSON space."""

from collections.abc import Sequence
from pathlib import Path
from time import perf_counter

import click

from ..paths import PolygonSpace, find_path, place_guards
from ..paths.polygons.parsing import Position, count_vertices
from ..paths.polygons.space import POLYGON_METHODS
from ..report.image_file import write_image
from .grid_paths import print_table

MAX_GUARDED_VERTICES = 1_000
"""The image of a larger free space omits the guards, whose placement would delay it."""


def compare_polygon_methods(
    space: PolygonSpace, start: Position, goal: Position, methods: Sequence[str], image: Path | None
) -> None:
    """Print a row for each of `methods`, or for all if it is empty, and draw them in the PNG file `image`."""
    routes, rows = {}, []
    for method in methods or POLYGON_METHODS:
        # The first query does the preprocessing, so that the time of the second excludes it.
        route = routes[method] = find_path(space, start, goal, method, explored=True)
        start_time = perf_counter()
        find_path(space, start, goal, method)
        seconds = perf_counter() - start_time
        rows.append(
            {
                "method": method,
                "cost": f"{route.cost:.6g}" if route else "no path",
                "steps": len(route.path) - 1 if route else None,
                "nodes": route.nodes,
                "peak memory": route.peak_nodes,
                "ms": 1000 * seconds,
            }
        )
    if image:
        # Matplotlib is slow to import.
        from ..report.polygon_routes import rasterize_figure, render_polygon_routes

        figure = render_polygon_routes(space, (start, goal), routes, _select_guards(space))
        write_image(image, rasterize_figure(figure))
    print_table(rows)


def _select_guards(space: PolygonSpace) -> list[Position]:
    if count_vertices(space.free_space) <= MAX_GUARDED_VERTICES:
        return place_guards(space)
    click.echo(f"The image omits the guards: the free space has over {MAX_GUARDED_VERTICES:,} vertices.\n")
    return []
