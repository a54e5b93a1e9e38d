import pytest

import arena
from arena.utils.search_counter import get_builtin_search_count


def count_searches(agent_spec, method, game):
    agent, initial_count = arena.make_agent(agent_spec), get_builtin_search_count()
    agent.prepare(game)
    getattr(agent, method)(game, game.initial())
    return get_builtin_search_count() - initial_count


@pytest.mark.parametrize(
    ("agent_spec", "method", "expected"),
    [
        ("alphabeta:depth=1", "decide", 1),
        ("alphabeta:depth=1", "move_values", 1),
        ("alphabeta:depth=1", "trace_search_tree", 1),
        ("mcts:simulations=5", "decide", 1),
        ("solver", "decide", 1),
        ("solver", "move_values", 1),
        ("solver", "compute_move_outcomes", 1),
        ("random", "decide", 0),
    ],
)
def test_each_search_is_counted_once(agent_spec, method, expected):
    assert count_searches(agent_spec, method, arena.make_game("tictactoe").interpreted()) == expected


def test_book_move_is_not_counted(repository):
    agent = arena.make_agent("alphabeta", book=str(repository / "tests/fixtures/format1/book.json"))
    game, initial_count = arena.make_game("tictactoe").interpreted(), get_builtin_search_count()
    assert agent.decide(game, game.initial()).note == "book"
    assert get_builtin_search_count() == initial_count
