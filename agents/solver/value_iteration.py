"""Exact values in games with chance, whose state graphs can have cycles, by value iteration."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.compiler.kernel import bind_kernel
from arena.core.game import Game
from arena.core.primitives import read_clock
from arena.core.rules import CHANCE

from ..budget import Budget
from ..rollout import run_rollout

TERMINAL = -2
RELATIVE_TOLERANCE = 1e-12
MAX_SWEEPS = 100_000


class StateGraph(NamedTuple):
    """The states reachable from a root. State n has edges ``edge_offsets[n]`` to ``edge_offsets[n + 1]``."""

    keys: NDArray[np.int64]
    seats: NDArray[np.int64]
    """The seat to move, `CHANCE` or `TERMINAL`."""
    values: NDArray[np.float64]
    """For seat 0."""
    edge_offsets: NDArray[np.int64]
    targets: NDArray[np.int64]
    probabilities: NDArray[np.float64]


def enumerate_states[State](
    game: Game[State], root: State, state_limit: int, deadline: float
) -> tuple[NDArray[np.generic], ...]:
    """Return the fields of a `StateGraph`, built breadth first. `keys` is empty if a limit is reached."""
    states, keys, index_by_key = [root], [game.solver_key(root)], {game.solver_key(root): 0}
    edge_offsets = [0]
    seats = []
    values = []
    targets = []
    probabilities = []
    index = 0
    while index < len(states):
        if len(states) > state_limit or (index % 256 == 0 and read_clock() > deadline):
            keys.clear()
            break
        state = states[index]
        seat = TERMINAL if game.is_over(state) else game.player(state)
        seats.append(seat)
        values.append(float(game.exact_value(state, 0)) if seat == TERMINAL else np.nan)
        for action, probability in list_edges(game, state, seat):
            child = game.play(state, action)
            key = game.solver_key(child)
            if key not in index_by_key:
                index_by_key[key] = len(states)
                states.append(child)
                keys.append(key)
            targets.append(index_by_key[key])
            probabilities.append(probability)
        edge_offsets.append(len(targets))
        index += 1
    return (
        np.array(keys),
        np.array(seats),
        np.array(values),
        np.array(edge_offsets),
        np.array(targets),
        np.array(probabilities),
    )


def list_edges[State](game: Game[State], state: State, seat: int) -> list[tuple[int, float]]:
    """Return each chance outcome with its probability, or each legal action with 1."""
    if seat == CHANCE:
        return [(int(outcome), float(probability)) for outcome, probability in game.chances(state)]
    return [(int(action), 1.0) for action in game.actions(state) if seat != TERMINAL]


def compute_value_sum[State](game: Game[State], state: State) -> float:
    """Return the constant sum of both seats' values, read from the terminal state of a rollout."""
    terminal_state = run_rollout(game, state, 0, Budget(compiled=False))
    return float(game.exact_value(terminal_state, 0) + game.exact_value(terminal_state, 1))


class ValueTable:
    """The exact value of every state reachable from `root`. Infinite play counts as a draw."""

    def __init__[State](self, game: Game[State], root: State, state_limit: int, deadline: float) -> None:
        kernel = bind_kernel(enumerate_states, game, root, 0, 0.0, compiled=game.compiled)
        self.graph = StateGraph._make(kernel(root, state_limit, deadline))
        self.state_count = len(self.graph.keys)
        self.value_sum = compute_value_sum(game, root)
        self.graph.values[self.graph.seats != TERMINAL] = self.value_sum / 2
        tolerance = RELATIVE_TOLERANCE * float(np.abs(self.graph.values).max(initial=1))
        # The sweeps do not call the game, so they are compiled even if it is interpreted.
        iterate = bind_kernel(iterate_values, self, 0.0, 0.0, compiled=True) if self.state_count else None
        self.is_solved = iterate is not None and iterate(tolerance, deadline)
        order = self.graph.keys.argsort()
        self._keys, self._values = self.graph.keys[order], self.graph.values[order]
        del self.graph

    def get_action_values[State](self, game: Game[State], state: State) -> dict[int, float]:
        """Return each legal action's value for the seat to move."""
        seat = game.player(state)
        return {
            action: self._get_value(game, game.play(state, action), seat) for action in game.actions(state)
        }

    def contains_state[State](self, game: Game[State], state: State) -> bool:
        """Whether `state` is reachable from the table's root."""
        key = game.solver_key(state)
        return bool(self._keys[min(int(self._keys.searchsorted(key)), self.state_count - 1)] == key)

    def _get_value[State](self, game: Game[State], state: State, seat: int) -> float:
        if game.is_over(state):
            return float(game.exact_value(state, seat))
        index = int(self._keys.searchsorted(game.solver_key(state)))
        return float(self.value_sum - self._values[index] if seat else self._values[index])


def iterate_values(table: ValueTable, tolerance: float, deadline: float) -> bool:
    """Apply Bellman updates to `table.graph` in place, and return whether the values converged."""
    _, seats, values, edge_offsets, targets, probabilities = table.graph
    for _sweep in range(MAX_SWEEPS):
        max_change = 0.0
        # In reverse breadth-first order, terminal values propagate many plies in one sweep.
        for state in range(len(seats) - 1, -1, -1):
            seat = seats[state]
            if seat != TERMINAL:
                max_value, min_value, mean = -np.inf, np.inf, 0.0
                for edge in range(edge_offsets[state], edge_offsets[state + 1]):
                    value = values[targets[edge]]
                    max_value, min_value = max(max_value, value), min(min_value, value)
                    mean += probabilities[edge] * value
                value = mean if seat == CHANCE else min_value if seat else max_value
                max_change = max(max_change, abs(value - values[state]))
                values[state] = value
        if max_change <= tolerance or read_clock() > deadline:
            return max_change <= tolerance
    return False
