"""Runs a ladder: a tournament that watches its submissions."""

import logging
from functools import partial
from pathlib import Path

from ..api import write_standings
from ..errors import ArenaError, InputError
from ..report.live import create_listeners
from ..results import Results
from ..tournament.arguments import RunArguments
from ..tournament.ladder.session import LadderSession
from ..tournament.ladder.settings import LadderConfigFile, open_ladder, pop_ladder_settings
from ..tournament.manifest import create_manifest
from ..utils.progress import print_notice

_logger = logging.getLogger(__name__)


def run_ladder(
    games: object = None,
    agents: object = None,
    *,
    out: str | Path | None = None,
    until_settled: bool | None = None,
    precision: float | None = None,
    stable_time: float | None = None,
    config: str | Path | None = None,
    progress: bool | None = None,
    **settings: object,
) -> Results:
    """Start or continue a ladder, which enters each new or changed submission as a new version.

    It plays the games that say most about the ranking, and idles while the ratings are settled.

    Args:
        games: As for `arena.run`. Each must have two seats and be ranked by outcome.
        agents: As for `arena.run`. The files and directories among them are watched.
        out: The ladder's directory. If it holds a ladder, that one continues.
        until_settled: Whether to return once the ratings are settled, and not run until interrupted.
        precision: The 95% margin, in Elo, at which the lead of one entrant over another is settled even
            if its sign is unclear; 50 by default.
        stable_time: Seconds for which a file must be unchanged before it is entered; 2 by default.
        config: A TOML file that supplies the settings that are not given here.
        progress: As for `arena.run`.
        **settings: Those of `arena.run`, except `rounds`, `format`, `baselines`, `seat`, `seeding`
            and `keep_state`.

    Returns:
        The stored results, with every version as an agent.

    Raises:
        InputError: A setting or game is invalid or differs from the stored ladder's, or `out` is in use.
        GameError: A game's own code failed. Finished games are kept.
        ArenaError: The directory cannot be written, or a worker died.
    """
    settings |= {"games": games, "agents": agents, "out": out}
    settings |= {"until_settled": until_settled, "precision": precision, "stable_time": stable_time}
    arguments = RunArguments(settings, config, LadderConfigFile)
    for name in ("games", "agents", "out"):
        if name not in arguments.values:
            raise InputError(f"a ladder needs {name}, as in: arena ladder -g connect4 submissions --out term")
    ladder_settings = pop_ladder_settings(arguments.values)
    arguments.values["format"] = "ladder"
    request = arguments.create_request(progress)
    assert request.directory is not None

    def report_event(line: str) -> None:
        _logger.info("%s", line)
        if progress is not False:
            print_notice(line)

    requested = create_manifest(request.config, request.is_seed_given, request.games, request.openings)
    with open_ladder(requested, ladder_settings, request.directory) as manifest:
        session = LadderSession(
            manifest, request.directory, request.entrants, ladder_settings, request.options, report_event
        )
        try:
            session.run(
                create_listeners(manifest, progress, session.history.ratings),
                partial(write_standings, request.directory),
            )
        except (KeyboardInterrupt, ArenaError) as error:
            error.add_note("Finished games are kept. The same command continues the ladder.")
            raise
        return Results([request.directory])
