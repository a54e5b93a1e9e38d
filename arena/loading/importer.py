"""Imports a user's file, and the sibling modules that it imports, as a private package.

Two users may each have a ``helpers.py``, and one may name a file ``random.py``, without a name collision.
Loading a file again re-executes it, which resets its globals and caches.
"""

import ast
import builtins
import contextlib
import linecache
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import decode_source, resolve_name
from pathlib import Path
from types import CodeType, ModuleType

from ..core.rng import derive_seed
from ..errors import ArenaError, InputError
from ..utils.file_snapshot import get_readable_path, is_file, read_bytes, resolve_path
from ..utils.stopwatch import stopwatch
from ..utils.tracebacks import wrap_user_errors

USER_PACKAGE_PREFIX = "_arena_user_"
RESERVED_MODULE_NAMES = sys.stdlib_module_names | {"arena", "numpy"}
"""A sibling file never shadows one of these."""

type SourceFile = tuple[Path, bytes]
"""An absolute path and the file's contents."""

_shared_modules: dict[SourceFile, ModuleType] = {}


def collect_sources(path: str | Path) -> dict[str, SourceFile]:
    """The file at `path`, then every sibling that it imports, by module name. No code is executed."""
    main_path, main_source = resolve_path(path), read_bytes(path, "file")
    sources = {main_path.stem.replace(".", "_"): (main_path, main_source)}
    queue = [("", main_source)]
    for package, source in queue:
        for name in list_imports(source, package):
            if name in sources or name.partition(".")[0] in RESERVED_MODULE_NAMES:
                continue
            base_path = main_path.parent.joinpath(*name.split("."))
            for file, parent_package in (
                (base_path / "__init__.py", name),
                (base_path.with_suffix(".py"), name.rpartition(".")[0]),
            ):
                if is_file(file) and name not in sources:
                    sibling_source = read_bytes(file, "file")
                    sources[name] = (file, sibling_source)
                    queue.append((parent_package, sibling_source))
    return sources


def parse_source(source: bytes) -> ast.Module | None:
    """The syntax tree of `source`, or None if it is not valid Python."""
    try:
        return ast.parse(source)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


@lru_cache(maxsize=256)
def list_imports(source: bytes, package: str) -> list[str]:
    """Every module that `source` may import, with its parents. Relative imports start from `package`."""
    if not (tree := parse_source(source)):
        return []  # The import itself reports the error.
    paths = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            paths += [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parents = package.split(".")
            base = parents[: len(parents) + 1 - node.level] if node.level else []
            module_path = [*filter(None, [*base, *(node.module or "").split(".")])]
            paths += [[*module_path, alias.name] for alias in node.names]
    return sorted({".".join(path[: end + 1]) for path in paths for end in range(len(path))})


class UserPackage(MetaPathFinder, Loader):
    """An importer for a file and its siblings, which it reads once, on construction."""

    def __init__(self, path: str | Path) -> None:
        self._sources = collect_sources(path)
        self._main_module = next(iter(self._sources))
        self._display_path = str(path)
        self._name = f"{USER_PACKAGE_PREFIX}{derive_seed(self._sources) % 2**64:x}"
        self._sibling_names = {name.partition(".")[0] for name in self._sources} - RESERVED_MODULE_NAMES
        self._loaded_modules: list[str] = []
        self._imported_names: set[str] = set()

    def compile_sources(self) -> None:
        """Do the part of `load` that executes none of the user's code, which reports any error."""
        for source_file in self._sources.values():
            with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                _compile_source(*source_file)

    def load(self) -> ModuleType:
        """Discard the modules from any earlier load, and import the main file."""
        if self not in sys.meta_path:
            self._install_finder()
        self._imported_names.clear()
        while self._loaded_modules:
            name = self._loaded_modules.pop()
            sys.modules.pop(name, None)
            if package := sys.modules.get(self._name):
                vars(package).pop(name.partition(".")[2], None)
        with wrap_user_errors(f"{self._display_path} cannot be imported"):
            return import_module(f"{self._name}.{self._main_module}")

    def find_spec(
        self, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        root, _, name = fullname.partition(".")
        if root != self._name:
            return None
        has_children = not name or any(other.startswith(f"{name}.") for other in self._sources)
        if name not in self._sources:
            return ModuleSpec(fullname, self, is_package=True) if has_children else None
        file, _ = self._sources[name]
        spec = ModuleSpec(
            fullname, self, origin=str(get_readable_path(file)), is_package=file.name == "__init__.py"
        )
        spec.has_location = True
        return spec

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ != self._name:
            self._loaded_modules.append(module.__name__)
        if source_file := self.get_source_file(module.__name__):
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
            exec(_compile_source(*source_file), vars(module))

    def get_source_file(self, fullname: str) -> SourceFile | None:
        return self._sources.get(fullname.partition(".")[2])

    def _install_finder(self) -> None:
        """Add this to `sys.meta_path`, replacing any other importer of the same sources."""
        for finder in list(sys.meta_path):
            if isinstance(finder, UserPackage) and finder._name == self._name:
                sys.meta_path.remove(finder)
        self._loaded_modules = [name for name in sys.modules if name.startswith(f"{self._name}.")]
        sys.modules.pop(self._name, None)
        sys.meta_path.insert(0, self)

    def _import(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """`__import__` for the package's modules: it resolves siblings inside the package."""
        top_level_name = name.partition(".")[0]
        is_sibling = level == 0 and top_level_name in self._sibling_names
        if is_sibling and name == top_level_name and self._sources.get(name) in _shared_modules:
            return _shared_modules[self._sources[name]]
        full_name = f"{self._name}.{name}" if is_sibling else name
        with self._time_import(full_name, fromlist or (), level, globals or {}):
            module = __import__(full_name, globals, locals, fromlist, level)
        return sys.modules[f"{self._name}.{top_level_name}"] if is_sibling and not fromlist else module

    def _time_import(
        self, name: str, fromlist: Sequence[str], level: int, scope: Mapping[str, object]
    ) -> contextlib.AbstractContextManager[None]:
        """Pause the stopwatch for a module's first import, but not if it is removed and imported again."""
        name = resolve_name("." * level + name, str(scope.get("__package__")))
        module_attributes = getattr(sys.modules.get(name), "__dict__", None)
        missing = (
            [name]
            if module_attributes is None
            else [f"{name}.{each}" for each in fromlist if each not in module_attributes]
        )
        if self._imported_names.issuperset(missing):
            return contextlib.nullcontext()
        self._imported_names.update(missing)
        return stopwatch.paused()


@lru_cache(maxsize=256)
def _compile_source(path: Path, source: bytes) -> CodeType:
    code = compile(source, path, "exec", dont_inherit=True)
    # Tracebacks quote the snapshot, since the file may have changed or be unreadable.
    linecache.cache[str(path)] = (
        len(source),
        None,
        decode_source(source).splitlines(keepends=True),
        str(path),
    )
    return code


def check_not_importing() -> None:
    """Refuse a run at the top level of a user's file: each of its processes would start another run."""
    if any(frame.f_code is UserPackage.exec_module.__code__ for frame, _ in traceback.walk_stack(None)):
        raise ArenaError('a run cannot start during an import; put it under `if __name__ == "__main__":`')


def register_shared_module(module: ModuleType) -> None:
    """Make every import of the same file return `module`, so that an agent and its game share classes."""
    loader = module.__loader__
    if isinstance(loader, UserPackage) and (source_file := loader.get_source_file(module.__name__)):
        _shared_modules[source_file] = module


def load_function(target: str, default_name: str) -> Callable[..., object]:
    """Import the function that `target` names as ``file.py::name``, or `default_name` from ``file.py``."""
    path, _, name = target.partition("::")
    function: object = getattr(UserPackage(path).load(), name or default_name, None)
    if not callable(function):
        raise InputError(f"{path} has no function {name or default_name}()")
    return function
