"""Minimax and expectimax: every position to the given depth, with no pruning."""

from dataclasses import dataclass
from math import inf

from arena.core.evaluation import Evaluation
from arena.core.game import Game
from arena.core.rules import CHANCE

from ..move_list import NO_MOVE
from .agent import DepthLimitedAgent
from .context import MIN_TABLE_DEPTH, SearchContext
from .tracing import TraceableAgent


class MinimaxContext[State](SearchContext[State]):
    """With `random_opponents`, the opponents' nodes are averaged instead of minimised."""

    def __init__(
        self, game: Game[State], evaluation: Evaluation, table_size: int, random_opponents: bool
    ) -> None:
        super().__init__(game, evaluation, table_size)
        self.random_opponents = random_opponents

    def search_root_child(self, child: State, depth: int, alpha: float) -> float:
        return search_minimax(self, child, depth, 1)


def search_minimax[State](context: MinimaxContext[State], state: State, depth: int, ply: int) -> float:
    """Return the value of `state` for the root seat, searched to `depth` decisions."""
    game = context.game
    if not context.budget.count_node():
        return 0.0
    if game.is_over(state):
        return context.evaluate_terminal(state, context.root_seat, ply)
    seat = game.player(state)
    if seat == CHANCE:
        value = 0.0
        for outcome, probability in game.chances(state):
            value += probability * search_minimax(context, game.play(state, outcome), depth, ply)
        return value
    if depth == 0:
        return context.evaluate_horizon(state, context.root_seat)

    use_table = context.use_table and depth >= MIN_TABLE_DEPTH
    key = game.key(state) if use_table else 0
    if use_table:
        lower, upper, _ = context.table.probe(key, depth)
        if lower == upper:
            return lower

    max_value, min_value, total, move_count = -inf, inf, 0.0, 0
    for action in game.actions(state):
        value = search_minimax(context, game.play(state, action), depth - 1, ply + 1)
        max_value, min_value = max(max_value, value), min(min_value, value)
        total += value
        move_count += 1
    if move_count == 0:
        raise ValueError("a game that is not over has no legal action")
    if seat == context.root_seat:
        value = max_value
    else:
        value = total / move_count if context.random_opponents else min_value

    if use_table:
        context.table.store(key, depth, value, value, NO_MOVE)
    return value


@dataclass(frozen=True, kw_only=True)
class Minimax(TraceableAgent):
    """Assumes optimal opponents, and averages over chance outcomes."""

    trusted = True
    search_code = search_minimax.__code__

    def create_context[State](
        self, game: Game[State], evaluation: Evaluation, table_size: int
    ) -> SearchContext[State]:
        return MinimaxContext(game, evaluation, table_size, random_opponents=False)


@dataclass(frozen=True, kw_only=True)
class Expectimax(DepthLimitedAgent):
    """Assumes uniformly random opponents, and averages over chance outcomes."""

    trusted = True

    def create_context[State](
        self, game: Game[State], evaluation: Evaluation, table_size: int
    ) -> SearchContext[State]:
        return MinimaxContext(game, evaluation, table_size, random_opponents=True)
