"""The policy file format."""

from ..core.game import Game
from ..equilibrium.policy import PolicyEntry, TabularPolicy
from ..errors import prefix_errors
from .header import ArtifactHeader


class Policy(ArtifactHeader, kw_only=True, tag="policy"):
    """Action probabilities for the information sets of one game."""

    is_sampled: bool
    """Whether `entries` may omit information sets, as after Monte Carlo CFR."""
    entries: list[PolicyEntry]

    def create_table[State](self, game: Game[State], path: str) -> TabularPolicy[State]:
        """Index the entries by masked state. Raise `InputError` if they are not for `game`."""
        self.validate_game(game, path)
        with prefix_errors(path):
            return TabularPolicy(game, self.entries, self.is_sampled)
