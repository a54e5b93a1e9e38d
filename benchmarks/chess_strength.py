"""Alpha-beta against Stockfish at a limited strength: python benchmarks/chess_strength.py ELO [GAMES]

Both sides have 0.1 s a move, and each opening is played with both colours. Stockfish must be on PATH or in
/usr/games. Set ARENA_STRENGTH_OUT to a new directory to keep the run.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from arena.games.chess.endings import ENDING_NAMES

import arena
from arena.analysis.sprt import compute_expected_score, estimate_elo

MOVE_SECONDS = 0.1
WIN_CENTIPAWNS = 700
"""A game is adjudicated when both sides report such a lead."""
OPENINGS = [
    "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6",
    "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6",
    "e4 e5 Nf3 Nc6 d4 exd4 Nxd4 Nf6",
    "e4 e5 Nf3 Nf6 Nxe5 d6 Nf3 Nxe4",
    "e4 e5 Nc3 Nf6 g3 d5 exd5 Nxd5",
    "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6",
    "e4 c5 Nf3 e6 d4 cxd4 Nxd4 Nc6",
    "e4 c5 Nc3 Nc6 g3 g6 Bg2 Bg7",
    "e4 c5 c3 d5 exd5 Qxd5 d4 Nf6",
    "e4 e6 d4 d5 Nc3 Nf6 Bg5 Be7",
    "e4 e6 d4 d5 e5 c5 c3 Nc6",
    "e4 c6 d4 d5 Nc3 dxe4 Nxe4 Bf5",
    "e4 d5 exd5 Qxd5 Nc3 Qa5 d4 Nf6",
    "e4 d6 d4 Nf6 Nc3 g6 Nf3 Bg7",
    "d4 d5 c4 e6 Nc3 Nf6 Bg5 Be7",
    "d4 d5 c4 c6 Nf3 Nf6 Nc3 dxc4",
    "d4 d5 c4 dxc4 Nf3 Nf6 e3 e6",
    "d4 d5 Bf4 Nf6 e3 c5 c3 Nc6",
    "d4 Nf6 c4 e6 Nc3 Bb4 e3 O-O",
    "d4 Nf6 c4 e6 Nf3 b6 g3 Bb7",
    "d4 Nf6 c4 g6 Nc3 Bg7 e4 d6",
    "d4 Nf6 c4 g6 Nc3 d5 cxd5 Nxd5",
    "d4 f5 g3 Nf6 Bg2 e6 Nf3 d5",
    "c4 e5 Nc3 Nf6 Nf3 Nc6 g3 d5",
    "Nf3 d5 g3 Nf6 Bg2 c6 O-O Bg4",
]


def print_summary(results, elo):
    rows = results.games[results.games["agent"] == "alphabeta"]
    half_points = (rows["reward"] + 1).groupby(rows["round"]).sum().astype(int)
    difference, margin = estimate_elo(np.bincount(half_points, minlength=5).tolist())
    lower, upper = (compute_expected_score(difference + sign * margin) for sign in (-1, 1))
    record = ", ".join(
        f"{(rows['reward'] == reward).sum()} {label}"
        for reward, label in ((1, "won"), (0, "drawn"), (-1, "lost"))
    )
    print(f"against UCI_Elo {elo}: scored {(rows['reward'].mean() + 1) / 2:.1%} ({record})")
    print(f"95% interval over pairs: {lower:.1%} to {upper:.1%}, or {difference:+.0f} +/- {margin:.0f} Elo")
    endings = [ENDING_NAMES.get(replay.states[-1].ending, "-") for replay in results.replays(rows["game_id"])]
    print(
        rows.assign(ending=endings)
        .groupby(["termination", "ending", "outcome"], observed=True)
        .size()
        .to_string()
    )


def main(elo, game_count):
    command = shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")
    if command is None:
        sys.exit("stockfish is neither on PATH nor in /usr/games")
    strength_options = f"option.UCI_LimitStrength=true,option.UCI_Elo={elo}"
    agents = {
        "alphabeta": f"alphabeta:time={MOVE_SECONDS}",
        "stockfish": f"uci:command={command},time={MOVE_SECONDS},{strength_options}",
    }
    with tempfile.TemporaryDirectory() as directory:
        output_directory = os.environ.get("ARENA_STRENGTH_OUT", Path(directory, "run"))
        rounds = (game_count + 1) // 2
        settings = {"rounds": rounds, "openings": OPENINGS, "win_value": WIN_CENTIPAWNS}
        print_summary(arena.run("chess", agents, out=output_directory, **settings), elo)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 200)
