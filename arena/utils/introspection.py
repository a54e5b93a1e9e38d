"""Inspects user functions, whose annotations and imports may be evaluated lazily."""

import inspect
import sys
import types
from annotationlib import Format, get_annotations
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

LAZY_IMPORT: Any = getattr(types, "LazyImportType", ())
"""The type of an unresolved ``lazy import``, for `isinstance`. Before Python 3.15 it matches nothing."""


def iterate_code_objects(code: types.CodeType) -> Iterator[types.CodeType]:
    """Yield `code`, and then the code of its nested functions, depth first."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from iterate_code_objects(constant)


def list_code_names(code: types.CodeType) -> list[str]:
    """List the global and attribute names that `code` and its nested functions reference."""
    return [name for each in iterate_code_objects(code) for name in each.co_names]


def get_used_globals(function: types.FunctionType) -> dict[str, object]:
    """Return the globals that `function` references, with lazy imports resolved."""
    names, namespace = list_code_names(function.__code__), function.__globals__
    for module_name in list(getattr(sys, "lazy_modules", ())):
        # Resolving only the package would leave its submodules unresolved.
        package, *path = module_name.split(".")
        if path and package in namespace and {package, *path} <= set(names):
            reduce(
                lambda module, name: getattr(module, name, None),
                path,
                resolve_lazy_import(namespace[package]),
            )
    return {name: resolve_lazy_import(namespace[name]) for name in names if name in namespace}


def resolve_lazy_import(value: object) -> object:
    """Return the target of a ``lazy import``, or any other `value` unchanged."""
    return value.resolve() if isinstance(value, LAZY_IMPORT) else value


def get_signature(function: Callable[..., object]) -> inspect.Signature:
    """Like `inspect.signature`, but an annotation may name an import that only type checkers make."""
    return inspect.signature(function, annotation_format=Format.FORWARDREF)


def evaluate_annotations(function: Callable[..., object]) -> None:
    """Evaluate annotations eagerly, so that libraries do not fail on names imported for type checking."""
    function.__annotations__ = get_annotations(function, format=Format.FORWARDREF)
