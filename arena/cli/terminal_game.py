"""The terminal interface of a `GameSession`."""

from contextlib import closing
from typing import Literal

import click

from ..core.agent import NO_CLOCK
from ..core.notation import parse_action
from ..core.rules import CHANCE
from ..errors import InputError
from ..loading.descriptor import describe_agent
from ..loading.specs import parse_spec
from ..match.local_player import LocalPlayer
from ..match.replay import format_search_stats
from ..match.session import HINT_AGENT, GameSession, SearchSummary
from ..utils.text import escape_control_characters
from .output import print_text

_MAX_PROMPT_MOVES = 30


class TerminalGame:
    """Prints the moves of `session`, and reads the person's moves and commands."""

    def __init__(self, session: GameSession) -> None:
        self._session = session
        self._hint_player = LocalPlayer(describe_agent(parse_spec(HINT_AGENT)))

    def play(self) -> float | None:
        """Play to the end. Return the person's reward, or None if they quit."""
        with closing(self._session) as session:
            self._advance_session()
            while not session.is_over:
                match self._prompt_for_move():
                    case "quit":
                        return None
                    case "undo" if session.can_undo:
                        session.undo()
                        print_text("Taken back.")
                    case "undo":
                        print_text("There is nothing to take back.")
                    case action:
                        session.play_action(action)
                        self._advance_session()
        print_text(f"\n{session.game.render(session.get_masked_state())}")
        if session.forfeit:
            print_text(session.forfeit.details)
        print_text(session.format_result())
        return session.get_reward(session.seat)

    def _advance_session(self) -> None:
        known_count = len(self._session.list_moves())
        self._session.advance()
        for seat, name, search in self._session.list_moves()[known_count:]:
            description = _format_search(search) if search else name
            print_text(f"Chance {description}" if seat == CHANCE else f"Seat {seat} plays {description}")

    def _prompt_for_move(self) -> int | Literal["undo", "quit"]:
        session = self._session
        game, state, actions = session.game, session.get_masked_state(), session.list_actions()
        print_text(f"\n{game.render(state)}")
        names = ", ".join(game.format_move(state, action) for action in actions[:_MAX_PROMPT_MOVES])
        if len(actions) > _MAX_PROMPT_MOVES:
            names += f" and {len(actions) - _MAX_PROMPT_MOVES} more"
        prompt = escape_control_characters(f"Your move ({names}; hint, undo, quit)")
        while True:
            try:
                text = str(click.prompt(prompt)).strip()
                match text.lower():
                    case "undo" | "quit" as command:
                        return command
                    case "hint":
                        _, search = session.request_hint(self._hint_player, NO_CLOCK)
                        print_text(f"Try {_format_search(search)}")
                    case _:
                        return parse_action(game, state, text)
            except InputError as error:
                print_text(str(error))
            except click.Abort:
                return "quit"


def _format_search(search: SearchSummary) -> str:
    text = search.move + format_search_stats(search.value, search.depth, search.nodes)
    text += f", expecting {' '.join(search.continuation)}" * bool(search.continuation)
    return f"{text} [{search.note}]" if search.note else text
