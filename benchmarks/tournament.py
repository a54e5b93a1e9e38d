"""Tournament throughput and memory: python benchmarks/tournament.py [workers|isolated|recorded|size ...]"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from timing import compare_workloads, measure_rate, pin_to_one_core, print_comparison

import arena

FIVE_LINE_SOURCE = (Path(__file__).parents[1] / "examples/five_lines.py").read_text()
FORKED_SOURCE = f"import os\n{FIVE_LINE_SOURCE}"  # No longer provably stateless.


def run_tournament(games, agents, **settings):
    """Run a tournament and return its game count and move count."""
    with tempfile.TemporaryDirectory() as directory:
        games = arena.run(games, agents, out=directory, progress=False, **settings).games
        return len(games) // 2, games["plies"].sum() // 2


def measure_file_agents(source, agent_count, rounds):
    """Return the moves per second of a tournament among `agent_count` files that hold `source`."""
    with tempfile.TemporaryDirectory() as directory:
        for index in range(agent_count):
            Path(directory, f"bot{index}.py").write_text(source)
        return measure_rate(
            lambda: run_tournament("connect4", [directory], rounds=rounds, workers=1)[1], repeats=1
        )


def play_pettingzoo_games(create_env):
    env, steps = create_env(), 0
    for seed in range(300):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            env.step(
                None if terminated or truncated else random.choice(observation["action_mask"].nonzero()[0])
            )
            steps += not terminated
    return steps


def benchmark_workers():
    agents = ["alphabeta:depth=10", "alphabeta:depth=11"]
    run_tournament("connect4", agents, rounds=1)
    serial_rate, parallel_rate = (
        measure_rate(lambda n=n: run_tournament("connect4", agents, rounds=200, workers=n)[0], repeats=1)
        for n in (1, 2)
    )
    print_comparison("Two workers against one, search-heavy", parallel_rate, serial_rate, "games/s")


def benchmark_isolated():
    from pettingzoo.classic import connect_four_v3

    two_agent_rate = measure_file_agents(FIVE_LINE_SOURCE, 2, rounds=2000)
    baseline_rate = measure_rate(lambda: play_pettingzoo_games(connect_four_v3.env))
    print_comparison(
        "Two isolated agents against PettingZoo's wrapped env", two_agent_rate, baseline_rate, "moves/s"
    )
    forked_rate = measure_file_agents(FORKED_SOURCE, 2, rounds=150)
    print_comparison("The same with a new process for each game", forked_rate, baseline_rate, "moves/s")
    forty_agent_rate = measure_file_agents(FIVE_LINE_SOURCE, 40, rounds=4)
    print_comparison(
        "Forty file agents against two, start-up included", forty_agent_rate, two_agent_rate, "moves/s"
    )


def benchmark_recorded():
    import pyspiel

    game = pyspiel.load_game("connect_four")

    def play_openspiel_games():
        for _ in range(20_000):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(random.choice(state.legal_actions()))
        return 20_000

    for rounds in (10_000, 100_000):
        compare_workloads(
            f"Random Connect Four, {2 * rounds:,} games, against OpenSpiel",
            lambda n=rounds: run_tournament("connect4", ["random", "random"], rounds=n, workers=1)[0],
            play_openspiel_games,
            "games/s",
        )


def benchmark_size():
    for rounds in (50_000, 500_000, 5_000_000):
        with tempfile.TemporaryDirectory() as directory:
            command = [*f"run -q -g tictactoe random random -r {rounds} -j 1 -o".split(), directory]
            start_time, peak_rss = time.perf_counter(), 0
            process = psutil.Popen([sys.executable, "-m", "arena", *command], stdout=subprocess.DEVNULL)
            while process.poll() is None:
                peak_rss = max(peak_rss, process.memory_info().rss)
                time.sleep(0.01)
            seconds = time.perf_counter() - start_time
            print(f"{2 * rounds:,} tic-tac-toe games: {seconds:.1f} s, {peak_rss >> 20} MB")


if __name__ == "__main__":
    for benchmark in (benchmark_workers, benchmark_isolated, benchmark_recorded, benchmark_size):
        if benchmark.__name__.removeprefix("benchmark_") in sys.argv or len(sys.argv) == 1:
            if benchmark is not benchmark_workers:
                pin_to_one_core()
            benchmark()
