import pytest
from arena.games.game2048 import State

import arena
from arena.learning import tune

LEFT = 3


@pytest.mark.parametrize(
    ("row", "expected_row", "expected_score"),
    [((1, 1, 1, 1), (2, 2, 0, 0), 8), ((1, 1, 2, 0), (2, 2, 0, 0), 4), ((0, 3, 0, 2), (3, 2, 0, 0), 0)],
)
def test_a_tile_merges_at_most_once_in_a_move(row, expected_row, expected_score):
    state = arena.make_game("2048").play(State(row + (0,) * 12, 0, 0), LEFT)
    assert state == State(expected_row + (0,) * 12, expected_score, 1)


def test_reaching_max_tile_wins_and_a_blocked_board_loses():
    game = arena.make_game("2048:max_tile=8")
    won = game.play(State((2, 2) + (0,) * 14, 0, 0), LEFT)
    blocked = State((1, 2, 1, 2, 2, 1, 2, 1) * 2, 24, 0)
    assert [(game.is_over(state), game.reward(state, 0)) for state in (won, blocked)] == [
        (True, 1),
        (True, -0.25),
    ]


def test_max_tile_must_be_a_power_of_two():
    with pytest.raises(arena.InputError, match="power of two"):
        arena.make_game("2048:max_tile=100")


def test_expectimax_outscores_random_moves_in_a_tournament():
    game = arena.make_game("2048:max_tile=256").interpreted()
    games = arena.run(game, ["expectimax:depth=1", "random"], rounds=3, seed=1, workers=1).games
    scores = games.groupby("agent", observed=True)["score"].mean()
    assert scores["expectimax:depth=1"] > 1.5 * scores["random"]


def test_tuning_compares_the_scores_of_both_weights_on_the_same_seeds():
    game = arena.make_game("2048:max_tile=8").interpreted()
    settings = {"agent": "expectimax:depth=1", "generations": 1, "rounds": 1, "test_rounds": 10, "workers": 1}
    result = tune(game, "weights.json", **settings)
    # The candidate wins every game, so a comparison of its rewards with 0 would show a gain.
    assert not result.is_improvement
