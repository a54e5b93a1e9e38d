"""Sweeps: a spec with an option such as ``depth=1..6`` or ``simulations=100/1000`` names several agents."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from math import prod
from typing import NamedTuple

from ..errors import InputError
from ..utils.file_snapshot import resolve_path
from .specs import OPTION_NAME, Spec, parse_spec

MAX_SWEEP_SIZE = 2000
_NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"
_SWEPT_OPTION = re.compile(
    rf"(?P<name>{OPTION_NAME})\s*=\s*"
    rf"(?P<values>{_NUMBER}\.\.{_NUMBER}|{_NUMBER}(?:/{_NUMBER})+)(?=\s*(?:,|$))"
)


class Sweep(NamedTuple):
    """Agents that differ only in the value of one numeric option."""

    name: str
    """What the agents' names share, or else their specs."""
    option: str
    values: dict[str, float]
    """The option's value for each agent's name."""


def expand_sweeps(entry: object) -> list[object]:
    """Return an entry for each combination of the swept values, or only `entry` if it has none.

    A label gets the swept options appended, so that each agent has its own name.
    """
    label, text = entry if isinstance(entry, tuple) and len(entry) == 2 else ("", entry)
    if not isinstance(text, str):
        return [entry]
    matches = [match for match in _SWEPT_OPTION.finditer(text) if not resolve_path(match["values"]).exists()]
    if not matches:
        return [entry]
    value_lists = [_list_values(match) for match in matches]
    if prod(map(len, value_lists)) > MAX_SWEEP_SIZE:
        raise InputError(f"{text}: a sweep can have at most {MAX_SWEEP_SIZE:,} agents")
    entries: list[object] = []
    for values in product(*value_lists):
        assignments, spec_text = list(zip(matches, values, strict=True)), text
        for match, value in reversed(assignments):
            spec_text = spec_text[: match.start("values")] + value + spec_text[match.end("values") :]
        # In ``level=1..3`` the text before the equals sign is the option, not a label.
        prefix = label or (parse_spec(spec_text).label if matches[0].start() else "")
        options = ",".join(f"{match['name']}={value}" for match, value in assignments)
        entries.append((f"{prefix}:{options}", spec_text) if prefix else spec_text)
    return entries


def find_sweeps(specs: Mapping[str, Spec]) -> list[Sweep]:
    """Group the agents in `specs`, which is keyed by name, whether or not they were entered as a sweep."""
    groups: defaultdict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for agent, spec in specs.items():
        options = spec.parse_options()
        for option, value in options.items():
            if re.fullmatch(_NUMBER, value):
                others = ",".join(f"{name}={options[name]}" for name in sorted(options) if name != option)
                groups[spec._replace(options=others).format_name(), option][agent] = float(value)
    sweeps = (Sweep(*key, values) for key, values in groups.items())
    return [part for sweep in sweeps if _has_several_values(sweep) for part in _split_by_name(sweep)]


def _has_several_values(sweep: Sweep) -> bool:
    return len(set(sweep.values.values())) > 1


def _split_by_name(sweep: Sweep) -> list[Sweep]:
    """Group the agents by their names without the option, unless that leaves a group with one value.

    This keeps a label, and separates two versions of one file from different runs.
    """
    assignment = rf"{re.escape(sweep.option)}={_NUMBER}"
    pattern = re.compile(rf"(?<=[:,]){assignment},|[:,]{assignment}(?![\w.,])")
    groups: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for agent, value in sweep.values.items():
        groups[pattern.sub("", agent)][agent] = value
    parts = [Sweep(name, sweep.option, values) for name, values in groups.items()]
    return parts if all(map(_has_several_values, parts)) else [sweep]


def _list_values(match: re.Match[str]) -> list[str]:
    if "/" in match["values"]:
        return match["values"].split("/")
    bounds = re.fullmatch(r"(-?\d{1,18})\.\.(-?\d{1,18})", match["values"])
    if not bounds or int(bounds[1]) > int(bounds[2]):
        raise InputError(
            f"{match[0]}: a range needs two integers in ascending order, as in 1..6; "
            "list other values with slashes, as in 0.5/1/2"
        )
    return list(map(str, range(int(bounds[1]), int(bounds[2]) + 1)[: MAX_SWEEP_SIZE + 1]))
