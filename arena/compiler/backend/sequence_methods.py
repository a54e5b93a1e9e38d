"""The operators and methods of sequences, written over the primitives in `sequences`."""
# mypy: disable-error-code="no-untyped-def, no-untyped-call"

import operator

from numba import types

from .comparison import is_equal, unwrap_optional
from .decorators import compile_helper, overload, overload_method
from .sequence_types import ListType, SequenceType, get_python_type
from .sequences import (
    allocate_tuple,
    build_empty_list,
    build_list,
    build_tuple,
    get_view,
    initialize_item,
    new_list,
    refine_list,
    remove_last,
)

MAX_REPEATED_LENGTH = 2**32


def _get_builder(items):
    return build_list if get_python_type(items) is list else build_tuple


# Operators.


@overload(operator.getitem)
def _get_slice(items, index):
    if not isinstance(index, types.SliceType):
        return None
    if isinstance(items, types.UniTuple):
        return lambda items, index: build_tuple((items,))[index]
    if not isinstance(items, SequenceType):
        return None
    build = _get_builder(items)

    def get_view_slice(items, index):
        start, stop, _ = index.indices(len(items))
        return get_view(items, start, max(stop - start, 0))

    def copy_slice(items, index):
        start, stop, _ = index.indices(len(items))
        return build_list((get_view(items, start, max(stop - start, 0)),))

    def copy_extended_slice(items, index):
        start, stop, step = index.indices(len(items))
        result = allocate_tuple(items, len(range(start, stop, step)))
        for offset in range(len(result)):
            initialize_item(result, offset, items[start + offset * step])
        return build((result,))

    if index.has_step:
        return copy_extended_slice
    return copy_slice if build is build_list else get_view_slice


@overload(operator.setitem)
def _set_slice(items, index, values):
    def set_slice(items, index, values):
        new_items = build_list((values,))
        start, stop, step = index.indices(len(items))
        if step == 1:
            new_items.extend(items[max(start, stop) :])
            while len(items) > start:
                remove_last(items)
            items.extend(new_items)
        elif len(new_items) != len(range(start, stop, step)):
            raise ValueError("an extended slice must be assigned a sequence of the same length")
        else:
            for offset, item in enumerate(new_items):
                items[start + offset * step] = item

    return set_slice if isinstance(items, ListType) and isinstance(index, types.SliceType) else None


@overload(operator.delitem)
def _delete_item(items, index):
    def delete_item(items, index):
        items.pop(index)

    return delete_item if isinstance(items, ListType) else None


def _are_concatenable(first, second):
    has_sequence = isinstance(first, SequenceType) or isinstance(second, SequenceType)
    return has_sequence and get_python_type(first) is get_python_type(second)


@overload(operator.add)
def _add(first, second):
    build = _get_builder(first)
    return (lambda first, second: build((first, second))) if _are_concatenable(first, second) else None


@overload(operator.iadd)
def _add_in_place(first, second):
    def extend(first, second):
        first.extend(collect_items(second))
        return first

    if isinstance(first, ListType):
        return extend
    if get_python_type(first) is tuple and _are_concatenable(first, second):
        return lambda first, second: build_tuple((first, second))
    return None


@overload(operator.mul)
def _repeat(first, second):
    if isinstance(first, types.Integer) and get_python_type(second):
        return lambda first, second: second * first
    if not get_python_type(first) or not isinstance(second, types.Integer | types.Boolean):
        return None
    build = _get_builder(first)

    def repeat(first, second):
        items = build_tuple((first,))
        length, count = len(items), max(int(second), 0)
        if length and count > MAX_REPEATED_LENGTH // length:
            raise MemoryError("the repeated sequence is too long")
        result = allocate_tuple(items, length * count)
        for index, item in enumerate(items):
            for repetition in range(count):
                initialize_item(result, repetition * length + index, item)
        return build((result,))

    return repeat


@overload(operator.contains)
def _contains(items, value):
    def contains(items, value):
        for item in items:
            if is_equal(item, value):
                return True
        return False

    return contains if isinstance(items, SequenceType) else None


@overload(operator.truth)
def _test_optional(value):
    if isinstance(value, types.Optional):
        return lambda value: value is not None and bool(unwrap_optional(value))
    return (lambda value: False) if isinstance(value, types.NoneType) else None


# Methods of every sequence.


@overload_method(types.UniTuple, "count")
@overload_method(SequenceType, "count")
def _count(items, value):
    def count(items, value):
        match_count = 0
        for item in items:
            match_count += is_equal(item, value)
        return match_count

    return count


@overload_method(SequenceType, "index")
def _index(items, value, start=0):
    def index(items, value, start=0):
        for position in range(max(start + len(items), 0) if start < 0 else start, len(items)):
            if is_equal(items[position], value):
                return position
        raise ValueError("index(x): x is not in the sequence")

    return index


@overload_method(SequenceType, "copy")
def _copy(items):
    return (lambda items: build_list((items,))) if items.python_type is list else None


# Methods of lists.


@overload_method(ListType, "insert")
def _insert(items, index, value):
    def insert(items, index, value):
        length = len(items)
        target = max(index + length, 0) if index < 0 else min(index, length)
        items.append(value)
        for position in range(length, target, -1):
            items[position] = items[position - 1]
        items[target] = value

    return insert if refine_list(items, value) == items else None


@overload_method(ListType, "pop")
def _pop(items, index=-1):
    def pop(items, index=-1):
        item = items[index]
        for position in range(index + len(items) if index < 0 else index, len(items) - 1):
            items[position] = items[position + 1]
        remove_last(items)
        return item

    return pop


@overload_method(ListType, "remove")
def _remove(items, value):
    def remove(items, value):
        items.pop(items.index(value))

    return remove


@overload_method(ListType, "clear")
def _clear(items):
    def clear(items):
        while items:
            remove_last(items)

    return clear


@overload_method(ListType, "reverse")
def _reverse(items):
    def reverse(items):
        for index in range(len(items) // 2):
            mirror_index = len(items) - 1 - index
            items[index], items[mirror_index] = items[mirror_index], items[index]

    return reverse


@overload_method(ListType, "sort")
def _sort(items, reverse=False):
    def sort(items, reverse=False):
        items[:] = sort_by_keys(items, items, reverse)

    return sort


@overload_method(ListType, "_assign")
def _assign(items, values):
    def assign(items, values):
        items[:] = values

    return assign


# Functions that rewritten code calls.


@compile_helper
def sort_by_keys(items, keys, reverse):
    """Return `items` in the order of `keys`, by a stable merge sort."""
    length, width = len(items), 1
    order = build_empty_list(0)
    for index in range(length):
        order.append(index)
    merged = order.copy()
    while width < length:
        for start in range(0, length, 2 * width):
            middle, stop = min(start + width, length), min(start + 2 * width, length)
            left, right = start, middle
            for index in range(start, stop):
                if left < middle and right < stop:
                    left_key, right_key = keys[order[left]], keys[order[right]]
                    takes_right = left_key < right_key if reverse else right_key < left_key
                else:
                    takes_right = left == middle
                merged[index] = order[right if takes_right else left]
                left, right = left + (not takes_right), right + takes_right
        order, merged, width = merged, order, 2 * width
    result = build_empty_list(items)
    for index in order:
        result.append(items[index])
    return result


@compile_helper
def transpose(rows):
    """Return ``tuple(zip(*rows))``."""
    columns = new_list()
    column_count = len(rows[0]) if len(rows) else 0
    for row in rows:
        column_count = min(column_count, len(row))
    for index in range(column_count):
        column = allocate_tuple(rows[0], len(rows))
        for row_index, row in enumerate(rows):
            initialize_item(column, row_index, row[index])
        columns.append(column)
    return freeze_list(columns)


@compile_helper
def freeze_list(items):
    """Return ``tuple(items)`` without a copy, for a list that nothing else references."""
    return get_view(items, 0, len(items))


@compile_helper
def get_first_item(items):
    """Return the initial value of ``reduce(function, items)``."""
    if not items:
        raise TypeError("reduce() of empty iterable with no initial value")
    return items[0]


def repeat_item(item, count):
    """Return ``[item] * count``."""


@overload(repeat_item)
def _repeat_item(item, count):
    def repeat(item, count):
        if count > MAX_REPEATED_LENGTH:
            raise MemoryError("the repeated sequence is too long")
        items = new_list()
        for _ in range(count):
            items.append(item)
        return items

    return repeat if isinstance(count, types.Integer) else lambda item, count: build_list(((item,),)) * count


def reverse_items(items):
    """Return ``items[::-1]``."""


@overload(reverse_items)
def _reverse_items(items):
    def reverse(items):
        length = len(items)
        result = allocate_tuple(items, length)
        for index, item in enumerate(items):
            initialize_item(result, length - 1 - index, item)
        return build((result,))

    build = _get_builder(items)
    return reverse if isinstance(items, SequenceType | types.UniTuple) else lambda items: items[::-1]


def collect_items(iterable):
    """Return `iterable` if it is a sequence or a tuple, and otherwise a list of its items."""


def collect_unordered_items(iterable):
    """Like `collect_items`, for a caller that ignores their order, so that `iterable` may be a set."""


@overload(collect_items)
@overload(collect_unordered_items)
def _collect_items(iterable):
    def collect(iterable):
        items = new_list()
        for item in iterable:
            items.append(item)
        return items

    return (lambda iterable: iterable) if get_python_type(iterable) else collect
