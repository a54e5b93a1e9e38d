"""Checks the cells that `Game.locate_action` returns."""

from collections.abc import Iterable, Sequence
from numbers import Integral

from ..core.game import Game
from ..core.rules import CHANCE
from ..match.rule_checks import ContractViolationError


def check_action_cells[State](game: Game[State], states: Iterable[State]) -> None:
    """Check that every legal action maps to cells of the board, in the full and in the masked state."""
    for state in states:
        if game.is_over(state) or (seat := game.player(state)) == CHANCE:
            continue
        for view in (state, game.mask_state(state, seat)) if game.hides_information else (state,):
            rows = game.board(view)
            for action in game.actions(view):
                clicks = game.locate_action(view, action)
                if not (isinstance(clicks, Sequence) and all(_is_click(click, rows) for click in clicks)):
                    raise ContractViolationError(
                        "locate_action",
                        f"returned {clicks!r} for action {action}; it must return a list with, for each "
                        "click, a list of (row, column) cells of board(), such as [[(0, 2)]]",
                    )


def _is_click(click: object, rows: list[str]) -> bool:
    return isinstance(click, Sequence) and len(click) > 0 and all(_is_cell(cell, rows) for cell in click)


def _is_cell(cell: object, rows: list[str]) -> bool:
    match cell:
        case [Integral() as row, Integral() as column]:
            return 0 <= int(row) < len(rows) and 0 <= int(column) < len(rows[int(row)])
    return False
