"""A kernel never keeps a value that has changed since it was bound."""

import copy
from functools import cached_property

import numpy as np
import pytest

import arena
from arena.compiler.kernel import bind_kernel
from arena.compiler.snapshot import Scope, Snapshot
from arena.envs.gymnasium_env import GameEnv

BONUS, TABLE = 0, np.zeros(3)


class Limits:
    __slots__ = ("low",)


class Countdown(arena.Game):
    action_count, compiled, step = 4, True, 1

    def __init__(self):
        self.max_amount, self.limits, self.rows, self.prizes = 3, Limits(), [[1]], np.zeros(2)
        self.limits.low = 1

    def initial(self):
        return (7, 0)

    def player(self, state):
        return state[1]

    def actions(self, state):
        return range(1, min(self.max_amount, state[0]) + 1)

    def play(self, state, action):
        return (state[0] - action, 1 - state[1])

    def is_over(self, state):
        return state[0] == 0

    def reward(self, state, seat):
        return -1 if seat == state[1] else 1

    def observe(self, state, seat):
        return np.array([state[0], seat])

    def render(self, state):
        return str(BONUS + TABLE[0])

    @cached_property
    def title(self):
        return "Countdown"


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda game, _: setattr(game, "max_amount", 2), "self.max_amount"),
        (lambda game, _: setattr(game, "step", 2), "self.step"),
        (lambda game, _: setattr(game, "prizes", np.ones(2)), "self.prizes"),
        (lambda game, _: setattr(game.limits, "low", 2), "self.limits.low"),
        (lambda game, _: game.rows[0].append(2), "self.rows"),
        (lambda game, _: game.prizes.fill(1), "self.prizes"),
        (lambda _, patch: patch.setattr(Countdown, "step", 2), "Countdown.step"),
        (lambda _, patch: patch.setitem(globals(), "BONUS", 1), f"{__name__}.BONUS"),
        (lambda *_: np.add(TABLE, 1, out=TABLE), f"{__name__}.TABLE"),
        (lambda game, _: (game.title, copy.copy(game)), None),
    ],
)
def test_snapshot_names_the_changed_value(monkeypatch, change, expected):
    game = Countdown()
    snapshot = Snapshot(game, Scope.GLOBALS)
    assert snapshot.find_change() is None
    change(game, monkeypatch)
    assert snapshot.find_change() == expected


def test_agent_rebuilds_its_kernels_only_after_a_change():
    game, agent = Countdown(), arena.make_agent("minimax:depth=9")
    assert agent.decide(game, game.initial()).action == 3
    assert agent.get_kernels(game) is agent.get_kernels(game)
    game.max_amount = 2
    assert agent.decide(game, game.initial()).action == 1


def test_state_type_follows_a_change():
    class Padded(Countdown):
        compiled, padding = True, ()

        def initial(self):
            return (7, 0, *self.padding)

        def play(self, state, action):
            return (state[0] - action, 1 - state[1], *state[2:])

    game = Padded()
    for game.padding in ((), (0,)):
        state = game.initial()
        assert bind_kernel(lambda _, state: len(state), game, state, compiled=True)(state) == len(state)


def find_last_action(game, state):
    last_action = 0
    for action in game.actions(state):
        if not game.is_over(game.play(state, action)):
            last_action = action
    return last_action


class LastAction:
    compiled = True

    def act(self, turn):
        return find_last_action(turn.game, turn.state)


def test_compiled_agent_follows_a_change():
    game, agent = Countdown(), arena.make_agent(LastAction)
    assert agent.decide(game, game.initial()).action == 3
    game.max_amount = 2
    assert agent.decide(game, game.initial()).action == 2


def test_environment_of_a_built_in_game_follows_a_change_from_its_next_reset():
    env = GameEnv("chase:maze=small")
    for move_limit, expected in ((100, False), (1, True)):
        env.game.move_limit = move_limit
        env.reset(seed=0)
        assert env.step(4)[2] == expected


def test_environment_follows_a_change_unless_its_spaces_would_change():
    env = GameEnv(Countdown())
    assert env.reset(seed=0)[1]["action_mask"].tolist() == [0, 1, 1, 1]
    env.game.max_amount = 1
    observation, *_, info = env.step(1)
    assert (observation[0], info["action_mask"].tolist()) == (5, [0, 1, 0, 0])
    env.game.action_count = 9
    with pytest.raises(arena.InputError, match=r"self\.action_count.*new environment"):
        env.reset()
