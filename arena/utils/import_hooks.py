"""Defers work on a library until the program imports it."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType


def call_after_import(module_name: str, callback: Callable[[], None]) -> None:
    """Call `callback` as soon as the top-level module `module_name` has been imported, which may be now."""
    if module_name in sys.modules:
        callback()
    else:
        sys.meta_path.insert(0, _CallbackFinder(module_name, callback))


class _CallbackFinder:
    """Finds one module through the other finders, and makes its loader end by calling `callback`."""

    def __init__(self, module_name: str, callback: Callable[[], None]) -> None:
        self._module_name, self._callback, self._is_searching = module_name, callback, False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != self._module_name or self._is_searching:
            return None
        self._is_searching = True
        try:
            spec = find_spec(name)
        finally:
            self._is_searching = False
        if spec and spec.loader:
            execute_module = spec.loader.exec_module

            def execute_and_call(module: ModuleType) -> None:
                execute_module(module)
                if module.__name__ == name:  # A zip file's modules share one loader.
                    self._callback()

            spec.loader.exec_module = execute_and_call  # type: ignore[method-assign]
        return spec
