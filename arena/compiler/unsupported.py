"""Describes the statements and state fields that never compile. This module does not import Numba."""

import ast
import dataclasses
import linecache
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import numpy as np

STRING_ADVICE = "use int constants, such as EMPTY, BLACK, WHITE = range(3), and keep text in render()"
DICT_ADVICE = "use a tuple indexed by int, such as counts[cell], or a tuple of (key, value) pairs"
SET_ADVICE = "use a tuple of bools indexed by item, or an int with a bit for each item: bits | 1 << item"
LARGE_INT_ADVICE = "split it into a tuple of ints below 2**63, or use a tuple with an item for each cell"


class Problem(NamedTuple):
    """A construct that does not compile, and a rewrite that does."""

    construct: str
    advice: str

    def format(self, path: str | None = None, line: int = 0) -> str:
        """Format the problem, with its location and source line if `path` is given."""
        if path is None:
            return f"cannot compile {self.construct}\nFix: {self.advice}."
        source = linecache.getline(path, line).strip()
        lines = [
            f"{Path(path).name}, line {line}: cannot compile {self.construct}",
            source and f"    {source}",
        ]
        return "\n".join([*filter(None, lines), f"Fix: {self.advice}."])


TRY_PROBLEM = Problem("a try statement", "test the condition with `if`, as in `if index < len(items):`")


def describe_node(node: ast.AST) -> Problem | None:
    """Return the problem with `node` itself, if it is a construct that never compiles."""
    match node:
        case ast.Try() | ast.TryStar():
            return TRY_PROBLEM
        case ast.Import() | ast.ImportFrom():
            return Problem("an import inside a function", "move it to the top of the file")
        case ast.With():
            return Problem(
                "a with statement", "do this work in __init__, and store the result in an attribute"
            )
        case ast.Global():
            return Problem(
                "a global statement", "keep a changing value in the state; reading needs no `global`"
            )
        case ast.Call(func=ast.Name(id="super"), args=[_, *_]):
            return Problem("super() with arguments", "omit the arguments")
        case ast.MatchClass() | ast.MatchSequence() | ast.MatchMapping():
            return Problem(
                "a class, sequence or mapping pattern", "unpack the value, and use `if` and `elif`"
            )
    return None


def parse_file(path: str) -> ast.Module:
    """Parse the file at `path`. The module is empty if its source is unavailable."""
    try:
        return ast.parse("".join(linecache.getlines(path)))
    except SyntaxError:
        return ast.Module([], [])


def find_state_problems(value: object, path: str = "state") -> Iterator[Problem]:
    """Yield a problem for each field of the state `value` whose type never compiles."""
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from find_state_problems(getattr(value, field.name), f"{path}.{field.name}")
    elif isinstance(value, tuple) and hasattr(value, "_fields"):
        for name, item in zip(value._fields, value, strict=True):
            yield from find_state_problems(item, f"{path}.{name}")
    elif isinstance(value, tuple):
        reported_advice = set()  # A board of strings is one problem.
        for index, item in enumerate(value):
            problems = list(find_state_problems(item, f"{path}[{index}]"))
            yield from (problem for problem in problems if problem.advice not in reported_advice)
            reported_advice |= {problem.advice for problem in problems}
    elif advice := _get_value_advice(value):
        kind = "int above 64 bits" if isinstance(value, int) else type(value).__name__
        yield Problem(f"the field {path}, of type {kind}", advice)


def _get_value_advice(value: object) -> str | None:
    match value:
        case int():
            return None if -(2**63) <= value < 2**63 else LARGE_INT_ADVICE
        case None | float() | np.number() | np.bool_():
            return None
        case np.ndarray():
            return None if value.dtype.kind in "biuf" else "give the array a numeric dtype, such as np.int8"
        case str() | bytes():
            return STRING_ADVICE
        case dict():
            return DICT_ADVICE
        case set() | frozenset():
            return SET_ADVICE
        case list():
            return "store tuple(items)"
        case Enum():
            return "store the member's int value"
    return "use a NamedTuple of numbers and tuples"
