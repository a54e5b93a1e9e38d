"""The source of the loops that replace comprehensions and reductions such as ``any`` and ``sum``."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from .syntax import parse_statements


class Loop(NamedTuple):
    """The source of a reduction. In `body`, ``ITEM`` is the element expression and ``KEY`` its key.

    It may read the variables ``_items`` and ``_default``, and the globals of `rewriting.HELPERS`.
    """

    before: str
    body: str
    after: str

    def define_function(
        self,
        name: str,
        parameters: Iterable[str],
        clauses: Sequence[ast.comprehension],
        values: Mapping[str, ast.expr],
        location: ast.AST,
    ) -> ast.FunctionDef:
        """Define a function that runs `body`, with `values` for its placeholders, inside `clauses`."""
        body = parse_statements(self.body, location, **values)
        for clause in reversed(clauses):
            for condition in reversed(clause.ifs):
                body = [ast.copy_location(ast.If(condition, body, []), condition)]
            body = [ast.copy_location(ast.For(clause.target, clause.iter, body, []), location)]
        body = [*parse_statements(self.before, location), *body, *parse_statements(self.after, location)]
        arguments = ast.arguments(args=[ast.arg(parameter) for parameter in parameters])
        return ast.copy_location(ast.FunctionDef(name, arguments, body), location)


LOOPS = {
    "list": Loop("_result = _new_list()", "_result.append(ITEM)", "return _result"),
    "any": Loop("", "if ITEM: return True", "return False"),
    "all": Loop("", "if not ITEM: return False", "return True"),
    "sum": Loop(
        "_result = _default; _error = 0.0",
        "_addend = ITEM; _error = _add_rounding_error(_error, _result, _addend, _items)\n"
        "_result = _result + _addend",
        "return _compensate_total(_result, _error)",
    ),
    "reduce": Loop("_result = _default", "_result = ITEM", "return _result"),
    "next": Loop("", "return ITEM", "raise StopIteration('the generator expression has no item')"),
    "next_or_default": Loop("", "return ITEM", "return _default"),
}
_RAISE_EMPTY = "raise ValueError('the iterable argument of min() or max() is empty')"


def make_extremum_loop(operator: str, has_key: bool, has_default: bool) -> Loop:
    """Create the loop of ``min`` if `operator` is ``<``, and of ``max`` if it is ``>``."""
    return Loop(
        "_best = _best_key = None",
        f"_item = ITEM; _key = {'KEY' if has_key else '_item'}\n"
        f"if _best_key is None or _key {operator} _unwrap(_best_key): _best = _item; _best_key = _key",
        f"if _best_key is None: {'return _default' if has_default else _RAISE_EMPTY}\nreturn _unwrap(_best)",
    )
