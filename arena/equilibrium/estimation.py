"""Estimates the exploitability of an agent from samples of its play.

A sample is a pure strategy for both seats, stored as the sequences that it plays. The mean of the samples is
an unbiased estimate of the agent's realization plan, but a best response to that mean also exploits the
sampling noise, so its value is biased upwards. The value of a response against samples that it was not fitted
to is biased downwards, since that response is not the best one. The interval extends outwards from both.
"""

from collections.abc import Sequence
from math import log, sqrt
from typing import Self

import numpy as np

from .sequence_form import Floats, Indices, SequenceForm

FOLD_COUNT = 5
MIN_SAMPLE_COUNT = FOLD_COUNT
CONFIDENCE = 0.95
_FALSE_MISMATCH_PROBABILITY = 1e-4


class Exploitability(float):
    """The mean over both seats of what a best response to an agent gains, with its uncertainty.

    Attributes:
        low: The lower bound of the 95% confidence interval, which has no width if the value is exact.
        high: The upper bound.
        sample_count: The number of pure strategies that were sampled for an estimate, or 0.
        is_exact: Whether the value was computed from the agent's own probabilities.
    """

    low: float
    high: float
    sample_count: int

    def __new__(
        cls, value: float, interval: tuple[float, float] | None = None, sample_count: int = 0
    ) -> Self:
        instance = super().__new__(cls, value)
        instance.low, instance.high = interval or (value, value)
        instance.sample_count = sample_count
        return instance

    @property
    def is_exact(self) -> bool:
        return self.sample_count == 0


def estimate_exploitability(form: SequenceForm, samples: Sequence[Indices]) -> Exploitability:
    """Combine at least `MIN_SAMPLE_COUNT` independent samples."""
    from scipy.special import stdtrit

    count, totals = len(samples), _count_sequences(form, samples)
    fitted_response = _compute_response(form, totals / count)
    fitted_gains = _compute_gains(form, fitted_response, samples)
    held_out_gains = np.zeros(count)
    for fold in range(FOLD_COUNT):
        held_out = samples[fold::FOLD_COUNT]
        training_plan = (totals - _count_sequences(form, held_out)) / (count - len(held_out))
        response = _compute_response(form, training_plan)
        held_out_gains[fold::FOLD_COUNT] = _compute_gains(form, response, held_out)

    # A rare strategy may be absent from the samples, so the variance allows for one extreme sample.
    extremes = (form.compute_best_value(seat, sign * fitted_response) for seat in (0, 1) for sign in (1, -1))
    gain_range = sum(extremes) / 2
    variance = max(fitted_gains.var(ddof=1), held_out_gains.var(ddof=1)) + gain_range**2 / count
    margin = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2)) * sqrt(variance / count)
    low, high = sorted(max(float(gains.mean()), 0.0) for gains in (held_out_gains, fitted_gains))
    return Exploitability((low + high) / 2, (max(low - margin, 0.0), high + margin), count)


def are_samples_consistent(form: SequenceForm, probabilities: Floats, samples: Sequence[Indices]) -> bool:
    """Test each sequence's frequency against `probabilities`, by Chernoff's bound and a union bound."""
    from scipy.special import rel_entr

    totals = _count_sequences(form, samples)
    counts, visit_counts = totals[1:], totals[form.get_sequence_parents()]
    expected_counts = visit_counts * probabilities[1:].clip(0, 1)
    divergences = rel_entr(counts, expected_counts)
    divergences += rel_entr(visit_counts - counts, visit_counts - expected_counts)
    return bool((divergences <= log(2 * form.sequence_count / _FALSE_MISMATCH_PROBABILITY)).all())


def _count_sequences(form: SequenceForm, samples: Sequence[Indices]) -> Floats:
    return np.bincount(np.concatenate(samples), minlength=form.sequence_count).astype(np.float64)


def _compute_response(form: SequenceForm, plan: Floats) -> Floats:
    """Return one plan that holds the best response of each seat."""
    return np.maximum(form.compute_best_plan(0, plan), form.compute_best_plan(1, plan))


def _compute_gains(form: SequenceForm, response: Floats, samples: Sequence[Indices]) -> Floats:
    """Return the payoff of `response` against each sample, as the mean over both seats."""
    payoffs = form.compute_payoffs(0, response) + form.compute_payoffs(1, response)
    return np.array([-payoffs[sample].sum() / 2 for sample in samples])
