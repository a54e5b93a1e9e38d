"""Difficulty levels."""

import pytest

import arena


@pytest.mark.parametrize("level", [3, 4, 7])
def test_tactical_levels_find_immediate_wins_and_forced_blocks(level, play_random_game):
    game, agent, covered_cases = arena.make_game("connect4"), arena.make_agent(f"level={level}"), set()

    def list_winning_actions(state):
        return [
            a
            for a in game.actions(state)
            if game.is_over(child := game.play(state, a)) and game.reward(child, 0)
        ]

    for seed in range(40):
        for state in play_random_game(game, seed)[:-1]:
            safe_actions = [
                action for action in game.actions(state) if not list_winning_actions(game.play(state, action))
            ]
            if list_winning_actions(state) or len(safe_actions) == 1:
                covered_cases.add(bool(list_winning_actions(state)))
                assert agent.decide(game, state, seed).action in (list_winning_actions(state) or safe_actions)
    assert covered_cases == {True, False}


def test_noise_at_a_low_level_favours_higher_valued_moves():
    game, agent = arena.make_game("connect4"), arena.make_agent("level=2")
    moves = [agent.decide(game, game.initial(), seed).action for seed in range(200)]
    assert moves.count(3) > 2 * moves.count(0) > 0


@pytest.mark.parametrize("game", ["connect4", "pig:target=30"])
def test_a_high_level_beats_a_low_level(game):
    top_row = arena.run(game, ["level=1", "level=6"], rounds=60, workers=1).standings().iloc[0]
    assert (top_row["agent"], top_row["score_rate_low"] > 0.5) == ("level=6", True)


def test_the_adaptive_level_follows_the_players_results(run_cli):
    losing_input = "".join(f"{column}\n" for column in [0] * 6 + [6] * 6 + [1] * 6)
    output = run_cli("play", "connect4", "--seed", "1", input=losing_input + "y\nquit\n").stdout
    assert output.index("Level 3") < output.index("You lose") < output.index("Level 2")
