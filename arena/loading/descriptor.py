"""Descriptors: everything that any process, on any machine, needs to create a game or an agent."""

import sysconfig
from contextlib import AbstractContextManager, chdir, nullcontext
from functools import cached_property
from pathlib import Path

import msgspec

from ..adapters.policy import Policy, is_model
from ..core.agent import Agent
from ..core.game import Game
from ..errors import InputError, prefix_errors
from ..utils.file_snapshot import (
    MAX_FILE_BYTES,
    get_readable_path,
    is_file,
    read_bytes,
    resolve_path,
    use_snapshot,
)
from ..utils.text import escape_line
from ..utils.tracebacks import wrap_user_errors
from .discovery import select_definition
from .engines import EngineSettings
from .factory import get_original_spec, instantiate_agent, instantiate_game
from .importer import UserPackage, collect_sources
from .migrations import load_pickle
from .programs import (
    PROGRAM_FILE,
    PROGRAM_TARGETS,
    is_program,
    is_program_directory,
    list_named_paths,
    make_paths_relative,
    make_program_error,
    parse_program_options,
    read_program_file,
)
from .registry import AGENTS, GAMES, Registry
from .specs import Spec, parse_spec
from .toml_includes import is_toml, snapshot_toml_includes

PICKLED = "<object>"


class Descriptor(msgspec.Struct, kw_only=True, dict=True):
    name: str
    """The name in the tables."""
    target: str
    """A registered name, a file's path, or `PICKLED`."""
    member: str = ""
    options: str = ""
    base_directory: str = msgspec.field(default="", name="folder")
    """Relative paths are resolved against it."""
    files: dict[str, bytes] = {}
    """The user's files by absolute path, and the pickle of an object under `PICKLED`."""
    data_files: dict[str, bytes] = {}
    """The files that the agent opens by itself, and all of a program's files, by absolute path."""
    executable_files: list[str] = []
    """The keys of `data_files` that have an execute permission."""
    working_directory: str = ""
    """The absolute directory in whose copy the agent runs; empty unless it comes from a file or program."""
    main_files: list[str] = []
    """The absolute paths of the Python files, or of a program's files, that the entry itself names."""
    owned_directory: str = ""
    """The absolute directory that belongs to the agent as a whole, if there is one."""
    withheld_files: list[str] = []
    """The absolute paths that the agent names, but that are not its own."""
    student: str = ""
    """The clean name of the student who submitted it; empty unless it was found among submissions."""
    submitted_paths: list[str] = []
    """The absolute paths of the originals, if the agent's files were unpacked or renamed."""
    command: list[str] = []
    """A program's arguments; empty for any other agent."""
    build_command: str = ""
    """A shell command that builds the program."""
    engine: EngineSettings | None = None
    """None unless the program speaks UCI."""
    python_version: str = ""
    """The major and minor version of the Python that made the pickle, if there is one."""
    selective_defaults: bool = True
    """Whether a game keeps its `selective_switches`, which a run in format 1 does not use."""
    labelled: bool = False
    isolated: bool = False
    keep_state: bool = False

    @property
    def spec(self) -> Spec:
        return Spec(self.target, self.member, self.options)

    @property
    def has_user_code(self) -> bool:
        has_python = any(path == PICKLED or path.lower().endswith(".py") for path in self.files)
        return has_python or bool(self.command)

    def list_main_files(self) -> list[str]:
        """`main_files`, which a run in format 1 does not store."""
        return self.main_files or (list(self.files)[:1] if self.spec.is_file else [])

    @cached_property
    def package(self) -> UserPackage:
        with self.use_snapshot():
            return UserPackage(self.target)

    @cached_property
    def original_object(self) -> object:
        """The object that was pickled, in the process that pickled it; None in any other."""
        return None

    def validate_python_version(self) -> None:
        """Raise `InputError` if the pickle holds bytecode of another Python, which would crash this one."""
        current_version = sysconfig.get_python_version()
        has_bytecode = b"CodeType" in self.files.get(PICKLED, b"")
        if has_bytecode and self.python_version != current_version:
            raise InputError(
                f"{self.name} was pickled by Python {self.python_version} and cannot run on Python "
                f"{current_version}; use Python {self.python_version}"
            )

    def load_definition(self, registry: Registry) -> object:
        """The class, function or object: loaded again on each call, unless it is `original_object`."""
        if self.original_object is not None:
            return self.original_object
        if self.command:
            raise make_program_error(self.name)
        if self.target == PICKLED:
            self.validate_python_version()
            with wrap_user_errors("it cannot be unpickled"):
                return load_pickle(self.files[PICKLED])
        if self.spec.is_file:
            return select_definition(self.package.load(), self.spec, registry.kind)
        return registry.load_definition(self.target)

    def make_game(self) -> Game[object]:
        with prefix_errors(self.name), self.use_snapshot():
            game = instantiate_game(self.load_definition(GAMES), self.spec.parse_options())
        if game.selective_switches and not self.selective_defaults:
            object.__setattr__(game, "selective_switches", frozenset())  # A game may be frozen.
        return game

    def make_agent(self) -> Agent:
        with prefix_errors(self.name), self.use_snapshot():
            return instantiate_agent(self.load_definition(AGENTS), self._resolve_options())

    def _resolve_options(self) -> dict[str, str]:
        """The options, with an absolute path for each data file, if the agent runs in another directory."""
        options = self.spec.parse_options()
        if self.spec.is_file and self.working_directory not in ("", self.base_directory):
            for name, value in options.items():
                if str(path := resolve_path(value)) in self.files and not Spec(value).is_file:
                    options[name] = str(get_readable_path(path))
        return options

    def use_data_directory(self) -> AbstractContextManager[None]:
        """Enter the directory of the agent's data files, or its copy, if there are any."""
        return chdir(get_readable_path(Path(self.working_directory))) if self.data_files else nullcontext()

    def use_snapshot(self) -> AbstractContextManager[None]:
        """Read from `files`. A withheld module is replaced by one that raises an `ImportError`."""
        replacements = {
            path: f"raise ImportError({describe_withheld_file(path)!r})".encode()
            for path in self.withheld_files
            if Spec(path).is_file
        }
        return use_snapshot(self.base_directory, self.files | replacements)


def describe_withheld_file(path: str) -> str:
    return (
        f"{Path(path).name} belongs to another entrant or lies outside the agent's directory; "
        f"--allow-read {path} lets agents read it"
    )


def create_descriptor(entry: object, registry: Registry, in_process: bool = False) -> Descriptor:
    """Describe a spec, an object or a ``(label, either)`` pair, without running any user's file."""
    label, entry = entry if isinstance(entry, tuple) and len(entry) == 2 else ("", entry)
    entry = get_original_spec(entry) or entry
    if not isinstance(entry, str | Path):
        return _describe_object(entry, Spec(PICKLED, label=str(label)), in_process)
    spec = Spec(str(entry)) if is_program_directory(entry) else parse_spec(str(entry))
    spec = spec._replace(label=str(label) or spec.label)
    if spec.target in registry.decorated:
        return _describe_object(registry.decorated[spec.target], spec, in_process)
    return describe_agent(spec) if registry is AGENTS else describe_spec(spec)


def describe_agent(spec: Spec) -> Descriptor:
    """Describe an agent's spec. `collect_own_files` adds its data, once the other entrants are known."""
    if is_program(spec):
        return _describe_program(spec)
    descriptor = describe_spec(spec)
    values = [spec.target, *spec.parse_options().values()]
    paths = [str(resolve_path(value.partition("::")[0])) for value in values]
    descriptor.main_files = [path for path in paths if path in descriptor.files and Spec(path).is_file]
    if descriptor.main_files:
        descriptor.working_directory = str(Path(descriptor.main_files[0]).parent)
    return descriptor


def describe_spec(spec: Spec) -> Descriptor:
    """Describe a spec, with a snapshot of the files that it names or imports."""
    name = spec._replace(target=Path(spec.target).stem if spec.is_file else spec.target).format_name()
    descriptor = Descriptor(
        name=escape_line(spec.label or name),
        target=spec.target,
        member=spec.member,
        options=spec.options,
        base_directory=str(resolve_path(".")),
        labelled=bool(spec.label),
    )
    with prefix_errors(name), use_snapshot(descriptor.base_directory, descriptor.files):
        if spec.is_file:
            collect_sources(spec.target)
        for value in spec.parse_options().values():
            path = value.partition("::")[0]
            if is_file(path) and path.lower().endswith(".py"):
                collect_sources(path)
            elif is_file(path) and resolve_path(path).stat().st_size <= MAX_FILE_BYTES:
                read_bytes(path, "file")
                if is_toml(path):
                    snapshot_toml_includes(path)
    if not descriptor.files:
        descriptor.base_directory = ""  # Nothing needs it, so the manifest need not disclose it.
    return descriptor


def _describe_program(spec: Spec) -> Descriptor:
    base_directory = resolve_path(".")
    if spec.target in PROGRAM_TARGETS and (spec.options or not is_program_directory(spec.target)):
        name = spec.format_name()
        with prefix_errors(name):
            program = parse_program_options(spec)
            main_files, owned_directory = list_named_paths(program), ""
        program.build = make_paths_relative(program.build, main_files)
    elif spec.options or spec.member:
        raise InputError(f"{spec.target} takes no options; its settings are in its {PROGRAM_FILE}")
    else:
        program, directory = read_program_file(spec.target), resolve_path(spec.target)
        name, main_files, owned_directory = directory.name, [str(directory / PROGRAM_FILE)], str(directory)
    with prefix_errors(name):
        engine = program.create_engine_settings()
    return Descriptor(
        name=escape_line(spec.label or name),
        target=spec.target,
        options=spec.options,
        base_directory=str(base_directory),
        working_directory=owned_directory or str(base_directory),
        main_files=main_files,
        owned_directory=owned_directory,
        command=program.command,
        build_command=program.build,
        engine=engine,
        labelled=bool(spec.label),
        isolated=True,
        keep_state=program.keep_state,
    )


def _describe_object(definition: object, spec: Spec, in_process: bool) -> Descriptor:
    from .pickling import pickle_by_value

    if is_model(definition):
        definition = Policy(definition)
    if spec.target == PICKLED:
        names = [getattr(definition, name, None) for name in ("arena_name", "name", "__name__")]
        name = next((name for name in names if isinstance(name, str)), type(definition).__name__)
        descriptor = Descriptor(
            name=escape_line(spec.label or name), target=PICKLED, labelled=bool(spec.label)
        )
    else:
        descriptor = msgspec.structs.replace(describe_spec(spec), target=PICKLED)
    descriptor.original_object = definition
    descriptor.python_version = sysconfig.get_python_version()
    try:
        descriptor.files[PICKLED] = pickle_by_value(definition, descriptor.name)
    except ValueError:
        if not in_process:
            raise
        descriptor.files[PICKLED] = b""  # It can play in this process, but the run cannot be resumed.
    return descriptor
