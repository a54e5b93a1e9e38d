"""The LLVM intrinsics agree with the Python functions that they replace."""

from hypothesis import given
from hypothesis import strategies as st

from arena.compiler.kernel import bind_kernel
from arena.core import primitives
from arena.core.rng import get_random_bits, to_bounded_int, to_uniform_float
from arena.core.state_hash import hash_state


def call_primitives(_, bits, count):
    return (
        primitives.wrap(bits * 0x1234567 << 9),
        primitives.shift_right(bits, count),
        primitives.popcount(bits),
        primitives.lowest_bit(bits | primitives.wrap(1 << 63)),
        primitives.lowest_bit(primitives.select_set_bit(bits | 1, count % primitives.popcount(bits | 1))),
        primitives.replaced((1, 2, 3), count % 3, bits),
        hash_state((bits, (count, True), -1)),
        get_random_bits(bits, count),
        to_bounded_int(bits, count),
        to_uniform_float(bits),
    )


@given(bits=st.integers(-(2**63), 2**63 - 1), count=st.integers(1, 63))
def test_compiled_and_interpreted_primitives_agree(bits, count):
    compiled = bind_kernel(call_primitives, object(), 0, 0, compiled=True)
    assert compiled(bits, count) == call_primitives(None, bits, count)


def test_cpu_without_pdep_makes_the_same_decision(run_python):
    script = "from arena import *; game = make_game('connect4')"
    script += "; print(make_agent('mcts').decide(game, game.initial()))"
    assert run_python("-c", script, NUMBA_CPU_NAME="generic") == run_python("-c", script)
