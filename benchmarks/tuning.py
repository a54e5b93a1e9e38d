"""Tuning from all-zero weights, against baseline weights: python benchmarks/tuning.py [SEED...]"""

import sys
import tempfile
import time
from pathlib import Path

import arena
from arena.learning import tune

# The chase's defaults are the result of seed 0, so its baseline is the best set found without the tuner.
UNTUNED_CHASE = (
    "alphabeta:weights.score=1,weights.food=20,weights.food_distance=-0.2,weights.ghost_distance=0.02,"
    "weights.pack_distance=0.005,weights.scared_ghosts=0,weights.trapped=-300"
)
BASELINES = {"connect4": "alphabeta", "othello": "alphabeta", "chase": UNTUNED_CHASE}


def measure_tuning(game: str, seed: int, directory: Path) -> tuple[float, float]:
    """Tune once, print the result, and return the score against the baseline and the tuning seconds."""
    start_time = time.perf_counter()
    tuning = tune(game, directory / "weights.json", start="zero", seed=seed, progress=False)
    seconds = time.perf_counter() - start_time
    agents = {"tuned": arena.make_agent("alphabeta", weights=tuning.weights), "baseline": BASELINES[game]}
    results = arena.run(game, agents, rounds=1000, opening=8, out=directory / "run", progress=False)
    row = results.standings().set_index("agent").loc["tuned"]
    score, low, high = row[["score_rate", "score_rate_low", "score_rate_high"]]
    print(f"{game}, seed {seed}: {score:.1%} ({low:.1%} to {high:.1%}), {seconds:.0f} s", flush=True)
    return score, seconds


if __name__ == "__main__":
    for game in BASELINES:
        measurements = []
        for seed in map(int, sys.argv[1:] or range(3)):
            with tempfile.TemporaryDirectory() as directory:
                measurements.append(measure_tuning(game, seed, Path(directory)))
        scores, seconds = zip(*measurements, strict=True)
        print(f"{game}: {min(scores):.1%} to {max(scores):.1%}, {min(seconds):.0f} s to {max(seconds):.0f} s")
