"""Lays out constant lists, dicts, sets and long tuples in the format of `sequence_emitter`."""

import struct
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.extending import typeof_impl

from .block_pool import WORD, WORD_POINTER
from .numba_compat.accessors import get_target_context
from .sequence_emitter import SequenceEmitter, count_item_words
from .sequence_types import MappingType, ViewType
from .type_inference import canonicalize, get_record_fields, infer_type
from .value_types import infer_common_type

MAX_FIXED_CONSTANT_LENGTH = 16

type Word = int | ir.Constant
type StoreWords = Callable[[list[Word]], Word]
"""Stores an array of words for as long as the kernel lives, and returns its address."""


class Constant:
    """Wraps a global value, so that Numba gives it `type`."""

    def __init__(self, value: object, numba_type: types.Type) -> None:
        self.value, self.type = value, numba_type


def infer_constant_type(value: object) -> types.Type | None:
    """Return the type of a container that needs the layout of this module, and otherwise None."""
    if isinstance(value, tuple):
        fixed_type = infer_type(value)
        is_ragged = isinstance(fixed_type, types.Tuple) and all(type(item) is tuple for item in value)
        if fixed_type is not None and not is_ragged and len(value) <= MAX_FIXED_CONSTANT_LENGTH:
            return None
    elif not isinstance(value, list | dict | set | frozenset) or not value:
        return None
    constant_type = infer_common_type([value], is_constant=True)
    return None if constant_type is None or has_array(constant_type) else constant_type


def wrap_constant(value: object) -> object:
    """Return what stands for the constant `value` in rewritten code."""
    if get_record_fields(type(value)) and not isinstance(value, tuple):
        fields = [getattr(value, name) for name in get_record_fields(type(value))]
        value = canonicalize(type(value))(*fields)
    constant_type = infer_constant_type(value)
    return Constant(value, constant_type) if constant_type is not None else canonicalize(value)


def has_array(numba_type: types.Type) -> bool:
    if isinstance(numba_type, types.BaseTuple):
        return any(map(has_array, numba_type))
    if isinstance(numba_type, MappingType):
        return has_array(numba_type.values)
    if isinstance(numba_type, ViewType | types.Optional):
        return has_array(numba_type.dtype if isinstance(numba_type, ViewType) else numba_type.type)
    return isinstance(numba_type, types.Array)


def encode_constant(value: Any, numba_type: types.Type, store_words: StoreWords) -> list[Word]:
    """Encode `value` as the words that `SequenceEmitter.load` reads. Its sequences have no `MemInfo`."""
    if isinstance(numba_type, types.Optional):
        if value is None:
            return [0] * count_item_words(get_target_context(), numba_type)
        return [1, *encode_constant(value, numba_type.type, store_words)]
    if isinstance(numba_type, ViewType):
        words = [word for item in value for word in encode_constant(item, numba_type.dtype, store_words)]
        return [0, store_words(words), len(value)]
    if isinstance(numba_type, MappingType):
        pairs = [(value.keys(), numba_type.keys), (value.values(), numba_type.values)]
    elif isinstance(numba_type, types.BaseTuple):
        items = value if isinstance(value, tuple) else [getattr(value, name) for name in numba_type.fields]
        pairs = [*zip(items, numba_type, strict=True)]
    else:
        return [*struct.unpack("q", struct.pack("d", value))] if numba_type == types.float64 else [int(value)]
    return [word for pair in pairs for word in encode_constant(*pair, store_words)]


@typeof_impl.register(Constant)
def _get_constant_type(constant: Constant, _: object) -> types.Type:
    return constant.type


def emit_constant(context: BaseContext, builder: ir.IRBuilder, constant: Constant) -> ir.Value:
    """Emit `constant` as read-only data of the module."""

    def store_array(words: list[Word]) -> ir.GlobalVariable:
        items = [WORD(word) if isinstance(word, int) else word for word in words]
        array = ir.Constant(ir.ArrayType(WORD, len(items)), items)
        return cgutils.global_constant(builder, "arena.constant", array)

    words = encode_constant(constant.value, constant.type, lambda words: store_array(words).ptrtoint(WORD))
    address = builder.bitcast(store_array(words), WORD_POINTER)
    return SequenceEmitter(context, builder).load(address, constant.type)
