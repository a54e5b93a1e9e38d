"""Renders a state as an image: with tiles if the game has a board, and otherwise as text."""

import math
from functools import cache, partial
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from ..core.display import Tile
from ..core.game import Game

BOARD_SIZE = 420
TEXT_IMAGE_SIZE = (420, 240)
SUPERSAMPLING_FACTOR = 2
TEXT_COLOUR = "#22262e"
GLYPH_BASELINE = 0.36
"""The distance of a glyph's baseline below the centre of its cell, in cells."""
RADIUS_BY_SHAPE = {"dot": 0.11, "ring": 0.3, "cross": 0.28, "disc": 0.41}


def render_image[State](game: Game[State], state: State) -> Image.Image:
    """Render `state` as an RGB image whose size is the same for every state of `game`."""
    board = game.board(state)
    image = _render_board(game, board) if board else _render_text(game.render(state))
    return image.reduce(SUPERSAMPLING_FACTOR)


def _render_board[State](game: Game[State], rows: list[str]) -> Image.Image:
    column_count = math.ceil(max(map(len, rows)) + game.row_offset * (len(rows) - 1))
    cell_size = SUPERSAMPLING_FACTOR * max(8, BOARD_SIZE // max(column_count, len(rows)) // 2 * 2)
    image = Image.new("RGB", (column_count * cell_size, len(rows) * cell_size), game.background)
    draw = ImageDraw.Draw(image)
    draw_outlined_text = partial(draw.text, stroke_width=max(1, cell_size // 40), stroke_fill=TEXT_COLOUR)
    for row, symbols in enumerate(rows):
        for column, symbol in enumerate(symbols):
            x, y = (column + row * game.row_offset + 0.5) * cell_size, (row + 0.5) * cell_size
            shape, colour, label = Tile(*game.tiles.get(symbol, ("letter", TEXT_COLOUR)))
            radius, line_width = cell_size * RADIUS_BY_SHAPE.get(shape, 0.5), cell_size // 9
            box = (x - radius, y - radius, x + radius, y + radius)
            if game.chequer_colour and (row + column) % 2:
                left, top = x - cell_size / 2, y - cell_size / 2
                draw.rectangle((left, top, left + cell_size - 1, top + cell_size - 1), game.chequer_colour)
            match shape:
                case "blank":
                    pass
                case "glyph":
                    glyph_font, origin = _load_glyph_font(cell_size), (x, y + GLYPH_BASELINE * cell_size)
                    draw_outlined_text(origin, label, colour, glyph_font, "ms")
                case "square":
                    draw.rectangle(box, colour)
                case "disc" | "dot":
                    draw.ellipse(box, colour)
                case "ring":
                    draw.ellipse(box, outline=colour, width=line_width)
                case "cross":
                    draw.line(box, colour, line_width)
                    draw.line((box[0], box[3], box[2], box[1]), colour, line_width)
                case _:
                    draw.text((x, y), symbol, colour, ImageFont.load_default(cell_size * 0.7), "mm")
            if label and shape != "glyph":
                font = ImageFont.load_default(cell_size * min(0.45, 1.3 / len(label)))
                draw.text((x, y), label, TEXT_COLOUR, font, "mm")
    return image


@cache
def _load_glyph_font(size: int) -> ImageFont.FreeTypeFont:
    """Load Matplotlib's DejaVu Sans, which has the symbols that Pillow's default font lacks."""
    import matplotlib

    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"), size)


def _render_text(text: str) -> Image.Image:
    """Draw each character in its own cell, because Pillow's default font is not monospaced."""
    lines = text.splitlines() or [""]
    width, height = (SUPERSAMPLING_FACTOR * length for length in TEXT_IMAGE_SIZE)
    font_size = min(
        20 * SUPERSAMPLING_FACTOR, height / 1.3 / (len(lines) + 1), width / 0.62 / (max(map(len, lines)) + 2)
    )
    image = Image.new("RGB", (width, height), Game.background)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(max(font_size, 1))
    for row, line in enumerate(lines):
        for column, character in enumerate(line):
            origin = (column + 1.5) * 0.62 * font_size, (row + 1.3) * 1.3 * font_size
            draw.text(origin, character, TEXT_COLOUR, font, "ms")
    return image
