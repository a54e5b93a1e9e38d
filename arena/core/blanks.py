"""Substitutes a value for a blank of a masked state, so that the rules can play a card of a hidden hand."""

import copy
import dataclasses
from collections.abc import Iterator
from typing import cast

BLANK = -1
"""The number that, like None, conventionally stands for a hidden value."""


def iterate_substitutions[State](masked_state: State, value: int) -> Iterator[State]:
    """For each tuple in `masked_state` that has a blank, yield a copy with `value` in its first blank."""
    parts = _get_parts(masked_state)
    if type(masked_state) is tuple:
        blank_indices = (index for index, part in parts.items() if part is None or _is_int(part, BLANK))
        if (blank_index := next(blank_indices, None)) is not None:
            yield _replace_part(masked_state, blank_index, value)
    for key, part in parts.items():
        for substituted_part in iterate_substitutions(part, value):
            yield _replace_part(masked_state, key, substituted_part)


def count_occurrences(state: object, value: int) -> int:
    """Count the ints in `state`, at any depth, that equal `value`."""
    return _is_int(state, value) + sum(count_occurrences(part, value) for part in _get_parts(state).values())


def _is_int(part: object, value: int) -> bool:
    return type(part) is int and part == value


def _get_parts(state: object) -> dict[int | str, object]:
    """Return the items of a tuple by index, or the fields of a dataclass by name."""
    if isinstance(state, tuple):
        return dict(enumerate(state))
    if dataclasses.is_dataclass(state):
        return {field.name: getattr(state, field.name) for field in dataclasses.fields(state)}
    return {}


def _replace_part[State](state: State, key: int | str, part: object) -> State:
    if isinstance(key, str):
        state = copy.copy(state)
        object.__setattr__(state, key, part)
        return state
    items = list(cast("tuple[object, ...]", state))
    items[key] = part
    return cast("State", getattr(state, "_make", tuple)(items))
