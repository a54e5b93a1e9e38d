"""The short checks that a user's game must pass before a run. `arena check` applies them too."""

from collections.abc import Iterator
from itertools import islice
from time import perf_counter

from ..compiler.snapshot import Scope, Snapshot
from ..core.game import Game
from ..core.notation import list_legal_actions
from ..core.playout import iterate_playout
from ..core.primitives import wrap
from ..core.rules import CHANCE
from ..core.state_hash import are_states_equal
from ..errors import GameError
from ..utils.tracebacks import summarize_error
from .fault_attribution import iterate_nearby_states

PLAYOUT_LENGTH, PURITY_PLAYOUT_COUNT, KEY_PLAYOUT_COUNT = 200, 3, 30
MAX_PURITY_STATES, MAX_NEARBY_STATES, KEY_BUDGET_SECONDS = 100, 1000, 0.5


class ContractViolationError(GameError):
    """The game's method `method_name` violates the contract."""

    def __init__(self, method_name: str, message: str) -> None:
        super().__init__(method_name, message)
        self.method_name = method_name

    def __str__(self) -> str:
        return "{}() {}".format(*self.args)


def check_rules[State](game: Game[State]) -> None:
    """Refuse a game whose results would depend on the process that plays it, or on its earlier games.

    Raises:
        ContractViolationError: A rule changes `game` or is random, or `key` gives two states one value.
    """
    # The first playouts also fill any memoization table, so that only a repeated change is refused.
    snapshot = Snapshot(game, Scope.CONTENTS)
    playouts = _list_playouts(game)
    states = [state for playout in playouts for state in playout]
    sample = states[:: len(states) // MAX_PURITY_STATES + 1] + [playout[-1] for playout in playouts]
    for state in sample:
        list(_call_rules(game, state))
    first_change = snapshot.find_change()
    if first_change:
        _check_side_effects(game, sample)
    if any("__eq__" in vars(cls) for cls in type(states[0]).__mro__[:-1]):
        if not are_states_equal(tuple(map(tuple, playouts)), tuple(map(tuple, _list_playouts(game)))):
            advice = (
                f"the rules must not change {first_change}; keep it in the state"
                if first_change
                else "dice belong in chance nodes"
            )
            raise ContractViolationError(
                "play", f"must be deterministic, but the same moves led to different states; {advice}"
            )
        if type(game).key is not Game.key:
            _check_keys(game)


def _list_playouts[State](game: Game[State]) -> list[list[State]]:
    seeds = range(PURITY_PLAYOUT_COUNT)
    return [list(iterate_playout(game, game.initial(), seed, PLAYOUT_LENGTH)) for seed in seeds]


def _call_rules[State](game: Game[State], state: State) -> Iterator[str]:
    """Call each rule that applies to `state`, and yield its name after the call."""
    game.initial()
    yield "initial"
    is_over = game.is_over(state)
    yield "is_over"
    if is_over:
        game.reward(state, 0)
        yield "reward"
    else:
        is_chance = game.player(state) == CHANCE
        yield "player"
        actions = list_legal_actions(game, state)
        yield "chances" if is_chance else "actions"
        for action in actions[:1] + actions[-1:]:
            game.play(state, action)
            yield "play"
    try:
        game.score(state, 0)
    except Exception as error:
        if is_over:
            raise
        message = f"must also accept an unfinished state, such as {state}; return 0 or the points so far"
        raise ContractViolationError("score", f"{message}:\n{summarize_error(error)}") from None
    yield "score"


def _check_side_effects[State](game: Game[State], states: list[State]) -> None:
    snapshot = Snapshot(game, Scope.CONTENTS)
    for state in states:
        for method_name in _call_rules(game, state):
            if path := snapshot.find_change():
                raise ContractViolationError(
                    method_name,
                    f"changes {path}, but rules must not change the game object; keep the value in the state",
                )


def _iterate_key_sample[State](game: Game[State]) -> Iterator[State]:
    nearby_states = iterate_nearby_states(game, game.initial())
    for seed in range(KEY_PLAYOUT_COUNT):
        yield from iterate_playout(game, game.initial(), seed, PLAYOUT_LENGTH)
        yield from islice(nearby_states, MAX_NEARBY_STATES // KEY_PLAYOUT_COUNT)


def _have_distinct_solver_keys[State](game: Game[State], first: State, second: State) -> bool:
    """A `key` may omit counters and history, as in chess, if `solver_key` includes them."""
    return wrap(int(game.solver_key(first))) != wrap(int(game.solver_key(second)))


def _check_keys[State](game: Game[State]) -> None:
    states_by_key: dict[int, State] = {}
    deadline = perf_counter() + KEY_BUDGET_SECONDS
    for state in _iterate_key_sample(game):
        key = wrap(int(game.key(state)))
        other = states_by_key.setdefault(key, state)
        if not are_states_equal(other, state) and not _have_distinct_solver_keys(game, other, state):
            raise ContractViolationError(
                "key",
                f"returned the same key, {key}, for two states: {other} and {state}; "
                "include every field, or delete the method to use the default",
            )
        if perf_counter() > deadline:
            return
