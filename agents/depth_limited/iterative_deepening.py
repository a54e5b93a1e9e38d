"""The root of a depth-limited search: limits, iterative deepening and move selection."""

from math import inf, nan
from typing import NamedTuple

import numpy as np

from arena.compiler.kernel import allocate_buffer
from arena.core.buffer import Buffer

from ..budget import UNLIMITED, compute_deadline
from ..move_list import NO_MOVE, fill_root_moves
from .context import MAX_DEPTH, SearchContext, subtract_epsilon
from .determinization import Determinization

DEFAULT_NODE_LIMIT = 20_000
"""Applies when neither the agent nor the game sets a limit."""


class SearchResult(NamedTuple):
    """The result of the deepest completed pass, with the counters of all passes."""

    action: int
    """`NO_MOVE` if a single-pass search ran out of time."""
    value: float
    """NaN if no pass completed."""
    node_count: int
    depth: int
    variation_length: int
    """The number of valid items in `SearchContext.principal_variation`."""
    cutoff_count: int
    table_hit_count: int


def create_search_result[State](
    context: SearchContext[State], action: int, value: float, depth: int, variation_length: int
) -> SearchResult:
    node_count, hit_count = context.budget.node_count, context.table.hit_count
    return SearchResult(action, value, node_count, depth, variation_length, context.cutoff_count, hit_count)


class SearchLimits(NamedTuple):
    """A limit of 0 is unset."""

    depth: int
    nodes: int
    seconds: float


class RootSearch[State]:
    """Selects the best root move. `deepening` forces iterative deepening when only a depth is set."""

    def __init__(
        self,
        context: SearchContext[State],
        determinization: Determinization[State],
        limits: SearchLimits,
        deepening: bool,
        shuffle: bool,
    ) -> None:
        self.context, self.limits, self.deepening, self.shuffle = context, limits, deepening, shuffle
        self.determinization = determinization
        self.moves = allocate_buffer(1, context.game.action_count)
        self.pass_values = allocate_buffer(context.game.action_count, dtype=np.float64)

    def get_limits(self, state: State) -> SearchLimits:
        """Return the agent's limits, or the game's default for `state` if none is set."""
        if self.limits.depth or self.limits.nodes or self.limits.seconds:
            return self.limits
        depth = min(self.context.game.search_depth(state), MAX_DEPTH)
        return SearchLimits(depth, 0 if depth else DEFAULT_NODE_LIMIT, 0.0)

    def select_action(self, state: State, seed: int) -> int:
        return self.decide(state, seed, inf, inf).action

    def decide(self, state: State, seed: int, allowance: float, time_left: float) -> SearchResult:
        """Search at increasing depths until a limit is reached or the value is proven."""
        context, (depth_limit, node_limit, seconds) = self.context, self.get_limits(state)
        max_depth = depth_limit or MAX_DEPTH
        # With only a depth limit, every second pass orders the moves as well as every pass would.
        stride = 1 if node_limit or seconds else 2 if self.deepening else max_depth
        is_iterative = bool(node_limit or seconds or self.deepening)
        # A single pass has no shallower result to return, so it may use all of `time_left`.
        seconds = min(seconds or inf, allowance) if is_iterative else time_left
        context.start_decision(state, node_limit or UNLIMITED, compute_deadline(seconds))
        move_count = fill_root_moves(context.game, state, self.moves, self.shuffle, seed)

        best_index, value, completed_depth, variation_length = 0, nan, 0, 0
        for depth in range((max_depth - 1) % stride + 1, max_depth + 1, stride):
            pass_result = self.run_pass(state, move_count, depth, best_index, seed)
            if context.budget.exhausted:
                break
            best_index, value = pass_result
            completed_depth = depth
            variation_length = context.save_principal_variation(self.moves[0, best_index])
            if context.is_proven(value, depth):
                completed_depth = depth_limit or depth  # The remaining passes would give the same result.
                break
        action = self.moves[0, best_index] if completed_depth or is_iterative else NO_MOVE
        return self.create_result(action, value, completed_depth, variation_length)

    def create_result(self, action: int, value: float, depth: int, variation_length: int) -> SearchResult:
        return create_search_result(self.context, action, value, depth, variation_length)

    def run_pass(
        self, state: State, move_count: int, depth: int, first_index: int, seed: int
    ) -> tuple[int, float]:
        """Search each root move to `depth`, `first_index` first; return the best one's index and value.

        The lowest index wins a tie, whatever the search order. A move that would win a tie is searched
        with alpha just below the best value, because a bound equal to that value does not prove a tie.
        """
        context = self.context
        context.start_pass()
        best_index, best_value = first_index, -inf
        for step in range(move_count):
            index = first_index if step == 0 else step - 1 if step <= first_index else step
            action = self.moves[0, index]
            wins_ties = index < best_index
            alpha = subtract_epsilon(best_value) if wins_ties else best_value
            value = self.determinization.search_action(context, state, action, depth, alpha, seed)
            if value > best_value or (value == best_value and wins_ties):
                best_index, best_value = index, value
                context.record_best_move(action)
        return best_index, best_value

    def compute_action_values(
        self, state: State, values: Buffer[float], first_depth: int, seed: int, allowance: float
    ) -> int:
        """Write each action's value from the deepest completed pass to `values`, and return that depth.

        The pass at `first_depth` ignores the node and time limits, so it always completes.
        """
        context, (depth_limit, node_limit, seconds) = self.context, self.get_limits(state)
        deadline, completed_depth = compute_deadline(min(seconds or inf, allowance)), 0
        context.start_decision(state, UNLIMITED, inf)
        for depth in range(first_depth, (depth_limit or MAX_DEPTH) + 1):
            context.start_pass()
            for action in context.game.actions(state):
                self.pass_values[action] = self.determinization.search_action(
                    context, state, action, depth, -inf, seed
                )
            if context.budget.exhausted:
                break
            for action in context.game.actions(state):
                values[action] = self.pass_values[action]
            completed_depth = depth
            context.budget.node_limit, context.budget.deadline = node_limit or UNLIMITED, deadline
        return completed_depth
