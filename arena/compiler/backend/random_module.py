"""The functions of `random` for compiled code. They draw from the module's own generator, as it would."""
# mypy: disable-error-code="no-untyped-def, no-untyped-call"

import random

from numba import types
from numba.extending import intrinsic

from .decorators import compile_helper
from .python_calls import emit_python_call


def _type_python_call(qualified_name, signature):
    return signature, lambda context, builder, _, args: emit_python_call(
        context, builder, qualified_name, args, signature.return_type
    )


@intrinsic
def _draw_float(_):
    return _type_python_call("random.random", types.float64())


@intrinsic
def _draw_bits(_, bit_count):
    return _type_python_call("random.getrandbits", types.int64(types.int64))


@compile_helper
def _draw_index(count):
    if count <= 0:
        raise ValueError("the range of random.randrange or random.randint is empty")
    bit_count = 1
    while count >> bit_count:
        bit_count += 1
    index = _draw_bits(bit_count)
    while index >= count:
        index = _draw_bits(bit_count)
    return index


@compile_helper
def _draw_from_range(start, stop=None):
    if stop is None:
        return _draw_index(start)
    return start + _draw_index(stop - start)


@compile_helper
def _draw_between(a, b):
    return a + _draw_index(b - a + 1)


@compile_helper
def _draw_uniform(a, b):
    return a + (b - a) * _draw_float()


@compile_helper
def _choose_item(seq):
    if len(seq) == 0:
        raise IndexError("cannot choose from an empty sequence")
    return seq[_draw_index(len(seq))]


@compile_helper
def _shuffle_items(x):
    for index in range(len(x) - 1, 0, -1):
        other_index = _draw_index(index + 1)
        x[index], x[other_index] = x[other_index], x[index]


REPLACEMENTS = {
    "_random_random": _draw_float,
    "_random_uniform": _draw_uniform,
    "_random_randrange": _draw_from_range,
    "_random_randint": _draw_between,
    "_random_choice": _choose_item,
    "_random_shuffle": _shuffle_items,
}
"""By the global name that rewritten code calls. Their parameters have the names of the originals."""


def find_replacement_name(function: object) -> str | None:
    """Return the key in `REPLACEMENTS` for `function`, if it is a supported function of `random`."""
    names = (name for name in REPLACEMENTS if getattr(random, name.removeprefix("_random_")) is function)
    return next(names, None)
