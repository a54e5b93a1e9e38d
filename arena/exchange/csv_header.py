"""Finds the header of a CSV file of results, and the meaning of its columns."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..errors import InputError

MAX_HEADER_LINE_NUMBER = 20
WHITE_BLACK, WINNER_LOSER = ("white", "black"), ("winner", "loser")

_SIDES = [
    WHITE_BLACK,
    ("1", "2"),
    ("p1", "p2"),
    ("one", "two"),
    ("a", "b"),
    ("first", "second"),
    ("home", "away"),
    ("", "opponent"),
    WINNER_LOSER,
]
"""What distinguishes the two players' columns, in order of preference."""
_ROLE_PATTERNS = {"score": "score|points|pts|goals", "rating": "elo|rating", "name": ""}
_PLAYER_WORDS = re.compile("player|team|agent|bot|engine|name")


class Columns(NamedTuple):
    """The indices of a file's columns. Each pair is in the order of `sides`."""

    sides: tuple[str, str]
    names: tuple[int, int]
    scores: tuple[int, int] | None
    ratings: tuple[int, int] | None
    result: int | None
    winner: int | None
    """A column that names the winner, unless that is one of `names`."""
    is_draw: int | None


class Header(NamedTuple):
    line_number: int
    delimiter: str
    titles: list[str]
    columns: Columns


def read_header(lines: Iterator[str]) -> Header:
    """Consume `lines` up to the first that names two players' columns, or raise `InputError`."""
    for line_number, line in enumerate(islice(lines, MAX_HEADER_LINE_NUMBER), 1):
        for delimiter in ",;\t|":
            titles = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if columns := _ColumnIndex(titles).identify_columns():
                return Header(line_number, delimiter, [title.strip() for title in titles], columns)
    raise InputError(
        f"none of the first {MAX_HEADER_LINE_NUMBER} lines is a header that names the two players; "
        "use columns such as white,black,result or player1,player2,score1,score2 or winner,loser"
    )


class _ColumnIndex:
    def __init__(self, titles: list[str]) -> None:
        self._titles = titles
        self._indices: dict[tuple[str, str], list[int]] = defaultdict(list)
        """The columns of each role and side."""
        for index, title in enumerate(titles):
            if word := re.sub(r"[\W_]", "", title.casefold()):
                role = next(role for role, pattern in _ROLE_PATTERNS.items() if re.search(pattern, word))
                side = _PLAYER_WORDS.sub("", re.sub(_ROLE_PATTERNS[role], "", word))
                self._indices[role, side].append(index)

    def identify_columns(self) -> Columns | None:
        for sides in _SIDES:
            if names := self._find_pair("name", sides):
                break
        else:
            return None
        scores, result = self._find_pair("score", sides), self._find_column("name", "result", "outcome")
        if sides[0] in ("1", "p1", "one", "first"):
            scores = scores or self._find_pair("score", ("1", "2")) or self._find_pair("score", ("p1", "p2"))
        winner = None if sides == WINNER_LOSER else self._find_column("name", "winner")
        if sides != WINNER_LOSER and (scores, result, winner) == (None, None, None):
            result = self._find_column("score", "")
            if result is None:
                raise InputError(
                    f"the columns {', '.join(map(str.strip, self._titles))} include no result; "
                    "add a column named result or winner, or a score column for each player"
                )
        ratings, is_draw = (
            self._find_pair("rating", sides),
            self._find_column("name", "draw", "isdraw", "tie"),
        )
        return Columns(sides, names, scores, ratings, result, winner, is_draw)

    def _find_pair(self, role: str, sides: tuple[str, str]) -> tuple[int, int] | None:
        if not all((role, side) in self._indices for side in sides):
            return None
        first, second = (self._get_only_index(self._indices[role, side]) for side in sides)
        return first, second

    def _find_column(self, role: str, *words: str) -> int | None:
        indices = [index for word in words for index in self._indices.get((role, word), ())]
        return self._get_only_index(indices) if indices else None

    def _get_only_index(self, indices: list[int]) -> int:
        if len(indices) > 1:
            titles = " and ".join(repr(self._titles[index]) for index in indices)
            raise InputError(f"the columns {titles} have the same meaning; rename or delete one")
        return indices[0]
