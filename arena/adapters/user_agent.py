"""Adapts a user's function, object or `Agent`, and validates what it returns."""

import contextlib
import operator
import reprlib
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import TYPE_CHECKING, Any, SupportsIndex, SupportsInt, cast

import numpy as np

from ..compiler.kernel import is_compilation_disabled
from ..core.agent import NO_CLOCK, Agent, Clock, Decision, validate_decision_state
from ..core.game import Game
from ..core.history import History
from ..core.playout import iterate_playout
from ..core.rules import CHANCE
from ..errors import CompileError, InputError, NotAnActionError
from ..utils.stopwatch import stopwatch
from .counting_game import NodeCountingGame
from .turn import Turn

if TYPE_CHECKING:
    from .compiled_search import CompiledSearch

_TRIAL_CLOCK = Clock(move_time=1.0)
_MAX_TRIAL_PLIES = 1000
MAX_REPORTED_COUNT = 2**48
_PLACEHOLDER_SEED = np.random.SeedSequence(0)


class UserAgent(Agent):
    """A user's code as an `Agent`, with its nodes counted. `make` creates the player for each game."""

    _counting_game: NodeCountingGame[Any] | None = None
    _history: History | None = None
    _start_position: str | None = None
    _compiled_search: CompiledSearch | None = None
    _file_keeps_state = False

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make
        self._rng = np.random.Generator(np.random.PCG64(_PLACEHOLDER_SEED))
        self.restart()
        # Read once, since a function that is pickled by value keeps only the globals that it uses.
        file_globals = getattr(getattr(self.player, "act", self.player), "__globals__", {})
        self._file_keeps_state = file_globals.get("keep_state") is True

    @property
    def counting_game(self) -> NodeCountingGame[object] | None:
        """The proxy that the player received for its latest move."""
        return self._counting_game

    @property
    def counted_nodes(self) -> int | None:
        """The nodes of the latest move. An agent that never called `play` may search by other means."""
        proxy = self._counting_game
        return proxy.counted_nodes + 1 if proxy is not None and proxy.counted_nodes else None

    @property
    def requests_keep_state(self) -> bool:
        """Whether the player, or the file that defines it, sets ``keep_state = True``."""
        return getattr(self.player, "keep_state", self._file_keeps_state) is True

    def find_probability_function(self) -> Callable[..., Mapping[int, float]] | None:
        """Return the player's `get_action_probabilities`. A function ``act`` has the one in its file."""
        name, is_act_function = "get_action_probabilities", getattr(self.player, "__name__", "") == "act"
        file_globals = getattr(self.player, "__globals__", {}) if is_act_function else {}
        return getattr(self.player, name, file_globals.get(name))

    def __getstate__(self) -> dict[str, object]:
        """Kernels hold addresses of this process."""
        return vars(self) | {"_compiled_search": None, "_counting_game": None}

    def restart(self) -> None:
        self.player, self._counting_game, self._compiled_search = self._make(), None, None
        self._act = None if isinstance(self.player, Agent) else getattr(self.player, "act", self.player)

    def use_counting_game(self, proxy: NodeCountingGame[Any]) -> None:
        """Give the player `proxy`, of a subclass, until `restart`. Its search is then interpreted."""
        self._counting_game = proxy

    def set_start_position(self, text: str | None) -> None:
        self._start_position = text
        if self._counting_game is not None:
            self._counting_game.start_game()
        if self._act is None:
            self.player.set_start_position(text)

    def set_history(self, history: History) -> None:
        self._history = history
        if self._act is None:
            self.player.set_history(history)

    def close(self) -> None:
        if close := getattr(self.player, "close", None):
            close()

    def prepare[State](self, game: Game[State]) -> None:
        if prepare := getattr(self.player, "prepare", None):
            prepare(game)

    def compile_search[State](self, game: Game[State]) -> None:
        """Fill the kernel cache by starting a move, if the player sets ``compiled = True``.

        The move may change the player, which should then be discarded.

        Raises:
            CompileError: The search cannot be compiled.
        """
        if not (search := self._get_compiled_search(game)):
            return
        from .compiled_search import AllCompiled

        search.stops_when_compiled = True
        for state in iterate_playout(game, game.initial(), 0, _MAX_TRIAL_PLIES):
            if not game.is_over(state) and game.player(state) != CHANCE:
                try:
                    self.set_history([])
                    self.decide(game, state, 0, _TRIAL_CLOCK)
                except CompileError:
                    raise
                except AllCompiled, Exception, SystemExit:
                    pass  # Any other failure recurs in a game, which it forfeits.
                return

    def _get_compiled_search(self, game: Game[Any]) -> CompiledSearch | None:
        if self._counting_game is not None and type(self._counting_game) is not NodeCountingGame:
            return None
        root = getattr(self._act or self.player.decide, "__func__", self._act)
        is_requested = (
            getattr(self.player, "compiled", None) is True or getattr(root, "compiled", None) is True
        )
        if (
            not (is_requested and game.compiled and isinstance(root, FunctionType))
            or is_compilation_disabled()
        ):
            return None
        search = self._compiled_search
        if search is None or search.game is not game or search.snapshot.find_change():
            with stopwatch.paused():
                from .compiled_search import CompiledSearch

                try:
                    self._compiled_search = CompiledSearch(root, self.player, game)
                except InputError as error:
                    raise CompileError(str(error)) from None
        return self._compiled_search

    def decide[State](
        self, game: Game[State], state: State, seed: int = 0, clock: Clock = NO_CLOCK
    ) -> Decision:
        if game.hides_information:
            validate_decision_state(game, state)
            state = game.mask_state(state, game.player(state))
        if search := self._get_compiled_search(game):
            with search.intercept_calls():
                return self._request_decision(game, state, seed, clock)
        return self._request_decision(game, state, seed, clock)

    def _request_decision[State](self, game: Game[State], state: State, seed: int, clock: Clock) -> Decision:
        if self._counting_game is None or self._counting_game.wrapped_game is not game:
            self._counting_game = NodeCountingGame(game)
        proxy = self._counting_game
        proxy.reset_node_count()
        if type(proxy) is NodeCountingGame:
            proxy.select_rules()
        history, self._history = self._history, None
        if self._act is None:
            validate_decision_state(game, state)
            result = self.player.decide(proxy, state, int(seed) % 2**64, clock)
        else:
            turn = Turn(
                cast("Game[State]", proxy), state, history, int(seed), clock, self._rng, self._start_position
            )
            if not turn.actions or turn.player == CHANCE:
                validate_decision_state(game, state)
            result = self._act(turn)
        node_count = self.counted_nodes
        if not isinstance(result, Decision):
            return Decision(_validate_action(result), None, node_count)
        return result._replace(
            action=_validate_action(result.action),
            value=None if result.value is None else float(result.value),
            nodes=node_count if result.nodes is None else _validate_count("nodes", result.nodes),
            depth=None if result.depth is None else _validate_count("depth", result.depth),
        )


def _validate_action(result: SupportsIndex) -> int:
    if type(result) not in (bool, np.bool_):
        with contextlib.suppress(TypeError):
            if abs(action := operator.index(result)) < 2**63:
                return action
            raise NotAnActionError("returned an int of over 63 bits, but an action is from turn.actions")
    raise NotAnActionError(f"returned {reprlib.repr(result)}, but an action is an int from turn.actions")


def _validate_count(name: str, value: SupportsInt) -> int:
    if not 0 <= int(value) < MAX_REPORTED_COUNT:
        raise ValueError(f"a Decision's {name} must be from 0 to 2**48, not {value}")
    return int(value)
