"""Parsing and formatting of actions, by number or by the game's action names."""

import re
from collections.abc import Sequence

from ..errors import InputError
from .game import Game
from .rules import CHANCE

PASS_NAME = "pass"
_SQUARE_PATTERN = re.compile(rf"{PASS_NAME}|[a-z]\d+")
_MOVE_NUMBER_PATTERN = re.compile(r"(?<!\S)\d+\.+(?=\D|0-0|$)")
_RESULTS = ("1-0", "0-1", "1/2-1/2", "*")


def create_start_state[State](game: Game[State], start_position: str | None) -> State:
    """Return the state whose text is `start_position`, or the initial state if that is None."""
    return game.initial() if start_position is None else game.parse_state(start_position)


def list_legal_actions[State](game: Game[State], state: State) -> list[int]:
    """List the legal actions, or the outcomes at a chance node. A terminal state has none."""
    if game.is_over(state):
        return []
    if game.player(state) == CHANCE:
        return [outcome for outcome, _ in game.chances(state)]
    return list(game.actions(state))


def format_action[State](game: Game[State], state: State, action: int) -> str:
    """Return `action` in the game's notation, after the word ``chance`` at a chance node."""
    if game.player(state) == CHANCE:
        return f"chance {game.format_outcome(action)}"
    return game.format_move(state, action)


def format_variation[State](game: Game[State], state: State, actions: Sequence[int]) -> list[str]:
    """Format consecutive `actions` from `state`. Those that cannot be replayed get their `action_name`."""
    names = []
    for action in () if game.hides_information else actions:
        if game.is_over(state) or game.player(state) == CHANCE or not game.allows_action(state, action):
            break
        names.append(game.format_move(state, action))
        state = game.play(state, action)
    return names + [game.action_name(action) for action in actions[len(names) :]]


def parse_action[State](game: Game[State], state: State, token: str, one_based: bool = False) -> int:
    """Return the legal action whose name or number is `token`, or raise `InputError`.

    With `one_based`, the number of a seat's action counts from 1.
    """
    legal_actions = list_legal_actions(game, state)
    if not legal_actions:
        raise InputError(f"{token} cannot be played: the game is over")
    is_chance_node = game.player(state) == CHANCE
    is_one_based = one_based and token.isdecimal() and not is_chance_node
    actions_by_number = {str(action + is_one_based): action for action in legal_actions}
    if not is_chance_node and not is_one_based:
        try:
            return game.parse_move(state, token)
        except InputError:
            if token not in actions_by_number:
                raise
    if token not in actions_by_number:
        raise InputError(f"{token} is not legal here; the choices are {', '.join(actions_by_number)}")
    return actions_by_number[token]


def play_move_sequence[State](game: Game[State], text: str, one_based: bool = False) -> State:
    """Return the state after the moves in `text`, from the initial state."""
    return parse_move_sequence(game, game.initial(), text, one_based)[1]


def parse_move_sequence[State](
    game: Game[State], state: State, text: str, one_based: bool = False
) -> tuple[list[int], State]:
    """Return the actions in `text`, and their result when played from `state`.

    Commas, semicolons or spaces separate moves. They are optional between squares such as ``f5d6``, and if
    every action of the game has one digit. A forced pass may be omitted. With `one_based`, action numbers
    count from 1. Move numbers, as in ``1. e4 e5``, are ignored, and so is a result after them.
    """
    unnumbered_text, number_count = _MOVE_NUMBER_PATTERN.subn(" ", text)
    words = unnumbered_text.replace(",", " ").replace(";", " ").split()
    if number_count and words and words[-1] in _RESULTS:
        words.pop()
    if not one_based and getattr(game, "has_one_based_transcripts", False):
        one_based = _detect_one_based(words, game.action_count)
    actions: list[int] = []
    tokens = [token for word in words for token in _split_word(game, word)]
    for move_number, token in enumerate(tokens, 1):
        try:
            if (omitted_pass := _find_omitted_pass(game, state, token)) is not None:
                actions.append(omitted_pass)
                state = game.play(state, omitted_pass)
            actions.append(parse_action(game, state, token, one_based))
            state = game.play(state, actions[-1])
        except InputError as error:
            raise InputError(f"move {move_number}: {error}") from None
    return actions, state


def _detect_one_based(words: list[str], action_count: int) -> bool:
    """Whether unseparated digits count from 1. Separated digits are action numbers."""
    highest_digit = str(action_count)
    digit_runs = "".join(word for word in words if word.isdecimal() and len(word) > 1)
    if not digit_runs:
        return words == [highest_digit]
    digits = "".join(words)
    if (highest_digit in digits) == ("0" in digits):
        raise InputError(
            f"cannot tell whether {digit_runs} counts from 0 or from 1; add --one-based for 1 to "
            f"{action_count}, or separate action numbers from 0 to {action_count - 1} with commas"
        )
    return highest_digit in digits


def _split_word[State](game: Game[State], word: str) -> list[str]:
    """Split a run of digits or of squares into one token for each move."""
    if word.isdecimal():
        return list(word) if game.action_count <= 10 else [word]
    squares = _SQUARE_PATTERN.findall(word.lower())
    has_own_notation = type(game).parse_move is not Game.parse_move
    if has_own_notation or len(squares) < 2 or "".join(squares) != word.lower():
        return [word]
    names = {game.action_name(action).lower() for action in range(game.action_count)}
    return [word] if word.lower() in names or names.isdisjoint(squares) else squares


def _find_omitted_pass[State](game: Game[State], state: State, token: str) -> int | None:
    """Return the pass if it is the only legal action and `token` is another move."""
    actions = list_legal_actions(game, state)
    is_forced = len(actions) == 1 and format_action(game, state, actions[0]).lower() == PASS_NAME
    is_omitted = is_forced and token.lower() != PASS_NAME and not token.isdecimal()
    return actions[0] if is_omitted else None


def play_line[State](
    game: Game[State], line: tuple[int, ...], states: dict[tuple[int, ...], State]
) -> State | None:
    """Return the state after `line`, or None if an action is illegal. `states` memoizes every prefix."""
    cached_length = next(length for length in range(len(line), -1, -1) if line[:length] in states)
    for length in range(cached_length, len(line)):
        state = states[line[:length]]
        if line[length] not in list_legal_actions(game, state):
            return None
        states[line[: length + 1]] = game.play(state, line[length])
    return states[line]
