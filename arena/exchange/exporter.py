"""Writes a run's games to a file, one game at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ..artifacts.header import validate_output_path
from ..errors import InputError, make_unknown_name_error
from ..results import Results
from ..utils.atomic_write import write_atomically
from ..utils.progress import create_progress_bar
from .jsonl_export import encode_json_line
from .pgn_export import PgnEncoder

FORMATS = ("pgn", "jsonl")


def export_games(
    results: Results, out: str | Path | BinaryIO, format: str | None = None, *, progress: bool | None = None
) -> int:
    """Write every game of `results` as PGN or as JSON Lines, in UTF-8.

    Args:
        results: The games.
        out: The path of a file that must not exist, or a binary stream.
        format: ``"pgn"``, which is only for chess, or ``"jsonl"``. The default is the extension of `out`.
        progress: Whether to show a progress bar. By default it appears in a terminal or notebook.

    Returns:
        The number of games written.

    Raises:
        InputError: `format` is unknown or does not suit the games, or `out` exists or cannot be written.
    """
    if format is None:
        format = Path(out).suffix.removeprefix(".") if isinstance(out, str | Path) else ""
        if format.lower() not in FORMATS:
            raise InputError("give the format, pgn or jsonl, or an output file with that extension")
    if format.lower() not in FORMATS:
        raise make_unknown_name_error("format", format, FORMATS)
    encode_game = PgnEncoder(results.archive).encode_game if format.lower() == "pgn" else encode_json_line
    games = create_progress_bar(
        progress, "game", results.archive.read_games(), total=results.archive.game_count
    )
    records = map(encode_game, games)
    if not isinstance(out, str | Path):
        return _write_records(records, out)
    validate_output_path(out)
    try:
        with write_atomically(Path(out)) as file:
            return _write_records(records, file)
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from None


def _write_records(records: Iterator[bytes], file: BinaryIO) -> int:
    record_count = 0
    for record in records:
        file.write(record)
        record_count += 1
    return record_count
