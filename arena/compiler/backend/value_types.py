"""Infers one Numba type for several Python values: the states of a game, or the items of a constant."""

import dataclasses
import weakref
from annotationlib import Format, get_annotations
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import NoneType
from typing import Any, Union, get_args, get_origin

import numpy as np
from numba import from_dtype, types

from ...core.game import Game
from ...core.playout import iterate_playout
from ..snapshot import Snapshot, take_kernel_snapshot
from .sequence_types import MappingType, ViewType, can_hold
from .type_inference import canonicalize, get_record_fields, infer_type

MAX_FIXED_LENGTH = 4
"""A tuple of numbers up to this length, such as a point, is held in registers if its length is constant."""
SAMPLE_PLAYOUT_COUNT = 4
MAX_PLAYOUT_STATES = 150

_SCALAR_TYPES = (types.boolean, types.int64, types.float64)

_state_types: dict[int, tuple[Snapshot, types.Type | None]] = {}
"""By the `id` of each live game."""


class _UnsupportedValueError(Exception):
    """No Numba type holds all the values."""


def infer_common_type(values: Sequence[object], is_constant: bool = False) -> types.Type | None:
    """Return the type that holds all of `values`, or None. Only a constant may have lists, sets and dicts."""
    try:
        return _infer(values, None, is_constant)
    except _UnsupportedValueError, RecursionError:
        return None


def infer_state_type[State](game: Game[State]) -> types.Type | None:
    """Return the type of the states of `game`, from their annotations and from random playouts."""
    if id(game) not in _state_types or _state_types[id(game)][0].find_change():
        states = [game.initial()]
        for seed in range(SAMPLE_PLAYOUT_COUNT):
            with suppress(Exception):  # A faulty rule is reported when a game or a search reaches it.
                for state in iterate_playout(game, states[0], seed, MAX_PLAYOUT_STATES):
                    states.append(state)
                    if game.hides_information:
                        states += [game.mask_state(state, seat) for seat in range(game.seats)]
        state_type = infer_common_type(states) or infer_common_type(states[:1])
        _state_types[id(game)] = take_kernel_snapshot(game), state_type
        weakref.finalize(game, _state_types.pop, id(game), None)
    return _state_types[id(game)][1]


def find_state_type(value: object, state_types: Sequence[types.Type]) -> types.Type | None:
    """Return the first of `state_types` that can hold `value`, unless `value` is a number."""
    if not state_types or isinstance(value, int | float):
        return None
    return next((each for each in state_types if _has_structure(value, each)), None)


def _has_structure(value: object, numba_type: types.Type) -> bool:
    if isinstance(numba_type, types.BaseNamedTuple):
        return get_record_fields(type(value)) == tuple(numba_type.fields)
    if isinstance(numba_type, types.Array):
        return isinstance(value, np.ndarray) and value.dtype == str(numba_type.dtype)
    if isinstance(numba_type, types.Optional):
        return value is None or _has_structure(value, numba_type.type)
    if not isinstance(numba_type, types.BaseTuple | ViewType):
        return (value_type := infer_type(value)) is not None and can_hold(numba_type, value_type)
    if type(value) is not tuple:
        return False
    item_types = [numba_type.dtype] * len(value) if isinstance(numba_type, ViewType) else [*numba_type]
    return len(value) == len(item_types) and all(map(_has_structure, value, item_types, strict=True))


def _infer(values: Sequence[Any], annotation: object, is_constant: bool) -> types.Type:
    annotation = getattr(annotation, "__value__", annotation)
    options = get_args(annotation) if get_origin(annotation) is Union else (annotation,)
    if NoneType in options or any(value is None for value in values):
        annotation = next(option for option in (*options, None) if option is not NoneType)
        present_values = [value for value in values if value is not None]
        return types.Optional(_infer(present_values, annotation, is_constant))
    if not values:
        return _infer_from_annotation(annotation)
    classes, first = set(map(type, values)), values[0]
    if all(issubclass(cls, int | float | np.number | np.bool_) for cls in classes):
        examples = {type(value): value for value in values}.values() if len(classes) > 1 else ()
        scalar_types = {infer_type(value) for value in (min(values), max(values), *examples)}
        if None not in scalar_types:
            return max(scalar_types, key=_SCALAR_TYPES.index)
    elif len(classes) > 1:
        raise _UnsupportedValueError
    elif names := get_record_fields(type(first)):
        annotations = _get_field_annotations(type(first))
        columns = {name: [getattr(value, name) for value in values] for name in names}
        field_types = [_infer(columns[name], annotations.get(name), is_constant) for name in names]
        return types.BaseTuple.from_types(field_types, canonicalize(type(first)))
    elif isinstance(first, tuple):
        return _infer_tuple(values, annotation, is_constant)
    elif isinstance(first, np.ndarray):
        if first.dtype.kind in "biuf" and len({(value.dtype, value.ndim) for value in values}) == 1:
            return types.Array(from_dtype(first.dtype), first.ndim, "C")
    elif is_constant and isinstance(first, list | set | frozenset):
        return ViewType(_infer([item for value in values for item in value], None, True), type(first))
    elif is_constant and isinstance(first, dict) and all(values):
        keys = [key for value in values for key in value]
        items = [item for value in values for item in value.values()]
        return MappingType(_infer(keys, None, True), _infer(items, None, True))
    raise _UnsupportedValueError


def _infer_tuple(values: Sequence[tuple[object, ...]], annotation: object, is_constant: bool) -> types.Type:
    arguments = get_args(annotation) if get_origin(annotation) is tuple else ()
    is_variadic, length = ... in arguments, len(values[0])
    items = [item for value in values for item in value]
    fixed_type = None
    if length and not is_variadic and all(len(value) == length for value in values):
        is_scalar = not any(issubclass(cls, tuple) or cls is NoneType for cls in set(map(type, items)))
        if is_scalar and length > MAX_FIXED_LENGTH and len(arguments) != length:
            return ViewType(_infer(items, None, is_constant))
        item_annotations = arguments if len(arguments) == length else [None] * length
        columns = zip(zip(*values, strict=True), item_annotations, strict=True)
        fixed_type = types.Tuple([_infer(*column, is_constant) for column in columns])
        if (length <= MAX_FIXED_LENGTH and isinstance(fixed_type, types.UniTuple)) or len(
            arguments
        ) == length:
            return fixed_type
    try:
        return ViewType(_infer(items, arguments[0] if is_variadic else None, is_constant))
    except _UnsupportedValueError:
        if fixed_type is None:
            raise
        return fixed_type


def _infer_from_annotation(annotation: object) -> types.Type:
    """Return the type of a value that no sample has. Without a usable annotation it is an int."""
    if annotation is tuple or get_origin(annotation) is tuple:
        arguments = get_args(annotation)
        if arguments and ... not in arguments:
            return types.Tuple([_infer([], argument, False) for argument in arguments])
        return ViewType(_infer([], arguments[0] if arguments else None, False))
    return types.boolean if annotation is bool else types.float64 if annotation is float else types.int64


def _get_field_annotations(cls: type) -> dict[str, object]:
    try:
        annotations = get_annotations(cls, eval_str=True)
    except Exception:
        annotations = get_annotations(cls, format=Format.FORWARDREF)
    return annotations


def create_argument_converter(numba_type: types.Type) -> Callable[[Any], object] | None:
    """Return the function that prepares a Python value to be unboxed as `numba_type`, if one is needed.

    It converts dataclasses to tuples, and gives arrays the layout and dtype that compiled code assumes.
    """
    if isinstance(numba_type, types.Array):
        return lambda array: np.ascontiguousarray(array, str(numba_type.dtype))
    if isinstance(numba_type, types.Optional) and (convert := create_argument_converter(numba_type.type)):
        return lambda value: None if value is None else convert(value)
    if isinstance(numba_type, ViewType) and (convert_item := create_argument_converter(numba_type.dtype)):
        return lambda items: tuple(map(convert_item, items))
    if not isinstance(numba_type, types.BaseTuple):
        return None
    converters = [create_argument_converter(item_type) for item_type in numba_type]
    is_dataclass = hasattr(getattr(numba_type, "instance_class", None), "_dataclass")
    if not is_dataclass and not any(converters):
        return None

    def convert_tuple(value: Any) -> object:
        if dataclasses.is_dataclass(value):
            value = [getattr(value, name) for name in numba_type.fields]
        return tuple(each(item) if each else item for each, item in zip(converters, value, strict=True))

    return convert_tuple
