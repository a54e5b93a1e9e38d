"""A tournament of chasers that seek and that predict, from the same starts against the same evaders.

Usage: python benchmarks/steering.py [ROUND_COUNT]
"""

import sys
import tempfile

import pandas as pd

import arena

CHASERS = ("seek", "pursue")
EVADERS = ("dodger", "evade", "wander")


def play_tournament(evader: str, round_count: int) -> pd.DataFrame:
    """Return the percentage `caught` and the evader's `moves`, by start (rows) and by chaser (columns)."""
    chasers = {name: f"characters:chaser={name}" for name in CHASERS}
    with tempfile.TemporaryDirectory() as directory:
        games = arena.run(
            "pursuit",
            chasers,
            baselines={"evader": f"characters:evader={evader}"},
            seat=0,
            rounds=round_count,
            workers=1,
            out=directory,
        ).games.query("seat == 0")
    games = games.assign(caught=100 * (games["outcome"] == "win"), moves=-games["score"])
    return games.pivot(index="seed", columns="agent", values=["caught", "moves"])


def format_comparison(values: pd.DataFrame) -> str:
    """Return the table cells of both means, and of their paired difference with its 95% interval."""
    differences = values["pursue"] - values["seek"]
    mean, margin = differences.mean(), 1.96 * differences.sem()
    return (
        f"{values['seek'].mean():.1f} | {values['pursue'].mean():.1f} | "
        f"{mean:+.1f} ({mean - margin:+.1f} to {mean + margin:+.1f})"
    )


if __name__ == "__main__":
    for evader in EVADERS:
        table = play_tournament(evader, int(sys.argv[1]) if len(sys.argv) > 1 else 200)
        print(f"| `{evader}` | {format_comparison(table['caught'])} | {format_comparison(table['moves'])} |")
