"""Move ordering for a search that reduces or prunes its late moves."""

from arena.core.game import Game

from ..move_ordering import HINT_SCORE, TABLE_MOVE_SCORE, MoveOrdering

NOISY_SCORE = 1 << 50
BASE_SCORE = 1 << 40
"""Keeps scores positive, so that the bit `NOISY_SCORE` marks a noisy move."""
MAX_HISTORY = 1 << 12
KILLER_SCORE = MAX_HISTORY


class SelectiveOrdering[State](MoveOrdering[State]):
    """Orders the table's move first, then noisy moves, then quiet moves by hints, killers and history.

    History is bounded and falls when a move fails, so it measures a rate of cutoffs. A plain count would
    favour the actions that are legal most often, and would outgrow the other scores.
    """

    def score_moves(
        self, game: Game[State], state: State, seat: int, ply: int, table_move: int, noisy_only: bool
    ) -> int:
        """Write the legal actions and their scores to row `ply`, unsorted, and return their count."""
        killer, older_killer = self.killers[ply][0], self.killers[ply][1]
        has_noisy_moves = not game.is_quiet(state)
        move_count = 0
        for action in game.actions(state):
            if has_noisy_moves and game.is_noisy(state, action):
                score = BASE_SCORE + NOISY_SCORE
            elif noisy_only:
                continue
            else:
                score = BASE_SCORE + self.history[seat][action]
                score += KILLER_SCORE * (3 * (action == killer) + 2 * (action == older_killer))
            if self.use_hints:
                score += HINT_SCORE * game.priority(state, int(action))
            self.moves[ply][move_count] = action
            self.scores[ply][move_count] = score + TABLE_MOVE_SCORE * (action == table_move)
            move_count += 1
        return move_count

    def select_move(self, ply: int, index: int, move_count: int) -> int:
        """Swap the best remaining move to `index` and return it. Most nodes cut off before a full sort."""
        moves, scores = self.moves[ply], self.scores[ply]
        best_index, best_score = index, scores[index]
        for other_index in range(index + 1, move_count if self.use_sorting else 0):
            if scores[other_index] > best_score:
                best_index, best_score = other_index, scores[other_index]
        moves[index], moves[best_index] = moves[best_index], moves[index]
        scores[index], scores[best_index] = best_score, scores[index]
        return int(moves[index])

    def is_quiet_move(self, ply: int, index: int) -> bool:
        return not self.scores[ply][index] & NOISY_SCORE

    def record_quiet_cutoff(self, seat: int, ply: int, depth: int, cutoff_index: int) -> None:
        """Raise the score of the move at `cutoff_index`, and lower that of the quiet moves before it."""
        self.record_killer(ply, self.moves[ply][cutoff_index])
        step = min(16 * depth * depth, MAX_HISTORY // 4)
        for index in range(cutoff_index + 1 if self.use_history else 0):
            if self.is_quiet_move(ply, index):
                action = self.moves[ply][index]
                target = MAX_HISTORY if index == cutoff_index else -MAX_HISTORY
                self.history[seat][action] += (target - self.history[seat][action]) * step // MAX_HISTORY
