"""Renders paths and their explored cells as text and as an image."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from ..paths import Grid, Route

CELL_SYMBOLS = "# .*SG"
"""Indexed by cell kind: wall, open, explored, path, start and goal."""
CELL_COLOURS = ((61, 68, 82), (250, 249, 246), (176, 208, 240), (228, 87, 46), (42, 157, 120), (181, 99, 201))
PANEL_SIZE = 512
CAPTION_HEIGHT = 42


def format_route(grid: Grid, route: Route) -> str:
    return "\n".join("".join(CELL_SYMBOLS[kind] for kind in row) for row in _classify_cells(grid, route))


def render_routes(grid: Grid, routes: dict[str, Route], limits: dict[str, str]) -> Image.Image:
    """Render a captioned panel for each method, four to a row. `limits` has each method's note, if any."""
    scale = max(1, PANEL_SIZE // max(grid.width, grid.height))
    width, height = max(grid.width * scale, 300) + 8, grid.height * scale + CAPTION_HEIGHT + 8
    image = Image.new("RGB", (width * min(4, len(routes)), height * -(-len(routes) // 4)), "white")
    for index, (method, route) in enumerate(routes.items()):
        left, top = index % 4 * width + 4, index // 4 * height + 4
        pixels = (
            np.array(CELL_COLOURS, np.uint8)[_classify_cells(grid, route)].repeat(scale, 0).repeat(scale, 1)
        )
        image.paste(Image.fromarray(pixels), (left, top + CAPTION_HEIGHT))
        results = [f"cost {route.cost:.6g}" if route else "", limits[method]]
        result = ", ".join(filter(None, results)) or "no path"
        caption = f"{method}: {result}\n{route.nodes:,} nodes expanded, {route.peak_nodes:,} stored"
        ImageDraw.Draw(image).text((left, top), caption, "black", font_size=15)
    return image


def _classify_cells(grid: Grid, route: Route) -> NDArray[np.uint8]:
    """Return each cell's index into `CELL_SYMBOLS` and `CELL_COLOURS`."""
    kinds = grid.open.astype(np.uint8)
    for kind, points in enumerate([route.explored or [], route.path, route.path[:1], route.path[-1:]], 2):
        x, y = np.array(points, int).reshape(-1, 2).T
        kinds[y, x] = kind
    return kinds
