"""Textbook alpha-beta. It needs no node counter, because Arena counts the calls of `play`.

arena run -g tictactoe examples/textbook_alphabeta.py:depth=9 random
"""

from math import inf

import arena

WIN_VALUE = 1000


class TextbookAlphaBeta:
    """For games without chance. It ignores the game's weights and sums the features."""

    def __init__(self, depth=4):
        self.depth = depth

    def act(self, turn):
        self.game, self.seat = turn.game, turn.player
        value, action = self.search(turn.state, self.depth, -inf, inf)
        return arena.Decision(action, value=value, depth=self.depth)

    def search(self, state, depth, alpha, beta):
        game = self.game
        if game.is_over(state):
            return game.reward(state, self.seat) * (WIN_VALUE + depth), None  # A faster win scores higher.
        if depth == 0:
            return sum(game.features(state, self.seat)), None
        maximising, best_action = game.player(state) == self.seat, None
        for action in game.actions(state):
            value, _ = self.search(game.play(state, action), depth - 1, alpha, beta)
            if maximising and value > alpha:
                alpha, best_action = value, action
            elif not maximising and value < beta:
                beta, best_action = value, action
            if alpha >= beta:
                break
        return alpha if maximising else beta, best_action
