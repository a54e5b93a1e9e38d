"""Stores the games of PGN and CSV files as a run."""

import secrets
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from os import PathLike
from pathlib import Path

from ..api import write_standings
from ..errors import InputError
from ..loading.descriptor import Descriptor
from ..loading.registry import GAMES
from ..loading.specs import parse_spec
from ..loading.text_files import DEFAULT_ENCODING, read_lines
from ..results import Results
from ..tournament.config import TournamentConfig
from ..tournament.entries import load_games
from ..tournament.imported import IMPORTED, SKIPPED_FILE, ImportRecord, make_stored_game
from ..tournament.manifest import RunManifest, get_package_versions, save_manifest
from ..tournament.run_directory import check_unused, create_run_directory, open_for_writing
from ..utils.directories import empty_directory
from ..utils.progress import create_progress_bar
from ..utils.text import escape_line
from .csv_import import read_csv_games
from .pgn_import import PgnImporter
from .records import ImportedGame, SkippedGame, clean_name
from .tables import build_batch

GAMES_PER_BATCH = 1000
MAX_LISTED_SKIPS = 5
DEFAULT_CSV_GAME = "imported"
_TABLE_SUFFIXES = (".csv", ".tsv")


def import_games(
    files: str | PathLike[str] | Iterable[str | PathLike[str]],
    out: str | Path | None = None,
    *,
    game: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    progress: bool | None = None,
) -> Results:
    """Store the games of PGN files, or the results in CSV files, as a run.

    A game that cannot be read is skipped. `Results.notices` counts those, and ``skipped.txt`` in the run's
    directory lists them.

    Args:
        files: A path, or several.
        out: The output directory; ``results/DATE_TIME`` by default.
        game: The game's spec, or any name. The default is ``chess`` if a file is PGN, and else ``imported``.
            Moves are kept only for chess.
        encoding: The files' text encoding, such as ``latin-1``.
        progress: Whether to show a progress bar. By default it appears in a terminal or notebook.

    Returns:
        The stored results.

    Raises:
        InputError: A file is unreadable or ambiguous, no game is valid, or `out` is in use. Nothing is kept.
    """
    paths = [Path(file) for file in ([files] if isinstance(files, str | PathLike) else files)]
    if not paths or len({path.resolve() for path in paths}) < len(paths):
        raise InputError("the same file is given twice" if paths else "there is no file to import")
    pgn_paths = {path for path in paths if _is_pgn(path, encoding)}
    descriptor = _describe_game(game or ("chess" if pgn_paths else DEFAULT_CSV_GAME))
    if (game_instance := make_stored_game(descriptor)).seats != 2:
        raise InputError(f"only games of two seats can be imported, and {game} has {game_instance.seats}")
    pgn_importer = PgnImporter(game_instance)
    readers = {path: pgn_importer.read_games if path in pgn_paths else read_csv_games for path in paths}
    with _open_new_run(Path(out) if out else None) as directory:
        run = _ImportedRun(directory, descriptor)
        games = chain.from_iterable(run.record_skips(path, readers[path](path, encoding)) for path in paths)
        run.write_games(create_progress_bar(progress, "game", games))
        if pgn_paths and not pgn_importer.reads_moves:
            run.record.warnings.append(f"Only the results were kept: PGN moves of {game} cannot be read.")
        run.write_manifest()
    return write_standings(directory)


def _is_pgn(path: Path, encoding: str) -> bool:
    """Decide by the file's extension or, failing that, by its first character."""
    first_line = next(filter(None, map(str.strip, read_lines(path, encoding))), "")
    if (suffix := path.suffix.lower()) in (".json", ".jsonl"):
        raise InputError(f"{path} is JSON, and only PGN and CSV files can be imported")
    return suffix == ".pgn" or (suffix not in _TABLE_SUFFIXES and first_line.startswith(("[", "%", "{", ";")))


def _describe_game(text: str) -> Descriptor:
    spec = parse_spec(text)
    if spec.is_file or spec.target in GAMES.list_names():
        return load_games(text, in_process=False)[0]
    if text.lower() in GAMES.list_names():
        return _describe_game(text.lower())
    return Descriptor(name=clean_name(text), target=IMPORTED)


@contextmanager
def _open_new_run(requested_directory: Path | None) -> Iterator[Path]:
    """Create and lock a run's directory, and undo that if the block fails."""
    did_exist = bool(requested_directory and requested_directory.exists())
    if requested_directory:
        check_unused(requested_directory)
    directory = create_run_directory(requested_directory)
    with open_for_writing(directory):
        check_unused(directory)  # Another run may have finished before the lock was taken.
        try:
            yield directory
        except BaseException:
            empty_directory(directory)
            if not did_exist:
                directory.rmdir()
            raise


class _ImportedRun:
    def __init__(self, directory: Path, game: Descriptor) -> None:
        self.record = ImportRecord()
        self._directory, self._game_name = directory, game.name
        self._manifest = RunManifest(
            run_id=secrets.token_hex(8),
            config=TournamentConfig(),
            games=[game],
            agents=[],
            seat_counts=[2],
            stages=[],
            versions=get_package_versions(),
            imported=self.record,
        )
        self._writer = self._manifest.create_writer(directory)
        self._names: set[str] = set()

    def record_skips(self, path: Path, games: Iterable[ImportedGame | SkippedGame]) -> Iterator[ImportedGame]:
        """Yield the valid games of the file at `path`, and log the others."""
        self.record.files.append(escape_line(path.name))
        with (self._directory / SKIPPED_FILE).open("a", encoding="utf-8") as log:
            for game in games:
                if isinstance(game, ImportedGame):
                    yield game
                    continue
                line = escape_line(f"{path}:{game.line_number}: {game.reason}")
                print(line, file=log)
                self.record.skipped_count += 1
                if self.record.skipped_count <= MAX_LISTED_SKIPS:
                    self.record.first_skips.append(line)

    def write_games(self, games: Iterable[ImportedGame]) -> None:
        batch: list[ImportedGame] = []
        for game in games:
            # Analyses require the games of a seat-swapped pair to be in one chunk.
            if len(batch) >= GAMES_PER_BATCH and (game.seed is None or game.seed != batch[-1].seed):
                self._write_batch(batch)
                batch = []
            batch.append(game)
        if not batch:
            raise InputError("\n".join(["there is no valid game to import", *self.record.first_skips]))
        self._write_batch(batch)
        self._writer.merge()

    def write_manifest(self) -> None:
        """Write the settings, which make the directory a run."""
        names = sorted(self._names)
        self._manifest.agents = [Descriptor(name=name, target=IMPORTED) for name in names]
        self.record.warnings.extend(_list_name_warnings(names))
        save_manifest(self._manifest, self._directory)

    def _write_batch(self, games: list[ImportedGame]) -> None:
        self._names.update(name for game in games for name in game.names)
        self.record.has_seats &= all(game.has_seats for game in games)
        self._writer.append(
            build_batch(games, self._writer.next_game_id, self._game_name, self._manifest.run_id)
        )


def _list_name_warnings(names: list[str]) -> Iterator[str]:
    if undecoded_name := next((name for name in names if "\\x" in name), None):
        yield f"The name {undecoded_name} has undecoded bytes; import again with an encoding such as latin-1."
    counts = Counter(map(str.casefold, names))
    if variant := next((name for name in names if counts[name.casefold()] > 1), None):
        yield f"Names that differ only in letter case, as {variant} and another do, are separate players."
