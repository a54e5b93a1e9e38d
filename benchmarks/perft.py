"""Chess perft against rust-chess, with the last ply counted and not played: python benchmarks/perft.py"""

import time
from functools import partial

import rust_chess
from timing import measure_rate, pin_to_one_core, print_comparison

import arena

POSITIONS = {
    "the start": ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 5),
    "Kiwipete": ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 4),
}


def run_baseline_perft(board, depth):
    moves = board.generate_legal_moves()
    if depth == 1:
        return len(moves)
    count = 0
    for move in moves:
        count += run_baseline_perft(board.make_move_new(move, False), depth - 1)
    return count


def benchmark_perft(name, fen, depth):
    game = arena.make_game("chess")
    workloads = (
        partial(arena.run_perft, game, game.parse_state(fen), depth),
        lambda: run_baseline_perft(rust_chess.Board(fen, rust_chess.RepetitionDetectionMode.NONE), depth),
    )
    assert workloads[0]() == workloads[1]()
    rates = [measure_rate(workload, clock=time.process_time) for workload in workloads]
    print_comparison(f"Perft, {name}, depth {depth}, against rust-chess", *rates, "leaves/s")


if __name__ == "__main__":
    pin_to_one_core()
    for name, (fen, depth) in POSITIONS.items():
        benchmark_perft(name, fen, depth)
