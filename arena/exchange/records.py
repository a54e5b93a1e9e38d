"""What the reader of a file format produces for each game."""

import re
from collections.abc import Sequence
from math import isfinite
from typing import NamedTuple
from unicodedata import normalize

from ..match.forfeits import Termination
from ..utils.text import escape_line

RESULT_REWARDS = {"1-0": 1.0, "1/2-1/2": 0.0, "0-1": -1.0}
"""The first seat's reward for each result in PGN's notation."""
_GROUPED_THOUSANDS = re.compile(r"(?P<thousands>[1-3])[,.'\s](?P<rest>[0-9]{3}([,.][0-9]+)?)")


class ImportedGame(NamedTuple):
    """A finished game of two seats. Each pair is in seat order."""

    names: tuple[str, str]
    reward: float
    """That of the first seat: 1, 0 or -1."""
    ratings: tuple[float | None, float | None] = (None, None)
    scores: tuple[float, float] | None = None
    termination: Termination = Termination.FINISHED
    start_position: str | None = None
    actions: Sequence[int] = ()
    first_mover: int = 0
    """The seat of the first action. The seats then alternate."""
    seed: int | None = None
    """Only a game that Arena played has one. It identifies the game's seat-swapped pair."""
    has_seats: bool = True
    """Whether the file states who moved first."""


class SkippedGame(NamedTuple):
    line_number: int
    reason: str


def clean_name(text: str) -> str:
    return escape_line(normalize("NFC", text.strip()))


def parse_number(text: str) -> float | None:
    """A finite number, which may have a decimal comma or be written with ``½``; otherwise None."""
    try:
        number = float(text.replace(",", ".").replace("½", ".5").replace("1/2", ".5"))
    except ValueError:
        return None
    return number if isfinite(number) else None


def parse_rating(text: str) -> float | None:
    """None for an unrated player, which files write as nothing, ``?``, ``-`` or 0. ``1,500`` is 1500."""
    if grouped := _GROUPED_THOUSANDS.fullmatch(text):
        text = grouped["thousands"] + grouped["rest"]
    return parse_number(text) or None
