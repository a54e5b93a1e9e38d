"""What distinguishes a run whose games were imported from files."""

from collections.abc import Iterable

import msgspec

from ..core.game import Game
from ..loading.descriptor import Descriptor
from ..loading.factory import instantiate_game

IMPORTED = "<imported>"
"""The `Descriptor.target` of a player or a game of which only the name is known."""
SKIPPED_FILE = "skipped.txt"


class ImportRecord(msgspec.Struct, kw_only=True):
    files: list[str] = []
    has_seats: bool = True
    """Whether the files state who moved first. Otherwise ratings include no seat advantage."""
    skipped_count: int = 0
    first_skips: list[str] = []
    """The first lines of `SKIPPED_FILE`."""
    warnings: list[str] = []

    def list_notices(self) -> list[str]:
        if not self.skipped_count:
            return self.warnings
        heading = f"Skipped games: {self.skipped_count:,}, all listed in {SKIPPED_FILE}"
        return [heading, *(f"  {line}" for line in self.first_skips), *self.warnings]


class UnknownGame(Game[int]):
    """The rules of a game of which only results are known: it is over before the first move."""

    action_count = 1
    compiled = False

    def initial(self) -> int:
        return 0

    def player(self, state: int) -> int:
        return 0

    def actions(self, state: int) -> Iterable[int]:
        return ()

    def play(self, state: int, action: int) -> int:
        return state

    def is_over(self, state: int) -> bool:
        return True

    def reward(self, state: int, seat: int) -> float:
        return 0.0

    def render(self, state: int) -> str:
        return "Only the result of this game was imported."


def make_stored_game(descriptor: Descriptor) -> Game[object]:
    return instantiate_game(UnknownGame, {}) if descriptor.target == IMPORTED else descriptor.make_game()
