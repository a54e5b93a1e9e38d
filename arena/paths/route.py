"""The options and the result of a path query."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

from .graph import Heuristic
from .grid import Point


@dataclass(slots=True)
class Route[Waypoint = Point]:
    """The result of `find_path`. It is false if there is no path.

    Attributes:
        path: Every point from the start to the goal; empty if there is no path.
        cost: The sum of the path's edge costs; infinite if there is no path.
        nodes: The number of expanded nodes, including the start and the goal.
        explored: The expanded points, if they were requested.
        peak_nodes: The maximum number of search nodes stored at one time, excluding preprocessing.
        memory_limited: Whether ``smastar`` discarded a path that may be cheaper, because it has more than
            `max_nodes` points. `path` is then the cheapest that fits, and is not proven optimal.
    """

    path: list[Waypoint]
    cost: float
    nodes: int
    explored: list[Waypoint] | None = None
    peak_nodes: int = 0
    memory_limited: bool = False

    def __bool__(self) -> bool:
        return bool(self.path)


class SearchOptions[Waypoint](NamedTuple):
    """The optional arguments of `find_path`."""

    method: str
    heuristic: Heuristic[Waypoint] | None = None
    explored: bool = False
    max_nodes: int | None = None
    max_expansions: int | None = None


@runtime_checkable
class RoutingSpace[Waypoint](Protocol):
    """A space that answers `find_path` itself, and validates the endpoints and the options."""

    def find_route(self, start: object, goal: object, options: SearchOptions[Waypoint]) -> Route[Waypoint]:
        """Return the route from `start` to `goal`, or raise `InputError` for an unsupported argument."""
