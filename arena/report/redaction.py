"""Removes from a report what its readers must not see: paths, students' code and, on request, identities."""

import re
import secrets
from collections.abc import Iterable, Mapping
from copy import copy
from itertools import count
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from ..match.replay import RecordedMove, Replay
from ..tournament.archive import Archive
from ..utils.lazy_imports import pd

_ROOT = r"(?:(?:file://)?/|\b[A-Za-z]:[\\/]+)"
_QUOTED_DIRECTORY = re.compile(rf"""(?<=["']){_ROOT}[^"'\n]+[\\/](?=[^"'\n]+["'])""")
_BARE_DIRECTORY = re.compile(rf"""(?<![\w./)\]<~]){_ROOT}(?:[^\s/\\"'<>]+[\\/]+)+(?=[^\s/\\])""")
_FRAME = re.compile(r'^\s*File "(?P<file>[^"]*)", line (?P<line>\d+)')
_PROCESS_VERDICTS = ("the process ", "did not ", "used more than ")
"""The referee's own last line, which follows whatever the process printed."""
_FEISTEL_ROUNDS = 6
_HALF_ID_BITS = 15
_HALF_ID_MASK = 2**_HALF_ID_BITS - 1
MAX_GAME_ID = 2 ** (2 * _HALF_ID_BITS) - 1


def remove_directories(text: str) -> str:
    """Reduce each absolute path in `text` to its last component."""
    return _BARE_DIRECTORY.sub("", _QUOTED_DIRECTORY.sub("", text))


def shorten_names(names: Iterable[str]) -> dict[str, str]:
    """Map each of `names` that contains an absolute path to a distinct name without one."""
    used_names, aliases = set(names), {}
    for name in sorted(used_names):
        if (short_name := remove_directories(name)) != name:
            candidates = (short_name + f" ({index})" * (index > 1) for index in count(1))
            aliases[name] = next(each for each in candidates if each not in used_names)
            used_names.add(aliases[name])
    return aliases


def shorten_archive_names(archive: Archive) -> Archive:
    """Return `archive` with no absolute path in the name of a game, an agent or a student."""
    names = (run.get_name(name) for run in archive.runs for name in run.list_stored_names())
    return archive.rename(shorten_names(names))


def summarize_failure(details: str) -> str:
    """Reduce a traceback or a compiler's output to one line, which quotes no source code."""
    lines = remove_directories(details).strip().splitlines() or [""]
    if "the build failed" in lines[0]:
        return lines[0].removesuffix(":")
    if lines[-1].startswith(_PROCESS_VERDICTS):
        return lines[-1]
    if frames := [(index, frame) for index, line in enumerate(lines) if (frame := _FRAME.match(line))]:
        index, frame = frames[-1]
        message = next((line for line in lines[index:] if line and not line[0].isspace()), "error")
        return f"{message} ({frame['file']}, line {frame['line']})"
    return lines[lines[0].startswith("Traceback") and len(lines) > 1]


def remove_note_directories(move: RecordedMove) -> RecordedMove:
    return move._replace(note=remove_directories(move.note)) if move.note else move


class Redactor:
    """Prepares the content of a report for readers other than the agents' authors."""

    shows_sweeps = True
    """A sweep's label is its spec, which may name a student's file."""

    def redact_failure(self, details: str) -> str:
        return summarize_failure(details)

    def redact_left_out(self, left_out: Mapping[str, str]) -> list[str]:
        """An absolute path keeps its last directory, which may be all that names the student."""
        reasons = []
        for path, reason in left_out.items():
            short_path = "/".join(PurePath(path).parts[-2:]) if PurePath(path).is_absolute() else path
            reasons.append(self.redact_failure(reason.replace(path, short_path.lstrip("/"))))
        return reasons

    def redact_move(self, move: RecordedMove) -> RecordedMove:
        return remove_note_directories(move)

    def get_public_ids(self, game_ids: NDArray[np.int32]) -> NDArray[np.int32]:
        return game_ids

    def get_stored_id(self, public_id: int) -> int:
        """The inverse of `get_public_id`."""
        return public_id

    def get_public_id(self, game_id: int) -> int:
        return int(self.get_public_ids(np.array([game_id], np.int32))[0])

    def redact_table(self, table: pd.DataFrame) -> pd.DataFrame:
        table = table.assign(game_id=table["game_id"].map(self.get_public_id))
        return table.assign(error=table["error"].map(self.redact_failure)) if "error" in table else table

    def redact_replay[State](self, replay: Replay[State]) -> Replay[State]:
        redacted = copy(replay)
        redacted.game_id = self.get_public_id(replay.game_id)
        redacted.moves = list(map(self.redact_move, replay.moves))
        return redacted


class AnonymousRedactor(Redactor):
    """Also drops all text that an agent wrote, and the ids of games, which follow the order of the names."""

    shows_sweeps = False

    def __init__(self) -> None:
        """Ids are permuted by a Feistel network, whose round functions are secret random tables."""
        key = np.frombuffer(secrets.token_bytes(2 * _FEISTEL_ROUNDS << _HALF_ID_BITS), np.uint16)
        self._round_tables = (key & _HALF_ID_MASK).reshape(_FEISTEL_ROUNDS, -1)

    def redact_failure(self, details: str) -> str:
        return "the details are private"

    def redact_left_out(self, left_out: Mapping[str, str]) -> list[str]:
        return []

    def redact_move(self, move: RecordedMove) -> RecordedMove:
        return move._replace(note=None)

    def get_public_ids(self, game_ids: NDArray[np.int32]) -> NDArray[np.int32]:
        return _apply_feistel_network(game_ids, self._round_tables)

    def get_stored_id(self, public_id: int) -> int:
        return int(_apply_feistel_network(np.array([public_id], np.int32), self._round_tables[::-1])[0])


def _apply_feistel_network(ids: NDArray[np.int32], round_tables: NDArray[np.uint16]) -> NDArray[np.int32]:
    """Permute `ids`, which are at most `MAX_GAME_ID`. Reversing `round_tables` gives the inverse."""
    left, right = ids >> _HALF_ID_BITS, ids & _HALF_ID_MASK
    for table in round_tables:
        left, right = right, left ^ table[right]
    return np.asarray(right << _HALF_ID_BITS | left, np.int32)
