import math
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.paths import (
    find_path,
    load_grid,
    load_scenarios,
)

MAP_TEXT = "type octile\nheight 3\nwidth 4\nmap\n..T.\n.@S.\nG...\n"


@pytest.mark.parametrize("name", ["arena", "den312d", "brc202d", "Berlin_0_512", "16room_000"])
def test_moving_ai_scenarios(reference_data, name):
    grid = load_grid(reference_data / f"movingai/{name}.map")
    scenarios = load_scenarios(reference_data / f"movingai/{name}.map.scen", grid)
    for method, stride in (("jps", 1), ("astar", 20), ("dijkstra", 100)):
        costs = [find_path(grid, start, goal, method).cost for start, goal, _ in scenarios[::stride]]
        assert costs == pytest.approx([scenario.length for scenario in scenarios[::stride]], rel=1e-5)
    assert (
        0.99999
        < np.mean([find_path(grid, a, b, "hpa").cost / length for a, b, length in scenarios[::5]])
        < 1.03
    )


@pytest.mark.parametrize(
    "file_text", [MAP_TEXT, "\ufeff" + MAP_TEXT.replace("\n", " \r\n\r\n"), MAP_TEXT.swapcase()]
)
def test_map_parsing_ignores_line_endings_whitespace_and_case(file_text):
    Path("a.map").write_bytes(file_text.encode())
    assert find_path(load_grid("a.map"), (1, 0), (3, 0)).cost == pytest.approx(6 + math.sqrt(2))


def test_water_can_be_left_but_not_entered(write_file):
    grid = load_grid(write_file("a.map", "type octile\nheight 1\nwidth 3\nmap\n.WW"))
    assert (find_path(grid, (2, 0), (0, 0)).cost, find_path(grid, (0, 0), (2, 0)).cost) == (2, math.inf)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("height 3", "height 4", "height 4.*3 rows"), ("G...", "G..", "line 7 has 3 cells")],
)
def test_an_invalid_map_is_rejected_with_the_cause(write_file, old, new, message):
    with pytest.raises(arena.InputError, match=message):
        load_grid(write_file("a.map", MAP_TEXT.replace(old, new)))


def test_path_command_renders_routes_and_checks_scenarios(run_cli, write_file):
    maze = run_cli(
        "path", write_file("m.lay", "%%%%%\n%P%.%\n%   %\n%%%%%"), "--from", "1,1", "--to", "3,1"
    ).stdout
    assert "#S#G#\n#***#" in maze
    assert "jps" not in maze
    assert (
        run_cli(
            "path", write_file("a.map", MAP_TEXT), "--from", "0,0", "--to", "3,0", "--image", "a.png"
        ).exit_code
        == 0
    )
    assert Path("a.png").stat().st_size
    for length, status in ((2, 0), (2.5, 1)):
        assert (
            run_cli("path", write_file("a.map.scen", f"version 1\n0 a.map 4 3 0 0 0 2 {length}\n")).exit_code
            == status
        )
