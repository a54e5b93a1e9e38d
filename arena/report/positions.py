"""The JSON encoding of positions, which ``static/board.js`` renders.

A board is one style, which holds what every state of a game shares, and any number of positions.
"""

import json

from ..core.display import Cell, Tile
from ..core.drawing import Shape
from ..core.game import Game
from ..rendering.drawings import LINE_WIDTH, TRAIL_LENGTH

type JsonObject = dict[str, object]


def encode_style[State](game: Game[State], state: State) -> JsonObject:
    """Encode the `style` of ``createBoard`` from any `state` of `game`, masked if its positions are."""
    style: JsonObject = {
        "tiles": {symbol: Tile(*tile)._asdict() for symbol, tile in game.tiles.items()},
        "background": game.background,
        "chequerColour": game.chequer_colour,
        "rowOffset": game.row_offset,
        "legend": game.board_legend,
    }
    if drawing := game.draw_shapes(state):
        style["drawing"] = {
            "bounds": drawing.bounds,
            "lineWidth": LINE_WIDTH,
            "trailLength": TRAIL_LENGTH,
            "staticShapes": list(map(_encode_shape, drawing.static_shapes)),
        }
    return style


def encode_position[State](
    game: Game[State], state: State, previous_state: State | None = None, action: int | None = None
) -> JsonObject:
    """Encode `state` as the `position` of a board's ``show``: as shapes, as rows of tiles, or as text.

    Args:
        game: The game.
        state: The state to show.
        previous_state: The state before the last move. If it is None, no move is marked.
        action: The last move. If it is None or has no cells, the cells that changed are marked.
    """
    if drawing := game.draw_shapes(state):
        return {
            "shapes": list(map(_encode_shape, drawing.shapes)),
            "trailPoints": [trail_point._asdict() for trail_point in drawing.trail_points],
        }
    rows = game.board(state)
    # Without tiles or clicks, a grid would show no more than the text, which may hold a score too.
    if not rows or not (game.tiles or type(game).locate_action is not Game.locate_action):
        return {"text": game.render(state)}
    if previous_state is None:
        return {"rows": rows, "lastMove": []}
    cells = [] if action is None else list_marked_cells(game, previous_state, action)
    return {"rows": rows, "lastMove": cells or _list_changed_cells(game.board(previous_state), rows)}


def list_marked_cells[State](game: Game[State], state: State, action: int) -> list[Cell]:
    """List the cells that mark `action` in `state`: the first of each click, and none for a chance event."""
    return [cells[0] for cells in game.locate_action(state, action)] if game.player(state) >= 0 else []


def dump_json(data: object) -> str:
    """Serialize `data`, in which a game's cells and shapes may hold NumPy scalars."""
    return json.dumps(data, default=float, separators=(",", ":"))


def _list_changed_cells(previous_rows: list[str], rows: list[str]) -> list[Cell]:
    return [
        (row_index, column_index)
        for row_index, (previous_row, row) in enumerate(zip(previous_rows, rows, strict=False))
        for column_index, (previous_symbol, symbol) in enumerate(zip(previous_row, row, strict=False))
        if previous_symbol != symbol
    ]


def _encode_shape(shape: Shape) -> JsonObject:
    return {"kind": type(shape).__name__.lower(), **shape._asdict()}
