"""Seeded random numbers that are identical in interpreted and compiled code (SplitMix64).

A stream has no state: its n-th number is ``get_random_bits(seed, n)``, which can seed another stream.
"""

from hashlib import blake2b
from math import cos, log, sqrt, tau

from .primitives import shift_right, wrap

GOLDEN_GAMMA = wrap(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = wrap(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = wrap(0x94D049BB133111EB)


def mix64(bits: int) -> int:
    """Apply a bijection on 64 bits in which each input bit affects every output bit."""
    # The masks make each shift logical and ignore overflow, so interpreted code needs only one call.
    bits = (bits ^ bits >> 30 & 0x3_FFFF_FFFF) * _FIRST_MULTIPLIER
    bits = (bits ^ bits >> 27 & 0x1F_FFFF_FFFF) * _SECOND_MULTIPLIER
    return wrap(bits ^ bits >> 31 & 0x1_FFFF_FFFF)


def get_random_bits(seed: int, index: int) -> int:
    """Return the 64 random bits at `index` in the stream of `seed`."""
    return mix64(seed + (index + 1) * GOLDEN_GAMMA)


def to_bounded_int(bits: int, count: int) -> int:
    """Map random `bits` to an int from 0 to ``count - 1``. `count` must be less than 2**31."""
    return (shift_right(bits, 32) * count) >> 32


def to_uniform_float(bits: int) -> float:
    """Map random `bits` to a float in [0, 1)."""
    return shift_right(bits, 11) * 2.0**-53


def to_normal_float(bits: int) -> float:
    """Map random `bits` to a standard normal deviate (Box-Muller)."""
    return sqrt(-2 * log(1 - to_uniform_float(bits))) * cos(tau * to_uniform_float(mix64(bits)))


def derive_seed(*parts: object) -> int:
    """Hash the `repr` of `parts` to a seed that is the same in every process."""
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest(), signed=True)
