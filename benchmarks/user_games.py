"""Games in plain Python, compiled against interpreted: python benchmarks/user_games.py [FILE ...]"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import measure_rate, pin_to_one_core, print_comparison, sample_openings

import arena

DEFAULT_GAMES = ["kalah", "checkers", "gomoku", *sorted(Path(__file__).parent.glob("plain_games/*.py"))]


def create_workload(agent, game, states):
    return lambda: sum(agent.decide(game, state).nodes for state in states)


def benchmark_search(spec):
    game, agent = arena.make_game(str(spec)), arena.make_agent("alphabeta:nodes=5000")
    states = [state for _, state in sample_openings(game, 3, 4)]
    compiled, interpreted = (create_workload(agent, each, states) for each in (game, game.interpreted()))
    assert compiled() == interpreted()
    label = f"Alpha-beta on {Path(spec).name}, against interpreted"
    print_comparison(label, measure_rate(compiled), measure_rate(interpreted), "nodes/s")


def measure_compile_seconds(spec):
    """Compile in a new process with an empty cache, since a process reuses its kernels."""
    source = (
        "import sys, time, arena; game, agent = arena.make_game(sys.argv[1]), arena.make_agent('alphabeta');"
        "start = time.process_time(); agent.prepare(game); print(time.process_time() - start)"
    )
    with tempfile.TemporaryDirectory() as cache_directory:
        environment = os.environ | {"ARENA_CACHE_DIR": cache_directory}
        return float(subprocess.check_output([sys.executable, "-c", source, spec], env=environment))


def benchmark_compilation():
    large, small = (measure_compile_seconds(f"gomoku:size={size}") for size in (19, 9))
    print_comparison(
        "Compiling alpha-beta for Gomoku 19 x 19, against 9 x 9", 1000 * large, 1000 * small, "ms"
    )


if __name__ == "__main__":
    pin_to_one_core()
    for game_spec in sys.argv[1:] or DEFAULT_GAMES:
        benchmark_search(game_spec)
    benchmark_compilation()
