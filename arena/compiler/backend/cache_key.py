"""Hashes every input of compiled code, so that an edit always invalidates the cache.

Numba checks one source file. This module traverses the live objects instead: bytecode, constants, defaults,
closures, and every global or module attribute that the code references.
"""

import dataclasses
import sys
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache
from hashlib import blake2b
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import llvmlite
import numba
import numpy as np
from numba import types
from numba.extending import is_jitted

from ...utils.introspection import get_used_globals, list_code_names, resolve_lazy_import
from ...utils.tracebacks import is_own_file
from .error_locations import register_source_file
from .numba_compat.accessors import describe_target

_PACKAGES_SUPPORTED_BY_NUMBA = sys.stdlib_module_names | {"numba", "numpy", "scipy"}


def compute_kernel_key(function: FunctionType, subject_type: types.Type, args_type: types.BaseTuple) -> str:
    """Return the cache key of ``function(subject, *args)``."""
    return hash_layout([_get_backend_digest(), get_digest(function), subject_type, args_type, str(args_type)])


def hash_layout(layout: object) -> str:
    """Hash nested containers of strings, numbers and Numba types."""
    return _hash_text(format_layout(layout))


def get_digest(root: type | FunctionType) -> str:
    """Return the hash of a function or class and everything that it references.

    Only Arena's own digests are memoized, because a notebook can reassign the globals of user code.
    """
    return _get_memoized_digest(root) if root.__module__.startswith("arena.") else _compute_digest(root)


def memoize_digests(module: ModuleType) -> None:
    """Compute the digests of the backend and of the functions and classes that an Arena `module` defines."""
    _get_backend_digest()
    for value in list(vars(module).values()):
        if isinstance(value, type | FunctionType) and value.__module__ == module.__name__:
            get_digest(value)


def needs_compilation(value: object) -> bool:
    """Whether `value` is a function, class or module that Numba does not already implement."""
    if not isinstance(value, FunctionType | type | ModuleType):
        return False
    module_name = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return str(module_name).partition(".")[0] not in _PACKAGES_SUPPORTED_BY_NUMBA


def unwrap_function(value: object) -> object:
    """Remove a ``lazy import``, ``@staticmethod`` or ``@njit`` wrapper from `value`, if it has one."""
    value = resolve_lazy_import(value)
    if isinstance(value, staticmethod):
        return value.__func__
    return value.py_func if is_jitted(value) else value  # type: ignore[attr-defined]


def _hash_text(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()


def format_layout(layout: object) -> str:
    """Like `str`, but with the field names of named tuples, which Numba's type names omit."""
    if isinstance(layout, dict):
        return format_layout(list(layout.items()))
    if isinstance(layout, list | tuple | types.BaseTuple):
        return f"{getattr(layout, 'fields', '')}({','.join(map(format_layout, layout))})"
    return str(layout)


@cache
def _get_backend_digest() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    environment = f"{numba.__version__} {llvmlite.__version__} {sys.version} {describe_target()}"
    return blake2b(sources + environment.encode()).hexdigest()


def _compute_digest(root: type | FunctionType) -> str:
    return _hash_text("\0".join(_iterate_tokens(root, [], {})))


_get_memoized_digest = cache(_compute_digest)


def _iterate_tokens(value: object, names: list[str], visited: dict[object, int]) -> Iterator[str]:
    """Serialize `value` depth first. `names` selects the attributes of a module to include."""
    value = unwrap_function(value)
    if needs_compilation(value):
        identity = (value, *names) if isinstance(value, ModuleType) else value
        if identity in visited:
            yield f"reference {visited[identity]}"
            return
        visited[identity] = len(visited)
    yield type(value).__name__
    if needs_compilation(value) and isinstance(value, FunctionType):
        names = list_code_names(value.__code__)
    for child in _list_children(value, names):
        if type(child) is str:
            yield child
        else:
            yield from _iterate_tokens(child, names, visited)
    yield "end"


def _describe_lines(code: CodeType) -> str:
    """Describe the locations that the errors of a user's `code` report."""
    if is_own_file(code.co_filename):
        return ""
    return f"{register_source_file(code.co_filename)} {code.co_name} {list(code.co_lines())}"


def _list_children(value: object, names: list[str]) -> Sequence[object]:
    match value:
        case FunctionType() if needs_compilation(value):
            closure_values = [cell.cell_contents for cell in value.__closure__ or ()]
            used_globals = get_used_globals(value).items()
            return [value.__code__, value.__defaults__, value.__kwdefaults__, *closure_values, *used_globals]
        case CodeType():
            return [
                value.co_code.hex(),
                value.co_consts,
                value.co_names,
                value.co_varnames,
                _describe_lines(value),
            ]
        case ModuleType() if needs_compilation(value):
            return [(name, vars(value)[name]) for name in names if name in vars(value)]
        case type() if needs_compilation(value):
            members = [item for item in vars(value).items() if not item[0].startswith("__")]
            members += [
                (name, (field.default, field.default_factory))
                for name, field in vars(value).get("__dataclass_fields__", {}).items()
            ]
            return [value.__name__, *value.__bases__, *members, getattr(value.__new__, "__defaults__", ())]
        case property():
            return [value.fget]
        case Enum():
            return [value.name, value.value]
        case tuple() | list():
            return [value._fields, *value] if hasattr(value, "_fields") else value
        case dict():
            return [*value.items()]
        case _ if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return [type(value), *(getattr(value, field.name, None) for field in dataclasses.fields(value))]
        case set() | frozenset():
            return sorted(map(repr, value))
        case memoryview():
            return [np.asarray(value)]
        case np.ndarray():
            return [str(value.dtype), value.shape, blake2b(value.tobytes()).hexdigest()]
        case None | Number() | str() | bytes() | range() | slice() | np.generic() | np.dtype():
            return [repr(value)]
        case _:
            return [str(getattr(value, "__module__", "")), str(getattr(value, "__name__", ""))]
