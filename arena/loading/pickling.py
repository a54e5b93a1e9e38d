"""Pickles a function or object from a script or notebook by value, for other processes and machines."""

import builtins
import functools
import io
import sys
import sysconfig
from annotationlib import Format, ForwardRef, call_evaluate_function
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, TypeAliasType

import cloudpickle

from ..errors import InputError
from ..utils.introspection import LAZY_IMPORT, evaluate_annotations, get_used_globals, resolve_lazy_import

_STDLIB_DIRECTORY = sysconfig.get_path("stdlib")
_LRU_CACHE_TYPE = type(functools.cache(print))
_SENTINEL_TYPE: Any = getattr(builtins, "sentinel", ())  # New in Python 3.15.


def is_user_module(name: str) -> bool:
    """Whether a loaded module is user code, and not part of Python, Arena or an installed package."""
    file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
    return (
        isinstance(file, str) and name.partition(".")[0] not in ("arena", "__main__") and _is_user_file(file)
    )


@functools.cache
def _is_user_file(file: str) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)
    return file.endswith(".py") and not is_installed and not file.startswith(_STDLIB_DIRECTORY)


def _is_pickled_by_value(obj: object) -> bool:
    module_name = obj.__module__
    return (
        module_name not in sys.modules or module_name in ("__main__", __name__) or is_user_module(module_name)
    )


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Also pickles by value the objects whose qualified names resolve only in the script or notebook."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._visited_aliases: set[TypeAliasType] = set()

    def reducer_override(self, obj: object) -> object:
        if isinstance(obj, LAZY_IMPORT):
            return _identity, (resolve_lazy_import(obj),)
        if isinstance(obj, ForwardRef):  # It references all of its module's globals.
            return str, (obj.__forward_arg__,)
        if isinstance(obj, _LRU_CACHE_TYPE) and _is_pickled_by_value(obj):
            return _wrap_with_lru_cache, (obj.__wrapped__, obj.cache_parameters())
        if isinstance(obj, _SENTINEL_TYPE) and _is_pickled_by_value(obj):
            return _create_sentinel, (obj.__name__,)
        if isinstance(obj, TypeAliasType) and _is_pickled_by_value(obj):
            return _identity, (self._evaluate_alias(obj),)
        return super().reducer_override(obj)

    def _evaluate_alias(self, alias: TypeAliasType) -> object:
        if alias in self._visited_aliases:  # Pickle memoizes, so only a recursive alias is visited twice.
            return Any
        self._visited_aliases.add(alias)
        return call_evaluate_function(alias.evaluate_value, Format.FORWARDREF)

    def _dynamic_function_reduce(self, function: FunctionType) -> object:
        evaluate_annotations(function)
        function.__globals__.update(get_used_globals(function))
        return super()._dynamic_function_reduce(function)


def _identity(value: object) -> object:
    return value


def _create_sentinel(name: str) -> object:
    """The result belongs to this module, so `_is_pickled_by_value` lets it be pickled again."""
    return _SENTINEL_TYPE(name)


def _wrap_with_lru_cache(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)


def pickle_by_value(obj: object, name: str) -> bytes:
    """Pickle `obj`, which errors call `name`, with the user code that it references.

    Each unpickling therefore starts from the same state and needs none of the user's files.
    """
    module_count, registered_names = len(sys.modules), cloudpickle.list_registry_pickle_by_value()
    user_modules = [
        module
        for module_name, module in list(sys.modules.items())
        if is_user_module(module_name)
        and module.__name__ == module_name
        and module_name not in registered_names
    ]
    buffer = io.BytesIO()
    for module in user_modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        _Pickler(buffer).dump(obj)
    except Exception as error:
        raise InputError(f"{name} cannot be sent to another process ({error}); put it in a file") from error
    finally:
        for module in user_modules:
            cloudpickle.unregister_pickle_by_value(module)
    # A lazy import that was resolved during pickling may have loaded another user module.
    return buffer.getvalue() if len(sys.modules) == module_count else pickle_by_value(obj, name)
