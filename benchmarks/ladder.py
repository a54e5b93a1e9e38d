"""Compares a ladder with a round-robin on synthetic outcomes: rank accuracy, and the coverage of intervals.

Usage: python benchmarks/ladder.py [TRIAL_COUNT]
"""

import sys
from math import inf

import numpy as np
import pandas as pd

from arena.analysis import compute_ratings
from arena.tournament.scheduling import FORMATS
from arena.tournament.scheduling.format import LadderState, Stage, TournamentPlan

ENTRANT_COUNT = 100
SEAT_ADVANTAGE = 30
SCENARIOS = [(400, 10), (400, 1), (200, 10)]
"""The standard deviation of the true ratings, in Elo, and the number of rounds of the round-robin."""


def simulate_games(
    plan: TournamentPlan, format_name: str, true_elo: np.ndarray, max_game_count: float = inf
) -> pd.DataFrame:
    """Return the `games` table of the format's whole rounds that fit in `max_game_count`."""
    rng, names, game_count = np.random.default_rng(plan.seed), np.array(plan.agent_names), 0
    tables = [pd.DataFrame(columns=["game", "agent", "opponent", "outcome", "round", "seat", "fingerprint"])]
    for pairings, rounds in FORMATS[format_name].iterate_rounds(plan, lambda: tables[-1]):
        pairs = np.tile([pairing.agent_indices for pairing in pairings], (len(rounds), 1))
        firsts, seconds = np.concatenate([pairs, pairs[:, ::-1]]).T
        if (game_count := game_count + len(firsts)) > max_game_count:
            break
        leads = true_elo[firsts] - true_elo[seconds] + SEAT_ADVANTAGE
        is_won = rng.random(len(leads)) < 1 / (1 + 10 ** (-leads / 400))
        columns = {
            "game": "game",
            "round": rounds[-1],
            "seed": np.tile(rng.integers(2**53, size=len(pairs)), 4),
            "seat": np.repeat([0, 1], len(leads)),
            "agent": names[np.append(firsts, seconds)],
            "opponent": names[np.append(seconds, firsts)],
            "outcome": np.where(np.append(is_won, ~is_won), "win", "loss"),
            "fingerprint": np.tile(rng.integers(2**62, size=len(leads)), 2),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables[1:], ignore_index=True).assign(nodes=0, counted=0, seconds=0.0, decisions=0)


def measure_ratings(games: pd.DataFrame, names: list[str], true_elo: np.ndarray) -> dict[str, float]:
    """Return the game count, the percentage of misordered pairs, and that of intervals that cover."""
    ratings = compute_ratings(games).set_index("agent").loc[names]
    elo, centred = ratings["elo"].to_numpy(), true_elo - true_elo.mean()
    is_misordered = (elo[:, None] - elo) * (centred[:, None] - centred) < 0
    return {
        "games": len(games) / 2,
        "misordered": 100 * is_misordered.sum() / (len(names) * (len(names) - 1)),
        "covered": 100 * ((ratings["elo_low"] <= centred) & (centred <= ratings["elo_high"])).mean(),
    }


def run_trial(entrant_count: int, spread: float, round_count: int, seed: int) -> pd.DataFrame:
    """Measure a round-robin, and a ladder that is stopped at half of its games."""
    true_elo = np.random.default_rng([seed, 1]).normal(0, spread, entrant_count)
    names = [f"agent{index}" for index in range(entrant_count)]
    ladder = LadderState(precision=10, versions={name: [index] for index, name in enumerate(names)})
    plan = TournamentPlan(seed, ["game"], [2], names, [Stage(entrant_count, round_count)], ladder=ladder)
    half_count = round_count * entrant_count * (entrant_count - 1) / 2
    tables = {
        "round-robin": simulate_games(plan, "round-robin", true_elo),
        "ladder": simulate_games(plan, "ladder", true_elo, half_count),
    }
    return pd.DataFrame({name: measure_ratings(games, names, true_elo) for name, games in tables.items()}).T


def main() -> None:
    trial_count = int(sys.argv[1]) if len(sys.argv) > 1 else 30
    for spread, round_count in SCENARIOS:
        trials = pd.concat(run_trial(ENTRANT_COUNT, spread, round_count, seed) for seed in range(trial_count))
        print(f"\nSpread {spread} Elo, {round_count} rounds, {trial_count} trials")
        print(trials.groupby(level=0).agg(["mean", "sem"]).round(2).to_string(), flush=True)


if __name__ == "__main__":
    main()
