"""Checks an agent in a few refereed games."""

import contextlib
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from math import inf
from pathlib import Path
from types import FrameType
from typing import Any

from ..core.agent import Clock
from ..errors import InputError, NotAnActionError
from ..isolation.remote_player import RemotePlayer
from ..loading.descriptor import Descriptor
from ..match.forfeits import ForfeitError, Termination
from ..process.output_capture import split_log
from ..storage.schema import ResultBatch
from ..tournament.manifest import load_manifest
from .check_result import CheckResult, format_location
from .search_checks import find_illegal_play

ROUND_COUNT = 5
REPRODUCTION_ATTEMPTS = 50
MAX_OUTPUT_LINES = 10
MAX_OUTPUT_LINE_LENGTH = 200
OPPONENT_LABEL = "check opponent"
FAILURE_DESCRIPTIONS = {
    Termination.ILLEGAL: "made an illegal move",
    Termination.ERROR: "raised an exception",
    Termination.TIMEOUT: "ran out of time; watch turn.time_left",
    Termination.MEMORY: "used too much memory",
    Termination.CRASH: "crashed its process",
}


def check_agent(
    spec: str, game: str, settings: Mapping[str, Any], player: RemotePlayer | None = None
) -> Iterator[CheckResult]:
    """Play against `random`, and stop early if the agent times out.

    `player` is the process of a Python agent, in which its search is checked and the line of an illegal
    move is located.
    """
    from ..api import create_temporary_run_directory, run

    with create_temporary_run_directory() as directory:
        results = run(
            game,
            [f"{OPPONENT_LABEL}=random", spec],
            rounds=ROUND_COUNT,
            format="gauntlet",
            seed=0,
            out=directory,
            workers=1,
            progress=False,
            stop=_stop_after_timeout,
            **settings,
        )
        manifest, forfeits = load_manifest(Path(directory)), results.forfeits()
        descriptors = {agent.name: agent for agent in manifest.agents}
        for name, termination, game_id, details in forfeits[
            ["agent", "termination", "game_id", "error"]
        ].to_numpy():
            if player and termination == Termination.ILLEGAL:
                actions = results.moves.loc[results.moves["game_id"] == game_id, "action"].tolist()
                locate = partial(_locate_illegal_return, descriptors[name], manifest.games[0], actions)
                with contextlib.suppress(ForfeitError, InputError):
                    details = f"{player.call(locate, str)}: {details}"
            description = FAILURE_DESCRIPTIONS[termination]
            if not player and termination == Termination.TIMEOUT:
                description = (
                    "ran out of time; watch time_left, and end each answer with a newline and a flush"
                )
            yield CheckResult(False, f"{name} {description} at {game}:\n{details}")
        failed_names = set(forfeits["agent"])
        timed_out_names = set(forfeits.loc[forfeits["termination"] == Termination.TIMEOUT, "agent"])
        clock = Clock(settings.get("move_time") or inf)
        for name, descriptor in descriptors.items():
            if player and name != OPPONENT_LABEL and name not in timed_out_names:
                with contextlib.suppress(ForfeitError, InputError):
                    find = partial(find_illegal_play, descriptor, manifest.games[0], clock)
                    if details := player.call(find, str):
                        failed_names.add(name)
                        yield CheckResult(False, f"{name} searched an illegal move at {game}:\n{details}")
        for path in sorted(Path(directory).glob("logs/*.log")):
            sections = split_log(path.read_text(errors="replace"))
            if lines := "".join(section.text for section in sections).splitlines():
                yield CheckResult(True, f"{spec} printed at {game}:\n{_truncate_output(lines)}")
        for row in results.standings().to_dict("records"):
            if row["agent"] != OPPONENT_LABEL and row["agent"] not in failed_names:
                record = f"won {row['wins']}, drew {row['draws']} and lost {row['losses']}"
                yield CheckResult(True, f"{row['agent']} {record} against random at {game}, with no fault")


def _truncate_output(lines: list[str]) -> str:
    shown_lines = [line[:MAX_OUTPUT_LINE_LENGTH] for line in lines[:MAX_OUTPUT_LINES]]
    omitted_count = len(lines) - len(shown_lines)
    return "\n".join([*shown_lines, *[f"... and {omitted_count:,} more lines"] * bool(omitted_count)])


def _stop_after_timeout(batch: ResultBatch) -> int | None:
    return batch.ids.stop if Termination.TIMEOUT in batch.games["termination"].to_pylist() else None


def _locate_illegal_return(descriptor: Descriptor, game_descriptor: Descriptor, actions: list[int]) -> str:
    """The line from which the agent returns an illegal action in the state after `actions`."""
    game, agent = game_descriptor.make_game().variant(0), descriptor.make_agent()
    state = game.initial()
    for action in actions:
        state = game.play(state, action)
    location, legal_actions = descriptor.target, list(game.actions(state))

    def record_return(frame: FrameType, event: str, _: object) -> None:
        nonlocal location
        if event == "return" and frame.f_code.co_filename in descriptor.files:
            location = format_location(frame.f_code, frame.f_lineno)

    sys.setprofile(record_return)
    try:
        with contextlib.suppress(NotAnActionError):
            for seed in range(REPRODUCTION_ATTEMPTS):
                if agent.decide(game, state, seed).action not in legal_actions:
                    break
    finally:
        sys.setprofile(None)
    return location
