"""Compares random chess games with python-chess: python benchmarks/chess_agreement.py [GAMES]

Every position must agree on the legal moves, the SAN of the move played and whether the game has ended.
"""

import random
import sys
from collections import Counter

import chess
from arena.games.chess.endings import ENDING_NAMES

import arena


def find_expected_ending(board, has_moves):
    if board.is_insufficient_material():
        return "insufficient material"
    if not has_moves:
        return "checkmate" if board.is_check() else "stalemate"
    if board.is_fifty_moves():
        return "the fifty-move rule"
    return "threefold repetition" if board.is_repetition(3) else None


def compare_game(game, seed):
    """Return the ending and the length of one random game."""
    rng, board, state = random.Random(seed), chess.Board(), game.initial()
    while True:
        moves = {move.uci(): move for move in board.legal_moves}
        ending = find_expected_ending(board, bool(moves))
        assert ENDING_NAMES.get(state.ending) == ending, (seed, board.fen())
        if ending:
            assert game.format_state(state) == board.fen(), (seed, board.fen())
            return ending, board.ply()
        actions = list(game.actions(state))
        assert sorted(map(game.action_name, actions)) == sorted(moves), (seed, board.fen())
        action = rng.choice(actions)
        san = board.san_and_push(moves[game.action_name(action)])
        assert (game.format_move(state, action), game.parse_move(state, san)) == (san, action), (seed, san)
        state = game.play(state, action)


if __name__ == "__main__":
    game_count, game = int(sys.argv[1]) if sys.argv[1:] else 2000, arena.make_game("chess")
    endings, lengths = zip(*(compare_game(game, seed) for seed in range(game_count)), strict=True)
    print(f"{game_count:,} games and {sum(lengths):,} moves agree: {dict(Counter(endings))}")
