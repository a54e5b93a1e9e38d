"""The text layout of a maze: ``%`` or ``#`` wall, ``.`` food, ``o`` capsule, ``P`` runner, ``G`` ghost."""

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .grid import Grid
from .queries import distance_field

OUTSIDE = ""
MAX_LAYOUT_CELLS = 4_000_000


def list_nonblank_lines(text: str) -> list[tuple[int, str]]:
    """Return the line number and the text, without trailing whitespace, of each line that is not blank."""
    return [(number, line.rstrip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]


def parse_maze(layout: str) -> NDArray[np.str_]:
    """Return the upper-case symbol at each ``[y, x]``: ``%`` for a wall, `OUTSIDE` past a row's end."""
    rows = list_nonblank_lines(layout)
    if not rows:
        raise InputError("it is empty")
    if len(rows) * max(len(row) for _, row in rows) > MAX_LAYOUT_CELLS:
        raise InputError(f"it has more than {MAX_LAYOUT_CELLS:,} cells, which is the limit")
    for line_number, row in rows:
        if invalid_suffix := row.lstrip("%#.oOpPgG "):
            raise InputError(
                f"line {line_number}, column {len(row) - len(invalid_suffix) + 1} has {invalid_suffix[0]!r}; "
                "use % or # (wall), . (food), o (capsule), P (runner), G (ghost) or a space"
            )
    return np.array([row.upper().replace("#", "%") for _, row in rows]).view("U1").reshape(len(rows), -1)


def find_open_area(symbols: NDArray[np.str_]) -> NDArray[np.bool_]:
    """Return the mask of cells enclosed by walls. Raise `InputError` if a character or pellet is outside."""
    from scipy import ndimage  # Slow to import, and only mazes need it.

    padded = np.pad(symbols, 1, constant_values=OUTSIDE)
    labels, _ = ndimage.label(padded != "%")
    is_exterior = labels[1:-1, 1:-1] == labels[0, 0]
    is_exposed = is_exterior & ~np.isin(symbols, [" ", OUTSIDE])
    if is_exposed.any():
        # Report the cell nearest to the outside, which locates the gap in the wall.
        grid = Grid(np.where(padded == OUTSIDE, 1e-6, padded != "%"), 4)
        distances = np.where(is_exposed, distance_field(grid, (0, 0))[1:-1, 1:-1], np.inf)
        y, x = np.unravel_index(distances.argmin(), symbols.shape)
        raise InputError(f"it is not enclosed: {format_position(int(x), int(y))} can be reached from outside")
    is_enclosed: NDArray[np.bool_] = (symbols != "%") & ~is_exterior
    return is_enclosed


def format_position(x: int, y: int) -> str:
    return f"row {y + 1}, column {x + 1}"
