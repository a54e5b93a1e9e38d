"""What one seat sees of an OpenSpiel state."""

from functools import lru_cache

import numpy as np

from .loader import get_traits, load_game
from .state import SeatView, SpielState, list_movers


def create_view(state: SpielState, seat: int) -> SeatView:
    """Return the information state of `seat` in the full state `state`."""
    inner, player = state.inner, state.get_player()
    actions = tuple(state.list_actions()) if player == seat else ()
    pending_actions = zip(list_movers(inner), state.pending_actions, strict=False)
    pending_action = dict(pending_actions).get(seat)
    is_private = get_traits(state.name).has_private_information
    is_score_public = not is_private or inner.is_terminal()
    scores = tuple(inner.returns()) if is_score_public else (0.0,) * inner.num_players()
    information_state = "" if is_private else _format_finished_rounds(state)
    if inner.is_chance_node():  # OpenSpiel does not define observations here for every game.
        return SeatView(
            seat, player, actions, None, scores, information_state, "A chance event is next.", b""
        )

    game_type = load_game(state.name).get_type()
    if is_private and game_type.provides_information_state_string:
        text = inner.information_state_string(seat)
    else:
        text = inner.observation_string(seat) if game_type.provides_observation_string else information_state
    if is_private:
        information_state = text
    tensor = np.array(_read_tensor(state, seat), np.float32).tobytes()
    return SeatView(seat, player, actions, pending_action, scores, information_state, text, tensor)


def get_tensor_shape(name: str) -> list[int] | None:
    """Return the shape of the observations of the game `name`, or None if it provides none."""
    game = load_game(name)
    if _uses_information_state_tensor(name):
        return list(game.information_state_tensor_shape())
    return list(game.observation_tensor_shape()) if game.get_type().provides_observation_tensor else None


def parse_finished_rounds(view: SeatView) -> tuple[int, ...]:
    """Return the actions before the current round, in a game without private information."""
    return tuple(map(int, view.information_state.split()))


@lru_cache(maxsize=1)
def replay_finished_rounds(name: str, view: SeatView) -> SpielState:
    """Return the state at the start of the current round. A search asks for it once for each sample."""
    return SpielState(name, parse_finished_rounds(view))


def _format_finished_rounds(state: SpielState) -> str:
    return " ".join(map(str, state.history[: len(state.history) - len(state.pending_actions)]))


def _uses_information_state_tensor(name: str) -> bool:
    is_provided: bool = load_game(name).get_type().provides_information_state_tensor
    return is_provided and get_traits(name).has_private_information


def _read_tensor(state: SpielState, seat: int) -> list[float]:
    if _uses_information_state_tensor(state.name):
        return list(state.inner.information_state_tensor(seat))
    is_provided = load_game(state.name).get_type().provides_observation_tensor
    return list(state.inner.observation_tensor(seat)) if is_provided else []
