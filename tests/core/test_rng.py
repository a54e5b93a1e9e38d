from arena.core.rng import get_random_bits


def test_stream_matches_the_splitmix64_reference_values():
    assert [get_random_bits(1234567, index) % 2**64 for index in range(2)] == [
        6457827717110365317,
        3203168211198807973,
    ]
