"""The referee's compiled rules against the game's own."""

import random

import arena
from arena.adapters.referee_rules import compile_referee_rules


def test_compiled_rules_agree_with_the_game():
    game, rng = arena.make_game("chess"), random.Random(0)
    referee_game, state = compile_referee_rules(game), game.initial()
    while not game.is_over(state):
        actions = list(game.actions(state))
        action = rng.choice(actions)
        child = game.play(state, action)
        assert referee_game.play(state, action) == child
        for other_action in (-1, 2**70, rng.randrange(game.action_count), action):
            assert referee_game.allows_action(state, other_action) == (other_action in actions)
        assert referee_game.play(state, action) == child
        state = child
    assert not referee_game.allows_action(state, 0)
