"""The records by which `Game.draw_shapes` describes a state as vector shapes. The y axis points up."""

from typing import NamedTuple

type Point = tuple[float, float]


class Polygon(NamedTuple):
    """A filled polygon.

    Attributes:
        points: The vertices, in order.
        colour: A CSS colour, such as ``#c0392b``.
    """

    points: tuple[Point, ...]
    colour: str


class Circle(NamedTuple):
    """A disc, or its outline.

    Attributes:
        centre: The ``(x, y)`` point.
        radius: In the units of the coordinates.
        colour: A CSS colour.
        filled: False to draw only the outline.
    """

    centre: Point
    radius: float
    colour: str
    filled: bool = True


class Line(NamedTuple):
    """A thin polyline.

    Attributes:
        points: The vertices, in order.
        colour: A CSS colour.
    """

    points: tuple[Point, ...]
    colour: str


class TrailPoint(NamedTuple):
    """The position of a mover. A replay joins it to the point at the same index in the preceding states.

    Attributes:
        point: The ``(x, y)`` point.
        colour: The CSS colour of the trail.
    """

    point: Point
    colour: str


type Shape = Polygon | Circle | Line


class Drawing(NamedTuple):
    """One state, painted over `Game.background` in this order: `static_shapes`, trails, `shapes`.

    Attributes:
        bounds: The visible ``(left, bottom, right, top)``, the same for every state of a game.
        shapes: What this state shows.
        static_shapes: What every state of a game shows. A report stores them once for each replay.
        trail_points: One for each mover that leaves a trail.
    """

    bounds: tuple[float, float, float, float]
    shapes: tuple[Shape, ...]
    static_shapes: tuple[Shape, ...] = ()
    trail_points: tuple[TrailPoint, ...] = ()
