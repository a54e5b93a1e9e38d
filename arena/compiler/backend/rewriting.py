"""Rewrites a function's syntax tree, so that ordinary Python uses the sequences of `sequences`.

This module rewrites statements, and `call_rewriter` and `operator_rewriter` their expressions.
New nodes take the position of the node that they replace, so errors name the user's line.
"""

import ast
from collections.abc import Mapping, Sequence

from . import comparison, random_module, records, sequence_methods, sequences, summation
from .call_rewriter import CallRewriter, prepare_iterable
from .closures import lift_nested_functions, list_local_names
from .syntax import iterate_names, list_free_names, parse_expression, parse_statements

HELPERS: dict[str, object] = {
    "_bool": bool,
    "_build_tuple": sequences.build_tuple,
    "_build_list": sequences.build_list,
    "_build_empty_list": sequences.build_empty_list,
    "_new_list": sequences.new_list,
    "_collect_items": sequence_methods.collect_items,
    "_collect_unordered_items": sequence_methods.collect_unordered_items,
    "_sort_by_keys": sequence_methods.sort_by_keys,
    "_transpose": sequence_methods.transpose,
    "_unwrap": comparison.unwrap_optional,
    "_is_equal": comparison.is_equal,
    "_is_unequal": comparison.is_unequal,
    "_replace_field": records.replace_field,
    "_add_rounding_error": summation.add_rounding_error,
    "_compensate_total": summation.compensate_total,
    "_repeat_item": sequence_methods.repeat_item,
    "_reverse_items": sequence_methods.reverse_items,
    "_freeze_list": sequence_methods.freeze_list,
    "_get_first_item": sequence_methods.get_first_item,
    **random_module.REPLACEMENTS,
}
"""The globals that rewritten code uses."""


def rewrite_function(
    definition: ast.FunctionDef, local_names: Sequence[str], namespace: Mapping[str, object]
) -> list[ast.FunctionDef]:
    """Rewrite `definition` in place, and return it followed by the functions that were extracted from it.

    `namespace` holds the globals and closure values that it uses. The list is empty if a comprehension
    cannot be extracted.
    """
    if _exports_variable(definition):
        return []
    if isinstance(owner := namespace.get("__class__"), type):
        _replace_super_calls(definition, owner)
    lifted = lift_nested_functions(definition)
    return [
        *_rewrite_definition(definition, set(local_names), namespace),
        *(
            each
            for nested in lifted
            for each in _rewrite_definition(nested, list_local_names(nested), namespace)
        ),
    ]


def _replace_super_calls(definition: ast.FunctionDef, owner: type) -> None:
    """Replace ``super().name`` in a method of `owner` with an attribute of its first parameter."""
    for node in ast.walk(definition):
        match node:
            case ast.Attribute(value=ast.Call(func=ast.Name(id="super"), args=[])):
                node.value = parse_expression(
                    [*definition.args.posonlyargs, *definition.args.args][0].arg, node
                )
                node.attr = format_super_prefix(owner) + node.attr


def format_super_prefix(owner: type) -> str:
    """Return the prefix of an attribute that is looked up after `owner` in the method resolution order."""
    return f"_super_{owner.__name__}_{len(owner.__mro__)}."


def _rewrite_definition(
    definition: ast.FunctionDef, local_names: set[str], namespace: Mapping[str, object]
) -> list[ast.FunctionDef]:
    definition.decorator_list, definition.returns, definition.type_params = [], None, []
    arguments = definition.args
    arguments.defaults, arguments.kw_defaults = [], [None] * len(arguments.kwonlyargs)
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    rewriter = _StatementRewriter(definition, local_names, namespace)
    rewriter.generic_visit(definition)
    if rewriter.collects_yields:
        definition.body = [
            *parse_statements("_yielded = _new_list()", definition),
            *definition.body,
            *parse_statements("return _yielded", definition),
        ]
    return [ast.fix_missing_locations(each) for each in (definition, *rewriter.extracted)]


def _exports_variable(definition: ast.FunctionDef) -> bool:
    """Whether a comprehension uses ``:=`` to assign a variable that is used outside it."""
    outer_names = set(list_free_names(definition))
    return any(
        isinstance(each, ast.NamedExpr) and each.target.id in outer_names
        for node in ast.walk(definition)
        if isinstance(node, ast.ListComp | ast.GeneratorExp)
        for each in ast.walk(node)
    )


def _is_finite_generator(definition: ast.FunctionDef) -> bool:
    nodes = list(ast.walk(definition))
    is_endless = any(isinstance(node, ast.While) and isinstance(node.test, ast.Constant) for node in nodes)
    has_nested_function = sum(isinstance(node, ast.FunctionDef) for node in nodes) > 1
    has_yield = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)
    return has_yield and not is_endless and not has_nested_function


class _StatementRewriter(CallRewriter):
    def __init__(
        self, definition: ast.FunctionDef, local_names: set[str], namespace: Mapping[str, object]
    ) -> None:
        super().__init__(definition, local_names, namespace)
        self.collects_yields = _is_finite_generator(definition)
        """Whether a generator returns a list instead. Numba never releases the arguments of a generator."""
        self._extended_names = {
            node.value.id
            for node in ast.walk(definition)
            if isinstance(node, ast.Attribute)
            and isinstance(node.value, ast.Name)
            and node.attr in ("append", "extend")
        }
        self._list_names = {
            target.id
            for node in ast.walk(definition)
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.List)
            for target in node.targets
            if isinstance(target, ast.Name)
        }

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        statement = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        result: ast.AST = self.visit(ast.copy_location(statement, node))
        return result

    def _unpack_starred(self, targets: Sequence[ast.expr], node: ast.Assign) -> list[ast.stmt]:
        """Rewrite ``first, *rest = value``."""
        name = f"_unpacked_{next(self.name_indices)}"
        source = (
            f"{name} = _build_list((ITEMS,))\n"
            f"if len({name}) < {len(targets) - 1}: raise ValueError('not enough values to unpack')"
        )
        statements, offset = parse_statements(source, node, ITEMS=self.collect_items(node.value)), 0
        for index, target in enumerate(targets):
            subscript = str(index + offset)
            if isinstance(target, ast.Starred):
                target, offset = target.value, -len(targets)
                subscript = f"{index}:{index + 1 + offset or ''}"
            value = parse_expression(f"{name}[{subscript}]", node)
            statements.append(ast.copy_location(ast.Assign([self.rewrite(target)], value), node))
        return statements

    def visit_Assign(self, node: ast.Assign) -> ast.AST | list[ast.stmt]:
        target = node.targets[0]
        items = target.elts if isinstance(target, ast.Tuple | ast.List) and len(node.targets) == 1 else []
        if any(isinstance(item, ast.Starred) for item in items):
            return self._unpack_starred(items, node)
        if isinstance(node.value, ast.Tuple) and len(items) == len(node.value.elts):
            node.value.elts = list(map(self._specialize_empty_list, items, node.value.elts, strict=True))
        node.value = self._specialize_empty_list(target, node.value)
        return self.generic_visit(node)

    def _specialize_empty_list(self, target: ast.expr, value: ast.expr) -> ast.expr:
        """Make ``[]`` a list of ints if only a callee adds items, which does not determine their type."""
        is_empty_list = isinstance(value, ast.List) and not value.elts
        if is_empty_list and isinstance(target, ast.Name) and not self._is_extended(target.id):
            return parse_expression("_build_empty_list(0)", value)
        return value

    def _is_extended(self, name: str) -> bool:
        stores = [each for each in iterate_names(self.definition, ast.Store) if each == name]
        return name in self._extended_names or len(stores) > 1

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if isinstance(node.op, ast.Add) and isinstance(node.target, ast.Name):
            name = node.target.id
            if name in self._list_names:
                return self._visit_source(f"{name}.extend(VALUE)", node, VALUE=node.value)
            if isinstance(node.value, ast.Tuple):
                node.value = self.concatenate("_build_tuple", [node.value], node)
                return node
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        if self.collects_yields and isinstance(node.value, ast.Yield | ast.YieldFrom) and node.value.value:
            method = "append" if isinstance(node.value, ast.Yield) else "extend"
            return self._visit_source(f"_yielded.{method}(VALUE)", node, VALUE=node.value.value)
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        return (
            parse_statements("return _yielded", node)[0] if self.collects_yields else self.generic_visit(node)
        )

    def visit_For(self, node: ast.For) -> ast.AST:
        node.iter = prepare_iterable(node.iter)
        return self.generic_visit(node)

    def _visit_source(self, source: str, location: ast.AST, **values: ast.expr) -> ast.AST:
        return self.generic_visit(parse_statements(source, location, **values)[0])
