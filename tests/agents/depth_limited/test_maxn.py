"""Max-n, and games of more than two seats."""

import pytest

import arena


class ThreeSeatGame(arena.Game):
    """Seat 0 ends the game at 0, or lets seat 1 maximise its own reward or minimise that of seat 0."""

    action_count, seats, zero_sum = 2, 3, False

    def initial(self):
        return ()

    def player(self, state):
        return len(state)

    def actions(self, state):
        return [0, 1]

    def play(self, state, action):
        return (*state, action)

    def is_over(self, state):
        return state == (0,) or len(state) == 2

    def reward(self, state, seat):
        return {(0,): (0, 0, 0), (1, 0): (0.5, 1, -1), (1, 1): (-1, -1, 1)}[state][seat]


@pytest.mark.parametrize(("name", "expected_action"), [("maxn", 1), ("mcts", 1), ("minimax", 0)])
def test_maxn_assumes_self_interested_opponents_and_minimax_a_coalition(name, expected_action):
    assert arena.make_agent(name).decide(ThreeSeatGame(), ()).action == expected_action


@pytest.mark.parametrize("spec", ["connect4", "pig:target=15"])
def test_maxn_equals_minimax_with_two_seats(spec, sample_position):
    game = arena.make_game(spec)
    agents = [arena.make_agent(name, depth=3) for name in ("maxn", "minimax")]
    for seed in range(10):
        state = sample_position(game, seed)
        maxn, minimax = (agent.decide(game, state) for agent in agents)
        assert maxn[:4] == minimax[:4]


def test_a_three_seat_tournament_plays_every_seat_permutation():
    games = arena.run("pig:seats=3,target=20", ["random", "maxn", "expectimax", "minimax"], rounds=2).games
    assert games.groupby(["agent", "seat"]).size().tolist() == [6] * 12
    assert games.groupby("game_id")["agent"].agg(tuple).nunique() == 24
    assert (games["outcome"] == "win").sum() == 24
    assert "expectimax + maxn" in set(games["opponent"])
