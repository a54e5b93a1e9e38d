"""Depth-limited search against OpenSpiel's: python benchmarks/search.py"""

import pyspiel
from open_spiel.python.algorithms import minimax
from timing import (
    compare_workloads,
    create_openspiel_state,
    measure_rate,
    pin_to_one_core,
    print_comparison,
    sample_openings,
)

import arena

TEXTBOOK_OPTIONS = {"table": False, "ordering": False, "ties": "first"}


def create_workload(agent, game, states):
    return lambda: sum(agent.decide(game, state).nodes for state in states)


def benchmark_tictactoe():
    game, state = arena.make_game("tictactoe"), create_openspiel_state("tic_tac_toe", [])
    workload = create_workload(arena.make_agent("minimax", **TEXTBOOK_OPTIONS), game, [game.initial()])
    node_count = workload()
    baseline_rate = measure_rate(lambda: (minimax.expectiminimax(state, 9, None, 0), node_count)[1])
    print_comparison("Tic-tac-toe minimax, full tree", measure_rate(workload), baseline_rate, "nodes/s")


def benchmark_connect4():
    game, baseline_game = arena.make_game("connect4"), pyspiel.load_game("connect_four")
    action_sequences, states = zip(*sample_openings(game, 1, 0), *sample_openings(game, 10, 6), strict=True)
    baseline_states = [create_openspiel_state("connect_four", actions) for actions in action_sequences]
    zero_weights = dict.fromkeys(game.weights, 0)

    def run_baseline_search(states):
        for state in states:
            minimax.alpha_beta_search(baseline_game, state, lambda _: 0, 8, state.current_player())

    # OpenSpiel reports no node count, so a proxy state counts the visits in one untimed search.
    class CountingState:
        visit_count = 0

        def __init__(self, state):
            self.state = state

        def __getattr__(self, name):
            return getattr(self.state, name)

        def is_terminal(self):
            CountingState.visit_count += 1
            return self.state.is_terminal()

        def clone(self):
            return CountingState(self.state.clone())

    run_baseline_search(map(CountingState, baseline_states))
    for name, options in [
        ("textbook, weights zero", {"weights": zero_weights, **TEXTBOOK_OPTIONS}),
        ("textbook, default evaluation", TEXTBOOK_OPTIONS),
        ("all enhancements, weights zero", {"weights": zero_weights}),
        ("all enhancements, default evaluation", {}),
    ]:
        compare_workloads(
            f"Connect Four alpha-beta, {name}",
            create_workload(arena.make_agent("alphabeta", depth=8, **options), game, states),
            lambda: (run_baseline_search(baseline_states), CountingState.visit_count)[1],
            "nodes/s",
        )


def benchmark_chase():
    for maze in ("small", "medium", "large"):
        game, agent = arena.make_game("chase", maze=maze), arena.make_agent("expectimax")
        states = [state for _, state in sample_openings(game, 10, 30)]
        arena_rate = measure_rate(create_workload(agent, game, states))
        interpreted_rate = measure_rate(create_workload(agent, game.interpreted(), states))
        print_comparison(
            f"Chase expectimax, {maze} maze, against itself interpreted",
            arena_rate,
            interpreted_rate,
            "nodes/s",
        )


if __name__ == "__main__":
    pin_to_one_core()
    benchmark_tictactoe()
    benchmark_connect4()
    benchmark_chase()
