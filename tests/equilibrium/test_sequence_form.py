"""The sequence form and CFR, against published values and OpenSpiel."""

import numpy as np
import pytest

import arena
from arena.equilibrium.cfr import DISCOUNT_RULES, CfrSolver
from arena.equilibrium.sequence_form import SequenceForm

OPENSPIEL_NAMES = {"kuhn": "kuhn_poker", "leduc": "leduc_poker"}


def create_uniform_plan(form):
    action_counts = np.diff(form.arrays.first_sequences)
    return form.to_plan(np.concatenate([[1], np.repeat(1 / action_counts, action_counts)]))


@pytest.mark.parametrize(
    ("name", "set_count", "exploitability"),
    [("kuhn", 12, 0.458333333333), ("leduc", 936, 2.373611111111), ("liars_dice", 24_576, 0.780744323192)],
)
def test_information_sets_and_exploitability_of_the_uniform_policy(get_form, name, set_count, exploitability):
    form = get_form(name)
    assert form.set_count == set_count
    assert form.compute_exploitability(create_uniform_plan(form)) == pytest.approx(exploitability, abs=1e-11)


@pytest.mark.parametrize(("name", "value"), [("kuhn", 0.125), ("leduc", -0.078125)])
def test_value_of_uniform_play(get_form, name, value):
    assert get_form(name).compute_value(create_uniform_plan(get_form(name))) == pytest.approx(value)


@pytest.mark.parametrize("method", DISCOUNT_RULES)
@pytest.mark.parametrize(
    ("name", "value"), [("kuhn", -1 / 18), ("leduc", -0.085606424078), ("liars_dice", -7 / 258)]
)
def test_best_responses_enclose_the_value_of_the_game(get_form, name, value, method):
    form = get_form(name)
    solver = CfrSolver(form, DISCOUNT_RULES[method])
    solver.run_iterations(600)
    plan = solver.compute_average_plan()
    assert -form.compute_best_value(1, plan) <= value <= form.compute_best_value(0, plan)
    assert form.compute_exploitability(plan) < 1e-3


@pytest.mark.parametrize("name", OPENSPIEL_NAMES)
def test_cfr_plus_matches_openspiel_at_every_information_set(get_form, name):
    pyspiel = pytest.importorskip("pyspiel")
    peer_game, form = pyspiel.load_game(OPENSPIEL_NAMES[name]), get_form(name)
    peer_solver, solver = pyspiel.CFRPlusSolver(peer_game), CfrSolver(form, DISCOUNT_RULES["cfr+"])
    for _ in range(10):
        peer_solver.evaluate_and_update_policy()
    solver.run_iterations(10)
    peer_policy, plan = peer_solver.average_policy(), solver.compute_average_plan()
    assert form.compute_exploitability(plan) == pytest.approx(pyspiel.exploitability(peer_game, peer_policy))
    for entry in form.to_entries(plan):
        state = peer_game.new_initial_state()
        for action in entry.line:
            state.apply_action(action)
        assert entry.probabilities == pytest.approx(peer_policy.action_probabilities(state), abs=1e-9)


def test_the_interpreted_tree_equals_the_compiled_one(get_form):
    interpreted = SequenceForm(arena.make_game("leduc").interpreted())
    for name in ("first_sets", "first_sequences", "parent_sequences", "terminal_sequences", "payoffs"):
        assert getattr(interpreted.arrays, name) == getattr(get_form("leduc").arrays, name)


def test_the_best_plan_attains_the_best_value(get_form):
    form = get_form("leduc")
    plan = create_uniform_plan(form)
    for seat in range(2):
        value = form.compute_payoffs(seat, plan) @ form.compute_best_plan(seat, plan)
        assert value == pytest.approx(form.compute_best_value(seat, plan))
