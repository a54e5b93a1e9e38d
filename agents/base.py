"""The base class of agents that cache compiled kernels and working memory for each game."""

import threading
from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from arena.adapters.counting_game import NodeCountingGame
from arena.artifacts.book import Book
from arena.artifacts.header import read_artifact
from arena.compiler.kernel import has_fixed_tuple_lengths
from arena.compiler.snapshot import Snapshot, take_kernel_snapshot
from arena.core.agent import NO_CLOCK, ActionSelector, Agent, Clock, Decision
from arena.core.capabilities import validate_perfect_information
from arena.core.game import Game
from arena.core.primitives import wrap
from arena.core.rng import get_random_bits, to_bounded_int
from arena.core.state_hash import reset_object_ids, to_hashable
from arena.errors import InputError
from arena.utils.search_counter import count_builtin_search

from .masking import mask_decision_state, mask_selector

MAX_CACHED_GAMES = 8


class _CacheEntry[Kernels](NamedTuple):
    game: object
    """Referenced so that its `id`, the cache key, is not reused."""
    snapshot: Snapshot
    state_signature: object
    kernels: Kernels
    book_actions: dict[object, list[int]]


class _KernelCache[Kernels](threading.local):
    """Entries by `id` of the game. It is thread-local because kernels mutate their working memory."""

    def __init__(self) -> None:
        self.entries: dict[int, _CacheEntry[Kernels]] = {}


def _get_state_signature(state: object) -> object:
    """Return the class of `state` and the lengths of its tuples, where kernels assume them.

    The class is identified by name, because a user's file can be imported more than once.
    """
    lengths = None
    if isinstance(state, tuple) and has_fixed_tuple_lengths(type(state).__module__):
        lengths = [len(part) for part in state if type(part) is tuple]
    return type(state).__module__, type(state).__name__, lengths


@dataclass(frozen=True, kw_only=True)
class SearchAgent[Kernels](Agent):
    """An agent whose decisions depend on the game, the state and the seed, never on earlier calls."""

    book: Annotated[str | None, "a book file to play from in the positions that it contains"] = None
    closing_book: Annotated[str | None, "a second book file, which takes precedence"] = None

    _kernel_cache: _KernelCache[Kernels] = field(
        init=False, repr=False, compare=False, default_factory=_KernelCache
    )
    _books: dict[str, Book] = field(init=False, repr=False, compare=False, default_factory=dict)

    def __post_init__(self) -> None:
        for path in filter(None, (self.book, self.closing_book)):
            self._books[path] = read_artifact(path, Book)

    def __getstate__(self) -> dict[str, object]:
        # Kernels hold raw addresses, so a copy starts with an empty cache.
        return {name: value for name, value in vars(self).items() if name != "_kernel_cache"}

    def __setstate__(self, attributes: dict[str, object]) -> None:
        vars(self).update(attributes, _kernel_cache=_KernelCache())

    @abstractmethod
    def build_kernels[State](self, game: Game[State]) -> Kernels:
        """Compile the kernels and allocate the memory that `run_search` needs for `game`."""

    @abstractmethod
    def run_search[State](
        self, kernels: Kernels, game: Game[State], state: State, seed: int, clock: Clock
    ) -> Decision:
        """Choose an action in `state`, which the caller has validated and masked."""

    def create_search_selector[State](self, game: Game[State]) -> ActionSelector[State] | None:
        """Return the equivalent of `run_search` as an `ActionSelector`, or None if it cannot be compiled."""
        return None

    def create_selector[State](self, game: Game[State]) -> ActionSelector[State] | None:
        selector = None if self._books else self.create_search_selector(game)
        return mask_selector(game, selector) if selector else None

    def prepare[State](self, game: Game[State]) -> None:
        """Compile the search for `game`, so that the first decision is not delayed.

        Args:
            game: The game to be played.

        Raises:
            InputError: If `game` cannot be compiled, or does not match the agent's options or books.
        """
        self.get_kernels(game.wrapped_game if isinstance(game, NodeCountingGame) else game)

    def get_kernels[State](self, game: Game[State], state: State | None = None) -> Kernels:
        """Return the kernels for `game`, building them on first use and after `game` has changed.

        Raises:
            InputError: If `state` belongs to another game. Compiled code does not check its arguments.
        """
        entries = self._kernel_cache.entries
        entry = entries.get(id(game))
        if entry is None or entry.snapshot.find_change():
            if entry is None and len(entries) >= MAX_CACHED_GAMES:
                del entries[next(iter(entries))]
            entry = entries[id(game)] = self._create_cache_entry(game)
        if game.compiled and state is not None and _get_state_signature(state) != entry.state_signature:
            raise InputError(f"{state!r} is not a state of {type(game).__name__}")
        reset_object_ids()
        return entry.kernels

    def decide[State](
        self, game: Game[State], state: State, seed: int = 0, clock: Clock = NO_CLOCK
    ) -> Decision:
        """Choose an action from a book if one contains `state`, and otherwise by search.

        Args:
            game: The game being played.
            state: A state in which a seat is to move. What that seat cannot see is ignored.
            seed: Determines every random choice, such as tie-breaking.
            clock: The time available to the seat.

        Returns:
            The action, its value for the seat to move and the search statistics.

        Raises:
            InputError: If `state` is terminal, is a chance node or belongs to another game.
            OutOfTimeError: If a single-pass search does not finish within `clock.time_left`.
            UnsolvedError: If the solver exhausts its budget.
        """
        if isinstance(game, NodeCountingGame):
            decision = self.decide(game.wrapped_game, state, seed, clock)
            game.add_nodes((decision.nodes or 1) - 1)
            return decision
        kernels = self.get_kernels(game, state)
        state = mask_decision_state(game, state)
        book_actions = self._kernel_cache.entries[id(game)].book_actions
        if book_actions and (actions := book_actions.get(to_hashable(state))):
            index = to_bounded_int(get_random_bits(int(seed), 0), len(actions))
            return Decision(actions[index], nodes=1, note="book")
        count_builtin_search()
        return self.run_search(kernels, game, state, wrap(int(seed)), clock)

    def _create_cache_entry[State](self, game: Game[State]) -> _CacheEntry[Kernels]:
        if self._books:
            validate_perfect_information(game, "a book is indexed by full states; omit book and closing_book")
        book_actions: dict[object, list[int]] = {
            key: actions
            for path, book in self._books.items()
            for key, actions in book.get_best_actions(game, path).items()
        }
        kernels = self.build_kernels(game)
        signature = _get_state_signature(game.initial()) if game.compiled else None
        return _CacheEntry(game, take_kernel_snapshot(game), signature, kernels, book_actions)
