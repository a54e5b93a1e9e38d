"""Readers for Moving AI maps and scenarios, and for maze files."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..utils.file_snapshot import read_text
from .grid import Grid, Point
from .maze_format import find_open_area, list_nonblank_lines, parse_maze

_GROUND, _WATER, _BLOCKED = ".GS", "W", "@OT"


class Scenario(NamedTuple):
    """A path query from a Moving AI scenario file."""

    start: Point
    goal: Point
    length: float
    """The optimal path length."""


class _ScenarioLine(NamedTuple):
    line_number: int
    map_name: str
    map_size: tuple[int, int]
    scenario: Scenario
    decimal_count: int


def load_grid(file: str | Path, connectivity: int | None = None, cut_corners: bool = False) -> Grid:
    """Read a Moving AI map or a chase maze.

    Args:
        file: The path of the file.
        connectivity: 4, 8 or 16. The default is 8 for a Moving AI map and 4 for a maze.
        cut_corners: Whether a diagonal step may pass the corner of a wall.

    Returns:
        A grid in which every open cell costs 1.

    Raises:
        InputError: `file` is unreadable or malformed, or `connectivity` is invalid.
    """
    text = read_text(file, "map")
    try:
        if text.lstrip().lower().startswith(("type", "height", "width")):
            terrain = _parse_terrain(text)
            water = terrain == _WATER
            return Grid(np.isin(terrain, list(_GROUND)) | water, connectivity or 8, cut_corners, water)
        return Grid(find_open_area(parse_maze(text)), connectivity or 4, cut_corners)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def _parse_terrain(text: str) -> NDArray[np.str_]:
    lines = [(line_number, line.lstrip().upper()) for line_number, line in list_nonblank_lines(text)]
    map_line_index = next((index for index, (_, line) in enumerate(lines[:6]) if line == "MAP"), 0)
    header = {fields[0]: fields[-1] for fields in (line.split() for _, line in lines[:map_line_index])}
    if not (header.get("HEIGHT", "").isdecimal() and header.get("WIDTH", "").isdecimal()):
        raise InputError("the header must have the lines `type octile`, `height H`, `width W` and `map`")
    rows, height, width = lines[map_line_index + 1 :], int(header["HEIGHT"]), int(header["WIDTH"])
    if len(rows) != height or not rows:
        raise InputError(f"the header says height {height}, but there are {len(rows)} rows")
    for line_number, row in rows:
        if len(row) != width:
            raise InputError(f"the header says width {width}, but line {line_number} has {len(row)} cells")
        if invalid_characters := set(row) - set(_GROUND + _WATER + _BLOCKED):
            raise InputError(
                f"line {line_number} has {min(invalid_characters)!r}, which is not one of . G S W @ O T"
            )
    return np.array([row for _, row in rows]).view("U1").reshape(height, width)


def load_scenarios(file: str | Path, grid: Grid) -> list[Scenario]:
    """Read a Moving AI ``.scen`` file.

    Args:
        file: The path of the file.
        grid: The map that the scenarios refer to.

    Returns:
        The scenarios in file order.

    Raises:
        InputError: `file` is unreadable, malformed or empty, or its map size differs from that of `grid`.
    """
    scenarios = []
    for line_number, _, size, scenario, _ in _read_scenario_lines(file):
        if size != (grid.width, grid.height):
            sizes = f"{size[0]} x {size[1]}, but the map is {grid.width} x {grid.height}"
            raise InputError(f"{file}, line {line_number}: the scenario is for a map of {sizes}")
        scenarios.append(scenario)
    return scenarios


def read_length_tolerance(file: str | Path) -> float:
    """Return the largest rounding error of a length in the scenario file `file`."""
    decimal_count = max(line.decimal_count for line in _read_scenario_lines(file))
    return 0.5 * 10.0**-decimal_count if decimal_count else 0.0


def find_scenario_map(file: str | Path) -> Path:
    """Return the map that the scenario file `file` names, or else NAME for ``NAME.scen``.

    Raises:
        InputError: `file` is malformed or names several maps, or the map does not exist.
    """
    names = sorted({line.map_name for line in _read_scenario_lines(file)})
    if len(names) > 1:
        raise InputError(f"{file} names several maps, such as {names[0]} and {names[1]}; split it by map")
    path, map_path = Path(file), Path(names[0].replace("\\", "/"))
    candidates = [path.parent / map_path, path.parent / map_path.name, path.with_suffix("")]
    candidates += [directory / map_path for directory in (*path.absolute().parents, Path())]
    for candidate in candidates:
        if candidate.is_file():
            return candidate
    raise InputError(f"cannot find the map {names[0]} that {file} names; give its path before {file}")


def _read_scenario_lines(file: str | Path) -> list[_ScenarioLine]:
    lines = []
    for line_number, line in list_nonblank_lines(read_text(file, "scenario file")):
        if not line.lstrip().lower().startswith("version"):
            fields = line.split()
            try:
                width, height, start_x, start_y, goal_x, goal_y = map(int, fields[-7:-1])
                scenario = Scenario((start_x, start_y), (goal_x, goal_y), float(fields[-1]))
            except ValueError:
                expected = "bucket, map, width, height, start x, start y, goal x, goal y and length"
                raise InputError(f"{file}, line {line_number}: expected the fields {expected}") from None
            map_name, decimal_count = " ".join(fields[1:-7]), len(fields[-1].partition(".")[2])
            lines.append(_ScenarioLine(line_number, map_name, (width, height), scenario, decimal_count))
    if not lines:
        raise InputError(f"{file} contains no scenarios")
    return lines
