"""A state of the pursuit as vector shapes, and as text."""

import math

from arena.core.drawing import Circle, Drawing, Point, Polygon, TrailPoint

from .kinematics import project
from .maps import Map
from .state import UNIT, Body, FixedPoint, State, get_position

WALL_COLOUR, FLOOR_COLOUR = "#4a5568", "#f4efe6"
CHASER_COLOUR, CHASER_TRAIL_COLOUR = "#d1431b", "#eda48d"
EVADER_COLOUR, EVADER_TRAIL_COLOUR = "#1f6fc4", "#93b9e0"
MARGIN, ARROWHEAD_LENGTH = 0.012, 0.02
"""As fractions of the map's diagonal."""
MAX_COLUMN_COUNT, MAX_ROW_COUNT = 72, 20
ARROWS = ">/^\\</v\\"
"""The character for each multiple of 45 degrees."""


def draw_state(game_map: Map, state: State, capture_radius: int) -> Drawing:
    """Draw each mover as an arrowhead along its heading, and the capture radius around the chaser."""
    left, bottom, margin = game_map.left, game_map.bottom, MARGIN * game_map.diagonal
    right, top = left + game_map.width, bottom + game_map.height
    length = round(ARROWHEAD_LENGTH * game_map.diagonal)
    return Drawing(
        ((left - margin) / UNIT, (bottom - margin) / UNIT, (right + margin) / UNIT, (top + margin) / UNIT),
        shapes=(
            Circle(get_position(state.chaser), capture_radius / UNIT, CHASER_TRAIL_COLOUR, filled=False),
            Polygon(_compute_arrowhead(state.chaser, length), CHASER_COLOUR),
            Polygon(_compute_arrowhead(state.evader, length), EVADER_COLOUR),
        ),
        static_shapes=(
            Polygon(tuple(game_map.boundary), FLOOR_COLOUR),
            *(Polygon(tuple(ring), WALL_COLOUR) for ring in game_map.obstacles),
        ),
        trail_points=(
            TrailPoint(get_position(state.chaser), CHASER_TRAIL_COLOUR),
            TrailPoint(get_position(state.evader), EVADER_TRAIL_COLOUR),
        ),
    )


def _compute_arrowhead(body: Body, length: int) -> tuple[Point, ...]:
    polar_vertices = (0, length), (140, length * 3 // 4), (180, length // 4), (220, length * 3 // 4)
    offsets = (project(body.heading + angle, radius) for angle, radius in polar_vertices)
    return tuple(((body.x + dx) / UNIT, (body.y + dy) / UNIT) for dx, dy in offsets)


def format_map(game_map: Map, state: State) -> list[str]:
    """Return rows in which ``#`` is a wall, and ``C`` and ``E`` are the movers, each behind its heading."""
    # A terminal's cell is twice as high as it is wide.
    cell_width = max(game_map.width / (MAX_COLUMN_COUNT - 1), game_map.height / (MAX_ROW_COUNT - 1) / 2)

    def to_cell(x: float, y: float) -> FixedPoint:
        top = game_map.bottom + game_map.height
        return round((x - game_map.left) / cell_width), round((top - y) / cell_width / 2)

    symbols = {}
    for x1, y1, x2, y2 in game_map.walls.tolist():
        step_count = 1 + int(math.hypot(x2 - x1, y2 - y1) / cell_width)
        for step in range(step_count + 1):
            symbols[to_cell(x1 + (x2 - x1) * step / step_count, y1 + (y2 - y1) * step / step_count)] = "#"
    for body in (state.evader, state.chaser):
        (column, row), octant = to_cell(body.x, body.y), round(body.heading / 45) % 8
        dx, dy = project(45 * octant, 1)
        symbols[column + dx, row - dy] = ARROWS[octant]
    symbols[to_cell(state.evader.x, state.evader.y)] = "E"
    symbols[to_cell(state.chaser.x, state.chaser.y)] = "C"
    last_column, last_row = to_cell(game_map.left + game_map.width, game_map.bottom)
    return [
        "".join(symbols.get((column, row), " ") for column in range(last_column + 1))
        for row in range(last_row + 1)
    ]


def format_body(name: str, body: Body) -> str:
    x, y = get_position(body)
    return f"{name} at ({x:.1f}, {y:.1f}), heading {body.heading}, speed {body.speed / UNIT:g}"
