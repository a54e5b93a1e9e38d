import numpy as np

import arena


class Model:
    """The part of a Stable-Baselines3 model that Arena uses."""

    def predict(self, observation, deterministic=False, action_masks=None):
        assert (observation.shape, deterministic) == ((2, 3, 3), True)
        return np.array(np.flatnonzero(action_masks)[-1]), None


def test_trained_policies_enter_tournaments():
    def first(observation, mask):
        return mask.argmax()

    results = arena.run("tictactoe", [first, Model()], rounds=1)
    assert results.moves.query("ply == 0").set_index("agent")["action"].to_dict() == {"first": 0, "Model": 8}
