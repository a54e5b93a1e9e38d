"""Games in the plain style compile with the type that is inferred for their states."""

import dataclasses
from typing import NamedTuple

import numpy as np
import pytest

import arena
from arena.compiler.kernel import bind_kernel
from arena.core.playout import iterate_playout
from arena.envs.vector_env import GameVectorEnv
from arena.errors import UnsupportedCodeError


@dataclasses.dataclass(frozen=True)
class State:
    grid: np.ndarray
    heaps: tuple
    moves: tuple = ()
    last_move: tuple[int, int] | None = None
    winner: int | None = None
    bonus: float = 0


class Features(NamedTuple):
    balance: int


class Heaps(arena.Game):
    """Take one or two counters from a heap. Its state has every kind of field."""

    compiled, action_count = True, 6

    def initial(self):
        return State(np.zeros((2, 3), np.int8), ((1, 1), (1, 1, 1), (1, 1, 1, 1)))

    def player(self, state):
        return len(state.moves) % 2

    def actions(self, state):
        for index, heap in enumerate(state.heaps):
            for amount in range(min(len(heap), 2)):
                yield 2 * index + amount

    def play(self, state, action):
        index, amount = divmod(action, 2)
        grid, heaps = state.grid.copy(), list(state.heaps)
        grid[self.player(state), index] += 1
        heaps[index] = heaps[index][amount + 1 :]
        state = dataclasses.replace(state, grid=grid, heaps=tuple(heaps), last_move=(index, amount))
        if not any(heaps):
            return dataclasses.replace(state, winner=self.player(state))
        return dataclasses.replace(state, moves=(*state.moves, 0), bonus=state.bonus + amount / 2)

    def is_over(self, state):
        return state.winner is not None

    def reward(self, state, seat):
        return 1 if state.winner == seat else -1

    def features(self, state, seat):
        return Features(int(state.grid[seat, 0]) - int(state.grid[1 - seat, 0]))


def test_search_matches_the_interpreted_one():
    game, agent = Heaps(), arena.make_agent("alphabeta:depth=5")
    interpreted_game = game.interpreted()
    for state in list(iterate_playout(game, game.initial(), 0, 100))[:-1]:
        assert agent.decide(game, state) == agent.decide(interpreted_game, state)


def test_key_matches_the_interpreted_one():
    game = Heaps()
    get_key = bind_kernel(lambda game, state: game.key(state), game, game.initial(), compiled=True)
    for state in iterate_playout(game, game.initial(), 1, 100):
        assert get_key(state) == game.key(state)


class Row(NamedTuple):
    cells: tuple
    total: int


class Filling(arena.Game):
    """Fill a row of cells."""

    compiled, action_count = True, 6

    def initial(self):
        return Row((0,) * 6, 0)

    def player(self, state):
        return state.total % 2

    def actions(self, state):
        return [index for index, cell in enumerate(state.cells) if not cell]

    def play(self, state, action):
        return Row((*state.cells[:action], 1 + state.total % 2, *state.cells[action + 1 :]), state.total + 1)

    def is_over(self, state):
        return all(state.cells)

    def reward(self, state, seat):
        return 1 if state.cells[0] == seat + 1 else -1

    def observe(self, state, seat):
        return np.array(state.cells, np.int8)


def test_environment_packs_tuples_of_constant_length_and_interprets_other_states():
    environments = [GameVectorEnv(game, 2) for game in (Filling(), Filling().interpreted(), Heaps())]
    assert [environment.compiled for environment in environments] == [True, False, False]
    traces = []
    for environment in environments:
        _, info = environment.reset(seed=0)
        traces.append([])
        for _ in range(10):
            observations, rewards, *_, info = environment.step(info["action_mask"].argmax(axis=1))
            traces[-1].append((observations.tolist(), rewards.tolist()))
    assert traces[0] == traces[1]


def play_first_action(game, state):
    return game.play(state, 0).total


def test_field_that_would_be_truncated_is_refused():
    class RareFloat(Filling):
        compiled = True

        def play(self, state, action):
            cells = tuple(1 if index == action else cell for index, cell in enumerate(state.cells))
            return Row(cells, 0.5 if action > 99 else 0)

    game = RareFloat()
    with pytest.raises(UnsupportedCodeError, match="field total"):
        bind_kernel(play_first_action, game, game.initial(), compiled=True)


def test_game_that_needs_fixed_length_tuples_still_compiles():
    class StarCall(Filling):
        compiled = True

        def play(self, state, action):
            return Row(state.cells, state.total + add_cells(*state.cells) + 1)

    game = StarCall()
    assert bind_kernel(play_first_action, game, game.initial(), compiled=True)(Row((1,) * 6, 0)) == 7


def add_cells(a, b, c, d, e, f):
    return a + b + c + d + e + f
