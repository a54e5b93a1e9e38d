import pytest

import arena


def test_sequences_that_end_the_game_early_are_not_counted():
    game = arena.make_game("tictactoe").interpreted()
    counts = [arena.run_perft(game, game.initial(), depth) for depth in range(7)]
    assert counts == [1, 9, 72, 504, 3024, 15120, 54720]


def test_a_chance_outcome_is_a_ply(play_actions):
    game = arena.make_game("pig").interpreted()
    assert [arena.run_perft(game, play_actions(game, 0), depth) for depth in (1, 2)] == [6, 12]


def test_a_negative_depth_is_rejected():
    game = arena.make_game("tictactoe")
    with pytest.raises(arena.InputError, match="depth"):
        arena.run_perft(game, game.initial(), -1)
