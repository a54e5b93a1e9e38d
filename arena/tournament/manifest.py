"""A run's full settings, stored as ``settings.json`` and ``sources/``."""

import platform
import secrets
from collections.abc import Iterable, Iterator
from contextlib import closing
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import msgspec

from ..compiler.cache_directories import get_submission_cache_root
from ..errors import InputError
from ..isolation.pool import AgentProcessPool
from ..isolation.settings import IsolationSettings
from ..loading.agent_files import list_private_paths
from ..loading.descriptor import PICKLED, Descriptor
from ..loading.importer import check_not_importing
from ..match.seeds import OneWaySeeds, SeedScheme
from ..process import sandbox
from ..storage.checksum import PLACEHOLDER, DamagedFileError, verify_checksum, write_with_checksum
from ..storage.reader import RunReader
from ..storage.writer import RunWriter
from ..utils.atomic_write import create_directory, write_atomically
from .config import TournamentConfig
from .imported import ImportRecord
from .migrations import FORMAT_1_FORMATS, Format1Seeds, migrate_settings
from .openings import OpeningSequence, StoredOpenings
from .scheduling import FORMATS
from .scheduling.format import LadderState, Stage, TournamentPlan
from .scheduling.schedule import Schedule

FORMAT_VERSION = 2
MANIFEST_FILE = "settings.json"
SOURCES_DIRECTORY = "sources"
SECRET_SEED_BITS = 53
"""As many as survive floats, JSON and spreadsheets."""
_RECORDED_PACKAGES = ("turn-arena", "numba", "numpy", "pandas", "pyarrow")


class RunManifest(msgspec.Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    run_id: str = ""
    """Random text that salts the checksums of the tables. It is empty if the run started in format 1."""
    config: TournamentConfig = msgspec.field(name="rules")
    games: list[Descriptor]
    agents: list[Descriptor]
    seat_counts: list[int] = msgspec.field(name="seats")
    stages: list[Stage]
    baselines: list[str] = []
    """The names of the baselines, which are the first of `agents`."""
    seeding: list[str] = []
    """The agents of the run that seeds this one, best first."""
    ranked_by: dict[str, Literal["outcome", "score"]] = {}
    """`Game.ranked_by` for each game's name."""
    left_out: dict[str, str] = {}
    """The reason why each of these files from a directory could not be entered."""
    absent_students: dict[str, str] = {}
    """The reason why each of these students has no entrant."""
    openings: StoredOpenings | None = None
    ladder: LadderState | None = None
    imported: ImportRecord | None = None
    """None if Arena played the games."""
    versions: dict[str, str] = {}
    seed_scheme: Literal["one-way", "format-1"] = "one-way"
    has_public_seed: bool = False
    """Whether the seed in `config` is the default, which no pairing with a user's agent may use."""
    late_seed: int | None = None
    """The secret seed of those pairings, if users' agents joined a run with a public seed."""
    unenforced: list[str] = []
    """The sandbox's protections that some machine of the run lacked."""
    agent_revisions: dict[str, int] = {}
    """The revision that last replaced or removed each of these agents."""
    has_stale_tables: bool = False
    """Whether the directory's tables are still those of the previous revision, and so must be ignored."""

    @property
    def revision(self) -> int:
        """The number of times that agents have been replaced or removed."""
        return max(self.agent_revisions.values(), default=0)

    @property
    def opening_count(self) -> int:
        """The number of openings through which the rounds cycle. Without a list, it is the initial state."""
        return self.openings.count if self.openings else 1

    @property
    def descriptors(self) -> list[Descriptor]:
        return [*self.games, *self.agents]

    @property
    def has_user_agents(self) -> bool:
        return any(agent.isolated for agent in self.agents)

    @property
    def has_file_agents(self) -> bool:
        """Whether an agent comes from a file or a program, which is what the sandbox applies to."""
        return any(agent.working_directory or agent.spec.is_file for agent in self.agents)

    @property
    def started_in_format_1(self) -> bool:
        return self.seed_scheme == "format-1"

    def find_unenforced_protections(self) -> list[str]:
        """The protections that this run needs and this machine lacks."""
        uses_sandbox = self.has_file_agents and self.config.sandbox and not self.config.in_process
        return sandbox.list_unenforced_protections() if uses_sandbox else []

    def add_unenforced(self, protections: Iterable[str]) -> bool:
        """Add `protections` to `unenforced`, and return whether any is new."""
        new_protections = [protection for protection in protections if protection not in self.unenforced]
        self.unenforced += new_protections
        return bool(new_protections)

    def draw_secret_seed(self) -> None:
        """Keep the default seed from users' agents, which could compute every chance event from it."""
        if not self.has_public_seed or self.late_seed is not None:
            return
        seed = secrets.randbits(SECRET_SEED_BITS)
        if self.stages or self.revision:
            self.late_seed = seed
        else:
            self.config, self.has_public_seed = msgspec.structs.replace(self.config, seed=seed), False

    def validate_openings(self) -> None:
        """Raise `InputError` if an opening that the run may play is illegal or already finished."""
        if self.openings:
            games = [game.make_game() for game in self.games]
            round_count = None if self.create_schedule().game_count is None else self.stages[-1].round_count
            names = [game.name for game in self.games]
            OpeningSequence(self.openings, self.config.seed, games).validate(names, round_count)

    def create_isolation_settings(self, output_directory: Path) -> IsolationSettings:
        run_paths = [output_directory.resolve(), get_submission_cache_root(), self.config.roster]
        private_paths = (*map(str, filter(None, run_paths)), *list_private_paths(self.agents))
        return self.config.isolation_settings._replace(private_paths=private_paths)

    def open_pool(self, output_directory: Path) -> closing[AgentProcessPool]:
        return closing(AgentProcessPool(self.games, self.create_isolation_settings(output_directory)))

    def create_seed_scheme(self) -> SeedScheme:
        return Format1Seeds() if self.started_in_format_1 else OneWaySeeds()

    def create_reader(self, directory: Path) -> RunReader:
        return RunReader(directory, requires_checksums=not self.started_in_format_1, run_id=self.run_id)

    def create_writer(self, directory: Path) -> RunWriter:
        return RunWriter(directory, requires_checksums=not self.started_in_format_1, run_id=self.run_id)

    def create_schedule(self) -> Schedule:
        game_names, agent_names = ([each.name for each in group] for group in (self.games, self.agents))
        user_agents = frozenset(index for index, agent in enumerate(self.agents) if agent.isolated)
        plan = TournamentPlan(
            self.config.seed,
            game_names,
            self.seat_counts,
            agent_names,
            self.stages,
            self.late_seed,
            user_agents,
            len(self.baselines),
            self.config.seat,
            seeding=self._sort_by_seeding(agent_names),
            ladder=self.ladder,
            opening_count=self.opening_count,
        )
        formats = FORMATS | FORMAT_1_FORMATS if self.started_in_format_1 else FORMATS
        return Schedule(plan, formats[self.config.format])

    def _sort_by_seeding(self, agent_names: list[str]) -> tuple[int, ...]:
        """The agents that `seeding` lacks come last, in order of entry."""
        if not self.seeding:
            return ()
        ranks = {name: rank for rank, name in enumerate(self.seeding)}
        return tuple(
            sorted(range(len(agent_names)), key=lambda index: ranks.get(agent_names[index], len(ranks)))
        )


def create_manifest(
    config: TournamentConfig, is_seed_given: bool, games: list[Descriptor], openings: StoredOpenings | None
) -> RunManifest:
    """The manifest of a run that has no agents yet."""
    check_not_importing()
    manifest = RunManifest(
        run_id=secrets.token_hex(8),
        config=config,
        games=games,
        agents=[],
        seat_counts=[game.make_game().seats for game in games],
        ranked_by={game.name: game.make_game().ranked_by for game in games},
        stages=[],
        openings=openings,
        versions=get_package_versions(),
        has_public_seed=not is_seed_given,
    )
    if config.win_value is not None or config.draw_value is not None:
        for game, seat_count in zip(games, manifest.seat_counts, strict=True):
            if seat_count != 2 or manifest.ranked_by[game.name] != "outcome":
                raise InputError(
                    f"win_value and draw_value need a game of two seats that is ranked by outcome, "
                    f"which {game.name} is not; use max_moves"
                )
    return manifest


def get_package_versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _RECORDED_PACKAGES}


def save_manifest(manifest: RunManifest, directory: Path) -> None:
    """The JSON holds a hash of each user's file, and ``sources/`` a copy named by that hash."""
    document = msgspec.to_builtins(manifest, builtin_types=[bytes])
    for files in _iterate_file_tables(document):
        for path, contents in files.items():
            files[path] = sha256(contents).hexdigest()
            copy_path = directory / SOURCES_DIRECTORY / files[path]
            if not copy_path.exists():
                create_directory(copy_path.parent)
                with write_atomically(copy_path) as file:
                    file.write(contents)
    with write_with_checksum(directory / MANIFEST_FILE) as file:
        file.write(msgspec.json.format(msgspec.json.encode(document | {"checksum": PLACEHOLDER})) + b"\n")


def load_manifest(directory: Path, with_sources: bool = True) -> RunManifest:
    """Without sources, each file's hash replaces its contents, which is enough to read the tables."""
    if not directory.exists():
        raise InputError(
            f"there is no directory {directory}; a run stopped before its first game leaves none"
        )
    if not (path := directory / MANIFEST_FILE).is_file():
        raise InputError(f"{directory} is not a run's directory: it has no {MANIFEST_FILE}")
    try:
        verify_checksum(path, is_required=False)
        document = msgspec.json.decode(path.read_bytes())
        if document["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{directory} has format {document['format_version']}, from a newer Arena; upgrade"
            )
        if document["format_version"] != 1:
            verify_checksum(path, is_required=True)
        migrate_settings(document)
        for files in _iterate_file_tables(document):
            for name, digest in files.items():
                files[name] = _read_source(directory, digest) if with_sources else digest.encode()
        manifest = msgspec.convert(document, RunManifest)
    except (msgspec.MsgspecError, OSError, AttributeError, KeyError, TypeError, UnicodeError) as error:
        raise DamagedFileError(path, error) from None
    if manifest.config.format not in FORMATS:
        raise DamagedFileError(path, f"unknown format {manifest.config.format!r}")
    return manifest


def load_playable_manifest(directory: Path, with_sources: bool = True) -> RunManifest:
    """As `load_manifest`, for a caller that will execute the run's agents."""
    manifest = load_manifest(directory, with_sources)
    if manifest.imported:
        raise InputError(f"{directory} holds imported games, so it has no agents that could play")
    return manifest


def check_sources_unchanged(manifest: RunManifest) -> None:
    """Refuse to resume if a file differs from its copy. A file that has been deleted plays from its copy."""
    for descriptor in manifest.descriptors:
        for path, contents in (descriptor.files | descriptor.data_files).items():
            if path != PICKLED and Path(path).is_file() and Path(path).read_bytes() != contents:
                raise InputError(
                    f"{descriptor.name}: {path} has changed since the run began; restore it, or start again"
                )
        if descriptor.files.get(PICKLED) == b"":
            raise InputError(
                f"{descriptor.name} was an object that could not be saved, so the run cannot resume"
            )
        descriptor.validate_python_version()


def _read_source(directory: Path, digest: str) -> bytes:
    path = directory / SOURCES_DIRECTORY / Path(digest).name
    try:
        contents = path.read_bytes()
    except OSError as error:
        raise DamagedFileError(path, error.strerror) from None
    if sha256(contents).hexdigest() != digest:
        raise DamagedFileError(path, "its contents do not match the SHA-256 in its name")
    return contents


def _iterate_file_tables(document: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each mapping from a path to a file's contents, or to their hash."""
    for descriptor in (*document["games"], *document["agents"]):
        yield from (descriptor["files"], descriptor["data_files"])
    if openings := document.get("openings"):
        yield openings["files"]
