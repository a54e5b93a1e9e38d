"""Reads agents' logs with the game ids of an archive's tables.

A log's markers hold the ids of its own revision of a run, and a change of the field renumbers the games.
"""

from collections.abc import Iterator

import pyarrow as pa

from ..process.output_capture import LogSection
from ..storage.logs import read_log
from ..storage.reader import RunReader, to_frame
from ..storage.schema import GAMES
from ..utils.lazy_imports import pd
from .archive import Archive, StoredRun
from .superseded import get_superseded_directory

_GAME_KEY = ["agent", "opponent", "game", "round", "seed", "seat", "fingerprint"]


class LogReader:
    def __init__(self, archive: Archive) -> None:
        self._runs = list(zip(archive.offsets, map(_RunLogs, archive.runs), strict=True))

    def read_sections(self, agent: str) -> Iterator[LogSection]:
        """What the agent with this name in the tables printed."""
        for offset, logs in self._runs:
            for each in logs.read_sections(agent):
                yield each if each.game_id is None else each._replace(game_id=each.game_id + offset)


class _RunLogs:
    def __init__(self, run: StoredRun) -> None:
        self._directory, manifest = run.directory, run.manifest
        self._stored_names = {run.get_name(agent.name): agent.name for agent in manifest.agents}
        self._agent_revisions = manifest.agent_revisions
        self._current_ids: dict[int, dict[int, int]] = {}
        """For each superseded revision, latest first, the current id of each game that remains."""
        if manifest.revision:
            current_rows = _read_game_keys(run.reader)
            for revision in range(manifest.revision, 0, -1):
                reader = manifest.create_reader(get_superseded_directory(self._directory, revision))
                rows = _read_game_keys(reader).merge(current_rows, on=_GAME_KEY, suffixes=("_old", ""))
                self._current_ids[revision] = dict(zip(rows["game_id_old"], rows["game_id"], strict=True))

    def read_sections(self, agent: str) -> list[LogSection]:
        if (name := self._stored_names.get(agent)) is None:
            return []
        sections = read_log(self._directory, name)
        for revision, current_ids in self._current_ids.items():
            if revision > self._agent_revisions.get(name, 0):
                known_ids = {section.game_id for section in sections}
                sections += [
                    section._replace(game_id=current_ids[section.game_id])
                    for section in read_log(get_superseded_directory(self._directory, revision), name)
                    if section.game_id in current_ids and current_ids[section.game_id] not in known_ids
                ]
        return sections


def _read_game_keys(reader: RunReader) -> pd.DataFrame:
    columns = ["game_id", *_GAME_KEY]
    empty = GAMES.empty_table().select(columns)
    chunks = reader.read_chunks("games", range(reader.count_games()), columns)
    return to_frame(pa.concat_tables([empty, *(chunk.cast(empty.schema) for chunk in chunks)]))
