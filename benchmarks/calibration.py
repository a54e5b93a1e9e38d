"""Coverage of Elo intervals and false separations, by simulation: python benchmarks/calibration.py"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from arena.analysis import compute_ratings

RUN_COUNT = 500
ROUND_COUNT = 10


class Scenario(NamedTuple):
    elo: tuple[float, ...]
    """The true ratings. The first two are equal."""
    seat_count: int = 2
    seat_advantage: float = 0
    deterministic_count: int = 0
    round_count: int = ROUND_COUNT


SCENARIOS = {
    "two equal agents": Scenario((0, 0)),
    "four agents": Scenario((0, 0, 200, -200), seat_advantage=50),
    "three of four deterministic": Scenario((0, 0, 150, -150), deterministic_count=3),
    "the same, 100 rounds": Scenario((0, 0, 150, -150), deterministic_count=3, round_count=100),
    "first seat wins 97%": Scenario((0, 0, 0, -900), seat_advantage=600),
    "three seats": Scenario((0, 0, 150, -150), seat_count=3),
}


def simulate_games(scenario: Scenario, rng: np.random.Generator) -> pd.DataFrame:
    """Sample `RUN_COUNT` round robins, each under its own game name. Rewards follow Plackett-Luce."""
    seat_count = scenario.seat_count
    lineups = np.array(list(combinations(range(len(scenario.elo)), seat_count)))
    shape = (RUN_COUNT, len(lineups), scenario.round_count, seat_count, seat_count)
    runs, lineup_ids, rounds, rotations, seats = np.indices(shape)
    agents = lineups[lineup_ids, (seats + rotations) % seat_count]
    is_deterministic = agents.max(axis=-1, keepdims=True) < scenario.deterministic_count
    noise = rng.gumbel(size=shape) * 400 / np.log(10)
    noise = np.where(is_deterministic, noise[:, :, :1], noise)
    rewards = np.array(scenario.elo)[agents] + scenario.seat_advantage * (seats == 0) + noise
    opponents = (2**agents).sum(axis=-1, keepdims=True) - 2**agents
    columns = {
        "game_id": np.arange(agents.size) // seat_count,
        "game": runs.astype(str),
        "agent": (2**agents).astype(str),
        "opponent": opponents.astype(str),
        "seat": seats,
        "seed": rounds,
        "reward": rewards,
        "outcome": np.where(rewards == rewards.max(axis=-1, keepdims=True), "win", "loss"),
        "fingerprint": rounds * ~is_deterministic,
    }
    games = pd.DataFrame({name: values.ravel() for name, values in columns.items()})
    return games.assign(termination="finished", nodes=0, counted=0, seconds=0.0, decisions=1)


if __name__ == "__main__":
    for name, scenario in SCENARIOS.items():
        ratings = compute_ratings(simulate_games(scenario, np.random.default_rng(0)))
        true_elo = {str(2**index): elo - np.mean(scenario.elo) for index, elo in enumerate(scenario.elo)}
        coverage = ratings["agent"].map(true_elo).between(ratings["elo_low"], ratings["elo_high"]).mean()
        equal_agents = ratings[ratings["agent"].map(true_elo) == true_elo["1"]]
        separation_rate = (equal_agents.groupby("game")["rank"].nunique() > 1).mean()
        print(f"{name}: coverage {coverage:.1%}, equal agents separated {separation_rate:.1%}", flush=True)
