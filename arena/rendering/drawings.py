"""Renders the vector drawings of `Game.draw_shapes` as images."""

from collections import defaultdict
from collections.abc import Sequence

from PIL import Image, ImageDraw

from ..core.drawing import Circle, Drawing, Line, Point, Polygon

TRAIL_LENGTH = 60
"""The number of states that a trail spans, including the current one."""
LINE_WIDTH = 0.004
"""As a fraction of the longer side of a drawing."""


def render_drawing(drawings: Sequence[Drawing], background: str, size: int) -> Image.Image:
    """Render the last of `drawings` with trails through all of them, `size` pixels on its longer side."""
    drawing = drawings[-1]
    left, bottom, right, top = drawing.bounds
    scale = size / max(right - left, top - bottom)
    # Video encoders need even dimensions, also after the image has been halved.
    width, height = (4 * max(1, round(length * scale / 4)) for length in (right - left, top - bottom))
    image = Image.new("RGB", (width, height), background)
    draw, line_width = ImageDraw.Draw(image), round(LINE_WIDTH * size)

    def to_pixel(point: Point) -> Point:
        return (point[0] - left) * scale, (top - point[1]) * scale

    for shape in (*drawing.static_shapes, *_list_trails(drawings), *drawing.shapes):
        match shape:
            case Polygon(points, colour):
                draw.polygon([to_pixel(point) for point in points], colour)
            case Line(points, colour):
                draw.line([to_pixel(point) for point in points], colour, line_width, "curve")
            case Circle(centre, radius, colour, filled):
                draw.circle(to_pixel(centre), radius * scale, colour if filled else None, colour, line_width)
    return image


def _list_trails(drawings: Sequence[Drawing]) -> list[Line]:
    points_by_index = defaultdict(list)
    for drawing in drawings:
        for index, trail_point in enumerate(drawing.trail_points):
            points_by_index[index].append(trail_point.point)
    return [
        Line(tuple(points_by_index[index]), trail_point.colour)
        for index, trail_point in enumerate(drawings[-1].trail_points)
    ]
