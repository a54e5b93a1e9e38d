import logging

import numpy as np
import pytest

import arena
from arena.adapters import compiled_rules
from arena.adapters.counting_game import NodeCountingGame

SEARCH_SOURCE = """
    def count_nodes(game, state, depth):
        if depth == 0 or game.is_over(state):
            return 1
        return sum([count_nodes(game, game.play(state, each), depth - 1) for each in game.actions(state)])

    def act(turn):
        depth = 5 if len(turn.history) < 2 else 2
        return turn.actions[count_nodes(turn.game, turn.state, depth) % len(turn.actions)]
"""


@pytest.fixture
def proxy():
    game = arena.make_game("connect4")
    compiled_rules.load_compiled_rules(game)
    proxy = NodeCountingGame(game)
    proxy.select_rules()
    return proxy


def test_compiled_methods_return_what_the_interpreted_ones_do(
    list_interpreted_calls, proxy, play_random_game
):
    game = proxy.wrapped_game
    for state in play_random_game(game, 3):
        assert proxy.actions(state) == list(game.actions(state))
        assert repr(proxy.features(state, seat=1)) == repr(game.features(state, 1))
        assert repr(proxy.observe(state, 1)) == repr(game.observe(state, 1))
        for action in [*range(7), np.int64(3)]:  # Some are illegal.
            child = proxy.play(state, action)
            assert repr(child) == repr(game.play(state, action))
            assert (proxy.is_over(child), proxy.is_over(state)) == (game.is_over(child), game.is_over(state))
    calls = list_interpreted_calls(lambda: proxy.features(proxy.play(game.initial(), 3), 0))
    assert not {"find_playable_cells", "compute_features"} & set(calls)


def test_invalid_arguments_raise_the_interpreted_errors_and_nodes_are_traced(proxy):
    root = proxy.initial()
    grandchild = proxy.play(child := proxy.play(root, 3), 4)
    assert (proxy.find_action_sequence(grandchild), proxy.counted_nodes) == ([3, 4], 2)
    with pytest.raises(AttributeError, match="opponent"):
        proxy.play(tuple(child), 0)
    with pytest.raises(ValueError, match="negative shift"):
        proxy.play(root, -1)
    with pytest.raises(TypeError, match="NoneType"):
        proxy.play(root._replace(mover=None), 0)


def test_only_an_agent_with_many_calls_loads_the_kernels(write_file):
    game, agent = arena.make_game("connect4"), arena.make_agent(write_file("bot.py", SEARCH_SOURCE))
    for history, expected in (([0, 0], False), ([], False), ([0, 0], True)):
        agent.set_history(history)
        agent.decide(game, game.initial())
        assert (compiled_rules.find_compiled_rules(game) is not None) == expected


def test_calls_in_earlier_games_count_only_towards_the_total(write_file, monkeypatch):
    monkeypatch.setattr("arena.adapters.counting_game.MIN_PLAY_COUNT", 150)
    monkeypatch.setattr("arena.adapters.counting_game.MIN_TOTAL_PLAY_COUNT", 500)
    game, agent = arena.make_game("connect4"), arena.make_agent(write_file("bot.py", SEARCH_SOURCE))
    is_loaded = []
    for _ in range(10):  # Each game has one move, of 56 calls.
        agent.set_start_position(None)
        agent.set_history([0, 0])
        agent.decide(game, game.initial())
        is_loaded.append(compiled_rules.find_compiled_rules(game) is not None)
    assert is_loaded == [False] * 9 + [True]


@pytest.mark.parametrize(("start_time", "expected"), [(30, True), (10, False)])
def test_an_isolated_agent_is_warmed_up_unless_its_limits_are_low(write_file, caplog, start_time, expected):
    caplog.set_level(logging.DEBUG, "arena")
    agents = [write_file("bot.py", SEARCH_SOURCE), "random"]
    results = arena.run("connect4", agents, rounds=2, seed=1, workers=1, start_time=start_time)
    assert results.forfeits().empty
    assert (results.moves["setup_seconds"].max() > 0, "Warming up" in caplog.text) == (expected, expected)
