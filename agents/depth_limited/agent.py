"""The options that the depth-limited agents share, and their kernels."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import inf, isnan
from typing import Annotated, Literal

import numpy as np

from arena.artifacts.header import read_artifact
from arena.artifacts.weights import Weights
from arena.compiler.kernel import bind_kernel
from arena.core.agent import Clock, Decision
from arena.core.evaluation import CustomEvaluation, Evaluation, EvaluationFunction, WeightedEvaluation
from arena.core.game import Game
from arena.core.sampler import create_sampler
from arena.errors import InputError, OutOfTimeError, check_range
from arena.utils.search_counter import count_builtin_search

from ..base import SearchAgent
from ..masking import mask_decision_state
from ..move_list import NO_MOVE
from .context import MAX_DEPTH, MAX_PLIES, SearchContext
from .determinization import Determinization, SampledStates, TrueState
from .difficulty import LEVELS, NoisyRootSearch
from .iterative_deepening import RootSearch, SearchLimits, SearchResult
from .transposition_table import ENTRY_BYTES


def run_root_search[State](
    root: RootSearch[State], state: State, seed: int, allowance: float, time_left: float
) -> tuple[float, ...]:
    """Return the fields of the `SearchResult` as a plain tuple.

    Numba is slower to box a named tuple, and would write a reference to its class to the disk cache.
    """
    return root.decide(state, seed, allowance, time_left)[:]


class SearchKernels:
    """The kernels for one game. `compute_action_values` is compiled on first use."""

    def __init__[State](self, game: Game[State], create_root: Callable[[], RootSearch[State]]) -> None:
        root = create_root()
        self._create_root: Callable[[], object] = create_root
        self._example_state: object = game.initial()
        self._compiled = root.context.compiled
        self.principal_variation = root.context.principal_variation
        self.decide = bind_kernel(
            run_root_search, root, self._example_state, 0, 0.0, 0.0, compiled=self._compiled
        )

    @cached_property
    def compute_action_values(self) -> Callable[..., int]:
        # Each kernel has its own copy of the table's draft counters, so two cannot share a table.
        example_args = (self._example_state, np.zeros(1), 1, 0, 0.0)
        return bind_kernel(
            RootSearch.compute_action_values, self._create_root(), *example_args, compiled=self._compiled
        )


@dataclass(frozen=True, kw_only=True)
class DepthLimitedAgent(SearchAgent[SearchKernels]):
    """An agent that searches to a depth limit and evaluates the leaves."""

    depth: Annotated[int | None, "search depth in decisions; the game's default if no limit is set"] = None
    nodes: Annotated[int | None, "maximum nodes for a move"] = None
    time: Annotated[float | None, "maximum seconds for a move"] = None
    ties: Annotated[Literal["random", "first"], "tie-breaking among moves of equal value"] = "random"
    table: Annotated[bool, "use a transposition table"] = False
    table_size: Annotated[int, "entries in the table, at 32 bytes each"] = 2**18
    ordering: Annotated[bool, "use move ordering, which affects only searches that prune"] = False
    weights: Annotated[Mapping[str, float], "a feature's weight, as weights.NAME"] = field(
        default_factory=dict
    )
    weights_file: Annotated[str | None, "weights from arena tune; weights=FILE is equivalent"] = None
    level: Annotated[int | None, "difficulty level, from 1 (weakest) to 10"] = None
    evaluation: Annotated[EvaluationFunction | None, "a file with evaluate(game, state, seat)"] = None
    samples: Annotated[int, "full states to average over, in a game of hidden information"] = 20

    _learned: Weights | None = field(init=False, repr=False, compare=False, default=None)
    """The contents of `weights_file`. Stored pickles depend on the attribute's name."""

    memory_option = "table_size"

    def __post_init__(self) -> None:
        check_range("depth", self.depth, 1, MAX_DEPTH)
        check_range("nodes", self.nodes, 1, 10**15)
        check_range("time", self.time, 0.0001, 10**6)
        check_range("table_size", self.table_size, 1, 2**30)
        check_range("samples", self.samples, 1, 10**6)
        check_range("level", self.level, 1, len(LEVELS))
        if self.level and (self.depth or self.nodes or self.time):
            raise InputError("level sets its own limits, so omit depth, nodes and time")
        if self.weights_file:
            object.__setattr__(self, "_learned", read_artifact(self.weights_file, Weights))
        if (self.weights or self.weights_file) and self.evaluation:
            raise InputError("give weights or an evaluation, not both: an evaluation has no weights")
        super().__post_init__()

    @abstractmethod
    def create_context[State](
        self, game: Game[State], evaluation: Evaluation, table_size: int
    ) -> SearchContext[State]:
        """Create the context of this agent's algorithm. A `table_size` of 0 disables the table."""

    def estimate_memory_bytes(self) -> int:
        """Return the size of the transposition table, or 0 if `table` is off."""
        return ENTRY_BYTES * self.table_size if self.table else 0

    def uses_deepening(self) -> bool:
        """Return whether to use iterative deepening even without a node or time limit."""
        return False

    def create_root_search[State](self, game: Game[State]) -> RootSearch[State]:
        file_weights = (
            self._learned.get_weights(game, self.weights_file) if self._learned and self.weights_file else {}
        )
        evaluation = (
            CustomEvaluation(self.evaluation)
            if self.evaluation
            else WeightedEvaluation(game, {**file_weights, **self.weights})
        )
        determinization: Determinization[State] = TrueState()
        if game.hides_information:
            sampler = create_sampler(game)
            determinization = SampledStates(sampler, self.samples)
            game = game if sampler.compiled else game.interpreted()
        context = self.create_context(game, evaluation, self.table_size if self.table else 0)
        if self.level:
            return NoisyRootSearch(context, determinization, self.level)
        limits = SearchLimits(self.depth or 0, self.nodes or 0, float(self.time or 0))
        return self.create_limited_root(context, determinization, limits)

    def create_limited_root[State](
        self, context: SearchContext[State], determinization: Determinization[State], limits: SearchLimits
    ) -> RootSearch[State]:
        """Create the root search of an agent that has no `level`."""
        return RootSearch(context, determinization, limits, self.uses_deepening(), self.ties == "random")

    def create_search_selector[State](self, game: Game[State]) -> RootSearch[State] | None:
        root = self.create_root_search(game)
        return root if root.context.compiled else None

    def build_kernels[State](self, game: Game[State]) -> SearchKernels:
        return SearchKernels(game, lambda: self.create_root_search(game))

    def run_search[State](
        self, kernels: SearchKernels, game: Game[State], state: State, seed: int, clock: Clock
    ) -> Decision:
        result = SearchResult._make(kernels.decide(state, seed, clock.allowance, clock.time_left))
        if result.action == NO_MOVE:
            raise OutOfTimeError(f"the search was not finished in {clock.time_left:g} s")
        # After its first action, a variation belongs to one sampled state.
        variation_length = min(result.variation_length, 1 if game.hides_information else MAX_PLIES)
        return Decision(
            result.action,
            None if isnan(result.value) else result.value + 0.0,  # The addition turns -0.0 into 0.0.
            result.node_count,
            result.depth,
            tuple(kernels.principal_variation[:variation_length]),
            result.cutoff_count,
            result.table_hit_count,
        )

    def move_values[State](self, game: Game[State], state: State) -> dict[int, float]:
        """Search every legal action with a full window, within this agent's limits.

        Args:
            game: The game being played.
            state: A state in which a seat is to move. What that seat cannot see is ignored.

        Returns:
            Each legal action's value for the seat to move.

        Raises:
            InputError: If `state` is terminal, is a chance node or belongs to another game.
        """
        kernels, values = self.get_kernels(game, state), np.zeros(game.action_count)
        state = mask_decision_state(game, state)
        count_builtin_search()
        kernels.compute_action_values(state, values, 1, 0, inf)
        return {action: float(values[action]) + 0.0 for action in game.actions(state)}
