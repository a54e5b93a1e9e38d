"""The operators and methods of constant dicts."""
# mypy: disable-error-code="no-untyped-def, no-untyped-call"

import operator

from numba import extending, types

from .comparison import is_equal
from .decorators import compile_helper, overload, overload_method
from .sequence_emitter import Typed
from .sequence_types import MappingType
from .sequences import emit_iterator, lower, new_list

extending.make_attribute_wrapper(MappingType, "keys", "_keys")
extending.make_attribute_wrapper(MappingType, "values", "_values")
lower("getiter", MappingType)(
    lambda emitter, mapping: emit_iterator(
        emitter, Typed(emitter.builder.extract_value(mapping.value, 0), mapping.type.keys)
    )
)


@compile_helper
def _search_keys(mapping, key):
    for index, candidate in enumerate(mapping._keys):
        if is_equal(candidate, key):
            return index
    return -1


def _find_key(mapping, key):
    """Return the index of `key`, or -1."""


@overload(_find_key)
def _implement_find_key(mapping, key):
    def find_int(mapping, key):
        keys = mapping._keys
        index = key - keys[0]  # Consecutive keys need no search.
        return index if 0 <= index < len(keys) and keys[index] == key else _search_keys(mapping, key)

    return find_int if isinstance(key, types.Integer) and mapping.keys.dtype == types.int64 else _search_keys


@overload(operator.getitem)
def _get_value(items, index):
    def get_value(items, index):
        position = _find_key(items, index)
        if position < 0:
            raise KeyError("the key is not in the dict")
        return items._values[position]

    return get_value if isinstance(items, MappingType) else None


@overload(operator.contains)
def _contains(items, value):
    return (lambda items, value: _find_key(items, value) >= 0) if isinstance(items, MappingType) else None


@overload(len)
def _count_keys(mapping):
    return (lambda mapping: len(mapping._keys)) if isinstance(mapping, MappingType) else None


@overload_method(MappingType, "get")
def _get(mapping, key, default=None):
    def get(mapping, key, default=None):
        position = _find_key(mapping, key)
        return mapping._values[position] if position >= 0 else default

    return get


@overload_method(MappingType, "keys")
def _get_keys(mapping):
    return lambda mapping: mapping._keys


@overload_method(MappingType, "values")
def _get_values(mapping):
    return lambda mapping: mapping._values


@overload_method(MappingType, "items")
def _get_items(mapping):
    def get_items(mapping):
        items = new_list()
        for index, key in enumerate(mapping._keys):
            items.append((key, mapping._values[index]))
        return items

    return get_items
