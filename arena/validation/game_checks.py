"""Checks a game against the `Game` contract, in seeded random playouts."""

import copy
import inspect
import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from numbers import Integral, Real
from time import perf_counter

import numpy as np

from ..core.evaluation import get_default_weights
from ..core.game import Game
from ..core.playout import iterate_playout, sample_action
from ..core.rng import get_random_bits
from ..core.rules import CHANCE
from ..core.sampler import has_sampler
from ..core.state_hash import are_states_equal
from ..errors import InputError, MissingSamplerError, UnsupportedCodeError
from ..loading.descriptor import Descriptor
from ..loading.factory import make_agent
from ..match.rule_checks import ContractViolationError, check_rules
from ..utils.tracebacks import summarize_error
from .cell_checks import check_action_cells
from .check_result import CheckResult, ContractWarning, format_location, require, require_hashable
from .compile_checks import list_compile_problems
from .compiled_comparison import check_compiled_methods
from .information_checks import (
    check_masks,
    check_masks_hide_something,
    check_observations_hide_nothing,
    check_perfect_recall,
    check_samples,
    overrides_observe,
)

MAX_PLAYOUTS, PLAYOUT_BUDGET_SECONDS, MAX_PLIES = 200, 3.0, 20_000
MAX_CHECKED_STATES, MAX_SEARCHED_STATES = 2000, 40


def check_game_rules(descriptor: Descriptor) -> tuple[bool, list[CheckResult]]:
    """Run the checks that compile nothing. Return whether random games can be played, and the results."""
    game: Game[object] = descriptor.make_game().variant(0)
    states: list[object] = []
    checks: dict[str, Callable[[], None]] = {
        "the rules hold in random games": lambda: states.extend(_check_playouts(game)[:MAX_CHECKED_STATES]),
        "the rules are pure and keys are unique": lambda: check_rules(game),
        "features and text are valid": lambda: _check_features_and_text(game, states),
        "observations have one shape": lambda: _check_observations(game, states),
    }
    if type(game).locate_action is not Game.locate_action:
        checks["actions map to cells of the board"] = lambda: check_action_cells(game, states)
    results = []
    for description, check in checks.items():
        results += _run_check(descriptor, game, description, check)
        if not states:  # The first check collects them for the others.
            return False, results
    return True, results + _check_information(descriptor, game, states)


def _check_information(descriptor: Descriptor, game: Game[object], states: list[object]) -> list[CheckResult]:
    """Check what each seat can see. The later checks need valid masked states."""
    run_check = partial(_run_check, descriptor, game)
    if not game.hides_information:
        if not overrides_observe(game):
            return []
        return run_check("observations hide nothing", lambda: check_observations_hide_nothing(game, states))
    results = run_check("moves and observations follow from masked states", lambda: check_masks(game, states))
    if not all(result.passed for result in results):
        return results
    results += run_check("masked states hide something", lambda: check_masks_hide_something(game, states))
    if has_sampler(game):
        results += run_check("samples agree with masked states", lambda: check_samples(game, states))
    return results + run_check("random games show perfect recall", lambda: check_perfect_recall(game))


def check_game_search(descriptor: Descriptor) -> list[CheckResult]:
    """Check that a search can play the game, which compiles it if it sets ``compiled = True``."""
    game: Game[object] = descriptor.make_game().variant(0)
    results = _run_check(descriptor, game, "searches can play it", lambda: _check_search(game))
    if game.compiled and game.hides_information and not has_sampler(game):
        # Its searches run interpreted, but CFR and environments compile it.
        results += [CheckResult(False, text) for text in list_compile_problems(game)]
    return results


def _run_check(
    descriptor: Descriptor, game: Game[object], description: str, check: Callable[[], None]
) -> list[CheckResult]:
    try:
        check()
    except ContractViolationError as violation:
        # `Game` wraps an override of `observe`, and keeps the original as `encode_observation`.
        name = "encode_observation" if violation.method_name == "observe" else violation.method_name
        code = getattr(inspect.unwrap(getattr(game, name)), "__code__", None)
        location = format_location(code) if code else descriptor.target
        is_warning = isinstance(violation, ContractWarning)
        return [CheckResult(is_warning, f"{location}: {violation}", is_warning)]
    except MissingSamplerError as error:
        return [CheckResult(True, str(error), is_warning=True)]
    except UnsupportedCodeError as error:
        return [CheckResult(False, text) for text in list_compile_problems(game) or [error.description]]
    except InputError as error:
        return [CheckResult(False, str(error))]
    except Exception as error:
        return [CheckResult(False, summarize_error(error))]
    return [CheckResult(True, f"{descriptor.name}: {description}")]


def _check_playouts[State](game: Game[State]) -> list[State]:
    """Check random playouts until the count or time limit, and return their states."""
    states: list[State] = []
    deadline = perf_counter() + PLAYOUT_BUDGET_SECONDS
    for seed in range(MAX_PLAYOUTS):
        states += _iterate_checked_playout(game, seed)
        if perf_counter() > deadline:
            break
    return states


def _iterate_checked_playout[State](game: Game[State], seed: int) -> Iterator[State]:
    """Each state is checked before the playout advances, so a violation is reported at its source."""
    initial_state = game.initial()
    require(are_states_equal(initial_state, game.initial()), "initial", "must return equal states each time")
    for ply, state in enumerate(iterate_playout(game, initial_state, seed, MAX_PLIES)):
        method_name = "play" if ply else "initial"
        require(state is not None, method_name, "must return the state, not None")
        require_hashable(state, method_name)
        yield state
        if game.is_over(state):
            _check_rewards(game, state)
            return
        _check_move(game, state, get_random_bits(seed, ply))
    raise ContractViolationError(
        "is_over", f"was still false after {MAX_PLIES:,} random moves; every game must end"
    )


def _check_move[State](game: Game[State], state: State, bits: int) -> None:
    """Check that `play` is pure for the action that the random `bits` select."""
    original = copy.deepcopy(state)
    _check_actions(game, state)
    action = sample_action(game, state, bits)
    child = game.play(state, action)
    require(
        are_states_equal(state, original), "play", "mutated its state argument; it must return a new state"
    )
    require(
        are_states_equal(child, game.play(state, action)),
        "play",
        "must be deterministic; use chance nodes for randomness",
    )


def _check_actions[State](game: Game[State], state: State) -> None:
    seat = game.player(state)
    is_seat = isinstance(seat, Integral) and CHANCE <= seat < game.seats
    require(is_seat, "player", f"returned {seat!r}, not a seat")
    if seat == CHANCE:
        require(game.chance, "player", "returned CHANCE, so the game must declare chance = True")
        probabilities = dict(game.chances(state))
        total = sum(probabilities.values())
        is_distribution = math.isclose(total, 1) and min(probabilities.values()) >= 0
        require(is_distribution, "chances", f"must add up to 1, not {total}")
        method_name, actions = "chances", list(probabilities)
    else:
        method_name, actions = "actions", list(game.actions(state))
        require(
            actions, method_name, f"is empty in a non-terminal state; add a pass, or end the game: {state}"
        )
    for action in actions:
        require(
            isinstance(action, Integral) and 0 <= int(action) < game.action_count,
            method_name,
            f"returned {action!r}, not an int below action_count ({game.action_count})",
        )
    require(len(set(actions)) == len(actions), method_name, f"returned a duplicate action: {actions}")


def _check_rewards[State](game: Game[State], state: State) -> None:
    rewards = [game.reward(state, seat) for seat in range(game.seats)]
    in_range = all(isinstance(reward, Real) and -1 <= float(reward) <= 1 for reward in rewards)
    require(
        in_range, "reward", f"returned {rewards}; each must be from -1 to 1, and points belong in score()"
    )
    require(
        math.isclose(sum(rewards), 0, abs_tol=1e-9) or not game.zero_sum,
        "reward",
        f"returned {rewards}; make them add up to 0, or declare zero_sum = False",
    )


def _check_features_and_text[State](game: Game[State], states: list[State]) -> None:
    require(hasattr(game.features(states[0], 0), "_fields"), "features", "must return a NamedTuple")
    feature_count = len(get_default_weights(game))
    for state in states:
        require(isinstance(game.render(state), str), "render", "must return a str")
        for seat in range(game.seats):
            features = game.features(state, seat)
            is_valid = len(features) == feature_count and all(map(math.isfinite, features))
            require(is_valid, "features", f"must return {feature_count} finite numbers, not {features}")


def _check_observations[State](game: Game[State], states: list[State]) -> None:
    first_observation = game.observe(states[0], 0)
    require(isinstance(first_observation, np.ndarray), "observe", "must return a NumPy array")
    for state in states:
        for seat in range(game.seats):
            shape = game.observe(state, seat).shape
            require(shape == first_observation.shape, "observe", "must always return the same shape")


def _check_search[State](game: Game[State]) -> None:
    """Check that a search makes the same decisions with and without compilation."""
    agent, interpreted_game = make_agent("alphabeta:nodes=300,selective=false"), game.interpreted()
    playouts = (iterate_playout(game, game.initial(), seed, MAX_PLIES) for seed in range(MAX_PLAYOUTS))
    states = islice(chain.from_iterable(playouts), MAX_CHECKED_STATES)
    decision_states = [state for state in states if not game.is_over(state) and game.player(state) != CHANCE]
    for state in decision_states[:: len(decision_states) // MAX_SEARCHED_STATES + 1]:
        expected, actual = agent.decide(interpreted_game, state), agent.decide(game, state)
        if actual != expected:
            check_compiled_methods(game, state)
            raise ContractViolationError(
                "play",
                f"or another method differs when compiled: from {state}, alpha-beta gives {actual} compiled "
                f"and {expected} interpreted",
            )
