from collections import Counter
from fractions import Fraction
from functools import cache

import arena


def test_tictactoe_state_and_game_counts():
    game = arena.make_game("tictactoe")

    @cache
    def count_outcomes(state):
        """Return the number of games from `state` and their probability under random play, by X's reward."""
        if game.is_over(state):
            return Counter({game.reward(state, 0): 1}), Counter({game.reward(state, 0): Fraction(1)})
        children = [count_outcomes(game.play(state, action)) for action in game.actions(state)]
        probabilities = sum((probability for _, probability in children), Counter())
        return sum((counts for counts, _ in children), Counter()), Counter(
            {reward: probability / len(children) for reward, probability in probabilities.items()}
        )

    game_counts, probabilities = count_outcomes(game.initial())
    assert count_outcomes.cache_info().currsize == 5478
    assert game_counts == {1: 131_184, -1: 77_904, 0: 46_080}
    assert probabilities == {1: Fraction(737, 1260), -1: Fraction(121, 420), 0: Fraction(8, 63)}


def test_tictactoe_reward_features_and_rendering(play_actions):
    game = arena.make_game("tictactoe")
    assert game.reward(play_actions(game, 0, 1, 2, 3, 4, 5, 7, 6, 8), 0) == 1
    assert game.features(play_actions(game, 0, 1), 0).open_lines == 6 - 5
    assert game.render(play_actions(game, 0, 5)) == "X . .\n. . O\n. . ."
