"""The sequence form of a game, in which a policy's value is bilinear in the two seats' realization plans.

A sequence is one action at one information set; sequence 0 is the empty one, which both seats share. A
realization plan holds, for each sequence, the product of its seat's action probabilities up to it.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from math import inf

import numpy as np
from numpy.typing import NDArray

from ..compiler.kernel import bind_kernel
from ..core.buffer import Buffer
from ..core.game import Game
from ..errors import InputError
from .histories import Histories, enumerate_histories
from .policy import PolicyEntry
from .requirements import describe_action_mismatch, describe_recall_violation, validate_traits

type Floats = NDArray[np.float64]
type Indices = NDArray[np.integer]


def _to_buffer(indices: Indices) -> Buffer[int]:
    return np.ascontiguousarray(indices, np.int32).data  # type: ignore[return-value]


class SequenceArrays:
    """The part of a `SequenceForm` that kernels read.

    Attributes:
        first_sets: The first information set of each seat, then their total. A set follows its ancestors.
        first_sequences: The first sequence of each information set, then their total.
        parent_sequences: For each information set, the latest sequence of its seat.
        terminal_sequences: For each seat and terminal history, the latest sequence of that seat.
        payoffs: For each terminal history, the payoff of seat 0 times the probability of its chance outcomes.
        values: The counterfactual value of each sequence, as working memory.
        best_sequences: The choice of the latest best response at each information set.
    """

    def __init__(
        self,
        first_sets: Indices,
        first_sequences: Indices,
        parent_sequences: Indices,
        terminal_sequences: Indices,
        payoffs: Floats,
    ) -> None:
        self.first_sets, self.first_sequences = _to_buffer(first_sets), _to_buffer(first_sequences)
        self.parent_sequences = _to_buffer(parent_sequences)
        self.terminal_sequences = _to_buffer(terminal_sequences)
        self.payoffs: Buffer[float] = payoffs.data  # type: ignore[assignment]
        self.values: Buffer[float] = np.zeros(first_sequences[-1]).data  # type: ignore[assignment]
        self.best_sequences = _to_buffer(np.zeros(len(parent_sequences), np.int32))

    def collect_payoffs(self, seat: int, plan: Buffer[float] | Floats) -> None:
        """Set `values` to the payoffs that directly follow each sequence of `seat`, against `plan`."""
        values, payoffs, sequences = self.values, self.payoffs, self.terminal_sequences
        values[0] = 0.0
        for sequence in range(
            self.first_sequences[self.first_sets[seat]], self.first_sequences[self.first_sets[seat + 1]]
        ):
            values[sequence] = 0.0
        sign = 1.0 - 2 * seat
        for terminal in range(len(payoffs)):
            values[sequences[seat, terminal]] += (
                sign * payoffs[terminal] * plan[sequences[1 - seat, terminal]]
            )


def compute_best_response(arrays: SequenceArrays, seat: int, plan: Floats) -> float:
    """Return the best value of `seat` against `plan`, and fill `arrays.best_sequences`."""
    arrays.collect_payoffs(seat, plan)
    values, first_sequences, parent_sequences = arrays.values, arrays.first_sequences, arrays.parent_sequences
    for index in range(arrays.first_sets[seat + 1] - 1, arrays.first_sets[seat] - 1, -1):
        best_value, best_sequence = -inf, 0
        for sequence in range(first_sequences[index], first_sequences[index + 1]):
            if values[sequence] > best_value:
                best_value, best_sequence = values[sequence], sequence
        arrays.best_sequences[index] = best_sequence
        values[parent_sequences[index]] += best_value
    return values[0]


class SequenceForm:
    """A two-seat zero-sum game with perfect recall, as flat arrays.

    Attributes:
        arrays: The structure and the payoffs.
        set_count: The number of information sets of both seats.
        sequence_count: The length of a realization plan, which covers both seats.
        actions: The action of each sequence.
    """

    def __init__[State](self, game: Game[State], max_histories: int | None = None) -> None:
        """Enumerate `game`. Raise `InputError` if it is too large or lacks a property that CFR needs."""
        validate_traits(game)
        histories = self._histories = enumerate_histories(game, max_histories)
        self._representatives, set_indices = _group_information_sets(histories)
        child_counts = np.bincount(histories.parents[1:], minlength=len(histories.parents))
        self._action_counts = child_counts[self._representatives]
        first_sequences = np.cumsum([1, *self._action_counts.tolist()])
        self.set_count, self.sequence_count = len(self._representatives), int(first_sequences[-1])
        decisions = np.flatnonzero(histories.seats >= 0)
        # Each decision must agree with the first history of its information set.
        representatives = self._representatives[set_indices[decisions]]

        def raise_first_error(mismatches: Indices, describe: Callable[..., str]) -> None:
            for history in mismatches[:1].tolist():
                lines = self.get_line(set_indices.item(history)), histories.get_line(history)
                raise InputError(describe(game, histories.seats.item(history), *lines))

        has_other_count = child_counts[decisions] != child_counts[representatives]
        raise_first_error(decisions[has_other_count], describe_action_mismatch)
        moves = np.flatnonzero(histories.seats[histories.parents[1:]] >= 0) + 1
        sources = histories.parents[moves]
        sequences = np.zeros(len(histories.parents), np.int32)
        sequences[moves] = first_sequences[set_indices[sources]] + histories.ranks[moves]
        representative_moves = moves[sources == self._representatives[set_indices[sources]]]
        self.actions = np.zeros(self.sequence_count, np.int32)
        self.actions[sequences[representative_moves]] = histories.actions[representative_moves]
        has_other_action = self.actions[sequences[moves]] != histories.actions[moves]
        raise_first_error(sources[has_other_action], describe_action_mismatch)

        def get_parent_sequences(indices: Indices) -> Indices:
            return sequences[histories.last_moves[indices, histories.seats[indices]]]

        violates_recall = get_parent_sequences(decisions) != get_parent_sequences(representatives)
        raise_first_error(decisions[violates_recall], describe_recall_violation)
        terminals = np.flatnonzero(histories.payoffs)
        self.arrays = SequenceArrays(
            np.searchsorted(histories.seats[self._representatives], range(3)),
            first_sequences,
            get_parent_sequences(self._representatives),
            sequences[histories.last_moves[terminals].T],
            histories.payoffs[terminals],
        )

    def get_sets(self, seat: int) -> range:
        """Return the indices of the information sets of `seat`."""
        return range(self.arrays.first_sets[seat], self.arrays.first_sets[seat + 1])

    def get_seat(self, set_index: int) -> int:
        """Return the seat to move in one information set."""
        return int(set_index >= self.arrays.first_sets[1])

    def get_sequence_parents(self) -> Indices:
        """Return the parent of each sequence but the empty one."""
        return np.repeat(np.asarray(self.arrays.parent_sequences), self._action_counts)

    def get_sequences(self, set_index: int) -> range:
        """Return the indices of the sequences of one information set."""
        return range(self.arrays.first_sequences[set_index], self.arrays.first_sequences[set_index + 1])

    def get_line(self, set_index: int) -> list[int]:
        """Return actions and chance outcomes that lead to a state of one information set."""
        return self._histories.get_line(self._representatives.item(set_index))

    def compute_value(self, plan: Floats) -> float:
        """Return the expected payoff of seat 0 when both seats follow `plan`."""
        return float(self.compute_payoffs(0, plan) @ plan)

    def compute_payoffs(self, seat: int, plan: Floats) -> Floats:
        """Return the vector whose dot product with a plan of `seat` is its payoff against `plan`."""
        sequences = np.asarray(self.arrays.terminal_sequences)
        weights = (1 - 2 * seat) * np.asarray(self.arrays.payoffs) * plan[sequences[1 - seat]]
        return np.bincount(sequences[seat], weights, self.sequence_count).astype(np.float64)

    def compute_best_value(self, seat: int, plan: Floats) -> float:
        """Return the payoff of a best response of `seat` to `plan`. The two seats have opposite payoffs."""
        return self._best_response_kernel(seat, plan)

    def compute_exploitability(self, plan: Floats) -> float:
        """Return the mean over both seats of what a best response to `plan` gains."""
        return max((self.compute_best_value(0, plan) + self.compute_best_value(1, plan)) / 2, 0.0)

    def compute_best_plan(self, seat: int, plan: Floats) -> Floats:
        """Return the realization plan of a best response of `seat` to `plan`, with 0 for the other seat."""
        self.compute_best_value(seat, plan)
        probabilities = np.zeros(self.sequence_count)
        probabilities[np.asarray(self.arrays.best_sequences)[self.get_sets(seat)]] = 1
        return self.to_plan(probabilities)

    def to_plan(self, probabilities: Floats) -> Floats:
        """Convert each sequence's probability within its information set to a realization plan."""
        parents, plan = self.get_sequence_parents(), np.ones(self.sequence_count)
        # Each pass completes one more level of the tree.
        while not np.array_equal(products := probabilities[1:] * plan[parents], plan[1:]):
            plan[1:] = products
        return plan

    def to_entries(self, plan: Floats) -> Iterator[PolicyEntry]:
        """Convert `plan` to a probability distribution for each information set."""
        actions, weights = self.actions.tolist(), plan.tolist()
        for index in range(self.set_count):
            sequences = self.get_sequences(index)
            span = slice(sequences.start, sequences.stop)
            yield PolicyEntry.from_weights(self.get_line(index), actions[span], weights[span])

    @cached_property
    def _best_response_kernel(self) -> Callable[..., float]:
        # The kernel does not call the game, so it is compiled even if the game is interpreted.
        return bind_kernel(compute_best_response, self.arrays, 0, np.zeros(1), compiled=True)


def _group_information_sets(histories: Histories) -> tuple[Indices, Indices]:
    """Return the first history of each information set, ordered by seat, and the set of each history."""
    decisions = np.flatnonzero(histories.seats >= 0)
    _, first_indices, groups = np.unique(histories.keys[decisions], return_index=True, return_inverse=True)
    representatives = decisions[first_indices]
    order = np.lexsort((representatives, histories.seats[representatives]))
    set_indices = np.zeros(len(histories.parents), np.int32)
    set_indices[decisions] = order.argsort()[groups]
    return representatives[order], set_indices
