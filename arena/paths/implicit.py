"""Spaces that a neighbour function defines. They are searched by the same code, interpreted."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from math import inf

from ..errors import ExpansionLimitError, InputError
from .best_first import BEST_FIRST_METHODS, Searcher
from .bounded.node_table import NodeTable
from .bounded.queries import BOUNDED_METHODS, DEFAULT_MAX_NODES, get_search_class
from .bounded.search import BoundedSearch, run_bounded_search
from .graph import Heuristic
from .route import Route, SearchOptions

type NeighbourFunction[State] = Callable[[State], Iterable[tuple[State, float]] | Mapping[State, float]]

DEFAULT_MAX_EXPANSIONS = 200_000
MAX_NEIGHBOUR_COUNT = 100_000
MAX_GENERATED_STATES = 2**22
"""The limit of the best-first methods, whose buffers take memory only as they fill."""


def find_implicit_route[State: Hashable](
    get_neighbours: NeighbourFunction[State], start: State, goal: State, options: SearchOptions[State]
) -> Route[State]:
    """Search the states that `get_neighbours` reaches from `start`. See `find_path`."""
    _check_hashable(start)
    _check_hashable(goal)
    if options.method == "greedy" and options.heuristic is None:
        raise InputError("greedy needs cost estimates; pass a heuristic")
    space = ImplicitSpace(get_neighbours, options.heuristic)
    max_expansions = options.max_expansions or DEFAULT_MAX_EXPANSIONS
    explored: dict[State, int] = {}
    if options.method in BOUNDED_METHODS:
        search_class: type[BoundedSearch[State]] = get_search_class(options.method)
        table: NodeTable[State] = NodeTable(options.max_nodes or DEFAULT_MAX_NODES, {})
        search = search_class(space, table, explored, options.explored)
        route = search.find_route(partial(run_bounded_search, search), start, goal, max_expansions)
    else:
        indexed = IndexedStates(space, goal, max_expansions)
        searcher, method = Searcher(indexed, compiled=False), BEST_FIRST_METHODS[options.method]
        result = searcher.search(indexed.get_node(start), indexed.get_node(goal), method)
        path = [indexed.states[node] for node in result.path]
        route = Route(path, result.cost, result.expanded_count, None, result.stored_count)
        if options.explored:
            explored = {indexed.states[node]: 1 for node in searcher.find_expanded_nodes()}
    route.explored = list(explored) if options.explored else None
    return route


class ImplicitSpace[State: Hashable]:
    """A neighbour function and a heuristic, with their results validated. It stores no states."""

    def __init__(self, get_neighbours: NeighbourFunction[State], heuristic: Heuristic[State] | None) -> None:
        self._get_neighbours, self._heuristic = get_neighbours, heuristic

    def iterate_edges(self, node: State, parent: State, goal: State) -> Iterator[tuple[State, float]]:
        neighbours = self._get_neighbours(node)
        if not isinstance(neighbours, Iterable):
            raise InputError(f"the neighbours of {node!r} must be (state, cost) pairs, not {neighbours!r}")
        edges = iter(neighbours.items() if isinstance(neighbours, Mapping) else neighbours)
        for edge in islice(edges, MAX_NEIGHBOUR_COUNT):
            try:
                child, cost = edge
                is_valid = cost >= 0
            except TypeError, ValueError:
                is_valid = False
            if not is_valid:
                raise InputError(
                    f"a neighbour of {node!r} must be a (state, cost) pair with cost >= 0, not {edge!r}"
                )
            _check_hashable(child)
            if cost < inf:
                yield child, float(cost)
        if next(edges, None) is not None:
            raise InputError(f"{node!r} has more than {MAX_NEIGHBOUR_COUNT:,} neighbours")

    def estimate_cost(self, node: State, goal: State) -> float:
        heuristic = self._heuristic
        if heuristic is None:
            return 0.0
        estimate = heuristic(node, goal) if callable(heuristic) else heuristic.get(node, 0)
        try:
            if estimate >= -inf:
                return float(estimate)
        except TypeError:
            pass
        raise InputError(f"the heuristic of {node!r} must be a number, not {estimate!r}")

    def estimate_steps(self, node: State, goal: State) -> int:
        return int(node != goal)


class IndexedStates[State: Hashable]:
    """Numbers the states of a space as a best-first search generates them, and enforces its limits."""

    size = edge_count = MAX_GENERATED_STATES + 2
    priority_range, row_size = 0.0, 0

    def __init__(self, space: ImplicitSpace[State], goal: State, max_expansions: int) -> None:
        self.states: list[State] = []
        self._nodes: dict[State, int] = {}
        self._space, self._goal, self._max_expansions = space, goal, max_expansions
        self._expanded_count = self._generated_count = 0

    def get_node(self, state: State) -> int:
        node = self._nodes.setdefault(state, len(self.states))
        if node == len(self.states):
            self.states.append(state)
        return node

    def iterate_edges(self, node: int, parent: int, goal: int) -> Iterator[tuple[int, float]]:
        self._expanded_count += 1
        if self._expanded_count >= self._max_expansions:
            raise self._make_limit_error(
                f"max_expansions={self._max_expansions:,}; raise it, or improve the heuristic"
            )
        state = self.states[node]
        for child, cost in self._space.iterate_edges(state, state, self._goal):
            self._generated_count += 1
            if self._generated_count > MAX_GENERATED_STATES:
                raise self._make_limit_error(
                    f"the limit of {MAX_GENERATED_STATES:,} generated states; use idastar or smastar"
                )
            yield self.get_node(child), cost

    def estimate_cost(self, node: int, goal: int) -> float:
        return self._space.estimate_cost(self.states[node], self._goal)

    def _make_limit_error(self, limit: str) -> ExpansionLimitError:
        return ExpansionLimitError(f"the search reached {limit}", self._expanded_count, len(self.states))


def _check_hashable(state: object) -> None:
    try:
        hash(state)
    except TypeError:
        raise InputError(f"a state must be hashable, such as a tuple or a string, not {state!r}") from None
