"""The properties of a game that CFR needs: two seats, a constant sum of payoffs, and perfect recall."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ..core.game import Game
from ..core.playout import sample_action
from ..core.rng import get_random_bits
from ..core.rules import CHANCE
from ..errors import InputError
from .game_view import MAX_PLIES, create_game_view, identify_information_set

DEFAULT_SAMPLED_PLIES = 20_000
_RELATIVE_TOLERANCE = 1e-9


class Step[State](NamedTuple):
    """One ply of a playout."""

    state: State
    action: int
    next_state: State


class _Visit(NamedTuple):
    """One decision of a playout."""

    seat: int
    information_set: Hashable
    previous_move: Hashable
    """The information set and the action of the seat's previous decision, or None."""
    line: list[int]


def sample_playouts[State](game: Game[State], ply_count: int) -> Iterator[list[Step[State]]]:
    """Yield seeded random playouts of at most `MAX_PLIES`, until they total `ply_count` plies."""
    index = 0
    while index < ply_count:
        state, steps = game.initial(), list[Step[State]]()
        while len(steps) < MAX_PLIES and not game.is_over(state):
            action = sample_action(game, state, get_random_bits(0, index + len(steps)))
            steps.append(Step(state, action, game.play(state, action)))
            state = steps[-1].next_state
        index += len(steps) or ply_count
        yield steps


def validate_traits[State](game: Game[State]) -> None:
    """Raise `InputError` unless `game` declares two seats and `zero_sum`."""
    if game.seats != 2 or not game.zero_sum:
        cause = f"has seats = {game.seats}" if game.seats != 2 else "is not zero-sum"
        raise InputError(
            f"equilibria and exploitability need a zero-sum game of two seats; {type(game).__name__} {cause}"
        )


def validate_payoff_sums[State](game: Game[State], min_sum: float, max_sum: float, scale: float) -> None:
    """Raise `InputError` unless the sum of both payoffs is constant, relative to the largest, `scale`."""
    if not max_sum - min_sum <= _RELATIVE_TOLERANCE * max(scale, 1):
        raise InputError(
            f"{type(game).__name__} is not zero-sum: the two seats' "
            f"{'scores' if create_game_view(game).uses_score else 'rewards'} add up to {min_sum:g} in one "
            f"terminal state and {max_sum:g} in another"
        )


def validate_by_sampling[State](game: Game[State]) -> None:
    """Raise `InputError` if random playouts show what the construction of a `SequenceForm` would refuse."""
    if violation := find_recall_violation(game, DEFAULT_SAMPLED_PLIES):
        raise InputError(violation)
    game_view, payoffs = create_game_view(game), []
    first_visits: dict[Hashable, tuple[list[int], list[int]]] = {}
    for steps in sample_playouts(game, DEFAULT_SAMPLED_PLIES):
        for visit in _iterate_visits(game, steps):
            actions = list(game.actions(steps[len(visit.line)].state))
            first_actions, first_line = first_visits.setdefault(visit.information_set, (actions, visit.line))
            if actions != first_actions:
                raise InputError(describe_action_mismatch(game, visit.seat, first_line, visit.line))
        if steps and game.is_over(last_state := steps[-1].next_state):
            payoffs.append([game_view.get_payoff(last_state, seat) for seat in range(2)])
    if sums := list(map(sum, payoffs)):
        validate_payoff_sums(game, min(sums), max(sums), max(abs(pair[0]) for pair in payoffs))


def find_recall_violation[State](game: Game[State], ply_count: int = DEFAULT_SAMPLED_PLIES) -> str | None:
    """Search random playouts for an information set that does not determine its seat's previous move.

    Args:
        game: A game with any number of seats.
        ply_count: The total length of the playouts.

    Returns:
        A description of the first violation of perfect recall, or None if there was none in the sample.
    """
    first_visits: dict[Hashable, _Visit] = {}
    for steps in sample_playouts(game, ply_count):
        for visit in _iterate_visits(game, steps):
            first_visit = first_visits.setdefault(visit.information_set, visit)
            if first_visit.previous_move != visit.previous_move:
                return describe_recall_violation(game, visit.seat, first_visit.line, visit.line)
    return None


def _iterate_visits[State](game: Game[State], steps: list[Step[State]]) -> Iterator[_Visit]:
    previous_moves: dict[int, Hashable] = {}
    line = [step.action for step in steps]
    for ply, (state, action, _) in enumerate(steps):
        if (seat := game.player(state)) != CHANCE:
            information_set = identify_information_set(game, state, seat)
            yield _Visit(seat, information_set, previous_moves.get(seat), line[:ply])
            previous_moves[seat] = information_set, action


def describe_recall_violation[State](
    game: Game[State], seat: int, first_line: list[int], second_line: list[int]
) -> str:
    """Explain that the two lines lead to one information set of `seat`, through different moves or views."""
    fix = (
        "keep each seat's earlier moves and observations in its masked state"
        if game.hides_information
        else "it hides nothing, so the agent `solver` can solve it"
    )
    return (
        f"{type(game).__name__} lacks perfect recall: seat {seat} has the same masked state after the "
        f"actions {first_line} and {second_line}, although it had seen or played something "
        f"different; {fix}"
    )


def describe_action_mismatch[State](
    game: Game[State], seat: int, first_line: list[int], second_line: list[int]
) -> str:
    return (
        f"in {type(game).__name__}, seat {seat} has the same masked state after the actions {first_line} and "
        f"{second_line}, but the legal actions or their order differ; they must follow from the masked state"
    )
