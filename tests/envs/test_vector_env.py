import copy

import gymnasium
import numpy as np
import pytest

import arena

GAMES = [
    "tictactoe",
    "connect4",
    "pig:target=20,seats=3",
    "chase:maze=small",
    "chase:maze=random",
]


@pytest.mark.parametrize(
    ("game", "opponent"),
    [
        *((game, "random") for game in GAMES),
        ("connect4", "alphabeta:depth=3"),
        ("tictactoe", "level=2"),
        ("pig:target=20", "mcts:simulations=5"),
        ("chase", "characters"),
    ],
)
def test_a_vector_env_gives_the_episodes_of_single_interpreted_ones(game, opponent):
    settings = {"opponent": opponent, "seat": 1}
    native = gymnasium.make_vec("arena/Game-v0", 3, game=game, **settings)
    assert native.compiled == (opponent != "characters" and game != "chase:maze=random")
    interpreted_game = arena.make_game(game).interpreted()
    singles = gymnasium.make_vec("arena/Game-v0", 3, "sync", game=interpreted_game, **settings)
    assert native.metadata["autoreset_mode"] == singles.metadata["autoreset_mode"]
    actual, expected, rng, terminated_count = (
        native.reset(seed=7),
        singles.reset(seed=7),
        np.random.default_rng(0),
        0,
    )
    for _ in range(150):
        np.testing.assert_equal(actual, expected)
        mask = actual[-1]["action_mask"]
        actions = (mask + 1.05 * rng.random(mask.shape) ** 20).argmax(axis=1)  # Now and then an illegal one.
        actual, expected = native.step(actions), singles.step(actions)
        terminated_count += actual[2].sum()
    assert terminated_count


def test_a_step_does_not_modify_the_result_of_the_previous_one():
    env = gymnasium.make_vec("arena/TicTacToe-v0", 8)
    result = env.reset(seed=0)
    for _ in range(10):
        expected, next_result = copy.deepcopy(result), env.step(env.action_masks().argmax(axis=1))
        np.testing.assert_equal(result, expected)
        result = next_result


@pytest.mark.parametrize(
    "actions",
    [[0, 9], [-1, 0], np.array([0, -128], np.int8), np.array([2**63, 0], np.uint64), [0.0, 1.0], [0]],
)
def test_a_vector_env_refuses_invalid_actions(actions):
    env = gymnasium.make_vec("arena/TicTacToe-v0", 2)
    env.reset(seed=0)
    with pytest.raises(arena.InputError, match="from 0 to 8"):
        env.step(actions)


def test_step_limits_and_reset_masks_match_the_sync_vector_env():
    native, singles = (
        gymnasium.make_vec("arena/TicTacToe-v0", 3, mode, max_episode_steps=3)
        for mode in ("vector_entry_point", "sync")
    )
    np.testing.assert_equal(native.reset(seed=3), singles.reset(seed=3))
    truncated_count = 0
    for step_index in range(30):
        if step_index % 7 == 2:
            actual, expected = (
                envs.reset(options={"reset_mask": np.array([True, False, True])})
                for envs in (native, singles)
            )
            np.testing.assert_equal(actual[0], expected[0])
            np.testing.assert_equal(actual[1]["_action_mask"], expected[1]["_action_mask"])
        actions = native.action_masks().argmax(axis=1)
        result = native.step(actions)
        np.testing.assert_equal(result, singles.step(actions))
        truncated_count += result[3].sum()
    assert truncated_count


def test_a_batch_that_cannot_fit_is_refused(monkeypatch):
    monkeypatch.setattr("arena.envs.memory._get_available_bytes", lambda: 2**30)
    with pytest.raises(arena.InputError, match=r"num_envs=10,000,000 needs about .* use at most"):
        gymnasium.make_vec("arena/Connect4-v0", 10**7)
