"""Cached exact action values from the `solver` agent."""

from collections import Counter
from math import inf

from ..core.capabilities import SupportsMoveOutcomes, SupportsMoveValues
from ..core.game import Game
from ..core.search_hints import QUICKEST_WIN, WIN_VALUE
from ..errors import InputError, UnsolvedError
from ..loading.factory import make_agent
from ..match.replay import Replay

DEFAULT_NODE_LIMIT = 200_000
REDUCED_NODE_DIVISOR = 100
"""The node limit is divided by this for a game that is not compiled, or is past the failure limit."""
TABLE_SIZE = 2**18
REPORT_FAILURE_LIMIT = 24
"""The `failure_limit` of reports. In chess nearly every attempt fails, after using the whole node limit."""


class SolverOracle:
    """Solves recorded positions and caches the results, since games repeat positions.

    Once a game's unsolved positions outnumber its solved ones by `failure_limit`, its later positions get a
    reduced node limit.
    """

    def __init__(self, node_limit: int, failure_limit: float = inf) -> None:
        self._failure_limit = failure_limit
        self._excess_failures: Counter[str] = Counter()
        self._full_solver = _make_outcome_solver(node_limit)
        self._reduced_solver = _make_outcome_solver(node_limit // REDUCED_NODE_DIVISOR + 1)
        # A game of chance is solved once for all states, under the solver's default budget, or not at all.
        self._chance_solver = _make_value_solver()
        self._unsolvable_game_names: set[str] = set()
        self._score_cache: dict[tuple[int, object], dict[int, float] | None] = {}
        # Holds a reference to each game, so that no id in the cache's keys is reused.
        self._games_by_id: dict[int, object] = {}

    def get_action_scores[State](self, replay: Replay[State], state: State) -> dict[int, float] | None:
        """Return each action's expected score, from 0 to 1, under perfect play, or None if unsolved."""
        game = self._games_by_id[id(replay.game)] = replay.game
        if game.seats != 2 or not game.zero_sum or replay.name in self._unsolvable_game_names:
            return None
        key = id(game), state
        if key not in self._score_cache:
            is_within_limit = self._excess_failures[replay.name] < self._failure_limit
            solver = self._full_solver if game.compiled and is_within_limit else self._reduced_solver
            try:
                self._score_cache[key] = self._solve_position(solver, game, state)
            except UnsolvedError:
                self._score_cache[key] = None
                if game.chance:
                    self._unsolvable_game_names.add(replay.name)
            if is_within_limit:
                self._excess_failures[replay.name] += 1 if self._score_cache[key] is None else -1
        return self._score_cache[key]

    def _solve_position[State](
        self, solver: SupportsMoveOutcomes, game: Game[State], state: State
    ) -> dict[int, float]:
        if game.chance:
            values = self._chance_solver.move_values(game, state)
            scale, offset = (0.5 / WIN_VALUE, 0.5) if game.objective == QUICKEST_WIN else (1, 0)
            return {action: value * scale + offset for action, value in values.items()}
        outcomes = solver.compute_move_outcomes(game, state)
        return {action: ((outcome > 0) + (outcome >= 0)) / 2 for action, outcome in outcomes.items()}


def _make_outcome_solver(node_limit: int) -> SupportsMoveOutcomes:
    solver = make_agent("solver", nodes=node_limit, table_size=TABLE_SIZE)
    if not isinstance(solver, SupportsMoveOutcomes):
        raise InputError("the agent registered as 'solver' has no compute_move_outcomes method")
    return solver


def _make_value_solver() -> SupportsMoveValues:
    solver = make_agent("solver")
    if not isinstance(solver, SupportsMoveValues):
        raise InputError("the agent registered as 'solver' has no move_values method")
    return solver
