import numpy as np
import pytest

import arena
from arena.equilibrium import monte_carlo
from arena.equilibrium.monte_carlo import MonteCarloSolver
from arena.equilibrium.policy import TabularPolicy


def run_iterations(game, count, seed=0):
    solver = MonteCarloSolver(game, seed)
    solver.run_iterations(count)
    return solver


def measure_exploitability(game, form, solver, play_actions):
    table = TabularPolicy(game, solver.iterate_entries(), is_sampled=True)
    states = (play_actions(game, *form.get_line(index)) for index in range(form.set_count))
    probabilities = [value for state in states for value in table.get_probabilities(state).values()]
    return form.compute_exploitability(form.to_plan(np.array([1, *probabilities])))


def test_it_converges_on_leduc(get_form, play_actions):
    game = arena.make_game("leduc")
    solver = run_iterations(game, 100_000)
    assert solver.set_count == 936
    assert measure_exploitability(game, get_form("leduc"), solver, play_actions) < 0.08
    assert solver.estimate_value() == pytest.approx(-0.0856, abs=0.04)


def test_it_converges_when_the_updated_seat_is_sampled_too(get_form, play_actions, monkeypatch):
    monkeypatch.setattr(monte_carlo, "MAX_TRAVERSAL_WIDTH", 1)
    game = arena.make_game("kuhn").interpreted()
    assert measure_exploitability(game, get_form("kuhn"), run_iterations(game, 5000), play_actions) < 0.04


def test_the_seed_alone_determines_the_policy_whether_compiled_or_not():
    game = arena.make_game("leduc")
    expected = list(run_iterations(game, 30, seed=1).iterate_entries())
    assert list(run_iterations(game.interpreted(), 30, seed=1).iterate_entries()) == expected
    assert list(run_iterations(game, 30, seed=2).iterate_entries()) != expected


def test_sets_beyond_the_capacity_are_played_uniformly(monkeypatch, play_actions):
    monkeypatch.setattr(monte_carlo, "MAX_INFORMATION_SETS", 4)
    game = arena.make_game("kuhn").interpreted()
    solver = run_iterations(game, 100)
    table = TabularPolicy(game, solver.iterate_entries(), is_sampled=True)
    assert solver.set_count == 4
    states = [play_actions(game, *cards, action) for cards in [(1, 0), (0, 1), (0, 2)] for action in (0, 1)]
    missing_states = [state for state in states if game.mask_state(state, 1) not in table.states]
    assert table.get_probabilities(missing_states[0]) == {0: 0.5, 1: 0.5}
