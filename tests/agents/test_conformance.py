"""The contract that every registered agent satisfies."""

import pickle

import pytest

import arena
from arena.loading.registry import AGENTS, GAMES

GENERAL_AGENTS = ["random", "minimax", "alphabeta", "expectimax", "maxn", "mcts"]
INTERPRETED_SPECS = {
    "pursuit": "pursuit:move_limit=10",
    "2048": "2048:max_tile=32",
    "checkers": "checkers",
    "gomoku": "gomoku:size=5",
    "chess": "chess",
    "hex": "hex:size=4",
    "kalah": "kalah:pits=3",
    "kuhn": "kuhn",
    "leduc": "leduc",
    "liars_dice": "liars_dice",
    "prisoners_dilemma": "prisoners_dilemma:iterations=3",
    "rps": "rps:throws=3",
}
"""These games run interpreted with small budgets, which saves compiling a kernel for each agent."""
SMALL_BUDGETS = {"random": "random", "mcts": "mcts:simulations=5"}


def test_every_general_agent_is_covered():
    assert set(AGENTS.installed) == {*GENERAL_AGENTS, "cfr", "ismcts", "solver", "characters", "openspiel"}


@pytest.mark.parametrize("game_name", sorted(set(GAMES.installed) - {"openspiel"}))
@pytest.mark.parametrize("name", GENERAL_AGENTS)
def test_decisions_are_legal_bounded_and_independent_of_earlier_ones(name, game_name, sample_position):
    if game_name in INTERPRETED_SPECS:
        game = arena.make_game(INTERPRETED_SPECS[game_name]).interpreted()
        agent = arena.make_agent(SMALL_BUDGETS.get(name, f"{name}:depth=2"))
    else:
        game, agent = arena.make_game(game_name), arena.make_agent(name)
    states = [sample_position(game, seed) for seed in range(3)]
    decisions = [agent.decide(game, state, seed=3) for state in states]
    for state, decision in zip(states, decisions, strict=True):
        assert decision.action in game.actions(state)
        assert 1 <= decision.nodes < 2_000_000
    agent_copy = pickle.loads(pickle.dumps(agent))
    assert [agent_copy.decide(game, state, seed=3) for state in reversed(states)] == decisions[::-1]


@pytest.mark.parametrize("name", [*GENERAL_AGENTS, "solver"])
def test_terminal_and_chance_states_are_rejected(name, play_actions):
    tictactoe, pig = arena.make_game("tictactoe"), arena.make_game("pig:target=10")
    with pytest.raises(arena.InputError, match="over"):
        arena.make_agent(name).decide(tictactoe, play_actions(tictactoe, 0, 3, 1, 4, 2))
    with pytest.raises(arena.InputError, match=r"outcomes: 0, 1, 2, 3, 4, 5$"):
        arena.make_agent(name).decide(pig, play_actions(pig, 0))


@pytest.mark.parametrize("name", ["random", "minimax", "alphabeta", "solver"])
def test_tie_breaking_depends_on_the_seed(name):
    game, agent = arena.make_game("tictactoe"), arena.make_agent(name)
    assert {agent.decide(game, game.initial(), seed).action for seed in range(80)} == set(range(9))


def test_a_state_of_another_game_is_rejected():
    with pytest.raises(arena.InputError, match="not a state of"):
        arena.make_agent("minimax").decide(arena.make_game("pig"), arena.make_game("tictactoe").initial())
