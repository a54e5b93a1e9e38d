from dataclasses import dataclass

import numpy as np

from arena.core.state_hash import are_states_equal, hash_state, to_hashable


def test_states_that_collide_under_weaker_hashes_get_distinct_keys():
    states = [
        (-1,),
        (-2,),
        (1,),
        (2**61,),
        (2**64 + 1,),
        ((1,), (2, 3)),
        ((1, 2), (3,)),
        ("a",),
        ("b",),
        (None,),
    ]
    assert len({hash_state(state) for state in states}) == len(states)


@dataclass(frozen=True)
class ArrayState:
    board: np.ndarray
    winner: int | None = None


def test_states_with_arrays_are_hashed_and_compared_by_value():
    state, same_state = ArrayState(np.zeros((2, 3), np.int8)), ArrayState(np.zeros((2, 3), np.int8))
    assert are_states_equal(state, same_state)
    assert hash_state(state) == hash_state(same_state)
    assert {to_hashable(state): 1}[to_hashable(same_state)] == 1
    for other in (ArrayState(state.board + 1), ArrayState(state.board.T), ArrayState(state.board, 0)):
        assert not are_states_equal(state, other)
        assert hash_state(state) != hash_state(other)
        assert to_hashable(state) != to_hashable(other)


def test_equal_numbers_of_different_types_have_one_key():
    assert hash_state((1, 0)) == hash_state((1.0, -0.0)) == hash_state((np.int8(1), np.False_))
    assert hash_state((1, 0)) != hash_state((1.5, 0))
