"""Imports optional dependencies, and formats the command that installs a missing one."""

import shlex
import shutil
import sys
from importlib import import_module
from importlib.metadata import requires
from importlib.util import find_spec
from types import ModuleType

from ..errors import InputError

DISTRIBUTION_NAME = "turn-arena"


def require_extra(module_name: str, extra: str) -> ModuleType:
    """Import an optional dependency, or raise an `InputError` that says how to install its `extra`."""
    try:
        return import_module(module_name)
    except ImportError as error:
        raise InputError(f"this needs the {extra} extra ({error}); {_describe_installation(extra)}") from None


def format_install_command(*requirements: str) -> str:
    """A shell command that installs `requirements` for the running interpreter, which may lack pip."""
    python, *arguments = map(_quote_argument, (sys.executable, *requirements))
    if find_spec("pip"):
        installer = f"{python} -m pip install"
    elif shutil.which("uv"):
        installer = f"uv pip install --python {python}"
    else:
        installer = f"{python} -m ensurepip && {python} -m pip install"
    return " ".join([installer, *arguments])


def _describe_installation(extra: str) -> str:
    """The command names the extra's libraries, because Arena itself is not on a package index.

    In pyproject.toml, a marker excludes the Python versions for which a library has no build.
    """
    from packaging.requirements import Requirement

    python_version = "{}.{}".format(*sys.version_info)
    requirements = []
    for requirement in map(Requirement, requires(DISTRIBUTION_NAME) or ()):
        marker, requirement.marker = requirement.marker, None
        if marker is None or f'extra == "{extra}"' not in str(marker):
            continue
        if not marker.evaluate({"extra": extra, "python_version": python_version}):
            supported = str(marker).partition(" and ")[0].replace("python_version", "Python").replace('"', "")
            return (
                f"{requirement} has no build for Python {python_version}, so no command installs it here. "
                f"Install Arena with this extra on {supported}"
            )
        requirements.append(str(requirement))
    return f"install it with:\n  {format_install_command(*requirements)}"


def _quote_argument(argument: str) -> str:
    if sys.platform == "win32":  # cmd.exe has no single quotes, and a backslash needs no quoting.
        return f'"{argument}"' if set(argument) & set(" <>&|^(),;") else argument
    return shlex.quote(argument)
