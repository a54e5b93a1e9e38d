import pytest

import arena
from arena.learning.fitness import RANDOM_OPPONENT_PERIOD, evaluate_candidate

SHALLOW, DEEP = arena.make_agent("alphabeta:depth=1"), arena.make_agent("alphabeta:depth=3")


@pytest.mark.parametrize("spec", ["connect4", "chase:maze=random,move_limit=20"])
def test_an_evaluation_is_the_same_compiled_or_not(spec):
    game = arena.make_game(spec)
    assert evaluate_candidate(game, DEEP, SHALLOW, 5, 2, seed=1) == evaluate_candidate(
        game.interpreted(), DEEP, SHALLOW, 5, 2, seed=1
    )


def test_perfect_players_draw_until_the_round_against_random():
    game, perfect = arena.make_game("tictactoe"), arena.make_agent("alphabeta")
    assert evaluate_candidate(game, perfect, perfect, RANDOM_OPPONENT_PERIOD - 1, 0, seed=0).reward == 0
    # Perfect play beats random in about nine games of ten.
    assert evaluate_candidate(
        game, perfect, perfect, 40 * RANDOM_OPPONENT_PERIOD, 0, seed=0
    ).reward == pytest.approx(0.18, abs=0.02)


def test_points_taken_from_random_do_not_count():
    game = arena.make_game("connect4")
    outcome = evaluate_candidate(game, DEEP, DEEP, RANDOM_OPPONENT_PERIOD, 4, seed=0)
    assert outcome.lead == evaluate_candidate(game, DEEP, DEEP, RANDOM_OPPONENT_PERIOD - 1, 4, seed=0).lead
    assert outcome.reward > 0


def test_the_outcome_is_the_candidates():
    game = arena.make_game("connect4")
    assert (
        min(evaluate_candidate(game, DEEP, SHALLOW, 4, 4, seed=0))
        > 0
        > max(evaluate_candidate(game, SHALLOW, DEEP, 4, 4, seed=0))
    )
