"""Renders paths among polygons, with the navigation mesh and the guards, as a figure."""

from collections.abc import Mapping, Sequence
from io import BytesIO

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from PIL import Image
from shapely.plotting import patch_from_polygon

from ..paths import PolygonSpace, Route
from ..paths.polygons.parsing import Position, Region
from ..paths.polygons.triangulation import Triangulation
from .routes import CELL_COLOURS

WALL, OPEN, EXPLORED, PATH, START, GOAL = (f"#{bytes(colour).hex()}" for colour in CELL_COLOURS)
MARGIN = "#d5d7dc"
"""The colour of the points that are nearer to a wall than the radius."""
PANEL_INCHES = 5
MAX_COLUMNS = 3


def render_polygon_routes(
    space: PolygonSpace,
    endpoints: tuple[Position, Position],
    routes: Mapping[str, Route[Position]],
    guards: Sequence[Position],
) -> Figure:
    """Render a captioned panel for each method, and one for `guards` unless it is empty."""
    panel_count = len(routes) + bool(guards)
    column_count, row_count = min(panel_count, MAX_COLUMNS), -(-panel_count // MAX_COLUMNS)
    left, bottom, right, top = space.boundary.bounds
    height = PANEL_INCHES * np.clip((top - bottom) / (right - left), 0.3, 1.5) + 0.4
    figure = Figure(figsize=(PANEL_INCHES * column_count, height * row_count), layout="constrained")
    panels = [figure.add_subplot(row_count, column_count, index + 1) for index in range(panel_count)]
    floor = PolygonSpace(space.boundary, space.obstacles).free_space
    for axes in panels:
        _draw_space(axes, floor, space.free_space)
    for axes, (method, route) in zip(panels, routes.items(), strict=False):
        if method == "navmesh":
            edges = Triangulation(space.free_space).edges
            axes.add_collection(LineCollection(edges, colors=MARGIN, linewidths=0.6, zorder=1.5))
        _draw_points(axes, route.explored or [], EXPLORED, 5)
        axes.plot(*np.reshape(route.path, (-1, 2)).T, color=PATH, linewidth=2)
        for endpoint, colour in zip(endpoints, (START, GOAL), strict=True):
            _draw_points(axes, [endpoint], colour, 9)
        outcome = f"cost {route.cost:.6g}" if route else "no path"
        axes.set_title(f"{method}: {outcome}, {route.nodes:,} nodes")
    if guards:
        _draw_points(panels[-1], guards, PATH, 9)
        panels[-1].set_title(f"guards that see all the free space: {len(guards)}")
    return figure


def rasterize_figure(figure: Figure) -> Image.Image:
    buffer = BytesIO()
    figure.savefig(buffer, format="png")
    return Image.open(buffer)


def _draw_space(axes: Axes, floor: Region, free_space: Region) -> None:
    for region, colour in ((floor, MARGIN), (free_space, OPEN)):
        for polygon in shapely.get_parts(shapely.orient_polygons(region)):
            axes.add_patch(patch_from_polygon(polygon, facecolor=colour, linewidth=0))
    axes.set(facecolor=WALL, aspect="equal")
    axes.ticklabel_format(style="plain", useOffset=False)  # An offset label overlaps the title.
    axes.locator_params(axis="x", nbins=4)
    axes.margins(0.02)
    axes.autoscale_view()


def _draw_points(axes: Axes, points: Sequence[Position], colour: str, size: float) -> None:
    axes.plot(*np.reshape(points, (-1, 2)).T, "o", color=colour, markersize=size)
