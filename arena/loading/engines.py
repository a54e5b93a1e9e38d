"""The search limits and options of a UCI engine."""

import msgspec

from ..errors import InputError, check_range

GAME_DIRECTORIES = ("/usr/games", "/usr/local/games")
"""Where Debian installs engines. They are often not on ``PATH``."""
MAX_DEPTH = 1000


class EngineSettings(msgspec.Struct, frozen=True):
    nodes: int | None = None
    depth: int | None = None
    time: float | None = None
    options: dict[str, str] = {}

    def validate_values(self) -> None:
        """Validate what does not depend on the engine, which checks `options` against its declarations."""
        check_range("nodes", self.nodes, 1, 10**15)
        check_range("depth", self.depth, 1, MAX_DEPTH)
        check_range("time", self.time, 0.001, 10**6)
        for name, text in self.options.items():
            if not (name + text).isprintable():  # A line break would start another command.
                raise InputError(f"option {name!r} has a line break or another control character: {text!r}")
        names = list(map(normalise_option_name, self.options))
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise InputError(f"option {repeated!r} is given twice, in different spellings")


def normalise_option_name(name: str) -> str:
    """Names are case-insensitive, and an underscore may stand for a space."""
    return " ".join(name.lower().replace("_", " ").split())
