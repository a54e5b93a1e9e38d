"""The interpreted opponent's `set_history` and `close`."""

import gymnasium
import numpy as np
import pytest

import arena


@pytest.fixture
def opponent_class(play_actions):
    class Opponent(arena.Agent):
        """Checks each history against the state, and counts calls."""

        decision_count = close_count = 0

        def set_history(self, history):
            self.history = list(history)

        def decide(self, game, state, seed=0, clock=None):
            assert play_actions(arena.make_game("pig:target=20"), *self.history) == state
            Opponent.decision_count += 1
            return arena.Decision(list(game.actions(state))[-1])

        def close(self):
            Opponent.close_count += 1

    return Opponent


def test_each_episode_has_its_own_history_and_one_close(opponent_class):
    envs = gymnasium.make_vec("arena/Pig-v0", 3, target=20, opponent=opponent_class)
    envs.reset(seed=0)
    rng, episode_count = np.random.default_rng(0), 0
    for _ in range(200):
        terminated = envs.step((envs.action_masks() * rng.random(envs.action_masks().shape)).argmax(axis=1))[
            2
        ]
        episode_count += terminated.sum()
        assert opponent_class.close_count == episode_count
    envs.close()
    assert opponent_class.decision_count > episode_count > 3
    assert opponent_class.close_count == episode_count + (~terminated).sum()


def test_an_abandoned_episode_is_closed_once(opponent_class):
    env = gymnasium.make("arena/Pig-v0", target=20, opponent=opponent_class)
    env.reset(seed=0)
    env.reset()
    assert opponent_class.close_count == 1
    env.close()
    env.close()
    assert opponent_class.close_count == 2
