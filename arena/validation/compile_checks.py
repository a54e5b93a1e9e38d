"""Lists everything in a game that does not compile, by compiling each of its methods separately."""

import ast
from collections.abc import Callable, Iterator
from types import FunctionType

from ..compiler.kernel import bind_kernel
from ..compiler.unsupported import describe_node, find_state_problems, parse_file
from ..core.game import Game
from ..errors import UnsupportedCodeError
from ..utils.introspection import get_used_globals, list_code_names
from ..utils.tracebacks import is_own_file
from .check_result import format_location


def _call_play[State](game: Game[State], state: State) -> None:
    for action in range(2):
        state = game.play(state, action)  # Every state must have the type of the initial one.


def _call_actions[State](game: Game[State], state: State) -> None:
    for _ in game.actions(state):
        pass


def _call_chances[State](game: Game[State], state: State) -> None:
    for _ in game.chances(state):
        pass


def _call_candidates[State](game: Game[State], state: State) -> None:
    for _ in game.candidates(state):
        pass


_CALLERS: dict[str, Callable[[Game[object], object], object]] = {
    "player": lambda game, state: game.player(state),
    "actions": _call_actions,
    "play": _call_play,
    "is_over": lambda game, state: game.is_over(state),
    "reward": lambda game, state: game.reward(state, 0),
    "chances": _call_chances,
    "score": lambda game, state: game.score(state, 0),
    "features": lambda game, state: len(game.features(state, 0)),
    "key": lambda game, state: game.key(state),
    "mask_state": lambda game, state: game.mask_state(state, 0),
    "sample_state": lambda game, state: game.sample_state(state, 0, 0),
    "priority": lambda game, state: game.priority(state, 0),
    "is_quiet": lambda game, state: game.is_quiet(state),
    "is_noisy": lambda game, state: game.is_noisy(state, 0),
    "can_pass": lambda game, state: game.can_pass(state),
    "pass_turn": lambda game, state: game.player(game.pass_turn(state)),
    "is_in_check": lambda game, state: game.is_in_check(state),
    "allows_action": lambda game, state: game.allows_action(state, 0),
    "count_actions": lambda game, state: game.count_actions(state),
    "random_action": lambda game, state: game.random_action(state, 0),
    "exact_value": lambda game, state: game.exact_value(state, 0),
    "bounds": lambda game, state: game.bounds(state),
    "candidates": _call_candidates,
    "solver_key": lambda game, state: game.solver_key(state),
}
"""A kernel for each method that searches call. They are compiled but never run."""


def list_compile_problems[State](game: Game[State]) -> list[str]:
    """Describe each state field and each line that stops `game` from compiling."""
    state, initial_method = game.initial(), _get_user_function(game, "initial")
    prefix = f"{format_location(initial_method.__code__)}: " if initial_method else ""
    state_problems = [prefix + problem.format() for problem in find_state_problems(state)]
    problems = state_problems.copy()
    for name, caller in _CALLERS.items():
        if not (method := _get_user_function(game, name)):
            continue
        try:
            if not state_problems:
                bind_kernel(caller, game, state, compiled=True)
                continue
        except UnsupportedCodeError as error:
            has_location = not error.description.startswith("cannot compile")
            problems.append(
                ("" if has_location else f"{format_location(method.__code__)}: ") + error.description
            )
        # Compilation stops at its first error, so the source is searched for the others.
        problems += _scan_function(game, method, set())
    return list(dict.fromkeys(problems))


def _get_user_function(owner: object, name: str) -> FunctionType | None:
    function = getattr(type(owner), name, None)
    is_user_function = isinstance(function, FunctionType) and not is_own_file(function.__code__.co_filename)
    return function if is_user_function else None


def _scan_function[State](game: Game[State], function: FunctionType, visited: set[object]) -> Iterator[str]:
    """Describe the unsupported statements of `function`, and of the functions of its file that it calls."""
    visited.add(function)
    code = function.__code__
    lines = {line for *_, line in code.co_lines()} - {None}
    for definition in ast.walk(parse_file(code.co_filename)):
        if isinstance(definition, ast.FunctionDef) and definition.name == code.co_name:
            if lines.isdisjoint(range(definition.lineno, (definition.end_lineno or 0) + 1)):
                continue
            for node in ast.walk(definition):
                if isinstance(node, ast.stmt | ast.expr | ast.pattern) and (problem := describe_node(node)):
                    yield problem.format(code.co_filename, node.lineno)
    methods = [getattr(type(game), name, None) for name in list_code_names(code)]
    for callee in [*get_used_globals(function).values(), *methods]:
        if not isinstance(callee, FunctionType) or callee in visited:
            continue
        if callee.__code__.co_filename == code.co_filename:
            yield from _scan_function(game, callee, visited)
