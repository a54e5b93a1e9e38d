"""What a sandboxed agent may access, and how to explain a denial."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ..compiler.cache_directories import get_shared_cache_directory
from ..process.libc import drop_capabilities
from ..process.sandbox import AccessRules, FileRule, create_read_rules, get_landlock_abi, list_prefixes
from ..process.syscall_filter import compile_filter, is_seccomp_available, load_filter
from ..utils.tracebacks import list_package_directories
from .settings import IsolationSettings
from .template_protocol import Purpose
from .workspace import Workspace

GAMES_PER_RULESET = 64
"""Each game adds a rule for its own ``/proc`` directory, so the rules are built again after this many."""
_SYSTEM_PATTERNS = """
    bin sbin lib lib64 usr/share usr/local/share usr/games usr/local/games nix/store
    etc/ld.so.* etc/localtime etc/timezone etc/locale.alias etc/os-release etc/mime.types etc/fonts
    etc/passwd etc/group etc/nsswitch.conf etc/ssl/openssl.cnf etc/java* etc/python* etc/matplotlibrc
    dev/zero dev/random dev/urandom proc/cpuinfo proc/meminfo proc/stat proc/cgroups proc/sys/vm
    sys/devices/system/cpu sys/devices/system/node sys/kernel/mm
"""
_NETWORK_PATTERNS = (
    "etc/hosts etc/resolv.conf etc/gai.conf etc/services etc/ssl/certs etc/pki/tls/certs etc/pki/ca-trust"
)
_PREFIX_ENTRIES = ("bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg")
"""The parts of an installation. The prefix itself may be a home or project directory."""
_INHERITED_VARIABLES = re.compile(
    r"PATH|LANG|LC_\w+|TZ|LD_LIBRARY_PATH|JAVA_HOME|PYENV_\w+|SYSTEMROOT|PYTHON\w+|NUMBA_\w+|OPENBLAS_\w+|\w+_NUM_THREADS"
)
DENIAL_HINTS = {
    "Operation not permitted|EPERM|gaierror|name resolution|EAI_AGAIN|UnknownHost": (
        "(sandbox: --allow-network allows the network, and --no-sandbox everything)"
    ),
    "Permission denied|EACCES": (
        "(sandbox: --allow-read PATH allows reading, and --no-sandbox writing outside TMPDIR)"
    ),
    "No such file|ENOENT|No module named '(?!arena)|Cannot find module": (
        "(sandbox: an agent has only the files that its source names; --allow-read PATH adds others)"
    ),
}
"""By a pattern for the messages that Python, C, Node.js and Java give for such a denial."""


def filter_environment() -> dict[str, str]:
    """The variables that a sandboxed agent inherits. Others may hold credentials."""
    inherited = {name: value for name, value in os.environ.items() if _INHERITED_VARIABLES.fullmatch(name)}
    return inherited | {"ARENA_CACHE_DIR": str(get_shared_cache_directory().parent)}


def explain_denial(details: str) -> str:
    """`details`, with the flag that lifts the restriction if they look like a denial by the sandbox."""
    hint = next((hint for pattern, hint in DENIAL_HINTS.items() if re.search(pattern, details)), None)
    return f"{details.rstrip()} {hint}" if hint else details


class Confinement:
    """The restrictions on a template process, and the tighter ones on each of its forks."""

    def __init__(
        self,
        settings: IsolationSettings,
        workspace: Workspace,
        cache_directory: str,
        words: list[str],
        source_paths: list[str],
    ) -> None:
        """`words` are those of a program's commands, among which may be installed tools that it needs.

        `source_paths` are the agent's own modules, whose originals Numba's cache reads.
        """
        self._settings, self._workspace = settings, workspace
        private_prefixes = list_prefixes(settings.private_paths)
        installed_paths = [
            path
            for path in _iterate_installed_paths(words, settings.allow_network)
            if not f"{path.resolve()}{os.sep}".startswith(private_prefixes)
        ]
        readable_paths = [
            *installed_paths,
            *map(Path, (*settings.allow_read, *source_paths)),
            get_shared_cache_directory(),
            Path(cache_directory),
        ]
        self._rules = [
            *create_read_rules([*readable_paths, workspace.files_directory], settings.private_paths),
            FileRule(os.devnull, "write"),
            FileRule(str(workspace.temporary_directory), "write"),
        ]
        self._extra_rules = {
            Purpose.GAME: [],
            Purpose.PREPARATION: [FileRule(cache_directory, "write")],
            Purpose.BUILD: [FileRule(str(workspace.files_directory), "write")],
        }
        self._has_landlock, self._game_count = get_landlock_abi() > 0, 0
        self._fork_rules: AccessRules | None = None
        self._filter = compile_filter(settings.allow_network) if is_seccomp_available() else None

    def confine_template(self) -> None:
        """The template runs none of the agent's code, but it imports libraries that the agent names."""
        extra_rules = [rule for rules in self._extra_rules.values() for rule in rules]
        if self._has_landlock:
            AccessRules(
                [*self._rules, *extra_rules, FileRule("/proc", "read")], self._settings.allow_network
            ).enforce()
        drop_capabilities()

    def prepare_fork(self, purpose: Purpose) -> None:
        """Consecutive games share their rules, which take milliseconds to build."""
        self._game_count = self._game_count + 1 if purpose is Purpose.GAME else 0
        if self._has_landlock and self._game_count % GAMES_PER_RULESET <= 1:
            if self._fork_rules:
                self._fork_rules.close()
            self._fork_rules = AccessRules(
                [*self._rules, *self._extra_rules[purpose]], self._settings.allow_network
            )

    def confine_fork(self) -> None:
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (self._settings.memory_megabytes * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if self._fork_rules:
            self._fork_rules.add_rule(FileRule("/proc/self", "read"))
            self._fork_rules.enforce()
        if self._filter:
            load_filter(self._filter)


def _iterate_installed_paths(words: list[str], allow_network: bool) -> Iterator[Path]:
    for pattern in f"{_SYSTEM_PATTERNS} {_NETWORK_PATTERNS * allow_network}".split():
        yield from Path("/").glob(pattern)
    yield from map(Path, [*list_package_directories(), *filter(None, sys.path)])
    yield from map(Path, filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)))
    prefixes = [Path("/usr"), Path("/usr/local"), Path(sys.prefix), Path(sys.base_prefix)]
    for executable in map(Path, filter(None, map(shutil.which, words))):
        if executable.name in words:  # It was found through ``PATH``, and may belong to no installation.
            yield executable.resolve()
        for directory in (executable.absolute().parent, executable.resolve().parent):
            if directory.name == "bin" and directory.with_name("lib").is_dir():
                prefixes.append(directory.parent)
            elif directory.name == "shims" and executable.name in words:  # A version manager, such as pyenv.
                yield directory.parent
    yield from (prefix / entry for prefix in prefixes for entry in _PREFIX_ENTRIES)
