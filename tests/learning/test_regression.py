import numpy as np

from arena.learning.regression import update_targets


def test_targets_blend_later_predictions_within_one_game_and_seat():
    targets = np.array([1, 0, 1, 0, 1, 0, 0, 1], float)
    predictions = np.array([0.5, 0.5, 0.25, 0.75, 0.5, 0.5, 0.9, 0.1])
    update_targets(targets, predictions, np.repeat([2, 1, 0, 0], 2), 2)
    assert targets.tolist() == [0.5, 0.5, 0.75, 0.25, 1, 0, 0, 1]
