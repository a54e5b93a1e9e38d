"""Standings and ratings against reading the table with pandas: python benchmarks/analysis.py"""

import tempfile

import pandas as pd
from timing import measure_rate, pin_to_one_core

import arena

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        game_count = len(arena.run("tictactoe", ["random"] * 100, rounds=101, out=directory).games) // 2
        pin_to_one_core()
        read_seconds = 1 / measure_rate(lambda: bool(len(pd.read_parquet(f"{directory}/games.parquet"))))
        analysis_seconds = 1 / measure_rate(
            lambda: bool(len((results := arena.load(directory)).standings()) + len(results.ratings()))
        )
        print(
            f"{game_count:,} games, 100 agents: {analysis_seconds:.2f} s against {read_seconds:.2f} s, "
            f"{analysis_seconds / read_seconds:.1f}x"
        )
        print(f"Report size: {arena.load(directory).report().stat().st_size / 1e6:.2f} MB")
