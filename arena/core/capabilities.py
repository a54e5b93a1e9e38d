"""Optional capabilities of agents and games. The framework finds one by name and checks it against these."""

from collections.abc import Mapping
from math import ceil
from typing import Protocol, runtime_checkable

from ..errors import HiddenInformationError, InputError
from .game import Game
from .search_tree import MAX_TREE_NODES, TreeNode


@runtime_checkable
class SupportsMoveValues(Protocol):
    def move_values[State](self, game: Game[State], state: State) -> dict[int, float]:
        """Each legal action's value for the seat to move."""


@runtime_checkable
class SupportsMoveOutcomes(Protocol):
    def compute_move_outcomes[State](self, game: Game[State], state: State) -> dict[int, float]:
        """For each legal action, a number with the sign of its exact value, which is cheaper to prove."""


@runtime_checkable
class SupportsActionProbabilities(Protocol):
    def get_action_probabilities[State](self, game: Game[State], state: State) -> Mapping[int, float]:
        """The distribution from which the agent draws its action in a masked state."""


@runtime_checkable
class SupportsSearchTree(Protocol):
    def trace_search_tree[State](
        self, game: Game[State], state: State, max_nodes: int = MAX_TREE_NODES
    ) -> TreeNode:
        """The tree that the search visits, with its pruned moves. It visits at most `max_nodes` nodes."""


@runtime_checkable
class SupportsWeights(Protocol):
    @property
    def weights(self) -> Mapping[str, float]:
        """The feature weights that override the game's defaults."""


@runtime_checkable
class SupportsDiagram(Protocol):
    def format_diagram(self, source: str, game: str | None = None) -> str:
        """The state machine or decision tree that `source` names, checked for `game`, as Graphviz DOT."""


@runtime_checkable
class SupportsMemoryEstimate(Protocol):
    @property
    def memory_option(self) -> str:
        """The name of the option that sizes the agent's table or tree."""

    def estimate_memory_bytes(self) -> int:
        """The size of that table or tree. Where it depends on the game, the minimum over all games."""


@runtime_checkable
class SupportsMovePatterns[State](Protocol):
    """A game whose `parse_move` has two steps, so that a kernel can resolve all the moves of a record."""

    def parse_move_pattern(self, text: str) -> int:
        """Encode `text` as a non-negative int below 2**31, or raise `InputError` if it is not a move.

        The result depends only on `text`, so the caller may cache it.
        """

    def resolve_move_pattern(self, state: State, pattern: int) -> int:
        """The one legal action that matches `pattern`, or a negative int. This method compiles.

        After a negative result, `parse_move` raises the error that names the cause.
        """


def validate_perfect_information[State](game: Game[State], reason: str) -> None:
    """Raise `HiddenInformationError` if `game` hides information. `reason` says why that matters."""
    if game.hides_information:
        raise HiddenInformationError(f"{type(game).__name__} hides information, but {reason}")


def validate_memory_limit(agent: object, limit_megabytes: int) -> None:
    """Raise `InputError` if the options of `agent` size a table or tree above `limit_megabytes`."""
    if not isinstance(agent, SupportsMemoryEstimate):
        return
    megabytes = ceil(agent.estimate_memory_bytes() / 2**20)
    if megabytes > limit_megabytes:
        option = agent.memory_option
        raise InputError(
            f"{option}={getattr(agent, option)} needs {megabytes} MB, but the memory limit is "
            f"{limit_megabytes} MB; lower {option} or raise --memory-limit"
        )
