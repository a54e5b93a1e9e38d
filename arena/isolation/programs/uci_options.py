"""The options that a UCI engine declares, and the ``setoption`` commands for a user's values."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...errors import InputError, check_range, make_unknown_name_error
from ...loading.engines import normalise_option_name

_DECLARATION = re.compile(
    r"\boption name (?P<name>.+?) type (?P<kind>check|spin|combo|button|string)\b(?P<rest>.*)"
)
_INTEGER = r"[+-]?[0-9]{1,19}"
_REFUSED_SWITCHES = {
    "ponder": "an engine is suspended during its opponent's turn",
    "uci chess960": "it changes the notation of castling",
}


class EngineOption(NamedTuple):
    name: str
    kind: str
    constraints: str
    """The rest of the declaration, with ``default``, ``min``, ``max`` and ``var``."""


def parse_declarations(lines: Iterable[bytes]) -> dict[str, EngineOption]:
    """The options that `lines` declare, by normalised name."""
    matches = (_DECLARATION.search(" ".join(line.decode(errors="replace").split())) for line in lines)
    return {normalise_option_name(match["name"]): EngineOption(*match.groups()) for match in matches if match}


def format_option_commands(
    declared: Mapping[str, EngineOption], values: Mapping[str, str], memory_megabytes: int
) -> list[str]:
    """A command for each of `values`. Raise `InputError` for one that the engine or the referee refuses."""
    commands = []
    for name, text in values.items():
        if (key := normalise_option_name(name)) not in declared:
            raise make_unknown_name_error("engine option", name, [each.name for each in declared.values()])
        option = declared[key]
        value = _convert_value(option, text)
        if key in _REFUSED_SWITCHES and value == "true":
            raise InputError(f"option.{option.name} cannot be true: {_REFUSED_SWITCHES[key]}")
        if (key, option.kind) == ("hash", "spin") and int(value) >= memory_megabytes:
            raise InputError(
                f"option.{option.name}={value} does not fit in the memory limit of {memory_megabytes} MB; "
                "lower it or raise --memory-limit"
            )
        if option.kind != "button":
            commands.append(f"setoption name {option.name} value {value}")
        elif value == "true":
            commands.append(f"setoption name {option.name}")
    return commands


def _convert_value(option: EngineOption, text: str) -> str:
    """`text` as the engine spells it."""
    name = f"option.{option.name}"
    match option.kind:
        case "spin":
            if not re.fullmatch(_INTEGER, text):
                raise InputError(f"{name} must be an integer, not {text!r}")
            bounds = dict(re.findall(rf" (min|max) ({_INTEGER})", option.constraints))
            check_range(name, int(text), int(bounds.get("min", -(2**63))), int(bounds.get("max", 2**63)))
            return str(int(text))
        case "check" | "button":
            if text.lower() not in ("true", "false"):
                raise InputError(f"{name} must be true or false, not {text!r}")
            return text.lower()
        case "combo":
            choices = {choice.lower(): choice for choice in option.constraints.split(" var ")[1:]}
            if text.lower() not in choices:
                raise make_unknown_name_error(f"value of {name}", text, choices.values())
            return choices[text.lower()]
    return text or "<empty>"
