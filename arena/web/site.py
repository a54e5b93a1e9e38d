"""The settings and services that all screens share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse

from ..loading.descriptor import Descriptor
from ..report.html import create_environment
from ..report.redaction import AnonymousRedactor, Redactor
from ..tournament.config import TournamentConfig
from ..tournament.manifest import MANIFEST_FILE
from .allow_list import AGENT_ALLOW_LIST, GAME_ALLOW_LIST, describe_allowed_spec
from .run_snapshot import SnapshotCache
from .workers import WorkerPool


class Screen(NamedTuple):
    """An item of the navigation bar."""

    title: str
    path: str


RUN_SCREENS = [Screen("Standings", "/"), Screen("Games", "/games")]
INTERACTIVE_SCREENS = [Screen("Play", "/play"), Screen("Search tree", "/tree")]


@dataclass(kw_only=True)
class Site:
    """One instance of the app.

    Attributes:
        directory: The run to show; None if there is none.
        is_public: Whether ``--host`` was given. The app is then read-only, and shows no logs or paths.
        host: The name or address on which the server listens.
        anonymise: Whether pseudonyms replace the students' names.
        games: The games given on the command line, by name.
        agents: The agents given on the command line, by name.
        config: The limits and the sandbox of the agents.
        workers: The child processes for searches and compilation. They are killed at shutdown.
    """

    directory: Path | None = None
    is_public: bool = False
    host: str = "localhost"
    anonymise: bool = False
    games: Mapping[str, Descriptor] = field(default_factory=dict)
    agents: Mapping[str, Descriptor] = field(default_factory=dict)
    config: TournamentConfig = field(default_factory=TournamentConfig)
    workers: WorkerPool = field(default_factory=WorkerPool)

    @property
    def is_redacted(self) -> bool:
        """Whether logs and the details of failures are withheld."""
        return self.is_public or self.anonymise

    @cached_property
    def redactor(self) -> Redactor:
        """Removes what a reader must not see from failures, notes and game ids."""
        return AnonymousRedactor() if self.anonymise else Redactor()

    @cached_property
    def snapshots(self) -> SnapshotCache:
        """The source of consistent snapshots of the run in `directory`, which must not be None."""
        assert self.directory is not None
        return SnapshotCache(self.directory, self.anonymise)

    @cached_property
    def _environment(self) -> jinja2.Environment:
        return create_environment("arena.web")

    def is_waiting_for_run(self) -> bool:
        """Whether `directory` is set, but no run has written its settings there yet."""
        return self.directory is not None and not (self.directory / MANIFEST_FILE).is_file()

    def list_screens(self) -> list[Screen]:
        """The screens that these settings offer."""
        return RUN_SCREENS * (self.directory is not None) + INTERACTIVE_SCREENS * (not self.is_public)

    def render(
        self, request: Request, template: str, /, *, status_code: int = 200, **variables: object
    ) -> HTMLResponse:
        """Render `template` of the app or the report, with `site` and `request` added to `variables`."""
        page = self._environment.get_template(template).render(variables, site=self, request=request)
        return HTMLResponse(page.encode(errors="replace"), status_code)

    def list_game_names(self) -> list[str]:
        """The names that `resolve_game` accepts, with those from the command line first."""
        return list(dict.fromkeys([*self.games, *GAME_ALLOW_LIST]))

    def list_agent_names(self) -> list[str]:
        """The names that `resolve_agent` accepts, with those from the command line first."""
        return list(dict.fromkeys([*self.agents, *AGENT_ALLOW_LIST]))

    def resolve_game(self, text: str) -> Descriptor:
        """The game that a request names.

        Raises:
            InputError: `text` is neither a name in `games` nor a spec within `GAME_ALLOW_LIST`.
        """
        return self.games.get(text) or describe_allowed_spec(text, "game", GAME_ALLOW_LIST)

    def resolve_agent(self, text: str) -> Descriptor:
        """The agent that a request names.

        Raises:
            InputError: `text` is neither a name in `agents` nor a spec within `AGENT_ALLOW_LIST`.
        """
        return self.agents.get(text) or describe_allowed_spec(text, "agent", AGENT_ALLOW_LIST)
