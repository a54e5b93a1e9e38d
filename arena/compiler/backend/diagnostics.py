"""Translates a Numba error to the user's line, the construct that failed and a rewrite."""

import ast
import os
import re
from pathlib import Path

import numba

from ...errors import UnsupportedCodeError
from ...utils.tracebacks import is_own_file
from ..unsupported import (
    DICT_ADVICE,
    LARGE_INT_ADVICE,
    SET_ADVICE,
    STRING_ADVICE,
    TRY_PROBLEM,
    Problem,
    describe_node,
    find_state_problems,
    parse_file,
)

_ANSI_COLOUR = re.compile(r"\x1b\[\d*m")
_BOILERPLATE = re.compile(
    r"^\s*(Failed in nopython mode pipeline|- Resolution failure for).*\n", re.MULTILINE
)
_LOCATION = re.compile(
    r'(?:During: .* at|Raised from) (.*) \((\d+)\)$|File "(.*)", line (\d+):', re.MULTILINE
)
_NUMBA_DIRECTORY = str(Path(numba.__file__).parent)

_CALL_ADVICE = "write it as a plain function with loops, or compute a table in __init__ and index that"
_TYPE_ADVICE = "give it one type on every path, such as -1 for a missing int, or use two variables"
_POPCOUNT_ADVICE = "use popcount(bits) or lowest_bit(bits) from arena.core.primitives"
_PROBLEMS_BY_PATTERN = {
    r"^try statement|exception_match": TRY_PROBLEM,
    r"LOAD_SUPER_ATTR": Problem("super() without the function's source", "define the class in a .py file"),
    r"Unknown attribute '_super_": Problem("super() in an agent", "move the shared code to a function"),
    r"^~ on a bool": Problem("~ on a bool, which is -1 or -2 in Python", "use `not`"),
    r"^this function of random|of type Module\(<module 'random'": Problem(
        "this function of random",
        "call random.random, uniform, randrange, randint, choice or shuffle, in a function of a .py file",
    ),
    r"iteration over a set": Problem(
        "iteration over a set, whose order would differ from Python's",
        "iterate over sorted(items), or collect the items in a list",
    ),
    r"(list|tuple) (?:of .* cannot hold|must have one type)": Problem(
        "a {} whose items differ in type", "give all its items one type, or use a NamedTuple"
    ),
    r"Int value is too large": Problem("an int above 64 bits", LARGE_INT_ADVICE),
    r"Untyped global name '(bin)'|Unknown attribute '(bit_count|bit_length)'": Problem(
        "{}()", _POPCOUNT_ADVICE
    ),
    r"Untyped global name '(\w+)'.*lru_cache_wrapper": Problem(
        "the cached function {}", "remove its cache decorator, or compute a table in __init__"
    ),
    r"Untyped global name '(\w+)'.*<class '(?:abc.ABCMeta|type)'>": Problem(
        "the class {}",
        "use a NamedTuple for data, super() for a base class, and a plain function for a library's class",
    ),
    r"Untyped global name '(\w+)'.*(?:function|method)": Problem("a call of {}", _CALL_ADVICE),
    r"Untyped global name '(\w+)'": Problem(
        "the global {}", "make it a number, a NumPy array, or a tuple whose items have one type"
    ),
    r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'": Problem("{1}.{0}", _CALL_ADVICE),
    r"Use of unsupported NumPy function '([\w.]+)'": Problem("{}", _CALL_ADVICE),
    r"Unknown attribute '(\w+)' of type \w+_[0-9a-f]{24}": Problem(
        "the attribute {}",
        "assign it in __init__, as a number, a NumPy array, or a tuple whose items have one type",
    ),
    r"unicode_type|Literal\[str\]": Problem("this use of a string", STRING_ADVICE),
    r"DictType|dict\(|LiteralStrKey": Problem("this use of a dict", DICT_ADVICE),
    r"\bset\(": Problem("this use of a set", SET_ADVICE),
    r"Cannot unify .* for '(state|child)\b[^']*', defined at": Problem(
        "the variable {}, whose type changes",
        "give each field one type and length in initial() and play(), such as 0.0 for a float",
    ),
    r"Cannot unify .* for '([a-zA-Z]\w*)": Problem("the variable {}, whose type changes", _TYPE_ADVICE),
    r"Cannot unify": Problem("an expression whose type varies", _TYPE_ADVICE),
    r"Can't unify return type": Problem("a function that returns several types", _TYPE_ADVICE),
    r">>> getitem\((?:Tuple|[A-Z]\w*(?<!UniTuple))\(.*int64\)$": Problem(
        "a variable index into a tuple of mixed types", "give all its items one type, such as 1.0 beside 2.5"
    ),
    r"Unknown attribute '(\w+)'": Problem("the attribute or method {} of this value", _CALL_ADVICE),
    r">>> (\w+)\(": Problem("the operation {} for these argument types", _CALL_ADVICE),
}
"""The first pattern that matches the cause applies. Its groups fill the construct's placeholders."""


def create_compile_error(error: Exception) -> UnsupportedCodeError:
    """Translate `error`, to which Numba appends a section for each enclosing call, innermost first."""
    text = _BOILERPLATE.sub("", _ANSI_COLOUR.sub("", str(error)))
    locations = [(match[1] or match[3], int(match[2] or match[4])) for match in _LOCATION.finditer(text)]
    for relative_path, line in locations:
        if relative_path.startswith(("<", "unknown location")):
            continue
        path = os.path.normpath(Path(relative_path).absolute())
        if not (is_own_file(path) or path.startswith(_NUMBA_DIRECTORY)):
            return UnsupportedCodeError(
                (_find_statement_problem(path, line) or _describe_cause(text)).format(path, line)
            )
    return UnsupportedCodeError(_describe_cause(text).format())


def create_state_error(arguments: tuple[object, ...]) -> UnsupportedCodeError:
    """Create the error for kernel `arguments`, of which a state has no type in compiled code."""
    problems = [problem for argument in arguments for problem in find_state_problems(argument)]
    default = Problem(
        "the state", "make it a NamedTuple whose fields are numbers, or tuples whose items have one type"
    )
    return UnsupportedCodeError("\n".join(problem.format() for problem in problems or [default]))


def _find_statement_problem(path: str, line: int) -> Problem | None:
    nodes = [node for node in ast.walk(parse_file(path)) if getattr(node, "lineno", None) == line]
    return next(filter(None, map(describe_node, nodes)), None)


def _describe_cause(text: str) -> Problem:
    cause = re.split(
        r'^\s*(?:During: |File "|There are \d+ candidate)', text, maxsplit=1, flags=re.MULTILINE
    )[0]
    if ">>>" in cause:  # An overload that rejects its arguments gives the reason after the candidates.
        cause += "\n".join(re.findall(r"^.*(?:cannot hold|must have one type).*$", text, re.MULTILINE))
    for pattern, (construct, advice) in _PROBLEMS_BY_PATTERN.items():
        if match := re.search(pattern, cause, re.MULTILINE):
            return Problem(construct.format(*filter(None, match.groups())), advice)
    summary = cause.strip().partition("\n")[0][:200]
    return Problem(f"this code ({summary})", "rewrite it with numbers, tuples, `if` and `for`")
