import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import arena

IDS = [name for name in gymnasium.registry if name.startswith("arena/") and name != "arena/Game-v0"]
INTERPRETED_IDS = {
    f"arena/{name}-v0"
    for name in ("2048", "Checkers", "Chess", "Gomoku", "Hex", "Kalah", "RPS", "PrisonersDilemma")
}


def make_env(name, **options):
    """Create an environment; those in `INTERPRETED_IDS` save compiling a kernel."""
    if name in INTERPRETED_IDS:
        options["game"] = arena.make_game(gymnasium.spec(name).kwargs["game"]).interpreted()
    return gymnasium.make(name, **options)


def play_episode(env, seed, select_action):
    _, info = env.reset(seed=seed)
    while True:
        _, reward, terminated, truncated, info = env.step(select_action(env.unwrapped, info["action_mask"]))
        assert not truncated
        if terminated:
            return reward
        assert reward == 0


@pytest.mark.parametrize(
    ("name", "seat"), [(name, seat) for name in IDS for seat in range(1 if name == "arena/2048-v0" else 2)]
)
def test_check_env_passes_without_warnings(name, seat):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(make_env(name, seat=seat).unwrapped)


@pytest.mark.parametrize("name", IDS)
def test_rendering(name):
    text_env, image_env = (make_env(name, render_mode=mode) for mode in ("ansi", "rgb_array"))
    text_env.reset(seed=0)
    image_env.reset(seed=0)
    assert text_env.render() == text_env.unwrapped.game.render(text_env.unwrapped.state)
    first = image_env.render()
    image_env.step(int(np.argmax(image_env.unwrapped.action_masks())))
    assert image_env.render().shape == first.shape
    assert (image_env.render() != first).any()


@pytest.mark.parametrize("seat", [0, 1])
def test_a_win_is_plus_one_and_a_winning_reply_minus_one_from_either_seat(seat):
    expert = arena.make_agent("expectimax")
    env = gymnasium.make("arena/TicTacToe-v0", seat=seat)
    rewards = [
        play_episode(env, seed, lambda e, _: expert.decide(e.game, e.state).action) for seed in range(20)
    ]
    assert np.mean(rewards) > 0.7
    env = gymnasium.make("arena/TicTacToe-v0", seat=seat, opponent="minimax")
    assert min(play_episode(env, seed, lambda _, mask: np.argmax(mask)) for seed in range(5)) == -1


def test_an_illegal_action_loses_and_one_out_of_range_is_refused():
    env = gymnasium.make("arena/TicTacToe-v0").unwrapped
    env.reset(seed=0)
    _, _, _, _, info = env.step(4)
    assert info["action_mask"].dtype == np.int8
    assert info["action_mask"].sum() == 7
    with pytest.raises(arena.InputError):
        env.step(9)
    assert env.step(4)[1:4] == (-1, True, False)


def test_game_options_and_a_function_as_opponent():
    env = gymnasium.make("arena/Nim-v0", heap=6, seat=1, opponent=lambda turn: turn.actions[-1])
    observation, _ = env.reset(seed=0)
    assert observation.tolist() == [0, 1, 0, 1, 0, 0]


def test_a_game_that_ends_before_the_learners_turn_is_reported_by_the_first_step():
    env = gymnasium.make("arena/Nim-v0", heap=3, seat=1)
    env.reset(seed=0)
    assert env.step(0)[1:3] == (-1, True)


def test_a_class_as_opponent_is_prepared_for_each_episode():
    class Prepared:
        def prepare(self, game):
            self.action_index = -1

        def act(self, turn):
            return turn.actions[self.action_index]

    env = gymnasium.make("arena/TicTacToe-v0", seat=1, opponent=Prepared)
    assert [env.reset()[1]["action_mask"][8] for _ in range(2)] == [0, 0]
