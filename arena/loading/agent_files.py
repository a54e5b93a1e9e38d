"""Collects the files that are an agent's own into its descriptor."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from ..errors import InputError
from ..utils.file_snapshot import MAX_FILE_BYTES, read_bytes
from .descriptor import Descriptor
from .importer import collect_sources
from .ownership import FilePolicy, get_real_path, is_inside_own_directory, list_own_directories
from .references import Reference, find_python_references, find_text_references

MAX_FILE_COUNT = 10_000
MAX_SCANNED_BYTES = 2**20
"""A program's file that is larger than this is data, in which no names are looked up."""


def list_private_paths(descriptors: Iterable[Descriptor]) -> list[str]:
    """The absolute main files, owned directories and originals of `descriptors`, which are private."""
    groups = ((*each.main_files, each.owned_directory, *each.submitted_paths) for each in descriptors)
    return sorted({path for group in groups for path in group if path})


def collect_own_files(descriptor: Descriptor, policy: FilePolicy) -> Descriptor:
    """`descriptor` with its data files, and without the modules that `policy` withholds."""
    if not descriptor.working_directory:
        return descriptor
    descriptor = withhold_files(descriptor, policy)
    collector = _DataCollector(descriptor, policy)
    collector.collect()
    paths = sorted(collector.paths)
    return msgspec.structs.replace(
        descriptor,
        data_files={str(path): read_bytes(path, "file") for path in paths},
        executable_files=[str(path) for path in paths if path.stat().st_mode & 0o111],
        withheld_files=sorted({*descriptor.withheld_files, *map(str, collector.withheld_paths)}),
    )


def withhold_files(descriptor: Descriptor, policy: FilePolicy) -> Descriptor:
    """A copy of `descriptor` without the files that `policy` withholds, or itself if there are none."""
    if not descriptor.working_directory:
        return descriptor
    modules = [path for path in descriptor.files if path.lower().endswith(".py")]
    withheld = {
        path for path in (*modules, *descriptor.data_files) if policy.is_withheld(Path(path), descriptor)
    }
    if not withheld:
        return descriptor
    result = msgspec.structs.replace(
        descriptor,
        data_files={path: data for path, data in descriptor.data_files.items() if path not in withheld},
        executable_files=[path for path in descriptor.executable_files if path not in withheld],
        withheld_files=sorted({*descriptor.withheld_files, *withheld}),
    )
    with result.use_snapshot():  # A module that only a withheld one imports is dropped too.
        main_modules = [path for path in descriptor.main_files if path in modules]
        imported = {str(path) for main in main_modules for path, _ in collect_sources(main).values()}
    dropped = withheld | (set(modules) - imported)
    result.files = {path: data for path, data in descriptor.files.items() if path not in dropped}
    return result


def is_skipped(path: Path) -> bool:
    """Whether `path` is hidden, or is a bytecode cache, a virtual environment or a stored run."""
    if path.name.startswith(".") or path.name == "__pycache__" or (path / "pyvenv.cfg").is_file():
        return True
    if (manifest_path := path / "settings.json").is_file():
        with contextlib.suppress(OSError), manifest_path.open("rb") as file:
            return b'"format_version"' in file.read(100)
    return False


class _DataCollector:
    """Lists an agent's data files. It reads only source files, so that a limit is reported quickly."""

    def __init__(self, descriptor: Descriptor, policy: FilePolicy) -> None:
        self._descriptor, self._policy = descriptor, policy
        self._directories = list_own_directories(descriptor)
        self._sources = [Path(path) for path in descriptor.files]
        self._byte_count = sum(map(len, descriptor.files.values()))
        self._visited_directories: set[Path] = set()
        self._real_directories: dict[Path, Path | None] = {}
        """The real path of each directory that has been looked up; None if it is not own."""
        self.paths: set[Path] = set()
        self.withheld_paths: set[Path] = set()

    def collect(self) -> None:
        if self._descriptor.owned_directory:
            self._add_directory(Path(self._descriptor.owned_directory))
            return
        for path in map(Path, self._descriptor.main_files):
            if not self._policy.is_linked(path):
                (self._add_directory if path.is_dir() else self._add_file)(path)
        for source in self._sources:  # `_add_file` extends the list.
            if not (references := self._find_references(source)):
                continue
            bases = {source.parent, *self._directories}
            if self._descriptor.command:
                bases.add(Path(self._descriptor.working_directory))
            for reference in references:
                for base in bases:
                    for path in self._expand_reference(reference, base):
                        self._add_path(path)

    def _find_references(self, source: Path) -> set[Reference]:
        if source.suffix.lower() == ".py":
            references = find_python_references(
                self._descriptor.files.get(str(source)) or read_bytes(source, "file")
            )
            # As in ``Path(__file__).with_suffix(".npy")``.
            suffixes = [each.pattern for each in references if re.fullmatch(r"\.\w+", each.pattern)]
            return references | {Reference(source.stem + suffix) for suffix in suffixes}
        if not self._descriptor.command or source.stat().st_size > MAX_SCANNED_BYTES:
            return set()
        contents = read_bytes(source, "file")
        return set() if b"\0" in contents else find_text_references(contents)

    def _expand_reference(self, reference: Reference, base: Path) -> Iterator[Path]:
        path = Path(os.path.normpath(base / reference.pattern))
        if Path(reference.pattern).anchor or base.is_relative_to(path):
            return
        if path.is_file() or (reference.may_be_directory and path.is_dir()):
            yield path
        elif re.search(r"[*?[]", reference.pattern) and path.is_relative_to(base):
            yield from (match for match in base.glob(str(path.relative_to(base))) if match.is_file())

    def _add_path(self, path: Path) -> None:
        if path in self.paths or self._policy.is_linked(path):
            return
        if self._is_plain_file(path):
            self._add_file(path)
        elif self._is_own(path):
            if path.is_file():
                self._add_file(path)
            elif path.is_dir():
                self._add_directory(path)

    def _is_plain_file(self, path: Path) -> bool:
        """Whether `path` is a file that is own because its directory is. It is much faster than `_is_own`."""
        if (directory := path.parent) not in self._real_directories:
            self._real_directories[directory] = get_real_path(directory) if self._is_own(directory) else None
        real_directory = self._real_directories[directory]
        return (
            real_directory is not None
            and not path.name.startswith(".")
            and path.is_file(follow_symlinks=False)
            and not self._policy.may_be_claimed(real_directory / path.name)
        )

    def _is_own(self, path: Path) -> bool:
        if not self._is_visible(path):
            return False
        if self._policy.is_withheld(path, self._descriptor):
            self.withheld_paths.add(path)
            return False
        return is_inside_own_directory(path, self._descriptor) or self._policy.is_public(path)

    def _is_visible(self, path: Path) -> bool:
        """Whether `path` lies in an own directory, with no skipped component in it or in its target."""
        return any(
            path.is_relative_to(directory)
            and not _has_skipped_component(path, directory)
            and not _has_skipped_component(get_real_path(path), get_real_path(directory))
            for directory in self._directories
        )

    def _add_directory(self, directory: Path) -> None:
        is_cycle = get_real_path(directory) in map(get_real_path, directory.parents)
        if not is_cycle and directory not in self._visited_directories:
            self._visited_directories.add(directory)
            self._check_limits(directory)
            try:
                children = sorted(directory.iterdir())
            except OSError as error:
                raise InputError(f"cannot read directory {directory}: {error.strerror}") from None
            for child in children:
                self._add_path(child)

    def _add_file(self, path: Path) -> None:
        if str(path) not in self._descriptor.files:
            self.paths.add(path)
            self._sources.append(path)
            self._byte_count += path.stat().st_size
            self._check_limits(path)

    def _check_limits(self, path: Path) -> None:
        if self._byte_count > MAX_FILE_BYTES:
            excess = f"{MAX_FILE_BYTES >> 20} MB at {path}"
        elif max(len(self.paths), len(self._visited_directories)) > MAX_FILE_COUNT:
            excess = f"{MAX_FILE_COUNT:,} files in {path.parent}"
        else:
            return
        raise InputError(
            f"the files of {self._descriptor.name} pass the limit of {excess}; "
            "use --allow-read PATH to let agents read a path without a copy"
        )


def _has_skipped_component(path: Path, directory: Path) -> bool:
    depth = len(path.parts) - len(directory.parts) if path.is_relative_to(directory) else 0
    return any(map(is_skipped, [path, *path.parents][:depth]))
