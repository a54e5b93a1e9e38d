import json

import pytest
from PIL import Image
from shapely import box
from shapely.geometry import mapping

from arena.paths.polygons.space import POLYGON_METHODS, PolygonSpace
from arena.report.polygon_routes import render_polygon_routes

SPACE_TEXT = json.dumps(mapping(box(-5, -5, 5, 5).difference(box(-1, -1, 1, 1))))


def test_every_method_has_a_row_and_a_panel(run_cli, write_file, tmp_path):
    image = tmp_path / "paths.png"
    query = ["--from", "-4,0", "--to", "4.0,0", "--radius", "1", "--image", str(image)]
    output = run_cli("path", write_file("a.GeoJSON", SPACE_TEXT), *query).stdout
    costs = {row.split()[0]: row.split()[1] for row in output.splitlines() if row.strip()}
    assert set(POLYGON_METHODS) <= set(costs)
    assert float(costs["astar"]) == pytest.approx(9.29, abs=0.01)
    with Image.open(image) as picture:
        assert picture.format == "PNG"


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.geojson", ["--from", "0,0"], "(0, 0) is inside a hole of the boundary"),
        ("a.geojson", ["--from", "3,3", "--cut-corners"], "apply to grids only"),
        ("a.map", ["--from", "3,3", "--radius", "1"], "--radius applies to a GeoJSON space only"),
    ],
)
def test_invalid_query_is_refused(run_cli, write_file, name, options, message):
    result = run_cli("path", write_file(name, SPACE_TEXT), "--to", "4,4", *options)
    assert result.exit_code == 2
    assert message in result.stderr


def test_axes_show_projected_coordinates_without_an_offset():
    space = PolygonSpace(box(500_000, 4_649_776, 500_100, 4_649_836))
    figure = render_polygon_routes(space, ((0, 0), (0, 0)), {}, [(500_050, 4_649_800)])
    figure.draw_without_rendering()
    assert "4649800" in [label.get_text() for label in figure.axes[0].get_yticklabels()]
