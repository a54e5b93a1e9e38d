"""Checks that a game's masked states hold all that a seat needs, and that its samples agree with them."""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator

from ..core.game import Game
from ..core.notation import list_legal_actions
from ..core.playout import iterate_playout
from ..core.primitives import wrap
from ..core.rng import get_random_bits
from ..core.rules import CHANCE
from ..core.state_hash import are_states_equal, to_hashable
from ..equilibrium.requirements import find_recall_violation
from ..match.rule_checks import ContractViolationError
from ..utils.tracebacks import summarize_error
from .check_result import ContractWarning, require, require_hashable, require_state_type

MAX_SAMPLED_SETS, SAMPLES_PER_SET = 100, 16
MAX_BRANCHED_STATES, MAX_PLAYOUT_STATES = 100, 200
MAX_BRANCHED_ACTIONS = 100
RECALL_PLIES = 5000


def check_masks[State](game: Game[State], states: list[State]) -> None:
    """Check that masking is idempotent, and that what a seat is told follows from its masked state."""
    masked_states_by_key: dict[int, State] = {}
    for state in states:
        for seat in range(game.seats):
            masked_state = _check_mask(game, state, seat)
            _check_view(game, state, masked_state, seat)
            key = wrap(int(_call_on_masked_state("key", game.key, masked_state)))
            other = masked_states_by_key.setdefault(key, masked_state)
            if not are_states_equal(other, masked_state):
                message = f"returned the same key, {key}, for the masked states {other} and {masked_state}"
                raise ContractViolationError("key", message)


def _check_mask[State](game: Game[State], state: State, seat: int) -> State:
    """Return the masked state, if it is valid."""
    masked_state = game.mask_state(state, seat)
    require_state_type(masked_state, state, "mask_state")
    require_hashable(masked_state, "mask_state")
    require(
        are_states_equal(masked_state, game.mask_state(state, seat)), "mask_state", "must be deterministic"
    )
    remasked_state = _call_on_masked_state(
        "mask_state", lambda each: game.mask_state(each, seat), masked_state
    )
    if not are_states_equal(remasked_state, masked_state):
        message = f"must be idempotent, but for seat {seat} it changed {masked_state} to {remasked_state}"
        raise ContractViolationError("mask_state", message)
    return masked_state


def _check_view[State](game: Game[State], state: State, masked_state: State, seat: int) -> None:
    """Check that each method gives `seat` the same result for `masked_state` as for `state`."""
    _call_on_masked_state("render", game.render, masked_state)
    methods: dict[str, Callable[[State], object]] = {}
    if not game.is_over(state) and game.player(state) == seat:
        methods = {
            "is_over": game.is_over,
            "player": game.player,
            "actions": lambda each: tuple(game.actions(each)),
        }
    # The default observation encodes whichever state it receives.
    if overrides_observe(game):
        methods["observe"] = lambda each: game.observe(each, seat)
    for name, method in methods.items():
        expected, actual = method(state), _call_on_masked_state(name, method, masked_state)
        if not are_states_equal(expected, actual):
            raise ContractViolationError(
                name,
                f"must follow from the masked state, but returned {expected} for {state} and {actual} for "
                f"{masked_state}, which is what seat {seat} sees",
            )


def _call_on_masked_state[State, Result](
    name: str, method: Callable[[State], Result], masked_state: State
) -> Result:
    try:
        return method(masked_state)
    except Exception as error:
        message = f"must accept the masked state {masked_state}:\n{summarize_error(error)}"
        raise ContractViolationError(name, message) from None


def check_samples[State](game: Game[State], states: list[State]) -> None:
    """Check that `sample_state` is seeded, and returns playable states of the right information set."""
    checked_sets = _list_information_sets(game, states)[:MAX_SAMPLED_SETS]
    sample_counts = [len(set(_iterate_checked_samples(game, members[0]))) for members in checked_sets]
    if checked_sets and len(checked_sets[0]) > 1:
        first, second, *_ = checked_sets[0]
        require(
            max(sample_counts) > 1,
            "sample_state",
            f"returned one state for every seed, although {first} and {second} have the same masked state",
        )


def _iterate_checked_samples[State](game: Game[State], state: State) -> Iterator[Hashable]:
    seat = game.player(state)
    masked_state = game.mask_state(state, seat)
    for index in range(SAMPLES_PER_SET):
        seed = get_random_bits(0, index)
        sample = game.sample_state(masked_state, seat, seed)
        require_state_type(sample, state, "sample_state")
        require(
            are_states_equal(sample, game.sample_state(masked_state, seat, seed)),
            "sample_state",
            "must return the same state for the same seed; use no global random generator",
        )
        if not are_states_equal(masked_sample := game.mask_state(sample, seat), masked_state):
            raise ContractViolationError(
                "sample_state",
                f"returned {sample} for {masked_state}, but seat {seat} sees that as {masked_sample}",
            )
        _check_view(game, sample, masked_state, seat)
        yield to_hashable(sample)


def _list_information_sets[State](game: Game[State], states: list[State]) -> list[list[State]]:
    """Group the distinct decision states by what the seat to move sees, the largest group first."""
    groups: dict[Hashable, dict[Hashable, State]] = defaultdict(dict)
    for state in states:
        if not game.is_over(state) and (seat := game.player(state)) != CHANCE:
            groups[seat, to_hashable(game.mask_state(state, seat))][to_hashable(state)] = state
    return sorted((list(group.values()) for group in groups.values()), key=len, reverse=True)


def check_masks_hide_something[State](game: Game[State], states: list[State]) -> None:
    """Warn if every masked state identifies its full state, as when it blanks a hand but keeps the deck."""
    if any(len(members) > 1 for members in _list_information_sets(game, states)):
        return
    for state in states:
        actions = list_legal_actions(game, state)[:MAX_BRANCHED_ACTIONS]
        children = [game.play(state, action) for action in actions]
        child_count = len(set(map(to_hashable, children)))
        for seat in range(game.seats):
            if len({to_hashable(game.mask_state(child, seat)) for child in children}) < child_count:
                return
    raise ContractWarning(
        "mask_state",
        "hides nothing in random games, since no two states have the same masked state. Also blank each "
        "field that a secret can be deduced from, such as the remaining deck",
    )


def check_perfect_recall[State](game: Game[State]) -> None:
    if violation := find_recall_violation(game, RECALL_PLIES):
        raise ContractWarning(
            "mask_state", f"does not suit CFR, although the searches accept it. {violation}"
        )


def check_observations_hide_nothing[State](game: Game[State], states: list[State]) -> None:
    """Warn if a game without `mask_state` hides from `observe` an event that affects the result.

    Only the successors of one state are compared, so an observation may omit a move counter or the score.
    """
    for seed, state in enumerate(states[:MAX_BRANCHED_STATES]):
        actions = list_legal_actions(game, state)
        if len(actions) < 2:
            continue
        first, second = (
            list(iterate_playout(game, game.play(state, action), seed, MAX_PLAYOUT_STATES))
            for action in random.Random(seed).sample(actions, 2)
        )
        if _get_final_reward(game, first) == _get_final_reward(game, second):
            continue
        for seat in set(range(game.seats)) - {game.player(state)}:
            if pair := _find_indistinguishable_decisions(game, first, second, seat):
                raise ContractWarning(
                    "observe",
                    f"gives seat {seat} the same array for {pair[0]} and {pair[1]}. Agents receive the whole "
                    "state, so if the difference is secret, define mask_state(self, state, seat)",
                )


def _get_final_reward[State](game: Game[State], playout: list[State]) -> float | None:
    """Return seat 0's reward, or None if `playout` is unfinished."""
    return game.reward(playout[-1], 0) if game.is_over(playout[-1]) else None


def _find_indistinguishable_decisions[State](
    game: Game[State], first_playout: list[State], second_playout: list[State], seat: int
) -> tuple[State, State] | None:
    """Return the first decision state of `seat` in each playout, if they differ but have one observation."""
    for first, second in zip(first_playout[:-1], second_playout[:-1], strict=False):
        if game.player(first) != game.player(second):
            break
        if game.player(first) == seat:
            is_observed = not are_states_equal(game.observe(first, seat), game.observe(second, seat))
            return None if is_observed or are_states_equal(first, second) else (first, second)
    return None


def overrides_observe[State](game: Game[State]) -> bool:
    return type(game).observe is not Game.observe
