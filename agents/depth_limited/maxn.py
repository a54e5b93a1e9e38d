"""Max-n: each seat maximises its own value, instead of minimising that of the root seat."""

from dataclasses import dataclass
from math import inf

import numpy as np

from arena.compiler.kernel import allocate_buffer
from arena.core.evaluation import Evaluation
from arena.core.game import Game
from arena.core.rules import CHANCE
from arena.errors import InputError

from .agent import DepthLimitedAgent
from .context import MAX_PLIES, SearchContext

MAX_STACK_FRAMES = 4 * MAX_PLIES


class MaxNContext[State](SearchContext[State]):
    """Adds a stack of value vectors, with one row for each active recursive call."""

    def __init__(self, game: Game[State], evaluation: Evaluation) -> None:
        super().__init__(game, evaluation, 0)
        self.values = allocate_buffer(MAX_STACK_FRAMES, game.seats, dtype=np.float64)

    def search_root_child(self, child: State, depth: int, alpha: float) -> float:
        search_maxn(self, child, depth, 1, 0)
        return float(self.values[0, self.root_seat])


def search_maxn[State](context: MaxNContext[State], state: State, depth: int, ply: int, frame: int) -> None:
    """Write each seat's value to ``context.values[frame]``. Chance nodes also use a frame."""
    game, values = context.game, context.values
    if not context.budget.count_node():
        return
    if frame + 1 == MAX_STACK_FRAMES:
        raise ValueError("the game has too many consecutive chance events")
    if game.is_over(state):
        for seat in range(game.seats):
            values[frame, seat] = context.evaluate_terminal(state, seat, ply)
        return
    seat_to_move = game.player(state)
    if seat_to_move == CHANCE:
        for seat in range(game.seats):
            values[frame, seat] = 0.0
        for outcome, probability in game.chances(state):
            search_maxn(context, game.play(state, outcome), depth, ply, frame + 1)
            for seat in range(game.seats):
                values[frame, seat] += probability * values[frame + 1, seat]
    elif depth == 0:
        for seat in range(game.seats):
            values[frame, seat] = context.evaluate_horizon(state, seat)
    else:
        values[frame, seat_to_move] = -inf
        for action in game.actions(state):
            search_maxn(context, game.play(state, action), depth - 1, ply + 1, frame + 1)
            if values[frame + 1, seat_to_move] > values[frame, seat_to_move]:
                for seat in range(game.seats):
                    values[frame, seat] = values[frame + 1, seat]


@dataclass(frozen=True, kw_only=True)
class MaxN(DepthLimitedAgent):
    """Assumes that each seat maximises its own value; intended for three or more seats."""

    trusted = True

    def create_context[State](
        self, game: Game[State], evaluation: Evaluation, table_size: int
    ) -> SearchContext[State]:
        if table_size:
            raise InputError("maxn does not support table=true: an entry holds only one seat's value")
        return MaxNContext(game, evaluation)
