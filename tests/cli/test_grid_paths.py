import re

from PIL import Image

from arena.paths.comparison import COMPARED_METHODS

MAP_TEXT = "type octile\nheight 3\nwidth 5\nmap\n..@..\n..@..\n.....\n"


def get_rows(output):
    table = output[output.rindex("method") :]
    return {line.split()[0]: line for line in table.splitlines() if re.match(r"\s*\w", line)}


def test_every_method_has_a_drawing_and_a_row_with_its_peak_memory(run_cli, write_file):
    output = run_cli("path", write_file("a.map", MAP_TEXT), "--from", "0,0", "--to", "4,0").stdout
    rows = get_rows(output)
    assert rows["method"].split() == ["method", "cost", "steps", "nodes", "peak", "memory", "ms"]
    for method in COMPARED_METHODS:
        assert f"{method} (* path" in output
        assert 2 <= int(rows[method].split()[4]) <= 20
    assert {rows[method].split()[1] for method in ("astar", "idastar", "smastar", "dstar")} == {"6.828"}


def test_a_method_that_reaches_a_limit_is_a_row_that_names_it(run_cli, write_file):
    options = ["path", write_file("a.map", MAP_TEXT), "-m", "idastar", "-m", "smastar", "-m", "astar"]
    query = [*options, "--from", "0,0", "--to", "4,0", "--image", "a.png"]
    assert (
        "stopped at --max-expansions" in get_rows(run_cli(*query, "--max-expansions", "3").stdout)["idastar"]
    )
    assert "no path fits --max-nodes" in get_rows(run_cli(*query, "--max-nodes", "4").stdout)["smastar"]
    scenario_file = write_file("a.scen", "version 1\n0 a.map 5 3 0 0 4 0 6.82842712\n")
    result = run_cli(*options, scenario_file, "--max-nodes", "4")
    assert result.exit_code == 0
    assert "reached in 1" in get_rows(result.stdout)["smastar"]


def test_an_image_replaces_only_an_earlier_image(run_cli, write_file, tmp_path):
    map_file, image, photo = write_file("a.map", MAP_TEXT), tmp_path / "a.png", tmp_path / "photo.png"
    Image.new("RGB", (2, 2)).save(photo)
    query = ["path", map_file, "--from", "0,0", "--to", "4,0", "-m", "astar", "--image"]
    assert [run_cli(*query, str(image)).exit_code for _ in range(2)] == [0, 0]
    for file in (photo, tmp_path / "a.map"):
        content = file.read_bytes()
        assert "already exists" in run_cli(*query, str(file)).output
        assert file.read_bytes() == content
