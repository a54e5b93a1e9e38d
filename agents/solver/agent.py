"""The solver agent: its options, and the choice between null-window search and value iteration."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Annotated, Literal

import numpy as np

from arena.compiler.kernel import bind_kernel
from arena.core.agent import NO_CLOCK, Clock, Decision, validate_decision_state
from arena.core.capabilities import validate_perfect_information
from arena.core.game import Game
from arena.core.primitives import read_clock
from arena.core.rng import get_random_bits, to_bounded_int
from arena.errors import InputError, UnsolvedError, check_range
from arena.utils.search_counter import count_builtin_search

from ..base import SearchAgent
from ..move_list import NO_MOVE
from .bounds_table import BUCKET_BYTES, compute_max_bucket_count
from .null_window import MAX_SOLVER_PLIES, SolverContext, compute_action_values, solve_root
from .value_iteration import ValueTable

DEFAULT_NODE_LIMIT = 500_000_000
DEFAULT_INTERPRETED_NODE_LIMIT = 2_000_000
DEFAULT_STATE_LIMIT = 5_000_000
DEFAULT_INTERPRETED_STATE_LIMIT = 300_000


class NullWindowSolver:
    """Solves states of one game without chance."""

    def __init__[State](self, game: Game[State], agent: Solver) -> None:
        table_size = agent.table_size
        self._create_context: Callable[[], object] = lambda: SolverContext(game, table_size)
        self._example_state: object = game.initial()
        self._compiled = game.compiled
        self._node_limit = agent.nodes or (
            DEFAULT_NODE_LIMIT if game.compiled else DEFAULT_INTERPRETED_NODE_LIMIT
        )
        self._solve_kernel = self._bind_kernel(solve_root, True, 0, 0, 0.0)

    @cached_property
    def _action_values_kernel(self) -> Callable[..., bool]:
        return self._bind_kernel(compute_action_values, np.zeros(1, np.int64), True, 0, 0.0)

    def decide[State](
        self, game: Game[State], state: State, shuffle: bool, seed: int, seconds: float
    ) -> Decision:
        action, value, node_count, depth = self._solve_kernel(
            state, shuffle, seed, self._node_limit, read_clock() + seconds
        )
        if action == NO_MOVE:
            raise self._make_unsolved_error(seconds)
        return Decision(action, float(value), node_count, depth)

    def solve_actions[State](
        self, game: Game[State], state: State, outcome_only: bool, seconds: float
    ) -> dict[int, float]:
        values = np.zeros(game.action_count, np.int64)
        kernel = self._action_values_kernel  # Compile before the deadline is set.
        if not kernel(state, values, outcome_only, self._node_limit, read_clock() + seconds):
            raise self._make_unsolved_error(seconds)
        return {action: int(values[action]) for action in game.actions(state)}

    def _bind_kernel[Result](
        self, function: Callable[..., Result], *example_args: object
    ) -> Callable[..., Result]:
        return bind_kernel(
            function, self._create_context(), self._example_state, *example_args, compiled=self._compiled
        )

    def _make_unsolved_error(self, seconds: float) -> UnsolvedError:
        limits = f"{self._node_limit:,} nodes" + (f", {seconds:.3g} s" if seconds < inf else "")
        return UnsolvedError(f"not solved within the budget ({limits} and a depth of {MAX_SOLVER_PLIES})")


class ValueIterationSolver:
    """Solves states of one game with chance. A game within the state limit is solved once, in full."""

    def __init__[State](self, game: Game[State], agent: Solver) -> None:
        self._state_limit = agent.nodes or (
            DEFAULT_STATE_LIMIT if game.compiled else DEFAULT_INTERPRETED_STATE_LIMIT
        )
        self._full_table = ValueTable(game, game.initial(), self._state_limit, inf)

    def decide[State](
        self, game: Game[State], state: State, shuffle: bool, seed: int, seconds: float
    ) -> Decision:
        table = self._get_solved_table(game, state, seconds)
        values = table.get_action_values(game, state)
        best_actions = [action for action, value in values.items() if value == max(values.values())]
        action = best_actions[to_bounded_int(get_random_bits(seed, 0), len(best_actions)) if shuffle else 0]
        node_count = 1 + len(values) if table is self._full_table else table.state_count
        return Decision(action, values[action], node_count)

    def solve_actions[State](
        self, game: Game[State], state: State, outcome_only: bool, seconds: float
    ) -> dict[int, float]:
        return self._get_solved_table(game, state, seconds).get_action_values(game, state)

    def _get_solved_table[State](self, game: Game[State], state: State, seconds: float) -> ValueTable:
        if self._full_table.is_solved and self._full_table.contains_state(game, state):
            return self._full_table
        table = ValueTable(game, state, self._state_limit, read_clock() + seconds)
        if not table.is_solved:
            limits = f"{self._state_limit:,} states" + (f" and {seconds:.3g} s" if seconds < inf else "")
            raise UnsolvedError(f"not solved within the budget ({limits})")
        return table


type SolverKernels = NullWindowSolver | ValueIterationSolver


@dataclass(frozen=True, kw_only=True)
class Solver(SearchAgent[SolverKernels]):
    """Plays optimally, or raises an error if it cannot solve the position within its budget."""

    nodes: Annotated[int | None, "maximum nodes; 500 million if compiled, else 2 million"] = None
    time: Annotated[float | None, "maximum seconds for a move"] = None
    ties: Annotated[Literal["random", "first"], "tie-breaking among moves of equal value"] = "random"
    table_size: Annotated[int, "maximum entries in the table, at 16 bytes each"] = 2**23

    trusted = True
    memory_option = "table_size"

    def __post_init__(self) -> None:
        check_range("nodes", self.nodes, 1, 10**15)
        check_range("time", self.time, 0.0001, 10**6)
        check_range("table_size", self.table_size, 1, 2**31)
        super().__post_init__()

    def estimate_memory_bytes(self) -> int:
        """Return the size of the table, whose entry count is `table_size` rounded down to a power of two."""
        return BUCKET_BYTES * compute_max_bucket_count(self.table_size)

    def build_kernels[State](self, game: Game[State]) -> SolverKernels:
        validate_perfect_information(
            game, "the solver would need to see it; play ismcts, or compute an equilibrium with cfr"
        )
        if game.seats != 2 or not game.zero_sum:
            raise InputError("the solver needs a zero-sum game of two seats")
        return ValueIterationSolver(game, self) if game.chance else NullWindowSolver(game, self)

    def run_search[State](
        self, kernels: SolverKernels, game: Game[State], state: State, seed: int, clock: Clock
    ) -> Decision:
        return kernels.decide(game, state, self.ties == "random", seed, self._get_time_limit(clock))

    def move_values[State](self, game: Game[State], state: State) -> dict[int, float]:
        """Solve every legal action.

        Args:
            game: A zero-sum game of two seats.
            state: A state in which a seat is to move.

        Returns:
            Each legal action's exact value for the seat to move, under `game.objective`.

        Raises:
            InputError: If `game` is unsupported, or `state` is not one of its decision states.
            UnsolvedError: If the node, time or depth limit is reached.
        """
        return self._solve_actions(game, state, outcome_only=False)

    def compute_move_outcomes[State](self, game: Game[State], state: State) -> dict[int, float]:
        """Solve only the sign of each legal action's value, which takes fewer nodes than `move_values`.

        Args:
            game: A zero-sum game of two seats.
            state: A state in which a seat is to move.

        Returns:
            For each legal action, a number with the sign of its exact value for the seat to move.

        Raises:
            InputError: If `game` is unsupported, or `state` is not one of its decision states.
            UnsolvedError: If the node, time or depth limit is reached.
        """
        return self._solve_actions(game, state, outcome_only=True)

    def _solve_actions[State](self, game: Game[State], state: State, outcome_only: bool) -> dict[int, float]:
        kernels = self.get_kernels(game, state)
        validate_decision_state(game, state)
        count_builtin_search()
        return kernels.solve_actions(game, state, outcome_only, self._get_time_limit(NO_CLOCK))

    def _get_time_limit(self, clock: Clock) -> float:
        return min(self.time or inf, clock.time_left)
