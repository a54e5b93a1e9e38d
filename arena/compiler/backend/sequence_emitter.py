"""Emits the LLVM IR that builds, reads and converts sequences.

Items are stored as whole words: a tuple as its items, an optional value as a flag and the value. A list is
a block that starts with a header. Its items follow the header until they outgrow the block.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext

from .block_pool import (
    DESTRUCTOR,
    SIZE,
    WORD,
    WORD_POINTER,
    emit_allocation_call,
    emit_block_data,
    emit_word_address,
)
from .cache_key import hash_layout
from .numba_compat.accessors import get_struct_value
from .sequence_types import MEMINFO, ListType, SequenceType, ViewType

# The words of a list's header. `CAPACITY` is in words, so it does not depend on the item type.
LENGTH, CAPACITY, ITEMS, ITEM_BLOCK = range(4)
HEADER_WORD_COUNT = 4
MIN_LIST_WORD_COUNT = 124


class Typed(NamedTuple):
    """An LLVM value and its Numba type."""

    value: ir.Value
    type: types.Type


def count_item_words(context: BaseContext, item_type: types.Type) -> int:
    """Return the number of words that an item of `item_type` occupies."""
    if isinstance(item_type, types.BaseTuple):
        return sum(count_item_words(context, each) for each in item_type)
    if isinstance(item_type, types.Optional):
        return 1 + count_item_words(context, item_type.type)
    if item_type == types.undefined:
        return 1
    return -(-int(context.get_abi_sizeof(context.get_data_type(item_type))) // 8)


class SequenceEmitter:
    """Emits at the position of `builder`. Loads return borrowed references, and the rest new ones."""

    def __init__(self, context: BaseContext, builder: ir.IRBuilder) -> None:
        self.context, self.builder = context, builder

    def raise_if(self, condition: ir.Value, error_class: type[Exception], message: str) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.context.call_conv.return_user_exc(self.builder, error_class, (message,))

    def retain(self, item: Typed) -> ir.Value:
        self.context.nrt.incref(self.builder, item.type, item.value)
        return item.value

    def release(self, item: Typed) -> None:
        self.context.nrt.decref(self.builder, item.type, item.value)

    def has_references(self, item_type: types.Type) -> bool:
        is_defined = item_type != types.undefined
        return is_defined and bool(self.context.data_model_manager[item_type].contains_nrt_meminfo())

    def unpack_tuple(self, items: Typed) -> list[Typed]:
        return [
            Typed(self.builder.extract_value(items.value, index), item_type)
            for index, item_type in enumerate(items.type)
        ]

    def unpack_optional(self, optional: Typed) -> tuple[ir.Value, Typed]:
        """Return whether `optional` has a value, and that value."""
        fields = self.context.make_helper(self.builder, optional.type, optional.value)
        return cgutils.as_bool_bit(self.builder, fields.valid), Typed(fields.data, optional.type.type)

    # Items.

    def load(self, address: ir.Value, item_type: types.Type) -> ir.Value:
        context, builder = self.context, self.builder
        if isinstance(item_type, types.BaseTuple):
            items = []
            for each in item_type:
                items.append(self.load(address, each))
                address = emit_word_address(builder, address, count_item_words(context, each))
            return context.make_tuple(builder, item_type, items)
        if isinstance(item_type, types.Optional):
            fields = context.make_helper(builder, item_type)
            fields.valid = builder.trunc(builder.load(address), cgutils.bool_t)
            fields.data = self.load(emit_word_address(builder, address, 1), item_type.type)
            return get_struct_value(fields)
        pointer = builder.bitcast(address, context.get_data_type(item_type).as_pointer())
        return context.unpack_value(builder, item_type, pointer)

    def store(self, address: ir.Value, item: Typed) -> None:
        context, builder = self.context, self.builder
        if isinstance(item.type, types.BaseTuple):
            for each in self.unpack_tuple(item):
                self.store(address, each)
                address = emit_word_address(builder, address, count_item_words(context, each.type))
        elif isinstance(item.type, types.Optional):
            has_value, value = self.unpack_optional(item)
            builder.store(builder.zext(has_value, WORD), address)
            self.store(emit_word_address(builder, address, 1), value)
        else:
            pointer = builder.bitcast(address, context.get_data_type(item.type).as_pointer())
            context.pack_value(builder, item.type, item.value, pointer)

    def count_words(self, length: ir.Value, item_type: types.Type) -> ir.Value:
        return self.builder.mul(length, WORD(count_item_words(self.context, item_type)))

    # Sequences.

    def get_header_field(self, items: Typed, field: int) -> ir.Value:
        return emit_word_address(self.builder, self.builder.extract_value(items.value, 1), field)

    def get_length(self, items: Typed) -> ir.Value:
        if isinstance(items.type, ListType):
            return self.builder.load(self.get_header_field(items, LENGTH))
        if isinstance(items.type, ViewType):
            return self.builder.extract_value(items.value, 2)
        return WORD(len(items.type))

    def get_address(self, items: Typed, index: ir.Value) -> ir.Value:
        """Emit the address of an item, without checking `index`."""
        builder = self.builder
        if isinstance(items.type, ListType):
            data = builder.inttoptr(builder.load(self.get_header_field(items, ITEMS)), WORD_POINTER)
        else:
            data = builder.extract_value(items.value, 1)
        return builder.gep(data, [self.count_words(index, items.type.dtype)], inbounds=True)

    def get_item(self, items: Typed, index: ir.Value) -> Typed:
        return Typed(self.load(self.get_address(items, index), items.type.dtype), items.type.dtype)

    def check_index(self, items: Typed, index: ir.Value) -> ir.Value:
        """Wrap a negative `index`, and raise `IndexError` if it is out of range."""
        builder, length = self.builder, self.get_length(items)
        result = cgutils.alloca_once_value(builder, index)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            wrapped_index = builder.add(index, length)
            message = f"{items.type.python_type.__name__} index out of range"
            self.raise_if(builder.icmp_unsigned(">=", wrapped_index, length), IndexError, message)
            builder.store(wrapped_index, result)
        return builder.load(result)

    def make_view(self, view_type: ViewType, block: ir.Value, data: ir.Value, length: ir.Value) -> ir.Value:
        view = self.context.make_helper(self.builder, view_type)
        view.meminfo, view.data, view.length = block, data, length
        return get_struct_value(view)

    def allocate(self, sequence_type: SequenceType, length: ir.Value) -> Typed:
        """Emit a sequence of `length` items, which the caller must initialize."""
        builder = self.builder
        word_count = self.count_words(length, sequence_type.dtype)
        if isinstance(sequence_type, ViewType):
            block = self._allocate_block(word_count)
            value = self.make_view(sequence_type, block, emit_block_data(builder, block), length)
            items = Typed(value, sequence_type)
            if self.has_references(sequence_type.dtype):
                builder.store(length, emit_word_address(builder, block, SIZE))
        else:
            is_short = builder.icmp_unsigned("<", word_count, WORD(MIN_LIST_WORD_COUNT))
            capacity = builder.select(is_short, WORD(MIN_LIST_WORD_COUNT), word_count)
            fields = self.context.make_helper(builder, sequence_type)
            fields.meminfo = self._allocate_block(builder.add(capacity, WORD(HEADER_WORD_COUNT)))
            fields.header = emit_block_data(builder, fields.meminfo)
            items = Typed(get_struct_value(fields), sequence_type)
            data = builder.ptrtoint(self.get_header_field(items, HEADER_WORD_COUNT), WORD)
            for field, word in {LENGTH: length, CAPACITY: capacity, ITEMS: data, ITEM_BLOCK: WORD(0)}.items():
                builder.store(word, self.get_header_field(items, field))
        if self.has_references(sequence_type.dtype):
            self._set_destructor(items)
        return items

    def append(self, items: Typed, item: Typed) -> None:
        builder, dtype, length = self.builder, items.type.dtype, self.get_length(items)
        value = self.convert(item, dtype)
        new_length = builder.add(length, WORD(1))
        word_count = self.count_words(new_length, dtype)
        capacity = builder.load(self.get_header_field(items, CAPACITY))
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", word_count, capacity)):
            new_capacity = builder.mul(word_count, WORD(4))
            block = self._allocate_block(new_capacity)
            data = emit_block_data(builder, block)
            self._copy_words(data, self.get_address(items, WORD(0)), self.count_words(length, dtype))
            self._release_item_block(builder.extract_value(items.value, 1))
            builder.store(new_capacity, self.get_header_field(items, CAPACITY))
            builder.store(builder.ptrtoint(data, WORD), self.get_header_field(items, ITEMS))
            builder.store(builder.ptrtoint(block, WORD), self.get_header_field(items, ITEM_BLOCK))
            self._set_destructor(items)
        if self.has_references(dtype):
            self._set_destructor(items)
        self.store(self.get_address(items, length), Typed(value, dtype))
        builder.store(new_length, self.get_header_field(items, LENGTH))

    def concatenate(self, parts: Sequence[Typed], result_type: SequenceType) -> ir.Value:
        """Emit a new sequence with the items of `parts`, which are sequences or fixed-length tuples."""
        builder, dtype = self.builder, result_type.dtype
        lengths = [self.get_length(part) for part in parts]
        result, offset = self.allocate(result_type, reduce(builder.add, lengths, WORD(0))), WORD(0)

        def store_item(index: ir.Value, item: Typed) -> None:
            address = self.get_address(result, builder.add(offset, index))
            self.store(address, Typed(self.convert(item, dtype), dtype))

        for part, length in zip(parts, lengths, strict=True):
            if isinstance(part.type, types.BaseTuple):
                for index, item in enumerate(self.unpack_tuple(part)):
                    store_item(WORD(index), item)
            elif part.type.dtype == dtype and not self.has_references(dtype):
                source = self.get_address(part, WORD(0))
                self._copy_words(self.get_address(result, offset), source, self.count_words(length, dtype))
            elif part.type.dtype != types.undefined:
                with cgutils.for_range(builder, length) as loop:
                    store_item(loop.index, self.get_item(part, loop.index))
            offset = builder.add(offset, length)
        return result.value

    def convert(self, source: Typed, target: types.Type) -> ir.Value:
        """Emit `source` as a value of type `target`. Unlike Numba's casts, a conversion may allocate."""
        context, builder = self.context, self.builder
        if source.type == target:
            return self.retain(source)
        if isinstance(target, types.Optional):
            return self._convert_to_optional(source, target)
        if isinstance(source.type, types.Optional):
            value = context.cast(builder, source.value, source.type, source.type.type)
            return self.convert(Typed(value, source.type.type), target)
        if isinstance(target, types.BaseTuple):
            items = zip(self._list_items(source, len(target)), target, strict=True)
            return context.make_tuple(builder, target, [self.convert(*pair) for pair in items])
        if isinstance(source.type, types.RangeType) and isinstance(target, SequenceType):
            return self._convert_range(source, target)
        if isinstance(target, SequenceType) and not isinstance(source.type, ListType):
            return self.concatenate([source], target)
        if isinstance(target, types.Array) and target.layout == "C" and source.type.layout != "C":
            return context.compile_internal(builder, _copy_array, target(source.type), [source.value])
        return self.retain(Typed(context.cast(builder, source.value, source.type, target), target))

    @contextmanager
    def iterate(self, items: Typed) -> Iterator[Typed]:
        """Emit a loop over a sequence, whose body is the body of the ``with`` statement."""
        with cgutils.for_range(self.builder, self.get_length(items)) as loop:
            yield self.get_item(items, loop.index)

    def _list_items(self, source: Typed, length: int) -> list[Typed]:
        if isinstance(source.type, types.BaseTuple):
            return self.unpack_tuple(source)
        self.raise_if(
            self.builder.icmp_signed("!=", self.get_length(source), WORD(length)),
            ValueError,
            f"a tuple that had {length} items in every sampled state changed its length; "
            "annotate its field as a tuple of any length, such as tuple[int, ...]",
        )
        return [self.get_item(source, WORD(index)) for index in range(length)]

    def _convert_range(self, source: Typed, target: SequenceType) -> ir.Value:
        context, builder = self.context, self.builder
        fields = context.make_helper(builder, source.type, source.value)
        start, step = (
            context.cast(builder, each, source.type.dtype, types.int64)
            for each in (fields.start, fields.step)
        )
        length = context.compile_internal(builder, _count_items, types.int64(source.type), [source.value])
        items = self.allocate(target, length)
        with cgutils.for_range(builder, length) as loop:
            number = Typed(builder.add(start, builder.mul(step, loop.index)), types.int64)
            item = Typed(self.convert(number, target.dtype), target.dtype)
            self.store(self.get_address(items, loop.index), item)
        return items.value

    def _convert_to_optional(self, source: Typed, target: types.Optional) -> ir.Value:
        context, builder = self.context, self.builder
        none = context.make_optional_none(builder, target.type)
        if source.type == types.none:
            return none
        if not isinstance(source.type, types.Optional):
            return context.make_optional_value(builder, target.type, self.convert(source, target.type))
        result = cgutils.alloca_once_value(builder, none)
        has_value, value = self.unpack_optional(source)
        with builder.if_then(has_value):
            builder.store(self._convert_to_optional(value, target), result)
        return builder.load(result)

    def _allocate_block(self, word_count: ir.Value) -> ir.Value:
        block = emit_allocation_call(self.builder, word_count)
        self.raise_if(cgutils.is_null(self.builder, block), MemoryError, "cannot allocate a sequence")
        return block

    def _copy_words(self, target: ir.Value, source: ir.Value, word_count: ir.Value) -> None:
        cgutils.raw_memcpy(self.builder, target, source, word_count, 8)

    def _release_item_block(self, header: ir.Value) -> None:
        address = self.builder.load(emit_word_address(self.builder, header, ITEM_BLOCK))
        self.release(Typed(self.builder.inttoptr(address, cgutils.voidptr_t), MEMINFO))

    def _set_destructor(self, items: Typed) -> None:
        builder = self.builder
        function_type = ir.FunctionType(ir.VoidType(), [WORD_POINTER, WORD, cgutils.voidptr_t])
        name = f"arena_destroy_{hash_layout(items.type)}"
        function = cgutils.get_or_insert_function(builder.module, function_type, name)
        if function.is_declaration:
            function.linkage = "internal"
            emitter = SequenceEmitter(self.context, ir.IRBuilder(function.append_basic_block()))
            emitter._emit_destructor(items.type, *function.args[:2])
        block = builder.extract_value(items.value, 0)
        builder.store(builder.ptrtoint(function, WORD), emit_word_address(builder, block, DESTRUCTOR))

    def _emit_destructor(self, sequence_type: SequenceType, data: ir.Value, length: ir.Value) -> None:
        fields = self.context.make_helper(self.builder, sequence_type)
        if isinstance(sequence_type, ListType):
            fields.header = data
        else:
            fields.data, fields.length = data, length
        if self.has_references(sequence_type.dtype):
            with self.iterate(Typed(get_struct_value(fields), sequence_type)) as item:
                self.release(item)
        if isinstance(sequence_type, ListType):
            self._release_item_block(data)
        self.builder.ret_void()


def _count_items(numbers: range) -> int:
    return len(numbers)


def _copy_array(array: np.ndarray) -> np.ndarray:
    return array.copy()
