"""The directories of an isolated agent: a copy of its files, and a temporary directory."""

import os
import tempfile
from pathlib import Path

from ..loading.descriptor import PICKLED, Descriptor
from ..utils.file_snapshot import get_mirrored_path


class Workspace:
    """The copy mirrors absolute paths beneath `files_directory`, so relative paths keep their meaning."""

    def __init__(self) -> None:
        root = Path(tempfile.gettempdir())
        self.files_directory, self.temporary_directory = root / "files", root / "tmp"
        self.files_directory.mkdir()
        self.temporary_directory.mkdir()

    def get_copy(self, path: str | Path) -> Path:
        return get_mirrored_path(self.files_directory, path)

    def copy_files(self, descriptor: Descriptor, linked_paths: tuple[str, ...]) -> None:
        """Write the agent's snapshot, and link in `linked_paths`, which it may read where they are."""
        self.get_copy(descriptor.working_directory).mkdir(parents=True, exist_ok=True)
        for path, contents in (descriptor.files | descriptor.data_files).items():
            if path != PICKLED:
                copy = self.get_copy(path)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(contents)
                copy.chmod(0o700 if path in descriptor.executable_files else 0o600)
        if descriptor.command:  # Archives and uploads lose the execute permission.
            executable = self.get_copy(Path(descriptor.working_directory, descriptor.command[0]))
            if executable.is_file() and executable.resolve().is_relative_to(self.files_directory.resolve()):
                executable.chmod(0o700)
        for path in sorted(linked_paths):
            self._link_path(Path(path))

    def make_files_executable(self) -> None:
        """The sandbox ignores ``chmod``, which a linker uses on its output."""
        for parent, _, names in os.walk(self.files_directory):
            for file in (Path(parent, name) for name in names):
                if not file.is_symlink():
                    file.chmod(0o700)

    def resolve_command(self, descriptor: Descriptor) -> list[str]:
        """A program's command, with each path leading to the copy if there is one."""
        executable, *arguments = (
            str(self.get_copy(word)) if Path(word).is_absolute() and self.get_copy(word).exists() else word
            for word in descriptor.command
        )
        original = Path(descriptor.working_directory, executable)
        is_installed = Path(executable).name != executable and not self.get_copy(original).exists()
        return [str(original) if is_installed and original.exists() else executable, *arguments]

    def _link_path(self, path: Path) -> None:
        copy = self.get_copy(path)
        if not copy.exists(follow_symlinks=False):
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.symlink_to(path)
        elif copy.is_dir(follow_symlinks=False) and path.is_dir():
            for entry in path.iterdir():
                self._link_path(entry)
