"""The tables that a stored run's format derives from its outcomes."""

from functools import partial

from ..storage.outcome_cursor import OUTCOME_COLUMNS
from ..utils.lazy_imports import pd
from .archive import Archive
from .scheduling.schedule import Schedule


class FormatTables:
    def __init__(self, archive: Archive) -> None:
        self._schedule = _create_schedule(archive)
        self._read_outcomes = partial(archive.read_table, "games", OUTCOME_COLUMNS)

    def compute_ranking(self) -> pd.DataFrame | None:
        if not self._schedule:
            return None
        return self._schedule.format.compute_ranking(self._schedule.plan, self._read_outcomes)

    def build_bracket(self) -> pd.DataFrame | None:
        if not self._schedule:
            return None
        return self._schedule.format.build_bracket(self._schedule.plan, self._read_outcomes)


def _create_schedule(archive: Archive) -> Schedule | None:
    """The schedule under the names in the tables, or None if they are not those of one whole run."""
    run, *other_runs = archive.runs
    if other_runs or archive.excluded_names or run.manifest.imported:
        return None
    schedule = run.manifest.create_schedule()
    game_names, agent_names = (
        [run.get_name(name) for name in names]
        for names in (schedule.plan.game_names, schedule.plan.agent_names)
    )
    return Schedule(schedule.plan._replace(game_names=game_names, agent_names=agent_names), schedule.format)
