"""Tracebacks without Arena's own frames."""

import importlib
import os
import re
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ..errors import ArenaError, InputError

_DUMP_LINE_PATTERN = re.compile(r'^(?: *File "(.*)", line \S+ in |Extension modules: ).*\n?', re.MULTILINE)


@cache
def list_package_directories() -> tuple[str, ...]:
    """The directories of Arena's source, each with a trailing separator. A checkout has three."""
    specs = filter(None, map(find_spec, ("arena.agents", "arena.games")))
    directories = [Path(__file__).parents[1], *(Path(spec.origin).parent for spec in specs if spec.origin)]
    return tuple(f"{directory}{os.sep}" for directory in directories)


def is_own_file(filename: str) -> bool:
    """Whether code comes from Arena or the import system."""
    return filename.startswith((*list_package_directories(), "<frozen", importlib.__file__))


def remove_own_frames(stack_trace: str) -> str:
    """Remove Arena's frames and the list of extension modules from the output of `faulthandler`."""
    return _DUMP_LINE_PATTERN.sub(
        lambda line: line[0] if line[1] and not is_own_file(line[1]) else "", stack_trace
    )


def get_user_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """Return the traceback frames of `error`, except those of Arena and the import system."""
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if not is_own_file(frame.filename)]


def format_user_traceback(error: BaseException) -> str:
    """Format the user frames of `error`, truncating the middle of a long traceback."""
    frames = traceback.StackSummary.from_list(get_user_frames(error)).format()
    text = "".join(["Traceback (most recent call last):\n", *frames, *traceback.format_exception_only(error)])
    return text if len(text) < 8000 else f"{text[:4000]}\n...\n{text[-4000:]}"


def format_error(error: BaseException) -> str:
    """Return the message of an `ArenaError`, or the user frames of any other `error`."""
    return str(error) if isinstance(error, ArenaError) else format_user_traceback(error)


def summarize_error(error: BaseException) -> str:
    """Format `error` on one line, with its innermost location in user code."""
    location = "" if isinstance(error, SyntaxError) else _format_user_location(error)
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}{location}"


def add_user_location(error: Exception) -> None:
    """Append the innermost location in user code to the message of `error`, as compiled code does."""
    location = _format_user_location(error)
    if len(error.args) == 1 and not str(error).endswith(location):
        error.args = (f"{error}{location}",)


def _format_user_location(error: BaseException) -> str:
    library_directories = tuple(
        sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib")
    )
    frames = [frame for frame in get_user_frames(error) if not frame.filename.startswith(library_directories)]
    locations = [f" ({Path(frame.filename).name}, line {frame.lineno})" for frame in frames]
    return locations[-1] if locations else ""


@contextmanager
def wrap_user_errors(prefix: str) -> Iterator[None]:
    """Convert any exception from user code, including `SystemExit`, to an `InputError` with its location."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{prefix}: {summarize_error(error)}") from error
