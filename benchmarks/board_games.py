"""MCTS on the games with tuple boards against OpenSpiel's C++: python benchmarks/board_games.py"""

from playouts import benchmark_mcts
from timing import pin_to_one_core

BASELINE_NAMES = {"kalah": "mancala", "checkers": "checkers", "gomoku": "gomoku", "hex": "hex"}

if __name__ == "__main__":
    pin_to_one_core()
    for name, baseline_name in BASELINE_NAMES.items():
        benchmark_mcts(name, baseline_name)
