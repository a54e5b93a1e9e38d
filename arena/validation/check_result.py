"""The result of one check, and the exceptions that lead to one."""

from pathlib import Path
from types import CodeType
from typing import NamedTuple

from ..core.state_hash import to_hashable
from ..match.rule_checks import ContractViolationError


class CheckResult(NamedTuple):
    passed: bool
    text: str
    is_warning: bool = False


class ContractWarning(ContractViolationError):  # noqa: N818
    """A probable mistake in a game's method, which does not fail the check."""


def require(condition: object, method_name: str, message: str) -> None:
    if not condition:
        raise ContractViolationError(method_name, message)


def require_state_type(result: object, state: object, method_name: str) -> None:
    message = f"must return a {type(state).__name__}, not a {type(result).__name__}"
    require(type(result) is type(state), method_name, message)


def require_hashable(state: object, method_name: str) -> None:
    try:
        to_hashable(state)
    except TypeError as error:
        message = f"must return a hashable state, so use tuples ({error})"
        raise ContractViolationError(method_name, message) from None


def format_location(code: CodeType, line: int | None = None) -> str:
    """The file name of `code` and the number `line`, which defaults to the first line of `code`."""
    return f"{Path(code.co_filename).name}, line {line or code.co_firstlineno}"
