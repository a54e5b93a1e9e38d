"""Path queries on grids and graphs."""

from collections.abc import Callable, Hashable
from math import inf, isclose
from numbers import Integral
from typing import Protocol, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError, check_range, make_unknown_name_error
from .best_first import BEST_FIRST_METHODS, DIJKSTRA, NO_NODE, Searcher, SearchResult
from .bounded.queries import BOUNDED_METHODS, MAX_EXPANSIONS_LIMIT, MAX_NODES_LIMIT, BoundedSearcher
from .graph import Graph, Heuristic, IndexedGraph, NetworkXGraph
from .grid import Grid, Point, PointLike
from .hpa import ClusterHierarchy
from .implicit import NeighbourFunction, find_implicit_route
from .jps import JumpPointGrid
from .pra import SectorHierarchy
from .route import Route, RoutingSpace, SearchOptions

type GridLike = Grid | ArrayLike
type GraphLike[Waypoint: Hashable] = Graph[Waypoint] | NetworkXGraph[Waypoint]


class GridSearcher(Protocol):
    """A method for grids only. It is constructed once for each grid, which caches it."""

    def search(self, start: int, goal: int) -> SearchResult: ...

    def find_expanded_nodes(self) -> NDArray[np.int64]: ...


_GRID_PREPROCESSORS: dict[str, Callable[[Grid], GridSearcher]] = {
    "jps": JumpPointGrid,
    "hpa": ClusterHierarchy,
    "pra": SectorHierarchy,
}
METHODS = (*BEST_FIRST_METHODS, *BOUNDED_METHODS, *_GRID_PREPROCESSORS)
REPLANNER_METHOD = "dstar"
"""The name of D* Lite in ``arena path``."""


@overload
def find_path[Waypoint: Hashable](
    space: GraphLike[Waypoint] | RoutingSpace[Waypoint] | NeighbourFunction[Waypoint],
    start: Waypoint,
    goal: Waypoint,
    method: str = "astar",
    *,
    heuristic: Heuristic[Waypoint] | None = None,
    explored: bool = False,
    max_nodes: int | None = None,
    max_expansions: int | None = None,
) -> Route[Waypoint]: ...
@overload
def find_path(
    space: GridLike,
    start: PointLike,
    goal: PointLike,
    method: str = "astar",
    *,
    explored: bool = False,
    max_nodes: int | None = None,
    max_expansions: int | None = None,
) -> Route[Point]: ...
def find_path[Waypoint: Hashable](
    space: GraphLike[Waypoint] | RoutingSpace[Waypoint] | NeighbourFunction[Waypoint] | GridLike,
    start: object,
    goal: object,
    method: str = "astar",
    *,
    heuristic: Heuristic[Waypoint] | None = None,
    explored: bool = False,
    max_nodes: int | None = None,
    max_expansions: int | None = None,
) -> Route[Waypoint] | Route[Point]:
    """Find a path from `start` to `goal`.

    Args:
        space: A `Grid`, a `Graph`, a `PolygonSpace`, an array of costs, a NetworkX graph or a neighbour
            function. Arrays and NetworkX graphs are converted on each call, whereas the first three cache
            their preprocessing. A neighbour function maps a hashable state to its ``(successor, cost)``
            pairs, always in the same order.
        start: An ``(x, y)`` point, a waypoint of a graph, or a state.
        goal: A point, waypoint or state, like `start`.
        method: One of `METHODS`.
        heuristic: For graphs and neighbour functions: a mapping from waypoint to estimated cost, or a
            function of a waypoint and the goal.
        explored: Whether to list the expanded points in the result.
        max_nodes: The most nodes that ``idastar`` or ``smastar`` stores; 10,000 by default.
        max_expansions: The most nodes that ``idastar``, ``smastar`` or any search of a neighbour function
            expands. The default is 5,000,000, or 200,000 with a neighbour function.

    Returns:
        The route, which is false if `goal` is unreachable.

    Raises:
        InputError: `start` or `goal` is not in `space`, `method` is unknown, or `space` or `method` does not
            support another argument.
        MemoryLimitError: No path fits in `max_nodes`.
        ExpansionLimitError: The search reached `max_expansions`.
    """
    options = SearchOptions(method, heuristic, explored, max_nodes, max_expansions)
    if not isinstance(space, Grid | Graph) and isinstance(space, RoutingSpace):
        _check_limits(options, is_implicit=False)
        return space.find_route(start, goal, options)
    if method == REPLANNER_METHOD:
        raise InputError(f"find_path has no method {method!r}; use Replanner(grid, start, goal).find_path()")
    if method not in METHODS:
        raise make_unknown_name_error("method", method, METHODS)
    _check_limits(options, is_implicit=callable(space))
    if callable(space):
        _reject_grid_method(method)
        return find_implicit_route(space, cast(Waypoint, start), cast(Waypoint, goal), options)
    space = _convert_space(space)
    start_node, goal_node = space.get_node(start), space.get_node(goal)
    if isinstance(space, Grid):
        if heuristic is not None:
            raise InputError("heuristic applies to graphs only; a grid has a built-in heuristic")
        return _search(space, space.get_points, start_node, goal_node, options)
    _reject_grid_method(method)
    if method in ("greedy", "astar", *BOUNDED_METHODS):
        has_estimates = space.set_estimates(goal_node, heuristic)
        if method == "greedy" and not has_estimates:
            raise InputError("greedy needs cost estimates; give the graph positions, or pass a heuristic")
    return _search(space, space.get_points, start_node, goal_node, options)


def _reject_grid_method(method: str) -> None:
    if method in _GRID_PREPROCESSORS:
        raise InputError(f"{method} works on grids only; use astar")


def _check_limits[Waypoint](options: SearchOptions[Waypoint], is_implicit: bool) -> None:
    is_bounded = options.method in BOUNDED_METHODS
    for name, value, maximum, applies in (
        ("max_nodes", options.max_nodes, MAX_NODES_LIMIT, is_bounded),
        ("max_expansions", options.max_expansions, MAX_EXPANSIONS_LIMIT, is_bounded or is_implicit),
    ):
        if value is None:
            continue
        if not applies:
            raise InputError(f"{name} does not apply to {options.method} here; use idastar or smastar")
        if not isinstance(value, Integral):
            raise InputError(f"{name} must be an integer, not {value!r}")
        check_range(name, value, 1, maximum)


def _search[Waypoint, GraphWaypoint](
    space: Grid | IndexedGraph,
    get_points: Callable[[NDArray[np.int64]], list[Waypoint]],
    start_node: int,
    goal_node: int,
    options: SearchOptions[GraphWaypoint],
) -> Route[Waypoint]:
    method = options.method
    if method in BOUNDED_METHODS:
        route = space.get_or_create(BoundedSearcher).find_route(start_node, goal_node, options)
        path = get_points(np.array(route.path, np.int64))
        explored = get_points(np.array(route.explored, np.int64)) if options.explored else None
        return Route(path, route.cost, route.nodes, explored, route.peak_nodes, route.memory_limited)
    searcher: Searcher | GridSearcher
    if method in _GRID_PREPROCESSORS and isinstance(space, Grid):
        searcher = space.get_or_create(_GRID_PREPROCESSORS[method])
        result = searcher.search(start_node, goal_node)
    else:
        searcher = space.get_searcher()
        result = searcher.search(start_node, goal_node, BEST_FIRST_METHODS[method])
    explored = get_points(searcher.find_expanded_nodes()) if options.explored else None
    return Route(get_points(result.path), result.cost, result.expanded_count, explored, result.stored_count)


@overload
def distance_field[Waypoint: Hashable](
    space: GraphLike[Waypoint], start: Waypoint
) -> dict[Waypoint, float]: ...
@overload
def distance_field(space: GridLike, start: PointLike) -> NDArray[np.float64]: ...
def distance_field[Waypoint: Hashable](
    space: GraphLike[Waypoint] | GridLike, start: object
) -> dict[Waypoint, float] | NDArray[np.float64]:
    """Compute the minimum path cost from `start` to every point.

    Args:
        space: A `Grid`, a `Graph`, an array of costs or a NetworkX graph.
        start: An ``(x, y)`` point of a grid, or a waypoint of a graph.

    Returns:
        An array indexed by ``[y, x]`` for a grid, or a dict keyed by waypoint for a graph. The cost of an
        unreachable point is infinite.

    Raises:
        InputError: `start` is not in `space`.
    """
    space = _convert_space(space)
    searcher = space.get_searcher()
    searcher.search(space.get_node(start), NO_NODE, DIJKSTRA)
    if isinstance(space, Grid):
        return space.to_cell_array(searcher.get_costs())
    return dict(zip(space.waypoints, searcher.get_costs().tolist(), strict=True))


def count_shortest_paths[Waypoint: Hashable](
    space: GraphLike[Waypoint] | GridLike, start: Waypoint | PointLike, goal: Waypoint | PointLike
) -> int:
    """Count the distinct minimum-cost paths from `start` to `goal`.

    Args:
        space: A `Grid`, a `Graph`, an array of costs or a NetworkX graph.
        start: An ``(x, y)`` point of a grid, or a waypoint of a graph.
        goal: A point or waypoint, like `start`.

    Returns:
        The exact count, which is 0 if `goal` is unreachable.

    Raises:
        InputError: `start` or `goal` is not in `space`, or an edge has weight 0.
    """
    space = _convert_space(space)
    start_node, goal_node = space.get_node(start), space.get_node(goal)
    if isinstance(space, Graph) and not space.weights.all():
        raise InputError("paths cannot be counted in a graph that has an edge of weight 0")
    searcher = space.get_searcher()
    goal_cost = searcher.search(start_node, goal_node, DIJKSTRA).cost
    costs, path_counts = searcher.get_costs(), {start_node: 1}
    nearer_nodes = np.flatnonzero(costs < goal_cost) if goal_cost < inf else np.zeros(0, int)
    for node in nearer_nodes[costs[nearer_nodes].argsort()].tolist():
        for child, edge_cost in space.iterate_edges(node, NO_NODE, goal_node):
            if isclose(costs[node] + edge_cost, costs[child], rel_tol=1e-11):
                path_counts[child] = path_counts.get(child, 0) + path_counts[node]
    return path_counts.get(goal_node, 0)


def _convert_space[Waypoint: Hashable](space: GraphLike[Waypoint] | GridLike) -> Graph[Waypoint] | Grid:
    if isinstance(space, Grid | Graph):
        return space
    if hasattr(space, "is_directed"):  # Detects a NetworkX graph without the cost of importing NetworkX.
        return Graph.from_networkx(cast(NetworkXGraph[Waypoint], space))
    return Grid(space)
