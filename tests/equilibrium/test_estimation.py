"""The estimator, on synthetic samples of policies whose exploitability is known."""

import numpy as np
import pytest

from arena.equilibrium.cfr import DISCOUNT_RULES, CfrSolver
from arena.equilibrium.estimation import are_samples_consistent, estimate_exploitability


def compute_probabilities(form, iteration_count):
    solver = CfrSolver(form, DISCOUNT_RULES["cfr+"])
    solver.run_iterations(iteration_count)
    entries = form.to_entries(solver.compute_average_plan())
    return np.array([1, *(value for entry in entries for value in entry.probabilities.values())])


def draw_samples(form, probabilities, sample_count, rng):
    # The probabilities of each set add up to 1, so set n covers the range from n to n + 1.
    thresholds, samples = np.cumsum(probabilities[1:]), []
    for _ in range(sample_count):
        choices = np.zeros(form.sequence_count)
        choices[1 + thresholds.searchsorted(np.arange(form.set_count) + rng.random(form.set_count))] = 1
        samples.append(np.flatnonzero(form.to_plan(choices)))
    return samples


@pytest.mark.parametrize("iteration_count", [1, 10, 500], ids=["uniform", "weak", "equilibrium"])
@pytest.mark.parametrize(("name", "trial_count"), [("kuhn", 60), ("leduc", 20)])
def test_the_interval_covers_the_exact_value(get_form, name, trial_count, iteration_count):
    form, rng = get_form(name), np.random.default_rng(0)
    probabilities = compute_probabilities(form, iteration_count)
    expected = form.compute_exploitability(form.to_plan(probabilities))
    trials = [draw_samples(form, probabilities, 30, rng) for _ in range(trial_count)]
    estimates = [estimate_exploitability(form, samples) for samples in trials]
    assert np.mean([estimate.low <= expected <= estimate.high for estimate in estimates]) >= 0.95
    assert all(are_samples_consistent(form, probabilities, samples) for samples in trials)


def test_an_equilibrium_is_not_charged_for_sampling_noise(get_form):
    form = get_form("leduc")
    samples = draw_samples(form, compute_probabilities(form, 500), 1000, np.random.default_rng(0))
    frequencies = np.bincount(np.concatenate(samples), minlength=form.sequence_count) / len(samples)
    estimate = estimate_exploitability(form, samples)
    assert form.compute_exploitability(frequencies) > 0.01
    assert estimate.low == 0
    assert estimate.high < 0.1


def test_samples_of_another_policy_are_inconsistent(get_form):
    form = get_form("kuhn")
    samples = draw_samples(form, compute_probabilities(form, 1), 50, np.random.default_rng(0))
    assert not are_samples_consistent(form, compute_probabilities(form, 500), samples)
