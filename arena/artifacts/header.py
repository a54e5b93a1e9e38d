"""The JSON header that identifies the game of a weights file, book or policy, and the I/O of each."""

from collections.abc import Mapping
from dataclasses import MISSING
from pathlib import Path
from typing import ClassVar, TypedDict

import msgspec

from ..core.game import Game
from ..errors import InputError
from ..loading.options import get_options
from ..utils.file_snapshot import read_text

FORMAT_VERSION = 1


class GameDescription(TypedDict):
    """The keyword arguments of an `ArtifactHeader` that identify a game."""

    game: str
    options: dict[str, object]
    start: str


class ArtifactHeader(msgspec.Struct, kw_only=True, tag_field="kind"):
    """The fields that weights files, books and policies share."""

    is_indented: ClassVar[bool] = False
    format_version: int = FORMAT_VERSION
    game: str
    """The name of the game's class."""
    options: dict[str, object]
    start: str
    """The initial state as text, which also distinguishes mazes and boards."""

    def validate_game[State](self, game: Game[State], path: str) -> None:
        """Raise `InputError` unless `game` has the class, options and initial state of this header."""
        actual = describe_game(game)
        # A built-in game may have gained options since the file was written.
        if type(game).__module__.startswith("arena."):
            actual["options"] = {
                name: value for name, value in actual["options"].items() if name in self.options
            }
        if actual != GameDescription(game=self.game, options=self.options, start=self.start):
            expected_spec = _format_spec(self.game, self.options)
            actual_spec = _format_spec(actual["game"], actual["options"])
            mismatch = actual_spec if actual_spec != expected_spec else "this board"
            raise InputError(f"{path} is a {type(self).__name__.lower()} for {expected_spec}, not {mismatch}")


def _format_spec(name: str, options: Mapping[str, object]) -> str:
    return name + ":" * bool(options) + ",".join(f"{option}={value}" for option, value in options.items())


def describe_game[State](game: Game[State]) -> GameDescription:
    """Return the class name, option values and initial state of `game`."""
    options: dict[str, object] = {}
    for name, option in get_options(type(game)).items():
        value = getattr(game, name, None)
        if not isinstance(value, int | float | str):
            # No attribute of that name holds the value, so use the constructor's argument.
            default = "" if option.default is MISSING else option.default
            value = str(game._given_options.get(name, default)).lower()
        options[name] = value
    return GameDescription(game=type(game).__name__, options=options, start=game.render(game.initial()))


def read_artifact[Artifact: ArtifactHeader](path: str, artifact_class: type[Artifact]) -> Artifact:
    """Read a file as `artifact_class`. Raise `InputError` if it is malformed or has a newer format."""
    kind = artifact_class.__name__.lower()
    try:
        document = msgspec.json.decode(read_text(path, kind), type=dict[str, object])
        if msgspec.convert(document.get("format_version"), int) > FORMAT_VERSION:
            raise InputError(f"{path} has format {document['format_version']}, from a newer Arena; upgrade")
        return msgspec.convert(document, artifact_class, str_keys=True)
    except msgspec.MsgspecError as error:
        raise InputError(f"{path} is not an Arena {kind} file: {error}") from None


def validate_output_path(path: str | Path) -> None:
    """Raise `InputError` if `path` exists or its directory does not. Call it before expensive work."""
    if Path(path).exists():
        raise InputError(f"{path} already exists; choose another name")
    if not Path(path).parent.is_dir():
        raise InputError(f"cannot write {path}: there is no directory {Path(path).parent}")


def write_artifact(artifact: ArtifactHeader, path: str | Path) -> None:
    """Write `artifact` to a new file. Raise `InputError` if `path` exists or is unwritable."""
    data = msgspec.json.encode(artifact)
    try:
        with Path(path).open("xb") as file:
            file.write((msgspec.json.format(data) if artifact.is_indented else data) + b"\n")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
