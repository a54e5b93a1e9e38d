"""Reads lists of openings as text: EPD, FEN lines, PGN, or one line of moves in each row."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .pgn import read_pgn
from .text_files import read_lines

MAX_OPENINGS = 1_000_000
MAX_FILE_BYTES = 256 * 2**20

_COMMENT = re.compile(r"^\s*;.*|(?:^|\s)(?:#|//).*")
_EPD_RECORD = re.compile(
    r"(?P<position>(?:[^\s/]+/){7}[^\s/]+\s+[wb]\s+\S+\s+[^\s;]+)(?P<counters>\s+\d+\s+\d+)?(?P<operations>.*)"
)
_EPD_COUNTER = re.compile(r"(?:^|;)\s*(hmvc|fmvn)\s+(\d+)")


class OpeningText(NamedTuple):
    """An opening as it was written, which no game has checked."""

    line_number: int
    text: str
    """Moves from `start_position`. If that is None, a position or moves from the initial state."""
    start_position: str | None = None


def read_openings(path: Path) -> list[OpeningText]:
    """Read the file at `path`, which is PGN if its name ends in ``.pgn`` or it starts with a tag.

    Raises:
        InputError: The file cannot be read, has a PGN syntax error, has no opening, or exceeds a limit.
    """
    if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    first_row = next(_parse_rows(read_lines(path)), OpeningText(0, ""))
    is_pgn = path.suffix.lower() == ".pgn" or re.match(r'\[\w+\s+"', first_row.text)
    return _collect_openings(_read_pgn_openings(path) if is_pgn else _parse_rows(read_lines(path)), str(path))


def convert_openings(items: Iterable[object]) -> list[OpeningText]:
    """Convert a list in which each item is a row of an openings file, or a sequence of moves.

    Raises:
        InputError: An item has another type, or the list is empty or too long.
    """
    return _collect_openings(_parse_rows(map(_format_row, items)), "openings")


def _format_row(item: object) -> str:
    if isinstance(item, str):
        return item
    if isinstance(item, Iterable):
        moves = list(item)
        if all(isinstance(move, str | Integral) for move in moves):
            # The final separator keeps an empty sequence, the initial state, from being a blank row.
            return ",".join(map(str, moves)) + ","
    raise InputError(f"each item of openings must be text or a sequence of moves, not {item!r}")


def _collect_openings(openings: Iterator[OpeningText], source: str) -> list[OpeningText]:
    collected = list(islice(openings, MAX_OPENINGS + 1))
    if not collected:
        raise InputError(f"{source} holds no opening")
    if len(collected) > MAX_OPENINGS:
        raise InputError(f"{source} holds more than {MAX_OPENINGS:,} openings, which is the limit")
    return collected


def _parse_rows(rows: Iterable[str]) -> Iterator[OpeningText]:
    for line_number, row in enumerate(rows, 1):
        if record := _EPD_RECORD.match(row.strip()):
            yield OpeningText(line_number, "", _convert_to_fen(record))
        elif text := _COMMENT.sub("", row).strip():
            yield OpeningText(line_number, text)


def _convert_to_fen(record: re.Match[str]) -> str:
    """Drop an EPD record's operations, apart from the two that hold FEN's move counters."""
    counters = {"hmvc": "0", "fmvn": "1"} | dict(_EPD_COUNTER.findall(record["operations"]))
    return record["position"] + (record["counters"] or f" {counters['hmvc']} {counters['fmvn']}")


def _read_pgn_openings(path: Path) -> Iterator[OpeningText]:
    for game in read_pgn(path):
        if game.error:
            raise InputError(f"{path}, line {game.line_number}: {game.error}")
        yield OpeningText(game.line_number, " ".join(game.moves), game.tags.get("FEN"))
