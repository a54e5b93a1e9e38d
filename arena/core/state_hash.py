"""Flattening and 64-bit hashing of states.

The built-in `hash` is unsuitable for a transposition table: -1 collides with -2 and bit 61 with bit 0,
and the hash of a string differs between processes.
"""

import dataclasses
import threading
from collections.abc import Hashable
from contextlib import suppress
from itertools import compress, starmap
from operator import is_not
from typing import cast

import numpy as np

from .buffer import Buffer
from .primitives import wrap
from .rng import GOLDEN_GAMMA

NONE_WORD = 0x4E4F4E45 << 32
"""The word that stands for None."""
MAX_WHOLE_FLOAT = 2**31
"""A smaller whole float has the word of the equal int, since compiled code may hold one as the other."""
_MAX_OBJECT_IDS = 200_000


class _ObjectIdTable(threading.local):
    """Assigns sequential ids to distinct objects, which is collision-free and deterministic."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.ids: dict[Hashable, int] = {}
        self.last_id = 0x5EED << 48

    def get_id(self, value: Hashable) -> int:
        object_id = self.ids.get(value)
        if object_id is None:
            if len(self.ids) >= _MAX_OBJECT_IDS:
                self.ids.clear()  # Ids are never reused, so eviction only costs transposition table hits.
            object_id = self.ids[value] = self.last_id = self.last_id + 1
        return object_id


_object_ids = _ObjectIdTable()


def reset_object_ids() -> None:
    """Reset the ids before a search, so that its keys do not depend on earlier searches."""
    _object_ids.reset()


def _get_fields(state: object) -> object:
    """Return the tuple of the fields that a dataclass compares, or any other `state` unchanged."""
    if not hasattr(type(state), "__dataclass_fields__"):
        return state
    return tuple(getattr(state, field.name) for field in dataclasses.fields(state) if field.compare)  # type: ignore[arg-type]


def to_hashable(state: object) -> Hashable:
    """Return a stand-in for `state` that can be hashed and compared with ``==``, even if it holds arrays.

    Raises:
        TypeError: If `state` holds another unhashable object, such as a list.
    """
    if isinstance(state, np.ndarray):
        return state.shape, tuple(state.ravel().tolist())
    is_frozen_dataclass = getattr(getattr(state, "__dataclass_params__", None), "frozen", False)
    fields = _get_fields(state) if is_frozen_dataclass else state
    try:
        hash(fields)
    except TypeError:
        if not isinstance(fields, tuple):
            raise
        return tuple(map(to_hashable, fields))
    return fields


def are_states_equal(first: object, second: object) -> bool:
    """Like ``first == second``, but an array equals another if their shapes and items are equal."""
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return np.array_equal(first, second)  # type: ignore[arg-type]
    if type(first) is type(second):
        first, second = _get_fields(first), _get_fields(second)
    if isinstance(first, tuple) and isinstance(second, tuple):
        with suppress(TypeError):  # A tuple that can be hashed holds no array, and `==` is faster.
            if hash(first) == hash(second) and first == second:
                return True
        first, second = first[::-1], second[::-1]  # Records of moves differ at their ends.
        distinct_pairs = compress(zip(first, second, strict=False), map(is_not, first, second, strict=False))
        return len(first) == len(second) and all(starmap(are_states_equal, distinct_pairs))
    return bool(first == second)


def flatten_state(state: object) -> list[int]:
    """Encode `state` as 64-bit words.

    A nested tuple or dataclass ends with its length, and an array with its shape. Any other object that is
    not a number or None becomes an id.
    """
    if isinstance(state, int) and -(2**63) <= state < 2**63:
        return [state]
    if not isinstance(state, tuple):
        return _flatten_object(state)
    words = []
    for item in state:
        if type(item) is int and -(2**63) <= item < 2**63:
            words.append(item)
        elif isinstance(item, tuple) or isinstance(item := _get_fields(item), tuple):
            words += flatten_state(item)
            words.append(len(item))
        else:
            words += flatten_state(item)
    return words


def _flatten_object(state: object) -> list[int]:
    match state:
        case None:
            return [NONE_WORD]
        case float() | np.floating():
            is_small_int = abs(float(state)) < MAX_WHOLE_FLOAT and state == int(state)
            return [int(state) if is_small_int else int(np.float64(state).view(np.int64))]
        case np.integer() | np.bool_():
            return [wrap(int(state))]
        case np.ndarray():
            items = state.astype(np.int64) if state.dtype.kind in "biu" else state
            return [*flatten_state(tuple(items.ravel().tolist())), *state.shape]
    fields = _get_fields(state)
    return flatten_state(fields) if isinstance(fields, tuple) else [_object_ids.get_id(state)]


def unflatten_state[State](template: State, rows: Buffer[int], index: int) -> State:
    """Invert `flatten_state` for ``rows[index]``. `template` is an all-numeric state of the same type."""
    words = iter(np.asarray(rows)[index])

    def decode_value(example: object) -> object:
        if not isinstance(example, tuple):
            word = next(words)
            if isinstance(example, float):
                return float(word if abs(int(word)) < MAX_WHOLE_FLOAT else word.view(np.float64))
            return cast("type[int]", type(example))(word)
        items = []
        for item in example:
            items.append(decode_value(item))
            if isinstance(item, tuple):
                next(words)
        return getattr(type(example), "_make", tuple)(items)

    return cast("State", decode_value(template))


def hash_state(state: object) -> int:
    """Hash `state` to 64 bits. Two different states collide with a probability of about 2**-64."""
    # `shift_right` is inlined, because an interpreted search would pay for the calls at every node.
    key = GOLDEN_GAMMA
    for word in flatten_state(state):
        key = (key ^ word) * GOLDEN_GAMMA
        key = wrap((key ^ key >> 32 & 0xFFFF_FFFF) * GOLDEN_GAMMA)
        key ^= key >> 29 & 0x7_FFFF_FFFF
    return key
