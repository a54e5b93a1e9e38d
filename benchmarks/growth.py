"""How a tournament's time and memory grow with its rounds and entrants.

Usage: python benchmarks/growth.py [swiss_rounds | swiss_pairing | gauntlet | round_robin [AGENT_COUNT]]
"""

import resource
import subprocess
import sys
import tempfile
from time import process_time

import numpy as np
import pandas as pd

import arena
from arena.tournament.scheduling.format import Stage, TournamentPlan
from arena.tournament.scheduling.swiss import Swiss

DEFAULT_COMMANDS = ["swiss_rounds", "swiss_pairing", "gauntlet", "round_robin 1000", "round_robin 2000"]


def time_run(agent_count: int, rounds: int, tournament_format: str) -> float:
    """The CPU seconds of a whole run of random agents, with its standings."""
    agents = [f"agent{index}=random" for index in range(agent_count)]
    with tempfile.TemporaryDirectory() as directory:
        start_time = process_time()
        arena.run("tictactoe", agents, rounds=rounds, format=tournament_format, workers=1, out=directory)
        return process_time() - start_time


def measure_swiss_rounds() -> None:
    time_run(8, 1, "swiss")
    for rounds in (100, 400, 1600):
        print(f"Swiss of 8 agents, {rounds} rounds: {time_run(8, rounds, 'swiss'):.2f} s")


def measure_swiss_pairing(agent_count: int = 1000, round_count: int = 100) -> None:
    names, rng = [f"agent{index}" for index in range(agent_count)], np.random.default_rng(0)
    plan = TournamentPlan(0, ["game"], [2], names, [Stage(agent_count, round_count)])
    columns = ["game", "agent", "opponent", "outcome"]
    outcomes, durations, start_time = pd.DataFrame(columns=columns), [], process_time()

    def read_outcomes() -> pd.DataFrame:
        return outcomes

    for paired_rounds in Swiss().iterate_rounds(plan, read_outcomes):
        durations.append(process_time() - start_time)
        pairs = [rng.permutation(pairing.agent_indices) for pairing in paired_rounds.pairings]
        rows = [("game", names[winner], names[loser], "win") for winner, loser in pairs]
        rows += [("game", names[loser], names[winner], "loss") for winner, loser in pairs]
        outcomes = pd.DataFrame(rows, columns=columns)
        start_time = process_time()
    print(
        f"Pairing {agent_count} Swiss entrants: {max(durations):.3f} s in the slowest of {round_count} rounds"
    )


def measure_memory(tournament_format: str, agent_count: int) -> None:
    seconds = time_run(agent_count, 1, tournament_format)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{tournament_format} of {agent_count} agents: {seconds:.1f} s, peak {megabytes:.0f} MB")


def main() -> None:
    match sys.argv[1:]:
        case []:  # Peak memory is measured per process.
            for command in DEFAULT_COMMANDS:
                subprocess.run([sys.executable, __file__, *command.split()], check=True)
        case ["swiss_rounds"]:
            measure_swiss_rounds()
        case ["swiss_pairing"]:
            measure_swiss_pairing()
        case ["gauntlet"]:
            measure_memory("gauntlet", 2001)
        case ["round_robin", *counts]:
            measure_memory("round-robin", int(counts[0]) if counts else 1000)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
