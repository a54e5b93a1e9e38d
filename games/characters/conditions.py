"""The parser of conditions over a game's senses."""

import operator
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from arena.errors import InputError, make_unknown_name_error

from .domain import GameDomain

type Condition = Callable[..., bool]
"""A predicate on a game's view."""

_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
_CLAUSE_PATTERN = re.compile(rf"(not\s+)?(\w+)\s*(?:({'|'.join(_COMPARISONS)})\s*(-?\d+(?:\.\d+)?))?")


class _Clause(NamedTuple):
    text: str
    is_negated: bool
    sense: str
    comparison: str | None
    limit: float

    def evaluate(self, view: object) -> bool:
        compare = _COMPARISONS[self.comparison or "=="]
        return bool(compare(getattr(view, self.sense), self.limit)) != self.is_negated


def parse_condition(when: str | Condition) -> Condition:
    """Parse clauses joined by ``and`` and ``or``, where ``and`` binds tighter. A callable is returned as is.

    The text is never evaluated as code.
    """
    if callable(when):
        return when
    disjuncts = _parse_disjuncts(when)
    return lambda view: any(all(clause.evaluate(view) for clause in clauses) for clauses in disjuncts)


def find_condition_errors(when: str | Condition, domain: GameDomain) -> Iterator[str]:
    """Yield a message for each sense in `when` that `domain` lacks, or that has another type there."""
    senses = (*domain.boolean_senses, *domain.numeric_senses)
    for clauses in [] if callable(when) else _parse_disjuncts(when):
        for clause in clauses:
            if clause.sense not in senses:
                yield str(make_unknown_name_error("sense", clause.sense, senses))
            elif (clause.sense in domain.boolean_senses) == bool(clause.comparison):
                yield _describe_syntax_error(clause.text)


def _parse_disjuncts(text: str) -> list[list[_Clause]]:
    return [
        [_parse_clause(clause.strip()) for clause in re.split(r"\band\b", part)]
        for part in re.split(r"\bor\b", str(text).lower())
    ]


def _parse_clause(text: str) -> _Clause:
    if "(" in text or ")" in text:
        raise InputError(f"{text!r} is not a condition: parentheses are not supported")
    if not (match := _CLAUSE_PATTERN.fullmatch(text)):
        raise InputError(_describe_syntax_error(text))
    negation, sense, comparison, number = match.groups()
    return _Clause(text, bool(negation), sense, comparison, float(number) if comparison else True)


def _describe_syntax_error(text: str) -> str:
    return f"{text!r} is not a condition; write one like `not sees_enemy` or `enemy_distance < 5`"
