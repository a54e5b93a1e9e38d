"""The runner's own CPU time for a move between two engines, against python-chess's engine module.

Stockfish searches one node on both sides. After each of Arena's batches, python-chess plays the same
openings, so that both meet the same load. The first batch, which starts the engines, is not counted.
"""

import os
import shutil
import time

import chess
import chess.engine
from timing import print_comparison

import arena

STOCKFISH = shutil.which("stockfish", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
OPENING_PLIES = 4


def play_with_python_chess(engines, opening):
    """Play one game with Arena's draw rules, and return the number of the engines' moves."""
    board, game_key = chess.Board(), object()
    for move in opening:
        board.push_uci(move)
    while not (board.is_game_over() or board.halfmove_clock >= 100 or board.is_repetition()):
        board.push(engines[board.turn].play(board, chess.engine.Limit(nodes=1), game=game_key).move)
    return board.ply() - len(opening)


def compare_runners(engines, round_count):
    """Return the moves for each second of CPU time, over all threads, of Arena and of python-chess."""
    game, samples, resume_time = arena.make_game("chess"), [], time.process_time()

    def replay_batch(batch):
        nonlocal resume_time
        arena_seconds = time.process_time() - resume_time
        moves = batch.moves.to_pandas()
        openings = list(moves[moves["ply"] < OPENING_PLIES].groupby("game_id")["action"].agg(list))
        start_time = time.process_time()
        peer_count = sum(
            play_with_python_chess(engines, list(map(game.action_name, actions))) for actions in openings
        )
        resume_time = time.process_time()
        arena_count = len(moves) - OPENING_PLIES * len(openings)
        samples.append((arena_count, arena_seconds, peer_count, resume_time - start_time))

    agents = dict.fromkeys("ab", f"uci:command={STOCKFISH},nodes=1,option.Hash=1")
    settings = {"opening": OPENING_PLIES, "seed": 0, "workers": 1, "progress": False}
    results = arena.run("chess", agents, rounds=round_count, stop=replay_batch, **settings)
    assert set(results.games["termination"]) == {"finished"}
    arena_count, arena_seconds, peer_count, peer_seconds = map(sum, zip(*samples[1:], strict=True))
    return arena_count / arena_seconds, peer_count / peer_seconds


def main(round_count=100):
    popen_uci = chess.engine.SimpleEngine.popen_uci
    with popen_uci(STOCKFISH) as black, popen_uci(STOCKFISH) as white:
        for engine in (black, white):
            engine.configure({"Hash": 1})
        arena_rate, peer_rate = compare_runners((black, white), round_count)
    print_comparison("Stockfish at one node, against python-chess", arena_rate, peer_rate, "moves/s")
    print(f"CPU time for a move: {1e6 / arena_rate:.0f} µs against {1e6 / peer_rate:.0f} µs")


if __name__ == "__main__":
    main()
