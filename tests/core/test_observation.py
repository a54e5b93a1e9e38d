"""The types of the observations that agents, evaluations, policies and environments receive."""

import gymnasium
import numpy as np
import pytest
from arena.games.tictactoe import TicTacToe

import arena
from arena.compiler.kernel import bind_kernel


def evaluate(game, state, seat):
    planes = game.observe(state, seat)
    planes[0, 1, 1] += 223
    return planes[0, 1, 1]


@pytest.mark.parametrize("compiled", [False, True])
def test_arithmetic_in_an_evaluation_does_not_wrap(compiled, play_actions):
    game = TicTacToe()
    state = play_actions(game, 4)
    assert bind_kernel(evaluate, game, state, 0, compiled=compiled)(state, 0) == 224


def test_agents_get_int64_while_policies_and_environments_keep_int8():
    dtypes = []

    def act(turn):
        dtypes.extend([turn.observation.dtype, turn.game.observe(turn.state, 0).dtype])
        return 0

    def policy(observation, mask):
        dtypes.append(observation.dtype)
        return 0

    game = TicTacToe()
    for agent in (act, policy):
        arena.make_agent(agent).decide(game, game.initial())
    env = gymnasium.make("arena/Game-v0", game=game.interpreted())
    dtypes += [env.reset(seed=0)[0].dtype, env.observation_space.dtype]
    assert dtypes == [np.int64, np.int64, np.int8, np.int8, np.int8]


@pytest.mark.parametrize(
    ("dtype", "expected"), [(np.uint8, np.int64), (np.float32, np.float32), (np.bool_, np.bool_)]
)
def test_only_integers_are_widened_in_a_users_game(dtype, expected):
    class Custom(TicTacToe):
        def observe(self, state, seat):
            return super().observe(state, seat)[0].astype(dtype)

    game = Custom()
    assert game.observe(game.initial(), 0).dtype == expected
    assert game.encode_observation(game.initial(), 0).dtype == dtype
