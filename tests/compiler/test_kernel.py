"""The Python features that a kernel supports, and the error for those that it does not."""

from typing import NamedTuple

import numpy as np
import pytest

import arena
from arena.compiler.kernel import bind_kernel


def print_and_return(number):
    print("at", number)
    return number


def count_steps(number):
    if print_and_return(number) < 2:
        return 0
    return 1 + count_steps(number - 2.0)


def test_called_functions_can_print_and_recurse(capsys):
    assert bind_kernel(lambda _, number: count_steps(number), object(), 0, compiled=True)(4) == 2
    assert capsys.readouterr().out == "at 4\nat 2.0\nat 0.0\n"


class Point(NamedTuple):
    x: int
    y: float


class Subject:
    offset = 100

    def __init__(self):
        self.grid = np.arange(6, dtype=np.int16).reshape(2, 3)
        self.point, self.flag, self.name = Point(2, 0.5), True, "not compiled"

    @property
    def last_cell(self):
        return self.grid[1, 2]

    def add_increment(self, number, increment=1):
        return number + increment


def sum_attributes(subject):
    return (
        subject.add_increment(subject.last_cell)
        + subject.add_increment(subject.offset, increment=subject.point.x)
        + subject.point.y * subject.flag
    )


def test_compiled_code_reads_fields_constants_properties_and_methods():
    assert bind_kernel(sum_attributes, Subject(), compiled=True)() == sum_attributes(Subject()) == 108.5


class Doubled(Subject):
    def add_increment(self, number, increment=1):
        return sum([super().add_increment(number, increment) for _ in range(2)])


class Negated(Subject):
    def add_increment(self, number, increment=1):
        return -super().add_increment(number, increment=increment)


class Diamond(Doubled, Negated):
    pass


@pytest.mark.parametrize("subject", [Doubled(), Diamond()])
def test_super_follows_the_method_resolution_order_of_the_instance(subject):
    assert bind_kernel(sum_attributes, subject, compiled=True)() == sum_attributes(subject)


def test_subclass_is_compiled_only_if_it_sets_the_flag_itself():
    class Uncompilable(type(arena.make_game("tictactoe"))):
        def features(self, state, seat):
            assert {"uncompilable": state}
            return super().features(state, seat)

    assert arena.make_agent("minimax:depth=1").decide(Uncompilable(), Uncompilable().initial()).action == 4

    class OptedIn(Uncompilable):
        compiled = True

    with pytest.raises(arena.InputError, match="cannot compile super") as error_info:
        arena.make_agent("minimax:depth=1").decide(OptedIn(), OptedIn().initial())
    assert "test_kernel.py" in str(error_info.value)
    assert "entry_point.py" not in str(error_info.value)
