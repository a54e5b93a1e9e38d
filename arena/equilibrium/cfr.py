"""CFR+ (Tammelin, 2014) and discounted CFR (Brown and Sandholm, 2019), with alternating updates."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..compiler.kernel import allocate_buffer, bind_kernel
from .sequence_form import Floats, SequenceForm


class Discounts(NamedTuple):
    """The factors of one iteration, in which the variants of CFR differ."""

    positive_regret: float
    negative_regret: float
    plan_weight: float
    """The weight of the iteration's realization plan in the average."""


type DiscountRule = Callable[[float], Discounts]

DISCOUNT_RULES: dict[str, DiscountRule] = {
    "dcfr": lambda iteration: Discounts(1 - 1 / (iteration**1.5 + 1), 0.5, iteration**2),
    "cfr+": lambda iteration: Discounts(1.0, 0.0, iteration),
}


class RegretMinimizer:
    """The regrets and the current policy, with an item for each sequence."""

    def __init__(self, form: SequenceForm) -> None:
        self.arrays = form.arrays
        self.regrets, self.probabilities, self.plan, self.plan_sum = (
            allocate_buffer(form.sequence_count, dtype=np.float64) for _ in range(4)
        )
        self.plan[0] = 1.0

    def update_regrets(self, seat: int, discounts: Discounts) -> None:
        """Add the counterfactual regrets of `seat` against the current plan, from the leaves to the root."""
        arrays, regrets, probabilities = self.arrays, self.regrets, self.probabilities
        first_sequences, parent_sequences = arrays.first_sequences, arrays.parent_sequences
        values = arrays.values
        arrays.collect_payoffs(seat, self.plan)
        for index in range(arrays.first_sets[seat + 1] - 1, arrays.first_sets[seat] - 1, -1):
            start, stop, value = first_sequences[index], first_sequences[index + 1], 0.0
            for sequence in range(start, stop):
                value += probabilities[sequence] * values[sequence]
            values[parent_sequences[index]] += value
            for sequence in range(start, stop):
                regret = regrets[sequence] + (values[sequence] - value)
                regrets[sequence] = regret * (
                    discounts.positive_regret if regret > 0 else discounts.negative_regret
                )

    def update_plan(self, seat: int, plan_weight: float) -> None:
        """Add the plan of `seat` to the average, and replace it by regret matching."""
        arrays, regrets, probabilities = self.arrays, self.regrets, self.probabilities
        plan, plan_sum = self.plan, self.plan_sum
        first_sequences, parent_sequences = arrays.first_sequences, arrays.parent_sequences
        for index in range(arrays.first_sets[seat], arrays.first_sets[seat + 1]):
            start, stop, total = first_sequences[index], first_sequences[index + 1], 0.0
            for sequence in range(start, stop):
                total += max(regrets[sequence], 0.0)
            reach = plan[parent_sequences[index]]
            for sequence in range(start, stop):
                probability = max(regrets[sequence], 0.0) / total if total > 0 else 1 / (stop - start)
                plan_sum[sequence] += plan_weight * plan[sequence]
                probabilities[sequence], plan[sequence] = probability, reach * probability


def run_iteration(minimizer: RegretMinimizer, discounts: Discounts) -> None:
    """Update each seat in turn. A `plan_weight` of 0 only initializes the plan to the uniform policy."""
    for seat in range(2):
        if discounts.plan_weight > 0:
            minimizer.update_regrets(seat, discounts)
        minimizer.update_plan(seat, discounts.plan_weight)
    minimizer.plan_sum[0] += discounts.plan_weight


class CfrSolver:
    """Runs iterations over the whole tree. Its average plan converges to an equilibrium."""

    def __init__(self, form: SequenceForm, discount_rule: DiscountRule) -> None:
        self.iteration_count = 0
        self._minimizer, self._discount_rule = RegretMinimizer(form), discount_rule
        initial_discounts = Discounts(0.0, 0.0, 0.0)
        self._kernel = bind_kernel(run_iteration, self._minimizer, initial_discounts, compiled=True)
        self._kernel(initial_discounts)

    def run_iterations(self, count: int) -> None:
        for _ in range(count):
            self.iteration_count += 1
            self._kernel(self._discount_rule(float(self.iteration_count)))

    def compute_average_plan(self) -> Floats:
        plan_sum: Floats = np.asarray(self._minimizer.plan_sum)
        return plan_sum / self._minimizer.plan_sum[0]
