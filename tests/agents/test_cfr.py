import pickle
from statistics import mean

import pytest

import arena
from arena.learning import solve_equilibrium

JACK, QUEEN, KING = range(3)
PASS, BET = 0, 1


def test_it_samples_the_equilibrium_from_its_own_card_alone(play_actions):
    game, agent = arena.make_game("kuhn"), arena.make_agent("cfr:iterations=2000")
    states = [play_actions(game, opponent_card, JACK, PASS) for opponent_card in (QUEEN, KING)]
    actions = [[agent.decide(game, state, seed).action for seed in range(1000)] for state in states]
    assert actions[0] == actions[1]
    assert agent.get_action_probabilities(game, states[0])[BET] == pytest.approx(1 / 3, abs=0.01)
    assert mean(actions[0]) == pytest.approx(1 / 3, abs=0.05)
    assert pickle.loads(pickle.dumps(agent)).decide(game, states[0], 7).action == actions[0][7]


def test_a_policy_file_plays_like_the_agent_that_solves():
    solve_equilibrium("kuhn").save("kuhn.json")
    moves = [
        arena.run(games="kuhn", agents=[("cfr", spec), "random"], rounds=20, workers=1).moves["action"]
        for spec in ("cfr", "cfr:policy=kuhn.json")
    ]
    assert moves[0].tolist() == moves[1].tolist()


def test_invalid_options_games_and_states_are_refused():
    with pytest.raises(arena.InputError, match="iterations and method do not apply"):
        arena.make_agent("cfr:policy=kuhn.json,iterations=5")
    with pytest.raises(arena.InputError, match="too large to enumerate"):
        arena.make_agent("cfr").prepare(arena.make_game("connect4"))
    game = arena.make_game("kuhn")
    with pytest.raises(arena.InputError, match="chance"):
        arena.make_agent("cfr").decide(game, game.initial())
