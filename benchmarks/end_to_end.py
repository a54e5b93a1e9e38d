"""End-to-end timings: python benchmarks/end_to_end.py [commands|uncompiled|overrun|cold ...]

Commands are timed from process start, with a warm compilation cache. `cold` times the first `arena run`,
on every core, beside the Arena that the interpreter ``BASELINE_PYTHON`` imports.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from functools import partial
from time import perf_counter

from timing import compare_workloads, pin_to_one_core, sample_openings

import arena

ROUNDS = 50
BASELINE_ROUNDS = 5
"""OpenSpiel's samples are about as long as Arena's, and exclude its start-up."""


def run_python(*arguments):
    with tempfile.TemporaryDirectory() as directory:
        subprocess.run([sys.executable, *arguments], cwd=directory, check=True, stdout=subprocess.DEVNULL)
    return 1


def run_openspiel_tournament():
    """Play the same tournament on OpenSpiel, with a constant evaluation for its alpha-beta."""
    import random

    import pyspiel
    from open_spiel.python.algorithms import minimax

    game = pyspiel.load_game("connect_four")
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 0), 2.0, 1000, 1000, True, 0, False)

    def create_alphabeta(depth):
        return lambda state: minimax.alpha_beta_search(
            game, state, lambda _: 0, depth, state.current_player()
        )[1]

    players = [
        lambda state: random.choice(state.legal_actions()),
        create_alphabeta(4),
        create_alphabeta(6),
        bot.step,
    ]
    for _, seats in itertools.product(range(BASELINE_ROUNDS), itertools.permutations(players, 2)):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(seats[state.current_player()](state))
    return BASELINE_ROUNDS


def benchmark_commands():
    agents = ["random", "alphabeta:depth=4", "alphabeta:depth=6", "mcts:simulations=1000"]
    tournament = ["-m", "arena", "run", "-q", "-g", "connect4", *agents, "-r", str(ROUNDS)]
    label = "Connect Four tournament, against OpenSpiel"
    compare_workloads(label, lambda: ROUNDS * run_python(*tournament), run_openspiel_tournament, "rounds/s")
    one_round = ["run", "-q", "-g", "tictactoe", "random", "alphabeta", "-r", "1"]
    for arguments, imports in ((["--help"], "gymnasium"), (one_round, "numba, pandas")):
        compare_workloads(
            f"arena {arguments[0]}, against importing {imports}",
            partial(run_python, "-m", "arena", *arguments),
            partial(run_python, "-c", f"import {imports}"),
            "runs/s",
        )


class PlainConnect4(arena.Game):
    """Connect Four in unoptimised Python, on a tuple of columns."""

    action_count = 7

    def initial(self):
        return ((),) * 7, 0, False

    def player(self, state):
        return state[1]

    def actions(self, state):
        return [column for column in range(7) if len(state[0][column]) < 6]

    def play(self, state, action):
        columns, seat, _ = state
        columns = (*columns[:action], (*columns[action], seat), *columns[action + 1 :])
        return (
            columns,
            1 - seat,
            any(
                self.count_in_line(columns, action, *direction) >= 4
                for direction in ((1, 0), (0, 1), (1, 1), (1, -1))
            ),
        )

    def count_in_line(self, columns, column, dx, dy):
        length, row = 1, len(columns[column]) - 1
        for sign in (1, -1):
            x, y = column + sign * dx, row + sign * dy
            while 0 <= x < 7 and 0 <= y < len(columns[x]) and columns[x][y] == columns[column][row]:
                length, x, y = length + 1, x + sign * dx, y + sign * dy
        return length

    def is_over(self, state):
        return state[2] or all(len(column) == 6 for column in state[0])

    def reward(self, state, seat):
        return state[2] * (-1 if seat == state[1] else 1)


def evaluate_centre(game, state, seat):
    return sum((3 - abs(x - 3)) * (2 * column.count(seat) - len(column)) for x, column in enumerate(state[0]))


def benchmark_uncompiled():
    from easyAI import Negamax, TwoPlayerGame

    game = PlainConnect4()

    class EasyAiGame(TwoPlayerGame):
        """The same rules, with `unmake_move` so that easyAI makes no deep copies."""

        def __init__(self, state):
            self.states, self.current_player = [state], 1

        def possible_moves(self):
            return game.actions(self.states[-1])

        def make_move(self, move):
            self.states.append(game.play(self.states[-1], move))

        def unmake_move(self, move):
            self.states.pop()

        def is_over(self):
            return game.is_over(self.states[-1])

        def scoring(self):
            state = self.states[-1]
            return -1000 if state[2] else evaluate_centre(game, state, state[1])

    states = [state for plies in (2, 5, 8, 11) for _, state in sample_openings(game, 8, plies)]
    for depth in (2, 4, 6):
        agent = arena.make_agent("alphabeta", depth=depth, evaluation=evaluate_centre)
        compare_workloads(
            f"A plain Python game to depth {depth}, against easyAI",
            lambda agent=agent: len([agent.decide(game, state) for state in states]),
            lambda depth=depth: len([Negamax(depth)(EasyAiGame(state)) for state in states]),
            "moves/s",
        )


def benchmark_overrun():
    for name, spec in itertools.product(("connect4", "othello"), ("alphabeta", "mcts")):
        game, agent, max_overrun = arena.make_game(name), arena.make_agent(spec, time=0.05), 0
        agent.prepare(game)
        for _, state in sample_openings(game, 40, 8):
            start_time = perf_counter()
            agent.decide(game, state)
            max_overrun = max(max_overrun, perf_counter() - start_time - 0.05)
        print(f"{spec}:time=0.05 at {name}: worst overrun {1000 * max_overrun:.2f} ms")


def time_first_run(interpreter):
    with tempfile.TemporaryDirectory() as directory:
        environment = os.environ | {"ARENA_CACHE_DIR": f"{directory}/cache"}
        command = [interpreter, "-m", "arena", "run", "-q"]
        start_time = perf_counter()
        subprocess.run(command, cwd=directory, env=environment, check=True, stdout=subprocess.DEVNULL)
        return perf_counter() - start_time


def benchmark_cold():
    interpreters = sys.executable, os.environ["BASELINE_PYTHON"]
    repeats = [[time_first_run(interpreter) for interpreter in interpreters] for _ in range(3)]
    seconds, baseline_seconds = map(min, zip(*repeats, strict=True))
    print(f"First run: {seconds:.1f} s against {baseline_seconds:.1f} s, {baseline_seconds / seconds:.2f}x")


if __name__ == "__main__":
    if "cold" in sys.argv:
        benchmark_cold()
    pin_to_one_core()
    for benchmark in (benchmark_commands, benchmark_uncompiled, benchmark_overrun):
        if benchmark.__name__.removeprefix("benchmark_") in sys.argv or len(sys.argv) == 1:
            benchmark()
