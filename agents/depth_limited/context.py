"""The working memory and leaf values that the depth-limited searches share.

Every value is for the root seat, and the other seats are assumed to oppose it. Unlike negamax, this
allows consecutive moves by one seat and asymmetric evaluations.
"""

from math import inf

from arena.compiler.kernel import allocate_buffer
from arena.core.buffer import Rows
from arena.core.evaluation import Evaluation
from arena.core.game import Game
from arena.core.search_hints import WIN_VALUE

from ..budget import Budget
from ..payoff import ScorePayoff, create_payoff
from .transposition_table import TranspositionTable

MAX_DEPTH = 200
MAX_PLIES = MAX_DEPTH + 32
"""Quiescence search can continue past `MAX_DEPTH`."""
MAX_EVALUATION_FRACTION = 0.999
"""Evaluations are clamped to this fraction of a win's value."""
MIN_TABLE_DEPTH = 2
"""At a smaller remaining depth, searching again is cheaper than a table lookup."""


def add_epsilon(value: float) -> float:
    return value + abs(value) * 1e-12 + 1e-12


def subtract_epsilon(value: float) -> float:
    return -add_epsilon(-value)


def get_bounds(value: float, alpha: float, beta: float) -> tuple[float, float]:
    """Return the lower and upper bounds that the fail-soft result `value` proves."""
    return value if value > alpha else -inf, value if value < beta else inf


class SearchContext[State]:
    """The working memory of a search of one game. A subclass implements `search_root_child`."""

    def __init__(self, game: Game[State], evaluation: Evaluation, table_size: int) -> None:
        self.game = game
        self.evaluation = evaluation
        self.compiled = game.compiled and evaluation.compiled
        self.budget = Budget(self.compiled)
        self.use_table = table_size > 0
        self.table = TranspositionTable(max(table_size, 1))
        self.payoff = create_payoff(game)
        if isinstance(self.payoff, ScorePayoff):  # Scores keep their units, and `win_value` only bounds them.
            self.win_value, self.payoff_weight, self.ply_penalty = WIN_VALUE, 1.0, 0.0
        else:
            self.win_value = self.payoff_weight = evaluation.win
            self.ply_penalty = evaluation.win / WIN_VALUE
        self.max_evaluation = MAX_EVALUATION_FRACTION * self.win_value
        self.root_seat = 0
        self.cutoff_count = 0
        self.reached_horizon = False
        self.principal_variation = allocate_buffer(MAX_PLIES)

    def start_decision(self, state: State, node_limit: int, deadline: float) -> None:
        self.root_seat, self.cutoff_count = self.game.player(state), 0
        self.budget.start(node_limit, deadline)
        self.table.start_decision()
        self.prepare_root(state)

    def start_pass(self) -> None:
        self.budget.count_node()
        self.table.start_pass()
        self.reached_horizon = False

    def search_root_child(self, child: State, depth: int, alpha: float) -> float:
        """Return the value of a child of the root: exact if it exceeds `alpha`, else at most `alpha`."""
        raise NotImplementedError

    def prepare_root(self, state: State) -> None:
        """Reset what the previous decision left, such as its move-ordering statistics."""

    def record_best_move(self, action: int) -> None:
        """Handle a new best root move. It is called directly after the search of that move."""

    def save_principal_variation(self, action: int) -> int:
        """Write the result of a completed pass to `principal_variation`, and return its length."""
        self.principal_variation[0] = action
        return 1

    def is_proven(self, value: float, depth: int) -> bool:
        """Return whether a search deeper than `depth` cannot change `value`."""
        return not self.reached_horizon

    def is_decisive(self, value: float) -> bool:
        """Return whether `value` is a win or a loss, as opposed to an evaluation."""
        return abs(value) > self.max_evaluation

    def orient_window(
        self, seat: int, parent_sign: float, alpha: float, beta: float
    ) -> tuple[float, float, float]:
        """Return the sign of `seat` (1 for the root seat, else -1) and the parent's window in its values."""
        sign = 1.0 if seat == self.root_seat else -1.0
        return (sign, alpha, beta) if sign == parent_sign else (sign, -beta, -alpha)

    def evaluate_terminal(self, state: State, seat: int, ply: int) -> float:
        """Return the scaled payoff, discounted by `ply` to prefer early wins and late losses."""
        return self.payoff.get_value(self.game, state, seat) * (self.payoff_weight - ply * self.ply_penalty)

    def evaluate_horizon(self, state: State, seat: int) -> float:
        """Return the evaluation, clamped strictly between the values of a loss and a win."""
        self.reached_horizon = True
        value, max_value = self.evaluation.value(self.game, state, seat), self.max_evaluation
        return value if -max_value < value < max_value else max(-max_value, min(max_value, value))


class VariationContext[State](SearchContext[State]):
    """Adds a triangular table of the principal variation from each ply."""

    def __init__(self, game: Game[State], evaluation: Evaluation, table_size: int) -> None:
        super().__init__(game, evaluation, table_size)
        self.variations = Rows(allocate_buffer(MAX_PLIES + 1, MAX_PLIES + 1))
        self.variation_lengths = allocate_buffer(MAX_PLIES + 1)

    def record_best_move(self, action: int) -> None:
        self.update_variation(0, action)

    def update_variation(self, ply: int, action: int) -> None:
        """Set the variation at `ply` to `action` followed by the variation at ``ply + 1``."""
        variation, length = self.variations[ply], self.variation_lengths[ply + 1]
        variation[0] = action
        for index in range(length):
            variation[index + 1] = self.variations[ply + 1][index]
        self.variation_lengths[ply] = length + 1

    def save_principal_variation(self, action: int) -> int:
        for index in range(self.variation_lengths[0]):
            self.principal_variation[index] = self.variations[0][index]
        return int(self.variation_lengths[0])

    def is_proven(self, value: float, depth: int) -> bool:
        is_forced = not self.game.chance and abs(value) >= self.win_value - depth * self.ply_penalty
        return is_forced or not self.reached_horizon
