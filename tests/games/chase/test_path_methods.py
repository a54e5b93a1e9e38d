import pytest
from arena.games.characters.agent import Characters
from arena.games.chase.rules import Chase

import arena


def test_optimal_methods_choose_the_same_moves_and_count_their_own_expansions():
    game, actions, node_counts = Chase(), {}, {}
    for method in ("astar", "dijkstra", "idastar", "smastar"):
        agent, state, decisions = Characters(ghosts="chase", path=method), game.initial(), []
        agent.prepare(game)
        while len(decisions) < 30 and not game.is_over(state):
            decisions.append(agent.decide(game, state))
            state = game.play(state, decisions[-1].action)
        actions[method] = [decision.action for decision in decisions]
        node_counts[method] = sum(decision.nodes for decision in decisions)
    assert all(each == actions["astar"] for each in actions.values())
    assert len(actions["astar"]) < min(node_counts.values())
    assert node_counts["astar"] < node_counts["dijkstra"]


def test_astar_answers_after_a_limit_and_both_searches_are_counted(monkeypatch):
    monkeypatch.setattr("arena.paths.bounded.queries.DEFAULT_MAX_EXPANSIONS", 1)
    game = Chase()
    expected, limited = (
        Characters(runner="patrol", path=method).decide(game, game.initial())
        for method in ("astar", "idastar")
    )
    assert limited.action == expected.action
    assert limited.nodes > expected.nodes


@pytest.mark.parametrize(("method", "message"), [("idastr", "did you mean 'idastar'"), ("jps", "in chase")])
def test_an_unusable_method_is_rejected_before_the_game(method, message):
    with pytest.raises(arena.InputError, match=message):
        Characters(path=method).prepare(Chase())
