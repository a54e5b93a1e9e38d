"""``arena path``"""

import sys
from pathlib import Path

import click

from ...errors import InputError
from ...paths.bounded.queries import DEFAULT_MAX_NODES, MAX_EXPANSIONS_LIMIT, MAX_NODES_LIMIT

SCENARIO_METHODS = ("dijkstra", "astar", "jps", "hpa", "pra")
GEOJSON_SUFFIXES = (".geojson", ".json")

type Point = tuple[float, float]


def _parse_point(context: click.Context, parameter: click.Parameter, text: str | None) -> Point | None:
    try:
        x, y = map(float, (text or "0,0").split(","))
    except ValueError:
        raise click.BadParameter(f"write a point as X,Y, not {text!r}") from None
    return (x, y) if text else None


def _convert_to_cell(point: Point) -> tuple[int, int]:
    x, y = point
    if not (x.is_integer() and y.is_integer()):
        raise InputError(f"write a point of a grid as two integers, X,Y, not {x:g},{y:g}")
    return int(x), int(y)


@click.command("path", epilog="Example: arena path den312d.map --from 10,12 --to 60,70 --image paths.png")
@click.argument("files", nargs=-1, required=True, type=click.Path(), metavar="MAP [SCEN]")
@click.option(
    "--from", "start", metavar="X,Y", callback=_parse_point, help="The start; 0,0 is a grid's top left."
)
@click.option("--to", "goal", metavar="X,Y", callback=_parse_point, help="The goal.")
@click.option(
    "-m",
    "--method",
    "methods",
    multiple=True,
    metavar="NAME",
    help="bfs, dfs, greedy, dijkstra, astar, idastar, smastar, jps, hpa, pra or dstar (D* Lite); "
    "for GeoJSON, the first five or navmesh.  "
    "[default: all that support the map]",
)
@click.option(
    "--max-nodes",
    type=click.IntRange(1, MAX_NODES_LIMIT),
    default=DEFAULT_MAX_NODES,
    help="The most nodes that idastar and smastar store.",
)
@click.option(
    "--max-expansions",
    type=click.IntRange(1, MAX_EXPANSIONS_LIMIT),
    default=500_000,
    help="The most nodes that they expand.",
)
@click.option("--connectivity", type=int, help="4, 8 or 16.  [default: 8 for a Moving AI map, 4 for a maze]")
@click.option("--cut-corners", is_flag=True, help="Let diagonal steps pass walls.")
@click.option("--radius", type=float, help="The mover's radius in a GeoJSON space.  [default: 0]")
@click.option(
    "--image", type=click.Path(path_type=Path), help="Draw the paths in this PNG file, not as text."
)
def command(
    files: tuple[str, ...],
    start: Point | None,
    goal: Point | None,
    methods: tuple[str, ...],
    max_nodes: int,
    max_expansions: int,
    connectivity: int | None,
    cut_corners: bool,
    radius: float | None,
    image: Path | None,
) -> None:
    """Compare path searches on a Moving AI map, a maze or a GeoJSON space.

    Given a .scen file, check every scenario in it; its map is the one it names, unless one is given.
    The exit status is then 1 if an optimal method returns another length.
    Peak memory is the most search nodes stored at one time.
    """
    from ...paths import load_grid
    from ...paths.comparison import COMPARED_METHODS, MethodComparison
    from ...paths.map_files import find_scenario_map
    from ...report.image_file import check_image_path
    from ..grid_paths import check_scenarios, compare_methods

    scenario_files = [file for file in files if file.lower().endswith(".scen")]
    map_files = [file for file in files if file not in scenario_files] or [
        str(find_scenario_map(scenario_files[0]))
    ]
    if len(map_files) > 1 or len(scenario_files) > 1 or bool(scenario_files) == bool(start and goal):
        raise InputError("give one map, and either --from and --to or one .scen file")
    if image and scenario_files:
        raise InputError("--image needs --from and --to, not a .scen file")
    if image:
        check_image_path(image)
    if map_files[0].lower().endswith(GEOJSON_SUFFIXES):
        if not (start and goal) or connectivity or cut_corners:
            raise InputError("a .scen file, --connectivity and --cut-corners apply to grids only")
        from ...paths import load_space
        from ..polygon_paths import compare_polygon_methods

        compare_polygon_methods(load_space(map_files[0], radius or 0.0), start, goal, methods, image)
        return
    if radius is not None:
        raise InputError("--radius applies to a GeoJSON space only")
    grid = load_grid(map_files[0], connectivity=connectivity, cut_corners=cut_corners)
    comparison = MethodComparison(grid, max_nodes, max_expansions)
    if scenario_files:
        selected = comparison.select_methods(methods, SCENARIO_METHODS)
        sys.exit(int(not check_scenarios(comparison, scenario_files[0], selected)))
    elif start and goal:
        selected = comparison.select_methods(methods, COMPARED_METHODS)
        compare_methods(comparison, _convert_to_cell(start), _convert_to_cell(goal), selected, image)
