import pytest

import arena


@pytest.mark.parametrize(("size", "expected"), [(2, ["b1", "a2"]), (3, ["c1", "a2", "b2", "c2", "a3"])])
def test_winning_first_moves(size, expected):
    game = arena.make_game("hex", size=size).interpreted()
    values = arena.make_agent("solver").move_values(game, game.initial())
    assert [game.action_name(action) for action in sorted(values) if values[action] > 0] == expected


def test_features_of_a_bridge(play_actions):
    game = arena.make_game("hex:size=5")
    state = play_actions(game, 12, 0, 21)
    assert game.features(state, 0)._asdict() == {"distance": -1, "bridges": 1, "centrality": 2, "turn": -1}


def test_the_winner_has_distance_zero_and_the_loser_no_path(play_random_game):
    game = arena.make_game("hex:size=5")
    for seed in range(10):
        state = play_random_game(game, seed)[-1]
        assert game.features(state, 0).distance == -25 * game.reward(state, 0)
