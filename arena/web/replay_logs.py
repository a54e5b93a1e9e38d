"""What the agents printed during one game."""

from collections.abc import Iterable
from typing import NamedTuple

from ..tournament.log_reader import LogReader


class OtherOutput(NamedTuple):
    """Output that belongs to no recorded move: that of the game's start or end, or of a forfeited ply."""

    agent: str
    step: str
    text: str


class ReplayLogs(NamedTuple):
    text_by_ply: dict[int, str]
    other_output: list[OtherOutput]


def read_replay_logs(reader: LogReader, game_id: int, agents: Iterable[str], ply_count: int) -> ReplayLogs:
    """Read the output of `agents` in the game with the stored id `game_id`, which has `ply_count` plies."""
    logs, plies_by_step = ReplayLogs({}, []), {f"ply {ply}": ply for ply in range(ply_count)}
    for agent in agents:
        # A game that was interrupted and played again has each step twice, and the later one is kept.
        texts = {each.step: each.text for each in reader.read_sections(agent) if each.game_id == game_id}
        for step, text in texts.items():
            if step in plies_by_step:
                logs.text_by_ply[plies_by_step[step]] = text
            else:
                logs.other_output.append(OtherOutput(agent, step, text))
    return logs
