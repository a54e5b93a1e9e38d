"""Monte Carlo CFR, which stores only the information sets that it visits.

It is external sampling (Lanctot et al., 2009) with linear weights. Where trying every action of the updated
seat would make a traversal too wide, it samples one with an importance weight, as outcome sampling does.
"""

from collections.abc import Iterator

import numpy as np

from ..compiler.kernel import allocate_buffer, bind_kernel
from ..core.game import Game
from ..core.playout import sample_chance_outcome
from ..core.primitives import wrap
from ..core.rng import get_random_bits, mix64, to_bounded_int, to_uniform_float
from ..core.rules import CHANCE
from .game_view import MAX_PLIES, create_game_view
from .policy import PolicyEntry

MAX_INFORMATION_SETS = 2**19
"""Those that are found later are played uniformly at random."""
MAX_TRAVERSAL_WIDTH = 1024
EXPLORATION_RATE = 0.6
_MAX_ITEMS = 32 * MAX_INFORMATION_SETS
"""The capacity for sequences, and that for the actions of lines."""
_MAX_WEIGHT = 1e50
"""Keeps importance weights finite in long games."""
_NO_SET = -1


class RegretTable[State]:
    """An open-addressing hash table of information sets, each with a range of sequences and a line."""

    def __init__(self, game: Game[State], seed: int) -> None:
        self.game_view = create_game_view(game)
        self.seed, self.draw_count, self.set_count = wrap(seed), 0, 0
        self.slots = allocate_buffer(2 * MAX_INFORMATION_SETS, dtype=np.int32)
        """The index of a set plus 1, or 0."""
        self.keys, self.first_sequences, self.line_offsets = (
            allocate_buffer(MAX_INFORMATION_SETS + 1) for _ in range(3)
        )
        self.actions, self.lines = (allocate_buffer(_MAX_ITEMS, dtype=np.int32) for _ in range(2))
        self.regrets, self.probability_sums, self.probabilities, self.values = (
            allocate_buffer(_MAX_ITEMS, dtype=np.float64) for _ in range(4)
        )
        self.current_line = allocate_buffer(MAX_PLIES)

    def draw_bits(self) -> int:
        self.draw_count += 1
        return get_random_bits(self.seed, self.draw_count)

    def find_or_add_set(self, state: State, seat: int, ply: int) -> int:
        """Return the index of the information set, or `_NO_SET` if it is new and the table is full."""
        key, mask = self.game_view.get_key(state, seat), len(self.slots) - 1
        slot = mix64(key) & mask
        while self.slots[slot]:
            if self.keys[self.slots[slot] - 1] == key:
                return self.slots[slot] - 1
            slot = (slot + 1) & mask
        index = self.set_count
        sequence, offset = self.first_sequences[index], self.line_offsets[index]
        item_count = max(sequence + self.game_view.game.action_count, offset + ply)
        if index == MAX_INFORMATION_SETS or item_count > _MAX_ITEMS:
            return _NO_SET
        for action in self.game_view.game.actions(state):
            self.actions[sequence] = action
            sequence += 1
        for earlier_ply in range(ply):
            self.lines[offset + earlier_ply] = self.current_line[earlier_ply]
        self.set_count += 1
        self.slots[slot], self.keys[index] = index + 1, key
        self.first_sequences[index + 1], self.line_offsets[index + 1] = sequence, offset + ply
        return index

    def match_regrets(self, start: int, stop: int) -> None:
        total = 0.0
        for sequence in range(start, stop):
            total += max(self.regrets[sequence], 0.0)
        for sequence in range(start, stop):
            self.probabilities[sequence] = (
                max(self.regrets[sequence], 0.0) / total if total > 0 else 1 / (stop - start)
            )

    def sample_sequence(self, start: int, stop: int, exploration_rate: float) -> int:
        """Sample uniformly with probability `exploration_rate`, and otherwise from the current policy."""
        if to_uniform_float(self.draw_bits()) < exploration_rate:
            return start + to_bounded_int(self.draw_bits(), stop - start)
        threshold = to_uniform_float(self.draw_bits())
        for sequence in range(start, stop - 1):
            threshold -= self.probabilities[sequence]
            if threshold < 0:
                return sequence
        return stop - 1


def traverse[State](
    table: RegretTable[State], state: State, seat: int, ply: int, width: int, weight: float
) -> float:
    """Update the regrets of `seat` below `state`, and return an unbiased estimate of its payoff there."""
    game = table.game_view.game
    if game.is_over(state):
        return table.game_view.get_payoff(state, seat)
    if ply == MAX_PLIES:
        return 0.0
    mover = game.player(state)
    index = _NO_SET if mover == CHANCE else table.find_or_add_set(state, mover, ply)
    if index == _NO_SET:
        bits = table.draw_bits()
        action = (
            sample_chance_outcome(game, state, bits) if mover == CHANCE else game.random_action(state, bits)
        )
        table.current_line[ply] = action
        return traverse(table, game.play(state, action), seat, ply + 1, width, weight)

    start, stop = table.first_sequences[index], table.first_sequences[index + 1]
    table.match_regrets(start, stop)
    if mover != seat:
        for sequence in range(start, stop):
            table.probability_sums[sequence] += weight * table.probabilities[sequence]
        action = table.current_line[ply] = table.actions[table.sample_sequence(start, stop, 0.0)]
        return traverse(table, game.play(state, action), seat, ply + 1, width, weight)

    first, last, inclusion_probability = start, stop - 1, 1.0
    if width * (stop - start) > MAX_TRAVERSAL_WIDTH:
        first = last = table.sample_sequence(start, stop, EXPLORATION_RATE)
        inclusion_probability = (
            EXPLORATION_RATE / (stop - start) + (1 - EXPLORATION_RATE) * table.probabilities[first]
        )
    child_width, child_weight = width * (last - first + 1), min(weight / inclusion_probability, _MAX_WEIGHT)
    value = 0.0
    for sequence in range(start, stop):
        table.values[sequence] = 0.0
        if first <= sequence <= last:
            action = table.current_line[ply] = table.actions[sequence]
            child_value = traverse(table, game.play(state, action), seat, ply + 1, child_width, child_weight)
            table.values[sequence] = child_value / inclusion_probability
            value += table.probabilities[sequence] * table.values[sequence]
    for sequence in range(start, stop):
        table.regrets[sequence] += weight * (table.values[sequence] - value)
    return value


def run_traversals[State](
    table: RegretTable[State], root: State, first_iteration: int, count: int
) -> tuple[int, float]:
    """Return the number of sets in `table`, and the sum of the value estimates weighted by iteration."""
    weighted_sum = 0.0
    for iteration in range(first_iteration, first_iteration + count):
        for seat in range(2):
            value = traverse(table, root, seat, 0, 1, float(iteration))
            weighted_sum += iteration * value if seat == 0 else 0.0
    return table.set_count, weighted_sum


class MonteCarloSolver[State]:
    """Runs iterations of one sampled traversal for each seat."""

    def __init__(self, game: Game[State], seed: int) -> None:
        self.iteration_count = self.set_count = 0
        self._table, self._root, self._weighted_value_sum = RegretTable(game, seed), game.initial(), 0.0
        self._kernel = bind_kernel(run_traversals, self._table, self._root, 0, 0, compiled=game.compiled)

    def run_iterations(self, count: int) -> None:
        self.set_count, weighted_sum = self._kernel(self._root, self.iteration_count + 1, count)
        self.iteration_count += count
        self._weighted_value_sum += weighted_sum

    def estimate_value(self) -> float:
        """Return the weighted mean of the sampled payoffs of seat 0, which converges to the game's value."""
        return 2 * self._weighted_value_sum / (self.iteration_count * (self.iteration_count + 1))

    def iterate_entries(self) -> Iterator[PolicyEntry]:
        """Yield the average policy of each information set in the table."""
        table = self._table
        for index in range(self.set_count):
            sequences = slice(table.first_sequences[index], table.first_sequences[index + 1])
            line = table.lines[table.line_offsets[index] : table.line_offsets[index + 1]]
            yield PolicyEntry.from_weights(
                line.tolist(), table.actions[sequences].tolist(), table.probability_sums[sequences].tolist()
            )
