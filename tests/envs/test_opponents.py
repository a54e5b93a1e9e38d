import gymnasium
import numpy as np
import pytest

import arena


class CountingPlayer:
    def __init__(self):
        self.seen = []

    def act(self, turn):
        self.seen.append(turn.state)
        return turn.actions[len(self.seen)]


class RestartedAgent(arena.Agent):
    def restart(self):
        self.move_count = 0

    def decide(self, game, state, seed=0, clock=None):
        self.move_count += 1
        return arena.Decision(list(game.actions(state))[self.move_count])


class RecurrentModel:
    def predict(self, observation, state=None, episode_start=None, deterministic=False):
        assert episode_start.tolist() == [state is None]
        move_count = 1 if state is None else state + 1
        return np.flatnonzero(observation.sum(axis=0) == 0)[move_count], move_count


@pytest.mark.parametrize("mode", ["sync", "vector_entry_point"])
@pytest.mark.parametrize("opponent", ["file", CountingPlayer(), RestartedAgent(), RecurrentModel()])
def test_an_opponent_keeps_its_state_for_exactly_one_episode(opponent, mode, tmp_path):
    if opponent == "file":
        opponent = tmp_path / "bot.py"
        opponent.write_text(
            "seen = []\ndef act(turn):\n    seen.append(0)\n    return turn.actions[len(seen)]\n"
        )
    envs = gymnasium.make_vec("arena/TicTacToe-v0", 2, mode, opponent=opponent, seat=1)
    for _ in range(2):
        envs.reset(seed=0)
        observations = envs.step([8, 8])[0]
        assert [np.flatnonzero(planes[1]).tolist() for planes in observations] == [[1, 3]] * 2
