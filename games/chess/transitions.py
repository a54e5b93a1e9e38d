"""Creates states: the first of a game, and the successor of another."""

from .actions import ORIGINS, TARGETS
from .endings import NOT_OVER, find_ending
from .positions import apply_action
from .repetition import EMPTY_HISTORY, MAX_HISTORY_LENGTH, append_action, count_repetitions
from .squares import SQUARE_BITS
from .state import Position, State

_MIN_CYCLE_PLIES = 4


def create_state(position: Position, halfmove_clock: int, move_number: int) -> State:
    """Create a state with no history, from a result of `complete_position`."""
    ending = find_ending(position, halfmove_clock, 0)
    return State(position, ending, halfmove_clock, move_number, 0, 0, EMPTY_HISTORY)


def advance_state(state: State, action: int) -> State:
    """Return the state after the legal `action`."""
    previous, position = state.position, apply_action(state.position, action)
    halfmove_clock = repetition_count = length = 0
    history = EMPTY_HISTORY
    if not (SQUARE_BITS[ORIGINS[action]] & previous.pawns | SQUARE_BITS[TARGETS[action]] & previous.opponent):
        halfmove_clock = state.halfmove_clock + 1
        is_reversible = position.castling_rooks == previous.castling_rooks and not previous.en_passant
        if is_reversible and state.history_length < MAX_HISTORY_LENGTH:
            history = append_action(state.history, state.history_length, action)
            length = state.history_length + 1
    if length >= _MIN_CYCLE_PLIES:
        repetition_count = count_repetitions(position, history, length)
    ending = find_ending(position, halfmove_clock, repetition_count)
    move_number = state.move_number + previous.seat
    return State(position, ending, halfmove_clock, move_number, repetition_count, length, history)


def clear_ending(state: State) -> State:
    """Return `state` as if no rule had ended the game."""
    position, _, halfmove_clock, move_number, repetition_count, history_length, history = state
    return State(position, NOT_OVER, halfmove_clock, move_number, repetition_count, history_length, history)
