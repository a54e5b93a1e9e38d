from functools import reduce

import pytest

import arena


@pytest.mark.parametrize(
    ("spec", "moves", "expected_scores"),
    [
        ("rps:throws=3", [1, 0, 2, 1, 0, 2], [3, -3]),
        ("rps:throws=2", [0, 0, 0, 1], [-1, 1]),
        ("prisoners_dilemma:iterations=4", [0, 0, 0, 1, 1, 1, 0, 1], [4, 14]),
    ],
)
def test_scores_are_the_sums_of_the_payoffs(spec, moves, expected_scores):
    game = arena.make_game(spec)
    state = reduce(game.play, moves, game.initial())
    assert game.is_over(state)
    assert [game.score(state, seat) for seat in range(2)] == expected_scores
    assert game.observe(state, 1)[0].tolist() == moves[:-3:-1]


def test_second_seat_cannot_distinguish_the_first_moves():
    game = arena.make_game("rps")
    states = [game.play(game.initial(), action) for action in range(3)]
    assert [len({game.mask_state(state, seat) for state in states}) for seat in range(2)] == [3, 1]
