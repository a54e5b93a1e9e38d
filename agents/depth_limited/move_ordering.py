"""Move ordering: alpha-beta prunes most when it searches the best move first."""

from typing import NamedTuple

from arena.compiler.kernel import allocate_buffer
from arena.core.buffer import Rows
from arena.core.game import Game

from ..move_list import NO_MOVE
from .context import MAX_PLIES

TABLE_MOVE_SCORE = 1 << 60
HINT_SCORE = 1 << 8
KILLER_SCORE = 1 << 9


class OrderingOptions(NamedTuple):
    """Whether moves are sorted, and by which heuristics."""

    ordering: bool
    killers: bool
    history: bool
    hints: bool


class MoveOrdering[State]:
    """The move list of each ply, with the killer and history tables that sort it."""

    def __init__(self, game: Game[State], options: OrderingOptions) -> None:
        self.use_sorting = any(options)
        self.use_killers, self.use_history = options.killers, options.history
        self.use_hints = options.hints and type(game).priority is not Game.priority
        self.moves = Rows(allocate_buffer(MAX_PLIES, game.action_count))
        self.scores = Rows(allocate_buffer(MAX_PLIES, game.action_count))
        self.killers = Rows(allocate_buffer(MAX_PLIES, 2))
        self.history = Rows(allocate_buffer(game.seats, game.action_count))
        self.seat_count = game.seats
        self.max_killer_ply = MAX_PLIES - 1

    def clear(self) -> None:
        for ply in range(self.max_killer_ply + 1):
            self.killers[ply][0] = self.killers[ply][1] = NO_MOVE
        self.max_killer_ply = 0
        for seat in range(self.seat_count):
            history = self.history[seat]
            for action in range(len(history)):
                history[action] = 0

    def order_moves(self, game: Game[State], state: State, seat: int, ply: int, table_move: int) -> int:
        """Write the legal actions to ``moves[ply]`` by descending score, and return their count."""
        moves, scores, history = self.moves[ply], self.scores[ply], self.history[seat]
        killers, use_sorting, use_hints = self.killers[ply], self.use_sorting, self.use_hints
        killer, older_killer = killers[0], killers[1]
        move_count = 0
        for action in game.actions(state):
            index = move_count
            if use_sorting:
                score = TABLE_MOVE_SCORE if action == table_move else history[action]
                if action == killer:
                    score += 2 * KILLER_SCORE
                elif action == older_killer:
                    score += KILLER_SCORE
                if use_hints:
                    score += HINT_SCORE * game.priority(state, int(action))
                while index and scores[index - 1] < score:
                    moves[index], scores[index] = moves[index - 1], scores[index - 1]
                    index -= 1
                scores[index] = score
            moves[index] = action
            move_count += 1
        if move_count == 0:
            raise ValueError("a game that is not over has no legal action")
        return move_count

    def record_cutoff(self, seat: int, ply: int, depth: int, action: int) -> None:
        """Raise the score of `action`, which is likely to cause a cutoff in sibling nodes too."""
        self.record_killer(ply, action)
        if self.use_history:
            self.history[seat][action] += depth * depth

    def record_killer(self, ply: int, action: int) -> None:
        killers = self.killers[ply]
        if self.use_killers and action != killers[0]:
            killers[0], killers[1] = action, killers[0]
            self.max_killer_ply = max(self.max_killer_ply, ply)
