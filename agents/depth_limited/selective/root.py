"""The root of selective search: aspiration windows, and the result of an unfinished pass."""

from math import inf

from ..context import add_epsilon
from ..determinization import TrueState
from ..iterative_deepening import RootSearch, SearchLimits, SearchResult, create_search_result
from .search import SelectiveContext, search_selective

MIN_ASPIRATION_DEPTH = 4
MAX_ASPIRATION_FAILURES = 3


class SelectiveRootSearch[State](RootSearch[State]):
    """Keeps the root moves ordered by how recently each was the best, so the best has index 0."""

    context: SelectiveContext[State]

    def __init__(
        self, context: SelectiveContext[State], limits: SearchLimits, deepening: bool, shuffle: bool
    ) -> None:
        super().__init__(context, TrueState(), limits, deepening, shuffle)
        self.best_value = 0.0
        """The value of the latest move that beat alpha, in any pass."""
        self.mean_change = 0.0
        """A moving average of the change in value between passes, which scales the aspiration window."""

    def run_pass(
        self, state: State, move_count: int, depth: int, first_index: int, seed: int
    ) -> tuple[int, float]:
        """Search to `depth`, and widen the window until it contains the value."""
        context = self.context
        is_first_pass = context.budget.node_count == 0
        context.start_pass()
        context.root_depth = depth
        previous_value = self.best_value
        alpha, beta, width = -inf, inf, 0.0 if is_first_pass else 1.5 * self.mean_change
        use_aspiration = context.switches.aspiration and depth >= MIN_ASPIRATION_DEPTH
        if use_aspiration and 0 < width < context.win_value / 8:
            alpha, beta = previous_value - width, previous_value + width
        failure_count = 0
        while True:
            value = self.search_moves(state, move_count, depth, alpha, beta)
            if context.budget.exhausted or alpha < value < beta:
                break
            failure_count += 1
            width = 2 * width if failure_count < MAX_ASPIRATION_FAILURES else inf
            alpha, beta = (value - width, beta) if value <= alpha else (alpha, value + width)
        self.mean_change = 0.0 if is_first_pass else (self.mean_change + abs(value - previous_value)) / 2
        return 0, value

    def search_moves(self, state: State, move_count: int, depth: int, alpha: float, beta: float) -> float:
        """Return the fail-soft value of the root. Each move that beats `alpha` goes to the front."""
        context, game, best_value = self.context, self.context.game, -inf
        for index in range(move_count):
            action = self.moves[0, index]
            child = game.play(state, action)
            child_alpha = max(alpha, best_value)
            value = inf
            if index:
                # The root moves are in a random order, so a high index is weak evidence against one.
                is_noisy = game.is_in_check(child) or (
                    not game.is_quiet(state) and game.is_noisy(state, action)
                )
                reduction = 0 if is_noisy else min(context.get_reduction(depth, index, True), 1)
                child_beta = add_epsilon(child_alpha)
                value = search_selective(
                    context, child, depth - 1 - reduction, 1, child_alpha, child_beta, 1.0
                )
            if value > child_alpha:
                value = search_selective(context, child, depth - 1, 1, child_alpha, beta, 1.0)
            if context.budget.exhausted:
                break
            best_value = max(best_value, value)
            if value > child_alpha:
                self.promote_move(index, value)
            if value >= beta:
                break
        return best_value

    def promote_move(self, index: int, value: float) -> None:
        action = self.moves[0, index]
        for later_index in range(index, 0, -1):
            self.moves[0, later_index] = self.moves[0, later_index - 1]
        self.moves[0, 0] = action
        self.context.record_best_move(action)
        self.best_value = value

    def create_result(self, action: int, value: float, depth: int, variation_length: int) -> SearchResult:
        """Report the last completed pass or, with `partial`, the latest move that beat alpha."""
        context = self.context
        if depth and context.switches.partial:
            value, variation_length = self.best_value, context.save_principal_variation(action)
        elif depth:
            action = context.principal_variation[0]
        return create_search_result(context, action, value, depth, variation_length)
