"""A tournament's settings, from flags, keywords or a TOML file."""

import tomllib
from collections.abc import Collection, Mapping
from math import inf
from pathlib import Path, PurePath
from typing import NamedTuple, SupportsIndex

import msgspec
import numpy as np

from ..core.agent import Clock
from ..errors import InputError, check_range, make_unknown_name_error
from ..isolation.settings import IsolationSettings
from ..match.adjudication import AdjudicationRules
from ..match.game_loop import MAX_GAME_PLIES
from ..utils.file_snapshot import read_text
from .scheduling import FORMATS

_OTHER_COMMAND_TABLES = ("analyse", "grade", "report")
"""The tables of a TOML file that hold the options of these commands, and no setting of the run."""


class SprtSettings(NamedTuple):
    """The hypotheses and error rates of a duel."""

    elo0: float
    elo1: float
    alpha: float
    beta: float


class TournamentConfig(msgspec.Struct, frozen=True, kw_only=True):
    """The settings that hold for a whole run and can affect its results."""

    seed: int = 0
    format: str = "round-robin"
    seat: int | None = None
    """The seat of every entrant against the baselines, or None if the seats rotate."""
    opening: int = 0
    """The number of random moves that start both games of a pair."""
    max_moves: int | None = None
    """The number of moves by agents after which a game is adjudicated."""
    win_value: float | None = None
    """The magnitude from which both agents' values, for `win_moves` moves each, adjudicate a win."""
    win_moves: int = 3
    draw_value: float | None = None
    """The magnitude up to which both agents' values, for `draw_moves` moves each, adjudicate a draw."""
    draw_moves: int = 8
    draw_after: int = 0
    """The number of moves by agents whose values do not count towards a draw."""
    move_time: float = 10.0
    clock: float | None = None
    increment: float = 0.0
    start_time: float = 30.0
    """Seconds that an agent may take to import and set up."""
    memory_limit: int = 2048
    """Megabytes for each agent's process."""
    in_process: bool = False
    sandbox: bool = True
    allow_read: tuple[str, ...] = ()
    """Absolute paths."""
    allow_network: bool = False
    entry_file: str = ""
    """The file that is entered from each student's submission, in preference to ``agent.py``."""
    roster: str = ""
    """The absolute path of a CSV file of the students."""
    sprt: SprtSettings | None = None
    """The sequential test that ends the run, if it is a duel."""

    @property
    def initial_clock(self) -> Clock:
        return Clock(self.move_time, self.clock or inf, self.increment)

    @property
    def adjudication_rules(self) -> AdjudicationRules:
        settings = {name: getattr(self, name) for name in AdjudicationRules._fields}
        return AdjudicationRules(**{name: value for name, value in settings.items() if value is not None})

    @property
    def isolation_settings(self) -> IsolationSettings:
        return IsolationSettings(
            self.start_time, self.memory_limit, self.sandbox, self.allow_network, self.allow_read
        )


class ConfigFile(TournamentConfig, frozen=True, kw_only=True):
    games: list[str] = []
    agents: list[str] = []
    baselines: list[str] = []
    keep_state: list[str] = []
    seeding: str = ""
    openings: str | list[str | list[str | int]] = ""
    position: str = ""
    no_sandbox: bool = False
    rounds: int = 0
    workers: int = 0
    scheduler: str = ""
    out: str = ""


def make_config(settings: Mapping[str, object], base_directory: Path = Path()) -> TournamentConfig:
    """A validated configuration from keywords, whose values may be NumPy scalars, or None for the default.

    The paths in `allow_read` are resolved against `base_directory`.
    """
    plain = {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in settings.items()
        if value is not None
    }
    config = _convert_settings(plain, TournamentConfig)
    check_range("seat", config.seat, 0, 1000)
    check_range("opening", config.opening, 0, 1000)
    _validate_adjudication(config, plain)
    for name in ("move_time", "clock", "start_time"):
        check_range(name, getattr(config, name), 0.001, 10**6)
    check_range("increment", config.increment, 0, 10**6)
    check_range("memory_limit", config.memory_limit, 64, 10**7)
    if config.increment and config.clock is None:
        raise InputError("an increment needs a clock to be added to")
    if config.entry_file and Path(config.entry_file).suffix.lower() not in (".py", ".ipynb"):
        raise InputError(f"entry_file must name a .py or .ipynb file, not {config.entry_file!r}")
    readable_paths = tuple(_resolve_readable_path(path, base_directory) for path in config.allow_read)
    return msgspec.structs.replace(config, allow_read=readable_paths)


def read_config(path: str | Path, file_type: type[ConfigFile] = ConfigFile) -> dict[str, object]:
    """The keywords for `arena.run` in a TOML file. Keys may be written like flags, with hyphens."""
    try:
        table = tomllib.loads(read_text(path, "config"))
        table = {key: value for key, value in table.items() if key not in _OTHER_COMMAND_TABLES}
        settings = {key.lower().replace("-", "_"): value for key, value in table.items()}
        if len(settings) < len(table):
            raise InputError("a key is given twice, in different spellings")
        _convert_settings(settings, file_type)
        if "no_sandbox" in settings:
            if "sandbox" in settings:
                raise InputError("give either sandbox or no-sandbox, not both")
            settings["sandbox"] = not settings.pop("no_sandbox")
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(str(error) if str(path) in str(error) else f"{path}: {error}") from None
    return settings


def validate_positive_int(name: str, value: object, maximum: int) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    check_range(name, int(value), 1, maximum)
    return int(value)


def _validate_adjudication(config: TournamentConfig, given_names: Collection[str]) -> None:
    for name in ("max_moves", "win_moves", "draw_moves"):
        check_range(name, getattr(config, name), 1, MAX_GAME_PLIES - 1)
    check_range("draw_after", config.draw_after, 0, MAX_GAME_PLIES - 1)
    for name in ("win_value", "draw_value"):
        check_range(name, getattr(config, name), 0, 10**15)
    if config.win_value is not None and config.win_value <= (config.draw_value or 0):
        raise InputError(f"win_value must be above 0 and above draw_value, not {config.win_value:g}")
    requirements = {"win_moves": "win_value", "draw_moves": "draw_value", "draw_after": "draw_value"}
    for name, required_name in requirements.items():
        if name in given_names and required_name not in given_names:
            raise InputError(f"{name} needs {required_name}")


def _convert_settings(
    settings: Mapping[str, object], config_type: type[TournamentConfig]
) -> TournamentConfig:
    for name in settings:
        if name not in config_type.__struct_fields__:
            raise make_unknown_name_error("setting", name, _list_setting_names(config_type))
    if "allow_read" in settings:
        settings = {**settings, "allow_read": _list_paths(settings["allow_read"])}
    settings = {name: str(each) if isinstance(each, PurePath) else each for name, each in settings.items()}
    try:
        config = msgspec.convert(settings, config_type)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("`$.", "`")) from None
    if config.format not in FORMATS:
        raise make_unknown_name_error("format", config.format, FORMATS)
    return config


def _list_setting_names(config_type: type[TournamentConfig]) -> list[str]:
    """The names to suggest for an unknown one. `no_sandbox` is a key of a file, but not a keyword."""
    if issubclass(config_type, ConfigFile):
        return list(config_type.__struct_fields__)
    return [name for name in ConfigFile.__struct_fields__ if name != "no_sandbox"]


def _list_paths(value: object) -> list[object]:
    """One path or a sequence of them, as a list of strings. Any other item is left for validation."""
    items = value if isinstance(value, list | tuple) else [value]
    return [str(item) if isinstance(item, PurePath) else item for item in items]


def _resolve_readable_path(path: str, base_directory: Path) -> str:
    resolved = base_directory / Path(path).expanduser()
    # An empty path, as from an unset shell variable, would name the whole of `base_directory`.
    if not path or not resolved.exists():
        raise InputError(f"allow_read: there is no file or directory {path!r}")
    return str(resolved.resolve())
