"""Weighted, directed graphs of waypoints."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from math import inf
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from .best_first import SearchSpace

if TYPE_CHECKING:
    import networkx as nx

type NetworkXGraph[Waypoint: Hashable] = nx.Graph[Waypoint]
"""An alias is evaluated lazily, so `inspect.signature` accepts it without an import of NetworkX."""
type Heuristic[Waypoint] = Mapping[Waypoint, float] | Callable[[Waypoint, Waypoint], float]


class IndexedGraph(SearchSpace):
    """A graph in compressed sparse row form: node n has the edges ``starts[n]:starts[n + 1]``.

    An edge with infinite weight is treated as absent.
    """

    def __init__(self, size: int, sources: ArrayLike, targets: ArrayLike, weights: ArrayLike) -> None:
        order = np.argsort(sources, kind="stable")
        self.size, self.edge_count = size, len(order)
        self.starts = np.searchsorted(np.asarray(sources)[order], np.arange(size + 1))
        self.targets, self.weights = np.array(targets, np.int64)[order], np.array(weights, float)[order]
        self.estimates = np.zeros(size)
        """Each node's heuristic cost to the goal of the current search."""

    def iterate_edges(self, node: int, parent: int, goal: int) -> Iterator[tuple[int, float]]:
        for edge in range(self.starts[node], self.starts[node + 1]):
            if self.weights[edge] < inf:
                yield self.targets[edge], self.weights[edge]

    def estimate_cost(self, node: int, goal: int) -> float:
        return float(self.estimates[node])

    def estimate_steps(self, node: int, goal: int) -> int:
        """Return a lower bound on the number of edges from `node` to `goal`."""
        return int(node != goal)


class EndpointGraph(IndexedGraph):
    """A graph with two further nodes, `start` and `goal`, which each query connects to the others."""

    def __init__(self, node_count: int, sources: ArrayLike, targets: ArrayLike, weights: ArrayLike) -> None:
        self.start, self.goal = node_count, node_count + 1
        # Each node's first edge leads to the goal, and the start's other edges lead to each node in order.
        nodes = np.arange(self.goal)
        super().__init__(
            node_count + 2,
            np.r_[nodes, np.full(node_count, self.start), sources],
            np.r_[np.full(self.goal, self.goal), nodes[:-1], targets],
            np.r_[np.full(self.goal + node_count, inf), weights],
        )

    def connect_start(self, nodes: ArrayLike, weights: ArrayLike) -> None:
        """Replace the edges from `start` to nodes other than `goal`."""
        start_weights = self.weights[self.starts[self.start] + 1 :]
        start_weights[:] = inf
        start_weights[np.asarray(nodes, np.int64)] = weights

    def connect_goal(self, nodes: ArrayLike, weights: ArrayLike) -> None:
        """Replace the edges to `goal`. `nodes` may include `start`."""
        self.weights[self.starts[: self.goal]] = inf
        self.weights[self.starts[np.asarray(nodes, np.int64)]] = weights


class Graph[Waypoint: Hashable](IndexedGraph):
    """A weighted graph of hashable waypoints. Only one thread at a time may search it.

    Args:
        edges: ``(start, end, weight)`` triples.
        positions: The coordinates of every waypoint. They define the default heuristic: Euclidean
            distance, scaled so that it is admissible.
        directed: If false, each edge also leads from `end` to `start`, and one that is listed in
            both directions is one edge.
        waypoints: Additional waypoints, which need not have edges.

    Raises:
        InputError: A weight is not a non-negative number, or `positions` omits a waypoint.
    """

    def __init__(
        self,
        edges: Iterable[tuple[Waypoint, Waypoint, float]],
        positions: Mapping[Waypoint, Iterable[float]] | None = None,
        directed: bool = True,
        waypoints: Iterable[Waypoint] = (),
    ) -> None:
        edge_list = list(edges)
        for start, end, weight in edge_list:
            if not isinstance(weight, int | float | np.number) or not weight >= 0:
                raise InputError(
                    f"the edge from {start!r} to {end!r} costs {weight!r}; a cost cannot be negative"
                )
        if not directed:
            forward_edges = Counter((start, end, weight) for start, end, weight in edge_list)
            reverse_edges = Counter((end, start, weight) for start, end, weight in edge_list)
            edge_list += (reverse_edges - forward_edges).elements()
        self.waypoints = list(
            dict.fromkeys([*waypoints, *(end for edge in edge_list for end in edge[:2]), *(positions or ())])
        )
        self._numbers: dict[object, int] = {waypoint: node for node, waypoint in enumerate(self.waypoints)}
        sources, targets = ([self._numbers[edge[index]] for edge in edge_list] for index in (0, 1))
        weights = np.array([weight for *_, weight in edge_list], float)
        super().__init__(len(self.waypoints), sources, targets, weights)
        self._positions = None
        if positions:
            if missing := [waypoint for waypoint in self.waypoints if waypoint not in positions]:
                raise InputError(f"waypoint {missing[0]!r} has no position")
            coordinates = np.array([tuple(positions[waypoint]) for waypoint in self.waypoints], float)
            lengths = np.linalg.norm(coordinates[sources] - coordinates[targets], axis=1)
            scale = (weights[lengths > 0] / lengths[lengths > 0]).min(initial=inf)
            self._positions = coordinates * (scale if scale < inf else 0)

    @classmethod
    def from_networkx(
        cls, graph: NetworkXGraph[Waypoint], weight: str = "weight", position: str = "pos"
    ) -> Graph[Waypoint]:
        """Convert a NetworkX graph.

        Args:
            graph: A directed or undirected ``networkx.Graph``.
            weight: The edge attribute that holds the cost. An edge without it costs 1.
            position: The node attribute that holds the coordinates. It is used only if every node has it.

        Returns:
            A graph whose waypoints are the nodes of `graph`.

        Raises:
            InputError: A weight is not a non-negative number.
        """
        positions = {
            node: attributes[position]
            for node, attributes in graph.nodes(data=True)
            if attributes.get(position) is not None
        }
        edges = graph.edges(data=weight, default=1)
        return cls(edges, positions if len(positions) == len(graph) else None, graph.is_directed(), graph)

    def get_node(self, waypoint: object) -> int:
        if waypoint not in self._numbers:
            raise InputError(f"{waypoint!r} is not a waypoint of this graph")
        return self._numbers[waypoint]

    def get_points(self, nodes: NDArray[np.int64]) -> list[Waypoint]:
        return [self.waypoints[node] for node in nodes]

    def set_estimates(self, goal: int, heuristic: Heuristic[Waypoint] | None) -> bool:
        """Fill `estimates` for `goal`. Return whether `heuristic` or positions were available."""
        if callable(heuristic):
            self.estimates[:] = [heuristic(waypoint, self.waypoints[goal]) for waypoint in self.waypoints]
        elif heuristic is not None:
            self.estimates[:] = [heuristic.get(waypoint, 0) for waypoint in self.waypoints]
        elif self._positions is not None:
            self.estimates[:] = np.linalg.norm(self._positions - self._positions[goal], axis=1)
        else:
            self.estimates[:] = 0
        return heuristic is not None or self._positions is not None
