"""The settings of a ladder, and their agreement with a stored one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from ...errors import InputError, check_range
from ..config import ConfigFile
from ..manifest import MANIFEST_FILE, RunManifest, load_manifest
from ..run_directory import check_unused, create_run_directory, open_for_writing
from ..scheduling.format import LadderState, Stage

_INAPPLICABLE_SETTINGS = ("rounds", "format", "baselines", "seat", "seeding", "keep_state", "sprt")


class LadderSettings(msgspec.Struct, frozen=True, kw_only=True):
    """The settings that may differ each time that a ladder is started."""

    precision: float = 50.0
    """The 95% margin, in Elo, at which the lead of one entrant over another is settled."""
    stable_time: float = 2.0
    """Seconds for which a file must be unchanged before it is entered."""
    until_settled: bool = False


class LadderConfigFile(ConfigFile, frozen=True, kw_only=True):
    precision: float = 0.0
    stable_time: float = 0.0
    until_settled: bool = False


def pop_ladder_settings(settings: dict[str, object]) -> LadderSettings:
    """Remove the keywords of `LadderSettings` from `settings`, and refuse those that no ladder takes."""
    for name in _INAPPLICABLE_SETTINGS:
        if name in settings:
            raise InputError(f"{name} does not apply to a ladder; omit it")
    values = {name: settings.pop(name) for name in LadderSettings.__struct_fields__ if name in settings}
    try:
        ladder_settings = msgspec.convert(values, LadderSettings)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("`$.", "`")) from None
    check_range("precision", ladder_settings.precision, 1, 1000)
    check_range("stable_time", ladder_settings.stable_time, 0, 3600)
    return ladder_settings


@contextmanager
def open_ladder(requested: RunManifest, settings: LadderSettings, directory: Path) -> Iterator[RunManifest]:
    """Lock `directory`, and yield the manifest of its ladder, or `requested` if it has none."""
    requested.ladder = LadderState(precision=settings.precision)
    requested.create_schedule().validate_plan()
    for name, criterion in requested.ranked_by.items():
        if criterion != "outcome":
            raise InputError(f"a ladder needs games that are ranked by outcome, and {name} is by {criterion}")
    if not (directory / MANIFEST_FILE).exists():
        check_unused(directory)
        requested.validate_openings()
    with open_for_writing(create_run_directory(directory)):
        if (directory / MANIFEST_FILE).exists():
            _check_same_ladder(stored := load_manifest(directory), requested, directory)
            yield stored
            return
        requested.draw_secret_seed()  # Users' agents may arrive at any time.
        requested.stages = [Stage(0, 0)]
        yield requested


def _check_same_ladder(stored: RunManifest, requested: RunManifest, directory: Path) -> None:
    """Raise `InputError` unless `stored` is a ladder whose games are comparable with those of `requested`."""
    if stored.ladder is None:
        raise InputError(f"{directory} holds a run that is not a ladder; choose another directory")
    old_values, new_values = (
        msgspec.structs.asdict(manifest.config) | {"games": [game.name for game in manifest.games]}
        for manifest in (stored, requested)
    )
    if requested.has_public_seed:
        del new_values["seed"]
    for name, value in new_values.items():
        if value != old_values[name]:
            raise InputError(
                f"the ladder in {directory} has {name} = {old_values[name]!r}, not {value!r}; "
                "repeat its settings, or choose another directory"
            )
    if (stored.openings and stored.openings.files) != (requested.openings and requested.openings.files):
        raise InputError(
            f"the ladder in {directory} began with other openings; repeat them, or choose another directory"
        )
    for old, new in zip(stored.games, requested.games, strict=True):
        if (old.options, list(old.files.values())) != (new.options, list(new.files.values())):
            raise InputError(f"{old.name} has changed since the ladder began; restore it, or start again")
