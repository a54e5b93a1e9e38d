"""The Numba types of numbers, arrays and tuples of them, and casts between them. Every int is an int64."""

import dataclasses
from collections import namedtuple
from collections.abc import Callable, Sequence
from enum import Enum, EnumType
from types import FunctionType
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Signature

from ...utils.introspection import evaluate_annotations
from .cache_key import get_digest

type CodeGenerator = Callable[[BaseContext, ir.IRBuilder, Signature, Sequence[ir.Value]], ir.Value]
type TypedIntrinsic = tuple[Signature, CodeGenerator]
"""What the definition of an ``@intrinsic`` returns for the types of its arguments."""

_TUPLE_MEMBERS = ("_replace", "_asdict")

_canonical_classes: dict[str, type] = {}


def get_record_fields(cls: type) -> tuple[str, ...]:
    """Return the field names of a named tuple, or of a frozen dataclass that behaves like one, or else ()."""
    if not dataclasses.is_dataclass(cls):
        return getattr(cls, "_fields", ()) if issubclass(cls, tuple) else ()
    fields = dataclasses.fields(cls)
    is_plain = all(field.init and field.compare for field in fields) and not hasattr(cls, "__post_init__")
    is_frozen = vars(cls).get("__dataclass_params__") and vars(cls)["__dataclass_params__"].frozen
    return tuple(field.name for field in fields) if is_plain and is_frozen else ()


def _create_named_tuple(cls: type) -> type:
    """Create the named tuple that stands for the dataclass `cls` in compiled code."""
    named_tuple = namedtuple(cls.__name__, get_record_fields(cls))  # type: ignore[misc]
    named_tuple._dataclass = cls  # type: ignore[attr-defined]
    return named_tuple


def _describe_methods(cls: type) -> str:
    """Return a digest if the record `cls` defines methods or properties, which compiled code may call."""
    members = [
        value
        for base in cls.__mro__
        for name, value in vars(base).items()
        if name not in _TUPLE_MEMBERS and not name.startswith("__")
    ]
    return get_digest(cls) if any(isinstance(value, FunctionType | property) for value in members) else ""


def canonicalize(value: object) -> Any:
    """Replace each named tuple or enum class in `value` with the first equivalent class that was seen.

    Reloading a file creates new classes, but the functions that were compiled for the old ones are reused.
    """
    if isinstance(value, type) and dataclasses.is_dataclass(value) and get_record_fields(value):
        key = repr(["dataclass", value.__name__, get_record_fields(value), _describe_methods(value)])
        if key not in _canonical_classes:
            _canonical_classes[key] = _create_named_tuple(value)
        return _canonical_classes[key]
    if isinstance(value, type) and hasattr(value, "_field_defaults") and not hasattr(value, "_dataclass"):
        evaluate_annotations(value.__new__)  # Numba reads the constructor's signature.
        layout = [getattr(value, name) for name in ("__name__", "_fields", "_field_defaults")]
        return _canonical_classes.setdefault(repr([*layout, _describe_methods(value)]), value)
    if isinstance(value, EnumType):
        layout = [value.__name__, value.__bases__, value.__members__]
        return _canonical_classes.setdefault(repr(layout), value)
    if isinstance(value, Enum):
        return canonicalize(type(value))(value.value)
    if isinstance(value, tuple):
        return getattr(canonicalize(type(value)), "_make", tuple)(map(canonicalize, value))
    return value


def infer_type(value: object) -> types.Type | None:
    """Return the type of `value` in compiled code, or None if it is not supported."""
    match value:
        case bool() | np.bool_():
            return types.boolean
        case int() | np.integer():
            return types.int64 if -(2**63) <= value < 2**63 else None
        case float() | np.floating():
            return types.float64
        case np.ndarray() | memoryview():
            array = np.asarray(value)
            is_supported = array.dtype.kind in "biuf" and array.flags.c_contiguous
            return types.Array(from_dtype(array.dtype), array.ndim, "C") if is_supported else None
        case tuple():
            item_types = [infer_type(item) for item in value]
            if None not in item_types:
                return types.BaseTuple.from_types(item_types, canonicalize(type(value)))
    return None


def widen_type(numba_type: types.Type) -> types.Type:
    """Widen every integer type to int64, so that a state keeps one type and a recursion one signature."""
    numba_type = types.unliteral(numba_type)
    if isinstance(numba_type, types.BaseTuple):
        item_types = [widen_type(item_type) for item_type in numba_type]
        return types.BaseTuple.from_types(item_types, getattr(numba_type, "instance_class", tuple))
    if isinstance(numba_type, types.Optional):
        return types.Optional(widen_type(numba_type.type))
    return types.int64 if isinstance(numba_type, types.Integer) else numba_type


def emit_cast(
    context: BaseContext,
    builder: ir.IRBuilder,
    value: ir.Value,
    source_type: types.Type,
    target_type: types.Type,
) -> ir.Value:
    """Emit a cast. Unlike Numba's, it also converts between named tuples."""
    if source_type == target_type or not isinstance(source_type, types.BaseTuple):
        return context.cast(builder, value, source_type, target_type)
    items = zip(cgutils.unpack_tuple(builder, value, len(source_type)), source_type, target_type, strict=True)
    return context.make_tuple(builder, target_type, [emit_cast(context, builder, *item) for item in items])


def make_cast_intrinsic(source_type: types.Type, target_type: types.Type) -> TypedIntrinsic:
    """Return the signature and code generator of an intrinsic that only casts its argument."""
    return target_type(source_type), lambda context, builder, _, args: emit_cast(
        context, builder, args[0], source_type, target_type
    )
