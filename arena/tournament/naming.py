"""Gives each game and agent of a run a unique name."""

from pathlib import Path

from ..errors import InputError
from ..loading.descriptor import Descriptor
from ..utils.text import escape_line


def assign_unique_names(descriptors: list[Descriptor], existing: list[Descriptor]) -> None:
    """Files that share a name get their directories as a prefix, and names that still collide get a number.

    Labels choose first and files last, so that no student's file can take the name of a teacher's entry.
    """
    paths_by_name: dict[str, set[Path]] = {}
    for descriptor in [*existing, *descriptors]:
        for name in (descriptor.name, _get_base_name(descriptor)):
            paths_by_name.setdefault(name, set()).add(_get_path(descriptor))
    for descriptor in descriptors:
        other_paths = paths_by_name.get(descriptor.name, set()) - {_get_path(descriptor)}
        if other_paths and _has_path(descriptor) and not descriptor.labelled:
            prefix = _find_distinct_suffix(_get_path(descriptor).parent, other_paths)
            descriptor.name = escape_line("/".join([*prefix, _get_base_name(descriptor)]))

    used_names = {descriptor.name for descriptor in existing}
    for descriptor in sorted(descriptors, key=lambda each: (not each.labelled, _has_path(each))):
        if descriptor.name in used_names and descriptor.labelled:
            raise InputError(f"the label {descriptor.name!r} is used twice")
        name, number = descriptor.name, 1
        while descriptor.name in used_names:
            number += 1
            descriptor.name = f"{name}#{number}"
        used_names.add(descriptor.name)


def _has_path(descriptor: Descriptor) -> bool:
    return descriptor.spec.is_file or bool(descriptor.owned_directory)


def _get_base_name(descriptor: Descriptor) -> str:
    name, colon, options = descriptor.name.partition(":")
    return name.rpartition("/")[2] + colon + options


def _get_path(descriptor: Descriptor) -> Path:
    return Path(descriptor.base_directory, descriptor.target)


def _find_distinct_suffix(directory: Path, other_files: set[Path]) -> tuple[str, ...]:
    """The fewest trailing components of `directory` that differ from every other file's directory."""
    parts = directory.parts
    for count in range(1, len(parts)):
        if all(other.parent.parts[-count:] != parts[-count:] for other in other_files):
            return parts[-count:]
    return parts[-1:]
