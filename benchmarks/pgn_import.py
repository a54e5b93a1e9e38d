"""Importing a PGN file as a run, against python-chess's `read_game`, in CPU time.

Usage: python benchmarks/pgn_import.py [GAME_COUNT]
"""

import random
import resource
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import chess.pgn
from timing import pin_to_one_core, print_comparison

import arena

DISTINCT_GAME_COUNT = 300
PLAYER_COUNT = 1000
PEER_GAME_COUNT = 3000
"""python-chess reads only this many games, since its rate does not depend on the file's length."""


def create_movetext(rng):
    """Random moves, for about as long as a human game."""
    board, ply_count = chess.Board(), rng.randrange(40, 121)
    while board.ply() < ply_count and not board.is_game_over():
        board.push(rng.choice(list(board.legal_moves)))
    if board.is_game_over():  # The result is random, and must not contradict the board.
        board.pop()
    exporter = chess.pgn.StringExporter(headers=False)
    return chess.pgn.Game.from_board(board).accept(exporter).removesuffix(board.result())


def write_games(path, movetexts, game_count, rng):
    with path.open("w") as file:
        for movetext in islice(cycle(movetexts), game_count):
            white, black = rng.sample(range(PLAYER_COUNT), 2)
            result = rng.choice(["1-0", "1/2-1/2", "0-1"])
            tags = {"Event": "Benchmark", "Site": "?", "Date": "????.??.??", "Round": "?"}
            tags |= {"White": f"p{white}", "Black": f"p{black}", "Result": result}
            tags |= {"WhiteElo": 1500 + white, "BlackElo": 1500 + black}
            file.writelines(f'[{name} "{value}"]\n' for name, value in tags.items())
            file.write(f"\n{movetext}{result}\n\n")


def measure_python_chess(path):
    start_time = time.process_time()
    with path.open() as file:
        game_count = sum(1 for _ in islice(iter(lambda: chess.pgn.read_game(file), None), PEER_GAME_COUNT))
    return game_count / (time.process_time() - start_time)


def main(max_game_count=100_000):
    pin_to_one_core()
    rng = random.Random(0)
    movetexts = [create_movetext(rng) for _ in range(DISTINCT_GAME_COUNT)]
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "games.pgn")
        write_games(path, movetexts, 10, rng)
        arena.import_games(path, Path(directory, "warm-up"))
        for game_count in (max_game_count // 5, max_game_count):
            write_games(path, movetexts, game_count, rng)
            start_time = time.process_time()
            results = arena.import_games(path, Path(directory, str(game_count)), progress=False)
            rate = game_count / (time.process_time() - start_time)
            assert results.archive.game_count == game_count
            print_comparison(f"{game_count:,} games", rate, measure_python_chess(path), "games/s")
            print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
