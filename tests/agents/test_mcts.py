"""Monte Carlo tree search."""

import pytest

import arena


# Each game costs a kernel, so one stands for each kind. test_conformance.py compiles every game's rules.
@pytest.mark.parametrize("name", ["tictactoe", "connect4", "othello", "pig", "chase", "kalah", "rps"])
def test_compiled_and_interpreted_agree(name, sample_position):
    game, agent = arena.make_game(name), arena.make_agent("mcts:simulations=40")
    for seed in range(3):
        state = sample_position(game, seed)
        assert agent.decide(game, state, seed) == agent.decide(game.interpreted(), state, seed)


def test_tictactoe_play_converges_to_optimal(sample_position):
    game, mcts, solver = (
        arena.make_game("tictactoe"),
        arena.make_agent("mcts:simulations=30000"),
        arena.make_agent("solver"),
    )
    for seed in range(60):
        state = sample_position(game, seed)
        decision, values = mcts.decide(game, state, seed), solver.move_values(game, state)
        signs = {action: (value > 0) - (value < 0) for action, value in values.items()}
        assert signs[decision.action] == max(signs.values())
        assert decision.value == pytest.approx(max(signs.values()), abs=0.25)


def test_a_proven_win_ends_the_search(play_actions):
    game = arena.make_game("connect4")
    decision = arena.make_agent("mcts:simulations=100000").decide(game, play_actions(game, 3, 3, 2, 2))
    assert (decision.action in (1, 4), decision.value) == (True, 1)
    assert decision.nodes < 20_000


def test_values_with_chance_converge_to_the_exact_values():
    game = arena.make_game("pig:target=6")
    exact = arena.make_agent("solver").decide(game, game.initial())
    decision = arena.make_agent("mcts:simulations=300000").decide(game, game.initial())
    assert (decision.action, (decision.value + 1) / 2) == (exact.action, pytest.approx(exact.value, abs=0.02))


@pytest.mark.parametrize("node_limit", [1, 500])
def test_node_limit_is_exact(node_limit):
    game = arena.make_game("othello")
    decision = arena.make_agent("mcts", nodes=node_limit).decide(game, game.initial())
    assert decision.action in game.actions(game.initial())
    assert decision.nodes == node_limit


def test_minimum_tree_size_expands_only_the_root():
    game = arena.make_game("othello")
    decision = arena.make_agent("mcts:tree_size=1").decide(game, game.initial())
    assert decision.action in game.actions(game.initial())
    assert decision.depth == 1 < arena.make_agent("mcts").decide(game, game.initial()).depth


def test_one_simulation_plays_one_game():
    game = arena.make_game("tictactoe")
    decision = arena.make_agent("mcts:simulations=1").decide(game, game.initial())
    assert decision.action in game.actions(game.initial())
    assert 5 <= decision.nodes - 1 <= 9  # A game has 5 to 9 plies, so two games have at least 10.
