"""Specs: ``[label=]name[:option=value,...]``, where the name may be ``file.py`` or ``file.py::Member``."""

import re
from typing import NamedTuple

from ..errors import InputError
from ..utils.file_snapshot import is_file

_SPEC_PATTERN = re.compile(
    r"""(?:(?P<label>[^=:]+)=)?
        (?P<target>(?:[A-Za-z]:[\\/])?[^:]*)
        (?:::(?P<member>\w+))?
        (?::(?P<options>.*))?""",
    re.VERBOSE | re.DOTALL,
)
_LEVEL_PATTERN = re.compile(r"(?:(?P<label>[^=:]+)=)?(?P<options>level=\d+)")
OPTION_NAME = r"(?:option\.[^=,]*[^=,\s]|[\w.-]+)"
"""The name of an engine's option may hold spaces and punctuation."""
_OPTION_SEPARATOR = re.compile(rf",(?=\s*{OPTION_NAME}\s*=|\s*$)")


class Spec(NamedTuple):
    """The parts of a spec. A missing part is the empty string."""

    target: str
    """A registered name, or the path of a file or directory."""
    member: str = ""
    options: str = ""
    label: str = ""

    @property
    def is_file(self) -> bool:
        return self.target.lower().endswith(".py")

    def format_name(self) -> str:
        """The spec as text, without its label."""
        return self.target + f"::{self.member}" * bool(self.member) + f":{self.options}" * bool(self.options)

    def parse_options(self) -> dict[str, str]:
        """The options as strings. A comma is a separator only before ``name=``, so a path may contain one."""
        options: dict[str, str] = {}
        for item in filter(str.strip, _OPTION_SEPARATOR.split(self.options)):
            name, equals, value = (part.strip() for part in item.partition("="))
            if not (name and equals and value):
                raise InputError(f"write each option as name=value, not {item!r}")
            if name in options:
                raise InputError(f"option {name!r} is given twice")
            options[name] = value
        return options


def parse_spec(text: str) -> Spec:
    """Split a spec into its parts.

    The path of an existing Python file is never split, and ``level=3`` is short for ``alphabeta:level=3``.
    """
    if text.lower().endswith(".py") and is_file(text):
        return Spec(text)
    if level := _LEVEL_PATTERN.fullmatch(text.strip()):
        return Spec("alphabeta", options=level["options"], label=(level["label"] or level[0]).strip())
    parts = _SPEC_PATTERN.fullmatch(text.strip())
    if not parts or not parts["target"].strip():
        raise InputError(f"{text!r} has no name; write a spec as [label=]name[:option=value,...]")
    return Spec(*((parts[name] or "").strip() for name in Spec._fields))
