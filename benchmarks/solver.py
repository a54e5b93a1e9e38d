"""Connect Four scores against BitBully's, and Othello endgames: python benchmarks/solver.py [COUNT]

ARENA_REFERENCE_DATA names the directory of public test positions. COUNT limits the positions
taken from each Connect Four test set. Every score is checked.
"""

import sys
from time import perf_counter

import bitbully
from timing import get_reference_path, pin_to_one_core, print_comparison

import arena
from arena.core.notation import play_move_sequence


def benchmark_connect4(max_positions):
    game, solver = arena.make_game("connect4"), arena.make_agent("solver")
    baseline = bitbully.BitBully(opening_book=None)
    solver.decide(game, play_move_sequence(game, "4444443333", one_based=True))
    arena_total = baseline_total = position_count = 0
    for name in ("L3_R1", "L2_R1", "L2_R2", "L1_R1", "L1_R2"):
        lines = get_reference_path(f"connect4/Test_{name}").read_text().splitlines()[:max_positions]
        problems = [
            ("".join(str(int(move) - 1) for move in moves), int(score))
            for moves, score in map(str.split, lines)
        ]
        arena_seconds = baseline_seconds = nodes = 0
        for moves, score in problems:
            state = play_move_sequence(game, ",".join(moves))
            # Each decision starts with an empty transposition table, and also finds a best move.
            start_time = perf_counter()
            decision = solver.decide(game, state)
            arena_seconds, nodes = arena_seconds + perf_counter() - start_time, nodes + decision.nodes
            assert decision.value == score
        for moves, score in problems:
            board = bitbully.Board(moves)
            baseline.reset_transposition_table()
            start_time = perf_counter()
            baseline_score = baseline.mtdf(board)
            baseline_seconds += perf_counter() - start_time
            assert baseline_score == score
        label = f"Connect Four {name}, {nodes // len(lines):,} nodes per position"
        print_comparison(label, len(lines) / arena_seconds, len(lines) / baseline_seconds, "solved/s")
        arena_total, baseline_total = arena_total + arena_seconds, baseline_total + baseline_seconds
        position_count += len(lines)
    label = "Connect Four, the five sets together"
    print_comparison(label, position_count / arena_total, position_count / baseline_total, "solved/s")


def benchmark_othello():
    game, solver = arena.make_game("othello"), arena.make_agent("solver")
    solver.prepare(game)
    lines = get_reference_path("othello/fforum-1-19.obf").read_text().split("\n")
    start_time = perf_counter()
    for line in filter(str.strip, lines):
        side, best = line[65], line.split(";")[1]
        mover, opponent = (
            sum(1 << i for i in range(64) if line[i] == mark) for mark in ("XO" if side == "X" else "OX")
        )
        state = game.position(mover, opponent, "XO".index(side))
        assert solver.decide(game, state).value == int(best.split(":")[1])
    print(f"Othello endgames 1 to 19: all exact in {perf_counter() - start_time:.2f} s")


if __name__ == "__main__":
    pin_to_one_core()
    benchmark_connect4(int(sys.argv[1]) if len(sys.argv) > 1 else None)
    benchmark_othello()
