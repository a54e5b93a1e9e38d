"""Attributes a failure to an agent, which forfeits one game, or to the game, which stops the run."""

import operator
import traceback
from collections.abc import Iterator
from itertools import islice
from types import FrameType
from typing import SupportsIndex

from ..adapters.user_agent import UserAgent
from ..core.agent import Agent
from ..core.game import Game
from ..core.notation import list_legal_actions
from ..core.playout import iterate_playout
from ..errors import NotAnActionError, OutOfTimeError, UnsolvedError
from ..utils.tracebacks import format_user_traceback
from .forfeits import ForfeitError, Termination

NEARBY_STATE_COUNT, PLAYOUT_COUNT, PLAYOUT_LENGTH = 2000, 20, 200


def create_forfeit(error: BaseException, agent: Agent | None) -> ForfeitError:
    """The forfeit for an exception that `agent` raised in a move, or with None during its start-up."""
    cause = error.__cause__ if isinstance(error.__cause__, MemoryError) else error
    match cause:
        case NotAnActionError():
            return ForfeitError(Termination.ILLEGAL, str(error))
        case OutOfTimeError():
            return ForfeitError(Termination.TIMEOUT, str(error))
        case UnsolvedError():
            return ForfeitError(Termination.ERROR, str(error))
        case MemoryError():
            return ForfeitError(Termination.MEMORY, format_user_traceback(cause))
    details = format_user_traceback(error if agent else error.__cause__ or error)
    called_observe = any(
        frame.f_code.co_name == "observe" and isinstance(next(iter(_list_arguments(frame)), None), Game)
        for frame, _ in traceback.walk_tb(error.__traceback__)
    )
    return ForfeitError(
        Termination.ERROR, details, list(_find_candidate_sequences(error, agent)), called_observe
    )


def _list_arguments(frame: FrameType) -> list[object]:
    return [frame.f_locals.get(name) for name in frame.f_code.co_varnames[: frame.f_code.co_argcount]]


def _find_candidate_sequences(error: BaseException, agent: Agent | None) -> Iterator[list[int]]:
    """The empty sequence, and the sequence to each state that the outermost call into the game received."""
    yield []
    if not isinstance(agent, UserAgent) or (proxy := agent.counting_game) is None:
        return
    for frame, _ in traceback.walk_tb(error.__traceback__):
        arguments = _list_arguments(frame)
        if arguments and arguments[0] is proxy.wrapped_game:
            for actions in filter(None, map(proxy.find_action_sequence, arguments[1:])):
                if all(isinstance(action, SupportsIndex) for action in actions):
                    yield [operator.index(action) for action in actions]
            return


def is_game_fault(error: BaseException, agent: Agent | None) -> bool:
    """Whether an agent that runs no user code failed, which leaves the game as the only possible cause."""
    hit_limit = isinstance(error, OutOfTimeError | UnsolvedError | MemoryError)
    return agent is not None and agent.trusted and not agent.runs_user_code and not hit_limit


def reproduce_game_error[State](game: Game[State], state: State, forfeit: ForfeitError) -> None:
    """Call the game as the agent may have, but with every action checked, so that a fault of its own raises.

    Besides the candidate sequences, a user's game is tried on the nearest states and on random playouts.
    """
    sequences = forfeit.candidate_action_sequences
    states = [end for actions in sequences if (end := _play_if_legal(game, state, actions)) is not None]
    if sequences and not type(game).__module__.startswith("arena."):
        states += [state, *islice(iterate_nearby_states(game, state), NEARBY_STATE_COUNT)]
        for seed in range(PLAYOUT_COUNT):
            states += iterate_playout(game, state, seed, PLAYOUT_LENGTH)
    for candidate in states:
        for action in list_legal_actions(game, candidate):
            game.play(candidate, action)
        for seat in range(game.seats):
            game.score(candidate, seat)
            game.features(candidate, seat)
            if game.is_over(candidate):
                game.reward(candidate, seat)
            if forfeit.called_observe:
                game.observe(candidate, seat)


def _play_if_legal[State](game: Game[State], state: State, actions: list[int]) -> State | None:
    for action in actions:
        if action not in list_legal_actions(game, state):
            return None
        state = game.play(state, action)
    return state


def iterate_nearby_states[State](game: Game[State], root: State) -> Iterator[State]:
    """Yield the descendants of `root` in breadth-first order."""
    states = [root]
    for state in states:
        for action in list_legal_actions(game, state):
            states.append(game.play(state, int(action)))
            yield states[-1]
