"""Runs, resumes and loads tournaments."""

import contextlib
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from .analysis.duel_monitor import DuelMonitor
from .errors import ArenaError, InputError, prefix_errors
from .report.live import create_listeners
from .report.tables import format_csv
from .results import Results
from .tournament.arguments import RunArguments
from .tournament.entries import Entrants, list_entries
from .tournament.execution.dispatcher import StopRule
from .tournament.executor_selection import ExecutionOptions
from .tournament.field_changes import FieldChanges
from .tournament.lifecycle import PreparedRun, prepare_new_run, prepare_stored_run
from .tournament.manifest import MANIFEST_FILE, create_manifest
from .utils.atomic_write import write_atomically

DEFAULT_ROUNDS = 10


def run(
    games: object = None,
    agents: object = None,
    *,
    rounds: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    out: str | Path | None = None,
    config: str | Path | None = None,
    progress: bool | None = None,
    stop: StopRule | None = None,
    **settings: object,
) -> Results:
    """Play a tournament and store it in a new directory.

    Args:
        games: A spec or a game, a list of them, or a dict of them by label.
        agents: The same for agents. A spec may also name a directory or zip file of submissions.
        rounds: How many times each pairing plays from each seat; by default 10, or the number of `openings`.
        seed: Determines every chance event and every agent's seed. By default it is a secret, which
            `Results.seed` gives afterwards, or 0 if every agent is built in.
        workers: The number of processes. By default a long run uses every core.
        out: The output directory; ``results/DATE_TIME`` by default.
        config: A TOML file that supplies the settings that are not given here.
        progress: False writes nothing to standard error, and True forces a progress bar. By default a
            terminal shows the live standings, a notebook a bar, and a pipe an occasional line.
        stop: Receives each batch of rows, and returns the game id at which to stop, or None.
        **settings: `baselines` (in any form that `agents` takes), `seat`, `format`, `seeding`, `opening`,
            `openings` (a file's path, or a list of positions and lines of moves), `position`, `max_moves`,
            `win_value`, `win_moves`, `draw_value`, `draw_moves`, `draw_after`,
            `move_time`, `clock`, `increment`, `start_time`, `memory_limit`, `in_process`, `sandbox`,
            `allow_read`, `allow_network`, `entry_file`, `roster`, `keep_state` and `scheduler`.

    Returns:
        The stored results.

    Raises:
        InputError: A setting, game or agent is invalid, or `out` is in use. Nothing has been written.
        GameError: A game's own code failed. Finished games are kept.
        ArenaError: The directory cannot be written, or a worker died.
    """
    keywords = {
        "games": games,
        "agents": agents,
        "rounds": rounds,
        "seed": seed,
        "workers": workers,
        "out": out,
    }
    arguments = RunArguments(keywords | settings, config)
    round_count = arguments.values.pop("rounds", None)
    seeding_directory = arguments.pop_path("seeding")
    request = arguments.create_request(progress)
    if round_count is None:
        openings = request.openings
        round_count = openings.count if openings and not openings.is_start_position else DEFAULT_ROUNDS
    with prepare_new_run(
        create_manifest(request.config, request.is_seed_given, request.games, request.openings),
        request.entrants._replace(seeding=_read_seeding(seeding_directory) if seeding_directory else ()),
        round_count,
        request.directory,
        request.options,
    ) as prepared:
        return _play_run(prepared, progress, stop or _create_duel_stop_rule(prepared))


def resume(
    directory: str | Path,
    *,
    rounds: int | None = None,
    add: object = (),
    replace: Mapping[str, object] | None = None,
    remove: str | Iterable[str] = (),
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> Results:
    """Finish an interrupted run, or extend a run or change its field.

    Args:
        directory: The run's directory.
        rounds: A new, larger total of rounds.
        add: Late entrants, in any form that `run` accepts as `agents`.
        replace: A new agent for each of these entrants' or students' names. Only the games that this
            changes are played, and the run as it was is kept in ``superseded/``.
        remove: The names of entrants or students to remove, likewise.
        workers: As for `run`.
        scheduler: The address of a Dask scheduler.
        progress: As for `run`.

    Returns:
        The results of the whole run.

    Raises:
        InputError: `directory` holds no run or is in use, one of the run's files has changed, or `replace`
            or `remove` is invalid or could not give the result of a fresh run.
        GameError: A game's own code failed. Finished games are kept.
    """
    options = ExecutionOptions(workers, scheduler, progress)
    if not isinstance(replace, Mapping | None):
        raise InputError(f"replace must map each name to its new agent, not be {replace!r}")
    removals = [str(name) for name in list_entries(remove)]
    changes = FieldChanges(replace or {}, removals, Path.cwd()) if replace or removals else None
    with prepare_stored_run(Path(directory), Entrants(add, Path.cwd()), rounds, options, changes) as prepared:
        return _play_run(prepared, progress, _create_duel_stop_rule(prepared, is_extended=rounds is not None))


def load(directory: str | Path, *other_directories: str | Path) -> Results:
    """Open a run, finished or not, without executing any of its code.

    Args:
        directory: The run's directory.
        *other_directories: Further runs, to be analysed together with the first.

    Returns:
        The stored results.

    Raises:
        InputError: A directory holds no run, a damaged one, or one in a newer format.
    """
    return Results([Path(each) for each in (directory, *other_directories)])


@contextlib.contextmanager
def create_temporary_run_directory() -> Iterator[str]:
    """A directory for a run that is not kept, whose errors must therefore not suggest resuming it."""
    with tempfile.TemporaryDirectory() as directory:
        try:
            yield directory
        except (KeyboardInterrupt, ArenaError) as error:
            error.__notes__ = [note for note in getattr(error, "__notes__", ()) if directory not in note]
            raise


def write_standings(directory: Path) -> Results:
    """Write ``standings.csv`` for the run in `directory`, and return the run's results."""
    results = Results([directory])
    with write_atomically(directory / "standings.csv") as file:
        file.write(format_csv(results.standings_columns).encode())
    return results


def _read_seeding(directory: Path) -> list[str]:
    """The agents of the run in `directory`, best first."""
    with prefix_errors("seeding"):
        results = Results([directory])
        if not (names := results.standings(by_game=len(results.settings.games) == 1)["agent"].tolist()):
            raise InputError(f"{directory} holds no games")
    return names


def _create_duel_stop_rule(prepared: PreparedRun, is_extended: bool = False) -> StopRule | None:
    """The test of a duel, continued from its stored games; None for any other run."""
    if not (settings := prepared.manifest.config.sprt):
        return None
    monitor = DuelMonitor(settings, prepared.manifest)
    if (prepared.directory / MANIFEST_FILE).exists():
        monitor.add_games(Results([prepared.directory]).games)
    if is_extended and monitor.is_finished:
        raise InputError(f"the duel in {prepared.directory} has finished, so it takes no more rounds")
    return monitor.add_batch


def _play_run(prepared: PreparedRun, progress: bool | None, stop: StopRule | None = None) -> Results:
    try:
        prepared.play(create_listeners(prepared.manifest, progress), stop)
    finally:
        if (prepared.directory / MANIFEST_FILE).exists():
            results = write_standings(prepared.directory)
    return results
