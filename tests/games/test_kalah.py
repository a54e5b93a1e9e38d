import pytest
from arena.games.kalah import Kalah, State

import arena


@pytest.mark.parametrize(
    ("pits", "expected_margins"),
    [(1, [0, -2, 6, -2, 2, 0]), (2, [2, -2, -2, -10, 6, 8]), (3, [0, 4, 2]), (4, [2, 6]), (5, [0]), (6, [2])],
)
def test_solved_margins(pits, expected_margins):
    games = [arena.make_game("kalah", pits=pits, seeds=index + 1) for index in range(len(expected_margins))]
    solver = arena.make_agent("solver")
    assert [solver.decide(game.interpreted(), game.initial()).value for game in games] == expected_margins


@pytest.mark.parametrize(
    ("board", "expected"),
    [
        ((0, 1, 0, 1, 0, 1, 3, 1), (0, 0, 0, 1, 4, 1, 0, 1)),
        ((0, 1, 0, 1, 0, 1, 0, 1), (0, 0, 1, 1, 0, 1, 0, 1)),
    ],
)
def test_a_capture_needs_seeds_in_the_opposite_pit(board, expected):
    assert arena.make_game("kalah:pits=3").play(State(board, 0), 1) == State(expected, 1)


def test_features_and_observation_after_an_extra_turn(play_actions):
    game = arena.make_game("kalah")
    state = play_actions(game, 3)
    assert game.features(state, 0) == (1, -1, -1, -1, 1)
    assert game.observe(state, 1).tolist() == [[4, 4, 4, 4, 4, 4, 0], [4, 4, 0, 5, 5, 5, 1]]


def test_the_solver_maximises_the_reward_of_a_subclass():
    class Misere(Kalah):
        def reward(self, state, seat):
            return -super().reward(state, seat)

    game = Misere(pits=1, seeds=3)  # Seat 0 ends 6 seeds ahead.
    assert arena.make_agent("solver").decide(game, game.initial()).value < 0
