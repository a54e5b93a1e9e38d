"""Ordinary Python over tuples and lists gives the same results compiled and interpreted."""
# ruff: noqa: RUF005 (concatenation is under test)

import dataclasses
import operator
from functools import reduce
from typing import NamedTuple

import numpy as np
import pytest

from arena.compiler.backend import entry_point
from arena.compiler.kernel import bind_kernel
from arena.core.primitives import replaced

STEPS = [(0, 1), (1, 0), (-1, 2)]
NEIGHBOURS = [[1], [0, 2], [1, 3, 0], []]
VALUES = {1: 100, 2: 150, -7: 3}
EXITS = {(0, 1): (1, 2, 3), (1, 0): (4,)}
CORNERS = {0, 2, 6, 8}
SQUARES = tuple(number * number for number in range(2000))


class Point(NamedTuple):
    x: int
    y: int | None = None

    @property
    def is_placed(self):
        return self.y is not None

    def shift(self, offset):
        return self._replace(x=self.x + offset)


@dataclasses.dataclass(frozen=True)
class Cursor:
    index: int
    visited: tuple = ()

    def advance(self):
        return dataclasses.replace(self, index=self.index + 1, visited=(*self.visited, self.index))


class Subject:
    weights = [3, 1, 2]

    def __init__(self):
        self.lines = [(0, 1, 2), (2, 3)]
        self.names = {4: 1.5}


@pytest.fixture(autouse=True)
def disable_fallback(monkeypatch):
    """Numba's own lists must not hide a failure of the rewritten code."""

    def fail():
        raise AssertionError("the rewritten code did not compile")

    monkeypatch.setattr(entry_point, "disable_plain_style", fail)


def use_tuples(_, size):
    cells = (0,) * size + (1, 2)
    changed = cells[:1] + (7,) + cells[2:]
    history = ()
    for cell in changed:
        history += (cell + 1,)
    first, second = changed[-2:]
    return (
        (changed, history, changed[::-1], changed[size:1], (*cells[1:], size), replaced(cells, 0, 9)),
        (cells.count(0), cells.index(2), 7 in changed, 5 not in changed, cells[-1], first - second),
        (cells == changed, cells[-2:] == (1, 2), cells[:0] or changed, not cells[:size], (3, 4, 5)[size:]),
    )


def use_lists(_, size):
    items, alias_source = [], [0] * size
    alias = items
    for number in range(100 * size):
        items.append(number % 7)
    items += [8, 9]
    items.extend(range(2))
    items.insert(1, 5)
    items.remove(9)
    last, first = items.pop(), items.pop(0)
    items[-1], items[0] = items[0], items[-1]
    items[1:2] = alias_source
    items.reverse()
    del items[0]
    rows = [[row * column for column in range(3)] for row in range(size)]
    for row in rows:
        row[0] += 1
    return alias, last, first, items[1:3] + [4], rows, alias_source or items, list(reversed(items[:4]))


def use_reductions(_, size):
    numbers = [number * 5 % 7 for number in range(size + 2)]
    return (
        (any(n > size for n in numbers), all(n < 6 for n in numbers if n), sum(n / 2 for n in numbers)),
        (sum(numbers), min(numbers), max(a * b for a in numbers for b in range(a + 1)), max(size, 2)),
        (max(numbers, key=lambda n: n % 3), min((n for n in numbers if n > 9), default=-1)),
        (next((n for n in numbers if n > 4), None), sorted(numbers, key=lambda n: n % 2, reverse=True)),
        tuple(zip(*[(n, n + size) for n in numbers], strict=True)),
        reduce(lambda total, n: total * size - n, numbers) + reduce(operator.xor, numbers, 9),
        (tuple(numbers[::-1] + [0] * (2 - size)), [size] * (size > 0), (size, 0.5)[::-1]),
        numbers[0] == numbers[1] - 5 == size - 3 != 1,
        np.array(numbers, np.int8).sum() + np.array([numbers, numbers])[1, 1],
    )


def iterate_neighbours(cell):
    yield from NEIGHBOURS[cell]
    if cell:
        yield cell


def use_constants(subject, size):
    return (
        (STEPS[size % 3], list(iterate_neighbours(size)), SQUARES[1999 - size], size in CORNERS),
        (VALUES[-7], VALUES.get(size, 0), size in VALUES, EXITS[STEPS[size % 2]]),
        [key * value for key, value in VALUES.items()],
        (subject.weights[size - 1], subject.lines[size % 2], subject.names[4]),
    )


def use_records(_, size):
    point, cursor = Point(size), Cursor(0)
    if size > 1:
        point = point._replace(y=size)
    for _ in range(size):
        cursor = cursor.advance()
    cells = [None if index % 2 else index for index in range(size + 1)]
    pair = (size, 0.5) if size else None
    path = cursor.visited if size else None
    return (
        (pair[1] if pair else -1, (path or ()) + (7,), not path),
        (point.shift(2).x, point.is_placed, point.y == 3, point.y != size, point == Point(1, None)),
        (cursor.index, cursor.visited, cells.count(None), bool(point.y), not point.y, point.y or -1),
    )


def use_nested_functions(_, size):
    limit, visited = size + 2, []
    is_inside = lambda cell: 0 <= cell < limit  # noqa: E731

    def visit(cell):
        if not is_inside(cell) or cell in visited:
            return 0
        visited.append(cell)
        return 1 + visit(cell + 1) + visit(cell - 1)

    count = visit(1)
    limit += 1
    first, *middle, last = visited
    cells = range(7, size, -2) if size else [cell for cell in range(9) if is_inside(cell)]
    return count, first, middle, last, tuple(cells)


@pytest.mark.parametrize(
    "function", [use_nested_functions, use_tuples, use_lists, use_reductions, use_constants, use_records]
)
def test_compiled_results_equal_the_interpreted_ones(function):
    kernel = bind_kernel(function, Subject(), 0, compiled=True)
    for size in (0, 1, 3):
        assert kernel(size) == function(Subject(), size)


def read_item(_, index):
    return tuple(range(3))[index]


def test_index_out_of_range_raises_and_a_negative_index_wraps():
    kernel = bind_kernel(read_item, object(), 0, compiled=True)
    assert (kernel(2), kernel(-3)) == (2, 0)
    for index in (3, -4):
        with pytest.raises(IndexError, match="tuple index out of range"):
            kernel(index)


def test_function_without_source_compiles_as_written():
    namespace = {}
    exec("def select(_, limit): return [(4, 5, 6)[n] for n in range(limit) if n != 1]", namespace)
    namespace["select"].__module__ = "console"
    kernel = bind_kernel(namespace["select"], object(), 0, compiled=True)
    assert kernel(3) == [4, 6]
    with pytest.raises(IndexError):
        kernel(4)
