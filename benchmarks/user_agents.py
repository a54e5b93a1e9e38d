"""Users' agents, compiled and interpreted: python benchmarks/user_agents.py"""

import runpy
from pathlib import Path

from timing import create_openspiel_state, measure_rate, pin_to_one_core, print_comparison, sample_openings

import arena

TextbookAlphaBeta = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "textbook_alphabeta.py"))[
    "TextbookAlphaBeta"
]


class CompiledAlphaBeta(TextbookAlphaBeta):
    compiled = True


def measure_node_rate(agent, game, states):
    return measure_rate(lambda: sum(agent.decide(game, state).nodes for state in states))


def benchmark_compiled_agent(name, depth):
    game = arena.make_game(name)
    states = [state for _, state in sample_openings(game, 4, 8)]
    rate = measure_node_rate(arena.make_agent(CompiledAlphaBeta, depth=depth), game, states)
    interpreted_rate = measure_node_rate(arena.make_agent(TextbookAlphaBeta), game.interpreted(), states)
    print_comparison(f"{name}: compiled = True against interpreted", rate, interpreted_rate, "nodes/s")
    builtin = arena.make_agent("alphabeta", depth=depth, table=False, ordering=False, ties="first")
    builtin_rate = measure_node_rate(builtin, game, states)
    print_comparison(f"{name}: compiled = True against the built-in", rate, builtin_rate, "nodes/s")


def count_arena_nodes(game, state, depth):
    if game.is_over(state) or depth == 0:
        return 1
    game.player(state)
    return 1 + sum(
        [count_arena_nodes(game, game.play(state, each), depth - 1) for each in game.actions(state)]
    )


def count_openspiel_nodes(state, depth):
    if state.is_terminal() or depth == 0:
        return 1
    state.current_player()
    return 1 + sum([count_openspiel_nodes(state.child(each), depth - 1) for each in state.legal_actions()])


def benchmark_interpreted_agent(name, openspiel_name, depth):
    game = arena.make_game(name)
    action_sequences, states = zip(*sample_openings(game, 4, 8), strict=True)
    agent = arena.make_agent(
        lambda turn: arena.Decision(turn.actions[0], nodes=count_arena_nodes(turn.game, turn.state, depth))
    )
    baseline_states = [create_openspiel_state(openspiel_name, actions) for actions in action_sequences]
    baseline_rate = measure_rate(lambda: sum(count_openspiel_nodes(each, depth) for each in baseline_states))
    rate = measure_node_rate(agent, game, states)
    print_comparison(f"{name}: a Python search against the same on OpenSpiel", rate, baseline_rate, "nodes/s")


if __name__ == "__main__":
    pin_to_one_core()
    benchmark_compiled_agent("connect4", 8)
    benchmark_compiled_agent("othello", 6)
    benchmark_interpreted_agent("connect4", "connect_four", 5)
    benchmark_interpreted_agent("othello", "othello", 4)
