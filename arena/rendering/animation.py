"""Renders consecutive states of one game as images, with the trails that join them."""

from collections import deque

from PIL import Image

from ..core.drawing import Drawing
from ..core.game import Game
from ..core.state_hash import are_states_equal
from .board_image import SUPERSAMPLING_FACTOR, render_image
from .drawings import TRAIL_LENGTH, render_drawing

DRAWING_SIZE = 640


class Animation[State]:
    """Renders each state with the game's `Game.draw_shapes`, or else as its board or text."""

    def __init__(self, game: Game[State]) -> None:
        self._game = game
        self._drawings: deque[Drawing] = deque(maxlen=TRAIL_LENGTH)
        self._last_state: State | None = None

    def render_frame(self, state: State) -> Image.Image:
        """Render `state`, with trails through the states of the earlier calls."""
        if (drawing := self._game.draw_shapes(state)) is None:
            return render_image(self._game, state)
        if not self._drawings or not are_states_equal(state, self._last_state):
            self._drawings.append(drawing)
            self._last_state = state
        image = render_drawing(self._drawings, self._game.background, SUPERSAMPLING_FACTOR * DRAWING_SIZE)
        return image.reduce(SUPERSAMPLING_FACTOR)
