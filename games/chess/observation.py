"""Encodes a state as planes of 0s and 1s."""

import numpy as np
from numpy.typing import NDArray

from arena.core.primitives import unpack_into

from .squares import ALL_SQUARES
from .state import BLACK, State, get_side

PLANE_COUNT = 18
_SQUARES = np.arange(64).reshape(8, 8)[::-1].copy()
"""The square of each cell, with rank 8 in row 0."""


def encode_planes(state: State, seat: int) -> NDArray[np.int8]:
    """Return the planes that `Chess.observe` describes."""
    position = state.position
    own, other = get_side(position, seat), get_side(position, 1 - seat)
    planes = np.empty((PLANE_COUNT, 8, 8), np.int8)
    rule_planes = (
        position.castling_rooks,
        position.en_passant,
        ALL_SQUARES if seat == BLACK else 0,
        ALL_SQUARES if seat == position.seat else 0,
        ALL_SQUARES if state.repetition_count else 0,
        ~(ALL_SQUARES << min(state.halfmove_clock // 2, 50)),
    )
    for index in range(0, 6, 2):
        first, second = position[index], position[index + 1]
        unpack_into(planes, index, _SQUARES, (first & own, second & own))
        unpack_into(planes, 6 + index, _SQUARES, (first & other, second & other))
        unpack_into(planes, 12 + index, _SQUARES, (rule_planes[index], rule_planes[index + 1]))
    return planes
