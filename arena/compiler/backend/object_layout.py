"""Lays a Python object out as a struct, so that compiled code can receive it as a single pointer.

A recursive search then passes one word for its game, its tables and its counters, and nothing is
reference-counted. A scalar occupies one word; an array is stored as its address and its shape.
"""

import struct
from collections.abc import Iterator
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.datamodel import DataModelManager
from numba.extending import models, register_model

from ...core.buffer import Rows
from ...core.game import Game
from .buffer_type import BufferType
from .cache_key import get_digest, hash_layout, needs_compilation
from .constants import Constant, encode_constant, has_array, infer_constant_type
from .intrinsics import WORD
from .numba_compat.accessors import emit_array_view
from .plain_style import is_plain_module, is_plain_style, is_plain_style_enabled
from .sequence_emitter import SequenceEmitter
from .sequence_types import is_fixed_size
from .type_inference import infer_type
from .value_types import find_state_type, infer_state_type

OPTIONAL_INT = types.Optional(types.int64)
_SCALAR_FORMATS = {
    types.boolean: struct.Struct("?"),
    types.int64: struct.Struct("q"),
    types.float64: struct.Struct("d"),
}


class Field(NamedTuple):
    """The position of an attribute in a struct, in words, and its type."""

    offset: int
    type: types.Type
    is_constant: bool = False
    """Whether it is a container in the layout of `constants`."""


class ObjectType(types.Type):
    """The Numba type of an instance of `cls`, with its compilable `fields` and function-valued attributes.

    `state_type` is the type of the states of a game in the plain style, and otherwise None.
    """

    def __init__(
        self,
        cls: type,
        fields: dict[str, Field],
        functions: dict[str, FunctionType],
        state_type: types.Type | None = None,
    ) -> None:
        self.cls, self.fields, self.functions, self.state_type = cls, fields, functions, state_type
        function_digests = {name: get_digest(function) for name, function in functions.items()}
        layout = [get_digest(cls), fields, function_digests, state_type, is_plain_style_enabled()]
        super().__init__(f"{cls.__name__}_{hash_layout(layout)}")


@register_model(ObjectType)
class _PointerModel(models.PrimitiveModel):
    def __init__(self, manager: DataModelManager, object_type: ObjectType) -> None:
        super().__init__(manager, object_type, WORD.as_pointer())


class ObjectStruct:
    """An object's attributes as machine words. It keeps alive everything that they point to."""

    def __init__(self, instance: object, ancestor_ids: tuple[int, ...] = ()) -> None:
        self._references: list[object] = []
        ancestor_ids = (*ancestor_ids, id(instance))
        fields: dict[str, Field] = {}
        functions = {}
        words: list[int] = []
        state_type = None
        if isinstance(instance, Game) and instance.compiled and is_plain_style(instance.play.__module__):
            state_type = infer_state_type(instance)
        self.state_types: list[types.Type] = [] if state_type is None else [state_type]
        """The state type of each game in the plain style that the object refers to."""
        for name, value in _iterate_attributes(instance):
            if isinstance(value, FunctionType):
                functions[name] = value
                continue
            if isinstance(value, Rows):
                value = value.buffer
            constant_type = None
            if isinstance(value, Constant):
                constant_type, value = value.type, value.value
            elif is_plain_module(type(instance).__module__):
                constant_type = infer_constant_type(value)
            elif isinstance(value, tuple):
                constant_type = self._match_state_type(value)
            if constant_type is not None:
                fields[name] = Field(len(words), constant_type, is_constant=True)
                words += encode_constant(value, constant_type, self._store_words)
                continue
            is_object = needs_compilation(type(value)) and not isinstance(value, tuple | ObjectStruct)
            if is_object and id(value) not in ancestor_ids:
                value = ObjectStruct(value, ancestor_ids)
                self.state_types += value.state_types
            field_type = value.type if isinstance(value, ObjectStruct) else infer_type(value)
            if isinstance(value, memoryview) and type(instance).__module__.startswith("arena."):
                field_type = BufferType(np.asarray(value))
            if field_type is not None:
                fields[name] = Field(len(words), field_type)
                words += _encode_words(value)
                self._references.append(value)
        self._memory = np.array(words, np.int64)
        self.address: int = self._memory.ctypes.data
        self.type: ObjectType = ObjectType(type(instance), fields, functions, state_type)
        self._fields = fields

    def read_scalar(self, name: str) -> float | None:
        """Return the number in the field `name`, which compiled code may have assigned."""
        offset, field_type, _ = self._fields[name]
        if field_type == OPTIONAL_INT:
            return int(self._memory[offset + 1]) if self._memory[offset] else None
        value: float = _SCALAR_FORMATS[field_type].unpack_from(self._memory.data, 8 * offset)[0]
        return value

    def write_scalar(self, name: str, value: object) -> None:
        """Replace the number in the field `name` with one of the same type."""
        offset, field_type, _ = self._fields[name]
        if field_type == OPTIONAL_INT:
            self._memory[offset : offset + 2] = encode_constant(value, field_type, self._store_words)
        else:
            _SCALAR_FORMATS[field_type].pack_into(self._memory.data, 8 * offset, value)

    def _match_state_type(self, value: object) -> types.Type | None:
        """Return the type of a state with sequences, such as the initial state that an environment holds."""
        state_type = find_state_type(value, self.state_types)
        return (
            None if state_type is None or is_fixed_size(state_type) or has_array(state_type) else state_type
        )

    def _store_words(self, words: list[int]) -> int:
        array = np.array(words, np.int64)
        self._references.append(array)
        return int(array.ctypes.data)


def _iterate_attributes(instance: object) -> Iterator[tuple[str, object]]:
    yield from getattr(instance, "__dict__", {}).items()
    for cls in type(instance).__mro__:
        for name in vars(cls).get("__slots__", ()):
            yield name, getattr(instance, name, None)


def _encode_words(value: Any) -> list[int]:
    match value:
        case ObjectStruct():
            return [value.address]
        case tuple():
            return [word for item in value for word in _encode_words(item)]
        case np.ndarray() | memoryview():
            array = np.asarray(value)
            return [array.ctypes.data, *array.shape]
        case float() | np.floating():
            return [*struct.unpack("q", struct.pack("d", value))]
    return [int(value)]


def emit_load(
    context: BaseContext, builder: ir.IRBuilder, pointer: ir.Value, field: Field
) -> tuple[ir.Value, int]:
    """Emit a read of `field` from the struct at `pointer`. Return the value and the offset after it."""
    offset, value_type, is_constant = field
    if is_constant:
        return SequenceEmitter(context, builder).load(
            cgutils.gep(builder, pointer, offset), value_type
        ), offset
    if isinstance(value_type, types.BaseTuple):
        items = []
        for item_type in value_type:
            item, offset = emit_load(context, builder, pointer, Field(offset, item_type))
            items.append(item)
        return context.make_tuple(builder, value_type, items), offset
    if isinstance(value_type, types.Array):
        return _emit_array_load(context, builder, pointer, field), offset + 1 + value_type.ndim
    if isinstance(value_type, ObjectType):
        return builder.inttoptr(_emit_invariant_load(builder, pointer, offset), WORD.as_pointer()), offset + 1
    data = builder.load(_emit_scalar_address(context, builder, pointer, field))
    return context.data_model_manager[value_type].from_data(builder, data), offset + 1


def emit_store(
    context: BaseContext, builder: ir.IRBuilder, pointer: ir.Value, field: Field, value: ir.Value
) -> None:
    """Emit a write of the scalar `value` to `field` of the struct at `pointer`."""
    if field.type == OPTIONAL_INT:
        optional = context.make_helper(builder, OPTIONAL_INT, value=value)
        builder.store(builder.zext(optional.valid, WORD), cgutils.gep(builder, pointer, field.offset))
        builder.store(optional.data, cgutils.gep(builder, pointer, field.offset + 1))
    else:
        context.pack_value(builder, field.type, value, _emit_scalar_address(context, builder, pointer, field))


def _emit_scalar_address(
    context: BaseContext, builder: ir.IRBuilder, pointer: ir.Value, field: Field
) -> ir.Value:
    pointer_type = context.get_data_type(field.type).as_pointer()
    return builder.bitcast(cgutils.gep(builder, pointer, field.offset), pointer_type)


def _emit_invariant_load(builder: ir.IRBuilder, pointer: ir.Value, offset: int) -> ir.Value:
    """Emit a read of a word that compiled code cannot assign, so LLVM need not reload it after a store."""
    word = builder.load(cgutils.gep(builder, pointer, offset))
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word


def _emit_array_load(
    context: BaseContext, builder: ir.IRBuilder, pointer: ir.Value, field: Field
) -> ir.Value:
    offset, array_type, _ = field
    address, *shape = (
        _emit_invariant_load(builder, pointer, offset + index) for index in range(1 + array_type.ndim)
    )
    item_type = context.get_data_type(array_type.dtype)
    strides = [WORD(context.get_abi_sizeof(item_type))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.inttoptr(address, item_type.as_pointer())
    return emit_array_view(context, builder, array_type, data, shape, strides)
