"""Combines the keywords of a run with its TOML file."""

from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import NamedTuple

from ..loading.descriptor import Descriptor
from ..utils.file_snapshot import use_snapshot
from .config import ConfigFile, TournamentConfig, make_config, read_config
from .entries import Entrants, list_entries, load_games
from .executor_selection import ExecutionOptions
from .openings import StoredOpenings, load_openings

DEFAULT_GAMES = ("nim", "tictactoe", "chase")
DEFAULT_AGENTS = ("random", "minimax", "alphabeta", "expectimax")


class RunRequest(NamedTuple):
    config: TournamentConfig
    is_seed_given: bool
    games: list[Descriptor]
    entrants: Entrants
    directory: Path | None
    options: ExecutionOptions
    openings: StoredOpenings | None


class RunArguments:
    """The `keywords` that are not None, and the other keys of the file at `config_path`.

    Attributes:
        values: The merged settings. A caller removes those that it handles before `create_request`.
    """

    def __init__(
        self,
        keywords: Mapping[str, object],
        config_path: str | Path | None,
        file_type: type[ConfigFile] = ConfigFile,
    ) -> None:
        self._explicit = {name: value for name, value in keywords.items() if value is not None}
        self._config_path = config_path
        self.values = (read_config(config_path, file_type) if config_path else {}) | self._explicit

    def pop_path(self, name: str) -> Path | None:
        """Remove the setting `name`, and return it as a path; None if it was not given."""
        return self._resolve_path(name, self.values.pop(name)) if name in self.values else None

    def create_request(self, progress: bool | None) -> RunRequest:
        """Consume and validate the remaining settings, and load the games."""
        directory, values = self.pop_path("out"), self.values
        game_entries = values.pop("games", DEFAULT_GAMES)
        entrants = Entrants(
            values.pop("agents", DEFAULT_AGENTS),
            self._get_base_directory("agents").absolute(),
            values.pop("keep_state", ()),
        )
        if baselines := list_entries(values.pop("baselines", ())):
            base_directory = self._get_base_directory("baselines").absolute()
            entrants = entrants._replace(baselines=Entrants(baselines, base_directory))
            values.setdefault("format", "baselines")
        options = ExecutionOptions(values.pop("workers", None), values.pop("scheduler", None), progress)
        if isinstance(roster := values.get("roster"), str | Path):
            values["roster"] = self._resolve_path("roster", roster).absolute()
        is_path = isinstance(values.get("openings"), str | PurePath)
        opening_entries = self.pop_path("openings") if is_path else values.pop("openings", None)
        openings = load_openings(opening_entries, values.pop("position", None))
        config = make_config(values, self._get_base_directory("allow_read"))
        with use_snapshot(str(self._get_base_directory("games").absolute()), {}):
            games = load_games(game_entries, config.in_process)
        return RunRequest(config, "seed" in values, games, entrants, directory, options, openings)

    def _resolve_path(self, name: str, value: object) -> Path:
        return self._get_base_directory(name) / Path(str(value)).expanduser()

    def _get_base_directory(self, name: str) -> Path:
        """Paths in the config file are relative to that file, and all others to the working directory."""
        if self._config_path and name not in self._explicit:
            return Path(self._config_path).absolute().parent
        return Path()
