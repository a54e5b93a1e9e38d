"""The members of `Game` that display states, and that read and write moves and positions."""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from ..errors import InputError
from .drawing import Drawing
from .rules import Rules

type Cell = tuple[int, int]
"""The row and column indices of a character of `Game.board`, from the top left."""


class Tile(NamedTuple):
    """The appearance of one character of `Game.board`.

    Attributes:
        shape: One of ``square``, ``disc``, ``dot``, ``ring``, ``cross``, ``glyph`` and ``blank``.
        colour: A CSS colour, such as ``#c0392b``.
        label: Dark text to draw on the shape, such as a number. For a ``glyph`` it is the shape itself: one
            character, such as a chess piece, that is filled with `colour` and outlined.
    """

    shape: str
    colour: str
    label: str = ""


class Display[State](Rules[State]):
    """The appearance and the notation of a `Game`."""

    tiles: ClassVar[Mapping[str, Tile]] = {}
    """The tile for each character of `board`. A character without one is drawn as text."""
    background: ClassVar[str] = "#f4efe6"
    """The background colour of board images."""
    chequer_colour: ClassVar[str | None] = None
    """The colour of every second cell of board images. The top left cell keeps the `background`."""
    row_offset: ClassVar[float] = 0.0
    """How far each row of board images is shifted right of the row above, in cells: 0.5 for hexagons."""
    board_legend: ClassVar[str] = ""
    """Text that explains how to read a position, which the browser shows under the board."""

    def render(self, state: State) -> str:
        """Format a state as text.

        Args:
            state: A terminal or non-terminal state.

        Returns:
            The text. The default is `board`, or ``str(state)`` if there is no board.
        """
        return "\n".join(" ".join(row) for row in self.board(state)) or str(state)

    def board(self, state: State) -> list[str]:
        """Describe a state as a grid, for drawing with `tiles`.

        Args:
            state: A terminal or non-terminal state.

        Returns:
            One string for each row. If the list is empty, images show the text from `render`.
        """
        return []

    def locate_action(self, state: State, action: int) -> list[list[Cell]]:
        """Map an action to the cells of `board` that a person clicks for it. Actions may share cells.

        Args:
            state: A state in which a seat is to move, possibly masked for that seat.
            action: A legal action in `state`.

        Returns:
            One item for each click, in order, such as ``[[origin], [target]]``. An item lists the cells that
            accept the click, and its first cell marks the move. The default, no click, makes it a button.
        """
        return []

    def draw_shapes(self, state: State) -> Drawing | None:
        """Describe a state as vector shapes, which images and reports then show instead of `board`.

        Args:
            state: A terminal or non-terminal state.

        Returns:
            A drawing for every state, or None for every state, which is the default.
        """
        return None

    # Notation.

    def action_name(self, action: int) -> str:
        """Format an action for display and for parsing user input.

        Args:
            action: An int in ``range(action_count)``.

        Returns:
            The name of `action`. The default is its number.
        """
        return str(action)

    def format_outcome(self, outcome: int) -> str:
        """Format a chance outcome for display.

        Args:
            outcome: An outcome that `chances` yields.

        Returns:
            The name of `outcome`, such as a card's. The default is its number.
        """
        return str(outcome)

    def format_move(self, state: State, action: int) -> str:
        """Format an action in the game's usual notation, which may depend on the state.

        Args:
            state: A state in which a seat is to move.
            action: A legal action in `state`.

        Returns:
            Text that `parse_move` reads. The default is `action_name`.
        """
        return self.action_name(action)

    def parse_move(self, state: State, text: str) -> int:
        """Find the legal action that `text` denotes.

        Args:
            state: A state in which a seat is to move.
            text: A result of `format_move` or `action_name`. The default ignores letter case.

        Returns:
            The action.

        Raises:
            InputError: If `text` denotes no legal action, or more than one.
        """
        actions = {self.action_name(action).lower(): action for action in self.actions(state)}
        if text.lower() not in actions:
            raise InputError(f"{text} is not legal here; the choices are {', '.join(actions)}")
        return actions[text.lower()]

    def format_state(self, state: State) -> str:
        """Format a state as one line, such as a FEN record.

        Args:
            state: A terminal or non-terminal state.

        Returns:
            Text that `parse_state` reads.

        Raises:
            InputError: If the game does not override this method.
        """
        raise InputError(f"{type(self).__name__} does not define format_state(state)")

    def parse_state(self, text: str) -> State:
        """Read a position in the notation of `format_state`.

        Args:
            text: One position.

        Returns:
            The state.

        Raises:
            InputError: If `text` is not a valid position, or the game does not override this method.
        """
        raise InputError(f"{type(self).__name__} does not define parse_state(text), so it reads no positions")
