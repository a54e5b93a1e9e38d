"""Reads a program's settings from a ``program:`` or ``uci:`` spec or an ``agent.toml``."""

import glob
import os
import re
import shlex
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from ..errors import InputError, make_unknown_name_error, prefix_errors
from ..utils.file_snapshot import read_text, resolve_path
from .engines import GAME_DIRECTORIES, EngineSettings
from .options import call_with_options
from .registry import AGENTS
from .specs import Spec

PROGRAM_FILE = "agent.toml"


@dataclass
class ProgramOptions:
    """Plays through JSON lines on standard input and output, in any language."""

    command: Annotated[str, "The command line, quoted as in a shell."]
    build: Annotated[str, "A shell command that runs once, before the first game."] = ""
    keep_state: Annotated[bool, "Keep one process for all games."] = False


@dataclass
class EngineOptions:
    """Plays chess through the Universal Chess Interface."""

    command: Annotated[str, "The engine's command line, quoted as in a shell."]
    build: Annotated[str, "A shell command that runs once, before the first game."] = ""
    nodes: Annotated[int | None, "Maximum nodes for a move."] = None
    depth: Annotated[int | None, "Search depth in plies."] = None
    time: Annotated[float | None, "Maximum seconds for a move."] = None
    option: Annotated[Mapping[str, str], "An option of the engine, as option.NAME."] = field(
        default_factory=dict
    )


PROGRAM_TARGETS: dict[str, type[ProgramOptions | EngineOptions]] = {
    "program": ProgramOptions,
    "uci": EngineOptions,
}


class Program(msgspec.Struct):
    """Its fields are the keys of `PROGRAM_FILE`."""

    command: list[str]
    build: str = ""
    keep_state: bool = False
    protocol: Literal["json", "uci"] = "json"
    nodes: int | None = None
    depth: int | None = None
    time: float | None = None
    option: dict[str, str | int | bool] = {}

    def create_engine_settings(self) -> EngineSettings | None:
        """None unless the protocol is UCI."""
        options = {name: str(value) for name, value in self.option.items()}
        settings = EngineSettings(self.nodes, self.depth, self.time, options)
        settings.validate_values()
        if self.protocol != "uci" and settings != EngineSettings():
            raise InputError('nodes, depth, time and option need protocol = "uci"')
        return settings if self.protocol == "uci" else None


def is_program_directory(path: str | Path) -> bool:
    return os.path.lexists(resolve_path(path) / PROGRAM_FILE)


def is_program(spec: Spec) -> bool:
    """Whether `spec` is in `PROGRAM_TARGETS` or is a program's directory. A registered name is neither."""
    is_registered = spec.target in AGENTS.list_names()
    return not is_registered and (spec.target in PROGRAM_TARGETS or is_program_directory(spec.target))


def make_program_error(name: str) -> InputError:
    return InputError(
        f"{name} is a program, which has no Agent object; programs play in runs, duels and `arena check`"
    )


def parse_program_options(spec: Spec) -> Program:
    options = vars(call_with_options(PROGRAM_TARGETS[spec.target], spec.parse_options()))
    executable, *arguments = _split_command(options["command"], "command")
    if _is_installed(executable) and Path(executable).name != executable:
        executable = str(resolve_path(executable))  # It is not in the copy of the working directory.
    options["command"] = [executable, *arguments]
    return Program(**options, protocol="uci" if spec.target == "uci" else "json")


def read_program_file(directory: str) -> Program:
    path = Path(directory, PROGRAM_FILE)
    with prefix_errors(str(path)):
        if not Path(os.path.realpath(resolve_path(path))).is_relative_to(resolve_path(directory).resolve()):
            raise InputError("it is a symbolic link that leads outside its directory")
        try:
            table = tomllib.loads(read_text(path, "file"))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f'{error}; write each line like command = "node bot.js"') from None
        settings = {key.lower().replace("-", "_"): value for key, value in table.items()}
        if len(settings) < len(table):
            raise InputError("a key is given twice, in different spellings")
        for key in settings:
            if key not in Program.__struct_fields__:
                raise make_unknown_name_error("key", key, Program.__struct_fields__)
        if isinstance(command := settings.get("command"), str):
            settings["command"] = _split_command(command, "command")
        elif not command or not isinstance(command, list):
            raise InputError('command must be a string or a list of strings, as in command = "node bot.js"')
        if isinstance(protocol := settings.get("protocol"), str):
            settings["protocol"] = protocol.lower()
        try:
            program = msgspec.convert(settings, Program)
        except msgspec.ValidationError as error:
            raise InputError(str(error).replace("`$.", "`")) from None
        if not program.command[0] or "\0" in "".join([*program.command, program.build]):
            raise InputError(
                "command must start with a program's name, and no value may hold a NUL character"
            )
    program.build = program.build.strip()
    return program


def list_named_paths(program: Program) -> list[str]:
    """The absolute files and directories that the arguments of the command and of the build name."""
    base_directory, paths = resolve_path("."), []
    for arguments in (program.command, _split_command(program.build, "build") if program.build else []):
        for argument in arguments[1:] if arguments and _is_installed(arguments[0]) else arguments:
            for name in dict.fromkeys([argument, *re.split(f"[=;{os.pathsep}]", argument)]):
                class_path = glob.escape(name.replace(".", "/"))
                patterns = (name, f"{class_path}.class", f"{class_path}$*.class")
                matches = (glob.glob(pattern, root_dir=base_directory) for pattern in patterns)  # noqa: PTH207
                paths += [
                    resolve_path(name),
                    *(resolve_path(each) for group in matches for each in sorted(group)),
                ]
    return [
        str(path)
        for path in dict.fromkeys(paths)
        if path.is_file() or (path.is_dir() and not base_directory.is_relative_to(path))
    ]


def make_paths_relative(build: str, paths: list[str]) -> str:
    """`build` with each of the absolute `paths` made relative, so that it leads to the copy."""
    for path in paths:
        before, *parts = re.split(rf"(?<![\w./-]){re.escape(path)}(?![\w.-])", build)
        build = before + "".join(f"./{os.path.relpath(path, resolve_path('.'))}{part}" for part in parts)
    return build


def _split_command(text: str, name: str) -> list[str]:
    try:
        arguments = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError as error:
        raise InputError(f"{name} {text!r} cannot be split into arguments: {str(error).lower()}") from None
    if not arguments or not arguments[0]:
        raise InputError(f'{name} is empty; give one such as {name} = "node bot.js"')
    return arguments


def _is_installed(executable: str) -> bool:
    """Whether `executable` is a bare name, or lies in `GAME_DIRECTORIES` or a ``bin`` beside a ``lib``."""
    directory = resolve_path(executable).parent
    return (
        Path(executable).name == executable
        or str(directory) in GAME_DIRECTORIES
        or (directory.name == "bin" and (directory.parent / "lib").is_dir())
    )
