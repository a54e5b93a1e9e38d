"""Node limits, time limits and interrupts, in each agent that uses a `Budget`."""

import signal
import sys

import pytest

import arena
from arena.core.primitives import read_clock

TIME_LIMIT = 0.02


@pytest.mark.parametrize("name", ["minimax", "alphabeta:selective=false"])
@pytest.mark.parametrize("node_limit", [1, 9, 5000])
def test_node_limit_is_exact_and_returns_the_last_completed_pass(name, node_limit):
    game = arena.make_game("connect4")
    decision = arena.make_agent(name, nodes=node_limit).decide(game, game.initial())
    assert decision.nodes == node_limit
    assert decision.action in range(7)
    if node_limit == 1:
        assert (decision.depth, decision.value) == (0, None)
    else:
        expected = arena.make_agent("minimax", depth=decision.depth).decide(game, game.initial())
        assert decision[:2] == expected[:2]


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("name", ["alphabeta:selective=false", "mcts", "expectimax"])
def test_time_limit_stops_the_search(name, compiled):
    game = arena.make_game("othello") if compiled else arena.make_game("othello").interpreted()
    # Unreachable within `TIME_LIMIT`. Unlike a bound on the elapsed time, it holds under any CPU load.
    node_limit = 30_000_000 if compiled else 100_000
    for options in ({"nodes": node_limit}, {}):
        agent = arena.make_agent(name, time=TIME_LIMIT, **options)
        agent.prepare(game)
        start_time = read_clock()
        decision = agent.decide(game, game.initial())
        assert read_clock() - start_time >= TIME_LIMIT
        assert decision.nodes < node_limit
        assert decision.action in game.actions(game.initial())


@pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX timer")
@pytest.mark.parametrize("spec", ["alphabeta:depth=60", "minimax:depth=60", "mcts:time=600", "solver"])
def test_keyboard_interrupt_stops_compiled_code(spec):
    game, agent = arena.make_game("othello"), arena.make_agent(spec)
    agent.prepare(game)
    previous_handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.02)
    try:
        with pytest.raises(KeyboardInterrupt):
            agent.decide(game, game.initial())
    finally:
        signal.signal(signal.SIGALRM, previous_handler)
