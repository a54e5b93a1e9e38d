import random
from functools import cache

import numpy as np
import pytest
from arena.games.connect4 import Connect4, board, threats
from hypothesis import given
from hypothesis import strategies as st

import arena


def compute_perft(game, depth):
    """Return the number of action sequences of each length up to `depth`, from minimax's node counts."""
    zero_weights = dict.fromkeys(game.features(game.initial(), 0)._fields, 0)
    node_counts = [
        arena.make_agent("minimax", depth=limit, weights=zero_weights).decide(game, game.initial()).nodes
        for limit in range(1, depth + 1)
    ]
    return [after - before for before, after in zip([1, *node_counts], node_counts, strict=False)]


def iterate_layers(game, depth):
    layer = {game.initial()}
    for _ in range(depth):
        layer = {game.play(state, action) for state in layer for action in game.actions(state)}
        yield layer


def test_connect4_perft_and_state_counts():
    game = arena.make_game("connect4")
    assert compute_perft(game, 9) == [7, 49, 343, 2401, 16807, 117649, 823536, 5673234, 39394572]
    assert [len(layer) for layer in iterate_layers(game, 8)] == [7, 49, 238, 1120, 4263, 16422, 54859, 184275]


def test_connect4_has_69_lines_and_each_wins():
    lines = [
        [7 * (column + i * right) + row + i * up for i in range(4)]
        for column in range(7)
        for row in range(6)
        for right, up in ((0, 1), (1, 0), (1, 1), (1, -1))
        if column + 3 * right < 7 and 0 <= row + 3 * up < 6
    ]
    assert len(lines) == 69 == arena.make_game("connect4").features(board.State(board.BOARD, 0), 0).pairs
    for line in lines:
        stones = sum(1 << cell for cell in line)
        assert board.has_four(stones)
        for cell in line:
            assert not board.has_four(stones ^ 1 << cell)
            if line[1] - line[0] > 1 or cell == line[3]:
                assert threats.find_threats(stones ^ 1 << cell, 0) >> cell & 1


@given(columns=st.lists(st.integers(0, 127), min_size=7, max_size=7))
def test_mirror_columns_reverses_the_columns(columns):
    def pack_columns(columns):
        return sum(bits << 7 * index for index, bits in enumerate(columns))

    assert board.mirror_columns(pack_columns(columns)) == pack_columns(reversed(columns))


def test_bounds_and_candidates_agree_with_minimax_throughout_random_endgames():
    game, rng, follow_up_values = arena.make_game("connect4"), random.Random(0), set()

    @cache
    def solve_and_check(state):
        if game.is_over(state):
            return game.exact_value(state, game.player(state))
        values = {action: -solve_and_check(game.play(state, action)) for action in game.actions(state)}
        value, (lower, upper) = max(values.values()), game.bounds(state)
        assert lower <= value <= upper, state
        if lower < upper:
            assert value in [values[action] for action, _ in game.candidates(state)], state
            if value == upper < 0:
                follow_up_values.add((game.player(state), value))
        return value

    for _ in range(40):
        state = game.initial()
        for _ in range(30):
            children = [game.play(state, action) for action in game.actions(state)]
            state = rng.choice([child for child in children if len(set(game.bounds(child))) > 1] or [state])
        if (state.mover | state.opponent).bit_count() == 30:
            solve_and_check(state)
    assert follow_up_values >= {(0, -1), (0, -2), (0, -3), (1, -2)}


class NoFirstColumn(Connect4):
    def actions(self, state):
        actions = list(super().actions(state))
        return [action for action in actions if action != 0] or actions


class Misere(Connect4):
    def reward(self, state, seat):
        return -super().reward(state, seat)


@pytest.mark.parametrize("game", [NoFirstColumn(), Misere()], ids=["actions", "reward"])
def test_the_solver_follows_the_rules_of_a_subclass(game):
    solver, minimax = arena.make_agent("solver"), arena.make_agent("minimax:depth=8")
    rng = random.Random(0)
    for _ in range(10):
        state = game.initial()
        while (state.mover | state.opponent).bit_count() < 34:
            children = [game.play(state, action) for action in game.actions(state)]
            state = rng.choice([child for child in children if not game.is_over(child)] or [game.initial()])
        values, expected = solver.move_values(game, state), minimax.move_values(game, state)
        assert (
            np.sign(list(values.values())).tolist() == np.sign([expected[each] for each in values]).tolist()
        )
    assert len({game.solver_key(game.play(game.initial(), column)) for column in (1, 5)}) == 2
