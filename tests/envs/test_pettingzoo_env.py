import pytest

import arena

GAMES = [
    "tictactoe",
    "connect4",
    "othello",
    "nim",
    "pig:target=20,seats=3",
    "chase:maze=small",
    "chase:maze=random",
    pytest.param(arena.make_game("2048:max_tile=64").interpreted(), id="2048"),
    pytest.param(arena.make_game("chess").interpreted(), id="chess"),
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_own_tests_pass(game):
    checks = pytest.importorskip("pettingzoo.test")
    checks.api_test(arena.aec_env(game), num_cycles=100)
    checks.seed_test(lambda: arena.aec_env(game), num_cycles=100)


@pytest.mark.parametrize(
    ("moves", "rewards"), [([0, 3, 1, 4, 2], [1, -1]), ([0, 0], [1, -1]), ([0, 1, 1], [-1, 1])]
)
def test_pettingzoo_rewards(moves, rewards):
    pytest.importorskip("pettingzoo")
    env, received = arena.aec_env("tictactoe"), {}
    env.reset(seed=0)
    moves = iter(moves)
    for agent in env.agent_iter():
        _, received[agent], terminated, _, _ = env.last()
        env.step(None if terminated else next(moves))
    assert list(received.values()) == rewards
