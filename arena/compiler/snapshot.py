"""Detects changes to the values that a kernel copied when it was bound. This module does not import Numba."""

import sys
from collections import deque
from collections.abc import Callable, Mapping
from copy import copy
from enum import IntEnum
from functools import cached_property, partial
from operator import call
from types import FunctionType, MemberDescriptorType, ModuleType

import numpy as np

from ..core.game import Game
from ..utils.introspection import get_used_globals, list_code_names

MAX_COMPARED_ARRAY_BYTES = 2**16
"""The items of a larger array are not compared, which would slow down every decision."""

_LIBRARY_PACKAGES = sys.stdlib_module_names | {"arena"}
_MISSING = object()


class Scope(IntEnum):
    """What a `Snapshot` covers. Each scope includes the previous ones."""

    ATTRIBUTES = 0
    """The object's own attributes."""
    CONTENTS = 1
    """The attributes of a user's classes, and the contents of containers, arrays and a user's objects."""
    GLOBALS = 2
    """The globals and closure variables that a user's methods and functions read."""


class Snapshot:
    """The values that are reachable from `game` within `scope`. A filled `cached_property` is no change."""

    def __init__[State](self, game: Game[State], scope: Scope) -> None:
        self._scope = scope
        self._visited: dict[int, object] = {}
        # Parallel lists, so that one comparison in C covers each kind.
        self._containers: list[object] = []
        self._copies: list[object] = []
        self._container_paths: list[str] = []
        self._getters: list[Callable[[], object]] = []
        self._values: list[object] = []
        self._getter_paths: list[str] = []
        self._classes_by_namespace_id: dict[int, type] = {}
        self._add_value(game, "self")
        self._visited.clear()  # A snapshot must not keep its game alive.

    def find_change(self) -> str | None:
        """Return the expression of a value that has changed, such as ``self.size``, if there is one."""
        try:
            if self._containers == self._copies and (
                not self._getters or list(map(call, self._getters)) == self._values
            ):
                return None
        except ValueError:  # An array was replaced, and compares item by item.
            pass
        for getter, value, path in zip(self._getters, self._values, self._getter_paths, strict=True):
            if not _is_equal(getter(), value):
                return path
        for container, old, path in zip(self._containers, self._copies, self._container_paths, strict=True):
            cls = self._classes_by_namespace_id.get(id(container))
            if cls and isinstance(container, Mapping) and isinstance(old, dict):
                if name := _find_changed_attribute(cls, container, old):
                    return f"{path}.{name}"
            elif not _is_equal(container, old):
                return path
        return None

    def _add_container(self, container: object, container_copy: object, path: str) -> None:
        self._containers.append(container)
        self._copies.append(container_copy)
        self._container_paths.append(path)

    def _add_getter(self, getter: Callable[[], object], path: str) -> None:
        self._getters.append(getter)
        self._values.append(getter())
        self._getter_paths.append(path)
        self._add_value(self._values[-1], path)

    def _add_namespace(self, cls: type, namespace: Mapping[str, object], path: str) -> None:
        self._add_container(namespace, dict(namespace), path)
        self._classes_by_namespace_id[id(namespace)] = cls
        if self._scope >= Scope.CONTENTS and _is_user_module(cls.__module__):
            for name, value in list(namespace.items()):
                if not name.startswith("__"):
                    self._add_value(value, f"{path}.{name}")

    def _add_value(self, value: object, path: str) -> None:
        if isinstance(value, int | float | str) or id(value) in self._visited:
            return
        self._visited[id(value)] = value
        match value:
            case tuple() | list() | deque() | dict() | set() | bytearray():
                if not isinstance(value, tuple):
                    self._add_container(value, copy(value), path)
                for item in value.values() if isinstance(value, dict) else value:
                    self._add_value(item, path)
            case np.ndarray() if value.nbytes <= MAX_COMPARED_ARRAY_BYTES:
                self._add_getter(value.tobytes, path)
            case property():
                self._add_value(value.fget, path)
            case staticmethod():
                self._add_value(value.__func__, path)
            case FunctionType():
                if self._scope >= Scope.GLOBALS and _is_user_module(value.__module__):
                    self._add_function(value)
            case type():
                for cls in value.__mro__[1:]:
                    self._add_value(cls, cls.__name__)
                if _is_user_module(value.__module__) and not issubclass(value, tuple):
                    self._add_namespace(value, vars(value), value.__name__)
            case _ if isinstance(value, Game) or _is_user_module(type(value).__module__):
                self._add_object(value, path)

    def _add_object(self, instance: object, path: str) -> None:
        self._add_namespace(type(instance), getattr(instance, "__dict__", {}), path)
        if self._scope >= Scope.CONTENTS:
            self._add_value(type(instance), path)
            for cls in type(instance).__mro__[:-1]:
                for name, member in vars(cls).items():
                    if isinstance(member, MemberDescriptorType):
                        self._add_getter(partial(getattr, instance, name, None), f"{path}.{name}")

    def _add_function(self, function: FunctionType) -> None:
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            self._add_getter(partial(getattr, cell, "cell_contents"), name)
        names = list_code_names(function.__code__)
        for name, value in get_used_globals(function).items():
            self._add_global(function.__globals__, name)
            self._add_module_attributes(value, names)

    def _add_module_attributes(self, module: object, names: list[str]) -> None:
        if isinstance(module, ModuleType) and _is_user_module(module.__name__):
            for name in vars(module).keys() & names:
                self._add_global(vars(module), name)
                self._add_module_attributes(vars(module)[name], [other for other in names if other != name])

    def _add_global(self, namespace: dict[str, object], name: str) -> None:
        path = f"{namespace.get('__name__')}.{name}"
        if path not in self._getter_paths:
            self._add_getter(partial(namespace.get, name), path)


def take_kernel_snapshot[State](game: Game[State]) -> Snapshot:
    """Snapshot what the kernels of `game` depend on. Interpreted ones only size their buffers from it."""
    return Snapshot(game, Scope.GLOBALS if game.compiled else Scope.ATTRIBUTES)


def _is_user_module(name: str | None) -> bool:
    path = getattr(sys.modules.get(str(name)), "__dict__", {}).get("__file__") or ""
    return str(name).partition(".")[0] not in _LIBRARY_PACKAGES and "site-packages" not in path


def _is_equal(first: object, second: object) -> bool:
    try:
        return [first] == [second]  # A list compares its items by identity first.
    except ValueError:
        return False


def _find_changed_attribute(cls: type, namespace: Mapping[str, object], old: dict[str, object]) -> str | None:
    """Return the name of a changed attribute, and add to `old` the entries cached on first use."""
    for name in namespace.keys() - old.keys():
        if name.startswith("__") or isinstance(getattr(cls, name, None), cached_property):
            old[name] = namespace[name]
    names = (
        name
        for name in (*namespace, *old)
        if not _is_equal(namespace.get(name, _MISSING), old.get(name, _MISSING))
    )
    return next(names, None)
