import copy
import pickle

import gymnasium
import numpy as np
import pytest

import arena

COUNTING_BOT = """
calls = 0
def act(turn):
    global calls
    calls += 1
    return turn.actions[calls % len(turn.actions)]
"""


def copy_by_pickle(env):
    return pickle.loads(pickle.dumps(env))


@pytest.fixture(params=[copy.deepcopy, copy_by_pickle])
def copy_env(request):
    return request.param


@pytest.fixture(params=["random", "file", "keep_state", "agent", "lambda"])
def opponent(request, tmp_path):
    path = tmp_path / "bot.py"
    path.write_text(f"keep_state = {request.param == 'keep_state'}{COUNTING_BOT}")
    others = {"random": "random", "agent": arena.make_agent(path), "lambda": lambda turn: turn.actions[-1]}
    return others.get(request.param, str(path))


def test_a_copy_of_a_single_env_continues_independently(copy_env, opponent):
    env = gymnasium.make("arena/TicTacToe-v0", opponent=opponent)
    env.reset(seed=1)
    action = env.step(4)[4]["action_mask"].argmax()
    duplicate = copy_env(env)
    np.testing.assert_equal(duplicate.step(action), env.step(action))
    np.testing.assert_equal((duplicate.reset(), duplicate.step(4)), (env.reset(), env.step(4)))


def test_a_copy_of_a_vector_env_continues_independently(copy_env, opponent):
    envs = gymnasium.make_vec("arena/TicTacToe-v0", 2, opponent=opponent, max_episode_steps=3)
    envs.reset(seed=1)
    envs.step([4, 0])
    duplicate = copy_env(envs)
    for _ in range(10):
        actions = envs.action_masks().argmax(axis=1)
        np.testing.assert_equal(duplicate.step(actions), envs.step(actions))


def test_a_copy_does_not_read_the_opponent_file_again(copy_env, tmp_path):
    (path := tmp_path / "bot.py").write_text(COUNTING_BOT)
    env = gymnasium.make("arena/TicTacToe-v0", opponent=str(path))
    env.reset(seed=1)
    path.unlink()
    duplicate = copy_env(env)
    np.testing.assert_equal((duplicate.reset(), duplicate.step(4)), (env.reset(), env.step(4)))
    assert duplicate.spec == env.spec


def test_a_copy_of_an_aec_env_continues_independently(copy_env):
    pytest.importorskip("pettingzoo")
    env = arena.aec_env("tictactoe")
    env.reset(seed=1)
    env.step(4)
    duplicate = copy_env(env)
    duplicate.step(0)
    assert (env.agent_selection, duplicate.agent_selection) == ("player_1", "player_0")
    env.step(0)
    np.testing.assert_equal(duplicate.last(), env.last())


@pytest.mark.parametrize("create", [gymnasium.make, gymnasium.make_vec])
def test_np_random_determines_the_episodes(create):
    env = create("arena/TicTacToe-v0", seat=1)

    def list_observations(seed):
        env.np_random = np.random.default_rng(seed)
        return [env.reset()[0].tolist() for _ in range(8)]

    assert list_observations(1) == list_observations(1) != list_observations(2)
    assert env.np_random_seed == -1
    env.reset(seed=5)
    assert env.np_random_seed == 5


OUT_OF_RANGE_GAME = """import arena, numpy
class Race(arena.Game):
    compiled, action_count = True, 2
    def initial(self): return 0
    def player(self, state): return state % 2
    def actions(self, state): return [0, 1]
    def play(self, state, action): return (1, 2)[state]
    def is_over(self, state): return state > 2
    def reward(self, state, seat): return 0
    def observe(self, state, seat): return numpy.zeros(1)
"""


@pytest.mark.parametrize("is_compiled", [True, False])
def test_an_index_error_names_the_file_and_line_of_the_game(tmp_path, is_compiled):
    (tmp_path / "race.py").write_text(OUT_OF_RANGE_GAME)
    game = arena.make_game(tmp_path / "race.py")

    def play_episode():
        env = gymnasium.make("arena/Game-v0", game=game if is_compiled else game.interpreted())
        env.reset(seed=0)
        env.step(0)
        env.step(0)

    with pytest.raises(IndexError, match=r"range \(race.py, line 7\)$"):
        play_episode()
