"""Enumerates the histories of a game: every sequence of actions and chance outcomes."""

from math import inf, log10
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiler.kernel import allocate_buffer, bind_kernel
from ..core.game import Game
from ..core.notation import list_legal_actions
from ..core.primitives import read_clock
from ..core.rules import CHANCE
from ..errors import InputError, check_range
from .game_view import MAX_PLIES, create_game_view
from .requirements import DEFAULT_SAMPLED_PLIES, sample_playouts, validate_payoff_sums

TERMINAL = -2
DEFAULT_HISTORY_LIMIT = 5_000_000
DEFAULT_INTERPRETED_HISTORY_LIMIT = 1_000_000
_QUICK_ESTIMATE_PLIES = 100
_ESTIMATE_MARGIN = 4
"""An estimate within this factor of the limit is too noisy to refuse a game by."""
_INTERRUPT_POLL_INTERVAL = 2**16


class GameTooLargeError(InputError):
    """A game has too many histories to enumerate."""

    def __init__(self, game_name: str, size: str) -> None:
        super().__init__(f"{game_name} is too large to enumerate: {size}")


class Histories(NamedTuple):
    """A game tree in depth-first order. Each array has an item for each history, and the root is 0."""

    parents: NDArray[np.int32]
    actions: NDArray[np.int32]
    """The action that leads from the parent."""
    ranks: NDArray[np.int32]
    """The index of that action among the parent's."""
    seats: NDArray[np.int32]
    """The seat to move, `CHANCE` or `TERMINAL`."""
    last_moves: NDArray[np.int32]
    """For each seat, the history that its latest move led to, or 0."""
    keys: NDArray[np.int64]
    """The key of the information set, where a seat is to move."""
    payoffs: NDArray[np.float64]
    """The payoff of seat 0 times the probability of the chance outcomes, in a terminal history."""

    def get_line(self, history: int) -> list[int]:
        """Return the actions that lead from the root to `history`."""
        line = []
        while history:
            line.append(self.actions.item(history))
            history = self.parents.item(history)
        return line[::-1]


class HistoryRecorder[State]:
    """The working memory of `record_histories`. `Histories` documents the arrays."""

    def __init__(self, game: Game[State], capacity: int) -> None:
        self.game_view, self.capacity = create_game_view(game), capacity
        self.parents, self.actions, self.ranks, self.seats = (
            allocate_buffer(capacity + 1, dtype=np.int32) for _ in range(4)
        )
        self.last_moves = allocate_buffer(capacity + 1, 2, dtype=np.int32)
        self.keys = allocate_buffer(capacity + 1)
        self.payoffs = allocate_buffer(capacity + 1, dtype=np.float64)
        self.count, self.is_too_deep = 1, False
        self.min_sum, self.max_sum, self.max_payoff = inf, -inf, 0.0

    def add_child(self, parent: int, action: int, rank: int) -> int:
        child = self.count
        self.count += 1
        self.parents[child], self.actions[child], self.ranks[child] = parent, action, rank
        for seat in range(2):
            self.last_moves[child, seat] = (
                child if self.seats[parent] == seat else self.last_moves[parent, seat]
            )
        if child % _INTERRUPT_POLL_INTERVAL == 0:
            read_clock()
        return child

    def record_payoff(self, history: int, state: State, probability: float) -> None:
        payoff = self.game_view.get_payoff(state, 0)
        payoff_sum = payoff + self.game_view.get_payoff(state, 1)
        self.seats[history], self.payoffs[history] = TERMINAL, probability * payoff
        self.min_sum = min(self.min_sum, payoff_sum)
        self.max_sum = max(self.max_sum, payoff_sum)
        self.max_payoff = max(self.max_payoff, abs(payoff))


def record_subtree[State](
    recorder: HistoryRecorder[State], state: State, history: int, probability: float, ply: int
) -> bool:
    """Record `history` and its descendants, and return False if a limit is reached."""
    game = recorder.game_view.game
    if history == recorder.capacity or ply > MAX_PLIES:
        recorder.is_too_deep = ply > MAX_PLIES
        return False
    if game.is_over(state):
        recorder.record_payoff(history, state, probability)
        return True
    seat = game.player(state)
    recorder.seats[history] = seat
    if seat == CHANCE:
        for outcome, chance in game.chances(state):
            if chance > 0:
                child = recorder.add_child(history, outcome, 0)
                if not record_subtree(
                    recorder, game.play(state, outcome), child, probability * chance, ply + 1
                ):
                    return False
        return True
    recorder.keys[history] = recorder.game_view.get_key(state, seat)
    rank = 0
    for action in game.actions(state):
        child = recorder.add_child(history, action, rank)
        if not record_subtree(recorder, game.play(state, action), child, probability, ply + 1):
            return False
        rank += 1  # noqa: SIM113 (Numba cannot enumerate a generator)
    return True


def record_histories[State](
    recorder: HistoryRecorder[State], root: State
) -> tuple[int, bool, float, float, float]:
    """Record the whole tree, and return the scalars of `recorder`, which compiled code only has a copy of."""
    record_subtree(recorder, root, 0, 1.0, 0)
    return recorder.count, recorder.is_too_deep, recorder.min_sum, recorder.max_sum, recorder.max_payoff


def enumerate_histories[State](game: Game[State], max_histories: int | None = None) -> Histories:
    """Enumerate the tree of a two-seat game, in compiled code if the game is compiled.

    Raises:
        GameTooLargeError: The tree has more than `max_histories` histories or `MAX_PLIES` plies.
        InputError: The sum of the payoffs is not constant, or a leaf of the tree is invalid.
    """
    check_range("max_histories", max_histories, 1, 10**9)
    limit = max_histories or (DEFAULT_HISTORY_LIMIT if game.compiled else DEFAULT_INTERPRETED_HISTORY_LIMIT)
    name = type(game).__name__
    # The quick estimate spares a small game the cost of the accurate one.
    if estimate_history_count(game, _QUICK_ESTIMATE_PLIES) > limit:
        estimate = estimate_history_count(game, DEFAULT_SAMPLED_PLIES)
        if estimate > _ESTIMATE_MARGIN * limit:
            size = f"it has about 10^{log10(estimate):.0f} histories, and max_histories is {limit:,}"
            raise GameTooLargeError(name, size)
    recorder, root = HistoryRecorder(game, limit), game.initial()
    kernel = bind_kernel(record_histories, recorder, root, compiled=game.compiled)
    count, is_too_deep, *payoff_statistics = kernel(root)
    if is_too_deep:
        raise GameTooLargeError(name, f"a game can last more than {MAX_PLIES} plies")
    if count > limit:
        raise GameTooLargeError(name, f"it has more than {limit:,} histories, which is max_histories")
    validate_payoff_sums(game, *payoff_statistics)
    histories = Histories._make(np.asarray(getattr(recorder, field))[:count] for field in Histories._fields)
    _validate_leaves(name, histories)
    return histories


def _validate_leaves(game_name: str, histories: Histories) -> None:
    # In depth-first order, a history's first child follows it directly.
    has_child = np.append(histories.parents[1:] == np.arange(len(histories.parents) - 1), False)
    faults = {
        "is not over but has no legal action": ~has_child & (histories.seats != TERMINAL),
        "has a payoff that is not finite": ~np.isfinite(histories.payoffs),
    }
    for description, is_faulty in faults.items():
        if is_faulty.any():
            line = histories.get_line(int(is_faulty.argmax()))
            raise InputError(f"{game_name} {description} after the actions {line}")


def estimate_history_count[State](game: Game[State], ply_count: int) -> int:
    """Estimate the size of the tree from the branching factors of random playouts (Knuth's method)."""
    estimates = []
    for steps in sample_playouts(game, ply_count):
        width = total = 1
        for step in steps:
            width *= len(list_legal_actions(game, step.state))
            total += width
        estimates.append(total)
    return sum(estimates) // len(estimates)
