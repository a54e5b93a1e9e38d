"""The weights file format."""

from collections.abc import Mapping

from ..core.game import Game
from ..errors import InputError
from .header import ArtifactHeader


class Weights(ArtifactHeader, kw_only=True, tag="weights"):
    """Tuned feature weights, by feature name."""

    is_indented = True
    weights: dict[str, float]

    def get_weights[State](self, game: Game[State], path: str) -> Mapping[str, float]:
        """Return the weights if they are for the class of `game`, whatever its options."""
        game_name = type(game).__name__
        if self.game != game_name:
            raise InputError(f"{path} holds weights for {self.game}, not {game_name}")
        return self.weights
