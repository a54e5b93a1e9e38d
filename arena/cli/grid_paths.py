"""The tables and drawings that ``arena path`` prints for a grid."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

import click
import pandas as pd

from ..paths import load_scenarios
from ..paths.comparison import OPTIMAL_METHODS, MethodComparison
from ..paths.grid import Point
from ..paths.map_files import read_length_tolerance
from ..report.image_file import write_image
from ..report.routes import format_route, render_routes
from ..report.tables import format_text

MAX_TEXT_WIDTH = 120


def compare_methods(
    comparison: MethodComparison, start: Point, goal: Point, methods: list[str], image: Path | None
) -> None:
    """Draw each method's route, as text or in the PNG file `image`, and print a row for it."""
    grid, routes, limits, rows = comparison.grid, {}, {}, []
    for method in methods:
        comparison.prepare_method(method)
        route, seconds, limit = comparison.measure_query(method, start, goal)
        cost, steps = (f"{route.cost:.3f}", len(route.path) - 1) if route else ("no path", None)
        rows.append(
            {
                "method": method,
                "cost": None if limit and not route else cost,
                "steps": steps,
                "nodes": route.nodes,
                "peak memory": route.peak_nodes,
                "ms": 1000 * seconds,
                "limit": limit,
            }
        )
        if route or not limit:
            route = comparison.measure_query(method, start, goal, explored=True).route
        routes[method], limits[method] = route, limit
    if image:
        write_image(image, render_routes(grid, routes, limits))
    elif grid.width <= MAX_TEXT_WIDTH:
        for method, route in routes.items():
            if route.explored is not None:
                click.echo(f"{method} (* path, . explored)\n{format_route(grid, route)}\n")
    else:
        click.echo("The map is too wide to draw as text; add --image FILE.png to see the paths.\n")
    print_table(rows)


def check_scenarios(comparison: MethodComparison, file: str, methods: list[str]) -> bool:
    """Print a row for each method. Return whether each optimal method matched the lengths in `file`."""
    tolerance = read_length_tolerance(file)
    scenarios, rows, is_correct = load_scenarios(file, comparison.grid), [], True
    for method in methods:
        comparison.prepare_method(method)
        counts, excesses = [], []
        for start, goal, length in scenarios:
            route, seconds, limit = comparison.measure_query(method, start, goal)
            counts.append((route.nodes, route.peak_nodes, seconds))
            if not limit:
                is_optimal = math.isclose(route.cost, length, rel_tol=1e-5, abs_tol=tolerance)
                excesses.append(0 if is_optimal else route.cost / length - 1 if length else route.cost)
        is_correct &= method not in OPTIMAL_METHODS or not any(excesses)
        node_counts, peak_counts, durations = zip(*counts, strict=True)
        limited_count = len(scenarios) - len(excesses)
        rows.append(
            {
                "method": method,
                "optimal": f"{excesses.count(0)} of {len(scenarios)}",
                "mean excess": f"{abs(fmean(excesses)):.2%}" if excesses else None,
                "nodes": fmean(node_counts),
                "peak memory": max(peak_counts),
                "ms": 1000 * fmean(durations),
                "limit": f"reached in {limited_count}" if limited_count else "",
            }
        )
    print_table(rows)
    return is_correct


def print_table(rows: Sequence[Mapping[str, object]]) -> None:
    """Print `rows`, without the column ``limit`` if it is empty."""
    table = pd.DataFrame(rows)
    if not any(row.get("limit") for row in rows):
        table = table.drop(columns="limit", errors="ignore")
    click.echo(format_text(table))
