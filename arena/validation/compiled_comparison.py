"""Finds the method of a game whose compiled result differs from its interpreted one."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from ..compiler.kernel import bind_kernel
from ..core.game import Game
from ..core.notation import list_legal_actions
from ..core.rules import CHANCE
from ..core.state_hash import are_states_equal
from ..match.fault_attribution import iterate_nearby_states
from ..match.rule_checks import ContractViolationError

MAX_COMPARED_STATES = 2000


def _list_actions[State](game: Game[State], state: State) -> list[int]:
    actions = []
    for action in game.actions(state):
        actions.append(action)
    return actions


def _list_chances[State](game: Game[State], state: State) -> list[tuple[int, float]]:
    chances = []
    for chance in game.chances(state):
        chances.append(chance)
    return chances


_CALLERS: dict[str, Callable[..., object]] = {
    "is_over": lambda game, state: game.is_over(state),
    "player": lambda game, state: game.player(state),
    "actions": _list_actions,
    "chances": _list_chances,
    "play": lambda game, state, action: game.play(state, action),
    "priority": lambda game, state, action: game.priority(state, action),
    "reward": lambda game, state, seat: game.reward(state, seat),
    "score": lambda game, state, seat: game.score(state, seat),
    "features": lambda game, state, seat: game.features(state, seat),
}


def check_compiled_methods[State](game: Game[State], root: State) -> None:
    """Call each method both ways, in the states nearest to `root`.

    Raises:
        ContractViolationError: A result differs. The message has the arguments and both results.
    """
    kernels: dict[str, Callable[..., object]] = {}
    for state in islice(chain([root], iterate_nearby_states(game, root)), MAX_COMPARED_STATES):
        for name, args in _iterate_calls(game, state):
            if name not in kernels:
                kernels[name] = bind_kernel(_CALLERS[name], game, state, *args, compiled=True)
            expected, actual = _CALLERS[name](game, state, *args), kernels[name](state, *args)
            if not (are_states_equal(actual, expected) if name == "play" else actual == expected):
                call = f"{name}({', '.join(map(repr, (state, *args)))})"
                raise ContractViolationError(
                    name,
                    f"differs when compiled: {call} is {actual} compiled and {expected} interpreted",
                )


def _iterate_calls[State](game: Game[State], state: State) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Yield the name and the further arguments of each call that is valid in `state`, callees first."""
    yield "is_over", ()
    if game.is_over(state):
        seat_methods = ["score", "reward"]
    else:
        is_chance, seat_methods = game.player(state) == CHANCE, ["features"]
        yield "player", ()
        yield "chances" if is_chance else "actions", ()
        for action in map(int, list_legal_actions(game, state)):
            yield from ((name, (action,)) for name in (["play"] if is_chance else ["play", "priority"]))
    yield from ((name, (seat,)) for name in seat_methods for seat in range(game.seats))
