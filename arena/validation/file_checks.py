"""Chooses the checks for a user's file. Its code runs in another process, where a hang can be stopped."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..isolation.pool import AgentProcessPool
from ..isolation.remote_player import RemotePlayer
from ..loading.agent_files import collect_own_files
from ..loading.descriptor import Descriptor, create_descriptor
from ..loading.discovery import find_definitions
from ..loading.entry_selection import is_packed
from ..loading.factory import make_game
from ..loading.ownership import FilePolicy
from ..loading.programs import PROGRAM_FILE, is_program_directory
from ..loading.registry import AGENTS
from ..loading.submissions import Submission, list_imported_files, scan_directory, scan_packed_file
from ..match.forfeits import ForfeitError, Termination
from ..tournament.accounting import NoAgentError
from ..tournament.config import make_config
from .agent_checks import check_agent
from .check_result import CheckResult
from .game_checks import check_game_rules, check_game_search

MAX_COMPILE_SECONDS = 600


class _FileContents(NamedTuple):
    has_game: bool
    has_agent: bool
    has_evaluation: bool


def check_path(spec: str, games: Sequence[str], settings: Mapping[str, object]) -> Iterator[CheckResult]:
    """Check the game in a file, or at each of `games` an agent, an evaluation, a program or submissions.

    `settings` are keywords of `arena.run`.
    """
    with contextlib.closing(AgentProcessPool([], make_config(settings).isolation_settings)) as pool:
        if Path(spec).is_file() and is_packed(Path(spec)):
            yield from _check_submissions(spec, scan_packed_file(Path(spec)), games, settings, pool)
        elif Path(spec).is_dir() and not is_program_directory(spec):
            yield from _check_submissions(spec, scan_directory(Path(spec)), games, settings, pool)
        else:
            yield from _check_file(spec, games, settings, pool)


def _check_submissions(
    spec: str,
    submissions: list[Submission],
    games: Sequence[str],
    settings: Mapping[str, object],
    pool: AgentProcessPool,
) -> Iterator[CheckResult]:
    for game in games:
        make_game(game)  # An invalid game is an error in the input, and no failure of an agent.
    if not any(each.is_agent for each in submissions):
        raise InputError(f"{spec} holds no agent; an agent is a function act(turn), or a class with one")
    imported_files = list_imported_files(each.descriptor for each in submissions)
    for submission in submissions:
        descriptor, target = submission.descriptor, submission.path
        if not submission.is_agent:
            if descriptor.submitted_paths or not imported_files.issuperset(descriptor.files):
                yield CheckResult(True, str(submission.error or NoAgentError(target)), is_warning=True)
            continue
        unpacked_path = str(Path(descriptor.base_directory, descriptor.target))
        try:
            if submission.error:
                raise submission.error
            results = _check_file(
                unpacked_path if descriptor.submitted_paths else target, games, settings, pool
            )
        except InputError as error:
            results = [CheckResult(False, str(error))]
        for result in results:
            text = result.text
            if descriptor.submitted_paths:
                text = text.replace(descriptor.base_directory + os.sep, "")
            yield result._replace(text=text if target in text else f"{target}: {text}")


def _check_file(
    spec: str, games: Sequence[str], settings: Mapping[str, object], pool: AgentProcessPool
) -> list[CheckResult]:
    config, descriptor = make_config(settings), create_descriptor(spec, AGENTS)
    if descriptor.command:
        return _check_program(spec, games, settings)
    if not descriptor.spec.is_file:
        raise InputError(
            f"{spec} is not a .py file, a directory with {PROGRAM_FILE} or a program: or uci: spec"
        )
    descriptor = collect_own_files(
        descriptor, FilePolicy(allow_read=config.allow_read, is_enforced=config.sandbox)
    )
    with contextlib.closing(pool.create_player(descriptor)) as player:
        assert isinstance(player, RemotePlayer)
        try:
            contents = player.call(partial(_inspect_file, descriptor), _FileContents)
            results = _check_game_file(descriptor, player) if contents.has_game else []
        except InputError as error:
            return [CheckResult(False, str(error))]
        except ForfeitError as error:
            return [CheckResult(False, f"{spec} hung or crashed:\n{error.details}")]
        if contents.has_agent or contents.has_evaluation:
            agent = spec if contents.has_agent else f"alphabeta:depth=2,evaluation={spec}"
            for game in games:
                results += check_agent(agent, game, settings, player)
    empty_message = (
        f"{spec} has no function act(turn), no class with such a method, "
        "no function evaluate(game, state, seat), and no subclass of arena.Game"
    )
    return results or [CheckResult(False, empty_message)]


def _check_game_file(descriptor: Descriptor, player: RemotePlayer) -> list[CheckResult]:
    """The rules run interpreted first, so that a hang is found without the long timeout of compilation."""
    is_playable, results = player.call(partial(check_game_rules, descriptor), tuple[bool, list[CheckResult]])
    if not is_playable:
        return results
    try:
        return results + player.call(
            partial(check_game_search, descriptor), list[CheckResult], MAX_COMPILE_SECONDS
        )
    except ForfeitError as error:
        if error.termination is not Termination.TIMEOUT:
            raise
    message = f"{descriptor.name}: compiling and running a search took over {MAX_COMPILE_SECONDS} s"
    return [*results, CheckResult(False, message)]


def _check_program(spec: str, games: Sequence[str], settings: Mapping[str, object]) -> list[CheckResult]:
    for game in games:
        make_game(game)  # An invalid game is an error in the input, and no failure of the program.
    try:
        return [result for game in games for result in check_agent(spec, game, settings)]
    except InputError as error:
        return [CheckResult(False, str(error))]


def _inspect_file(descriptor: Descriptor) -> _FileContents:
    module = descriptor.package.load()
    games, agents = find_definitions(module, "game"), find_definitions(module, "agent")
    if descriptor.member:
        return _FileContents(descriptor.member in games, descriptor.member not in games, False)
    return _FileContents(bool(games), bool(agents), "evaluate" in vars(module) and not (games or agents))
