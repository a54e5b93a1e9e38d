"""Rewrites displays, operators and comparisons."""

import ast
from collections.abc import Sequence
from itertools import count

from .numba_compat.patches import keep_copied_temporaries
from .syntax import list_addends, make_tuple, parse_expression

_TEMPORARY_PREFIX = "_arena_operand_"
keep_copied_temporaries(_TEMPORARY_PREFIX)


class OperatorRewriter(ast.NodeTransformer):
    """`name_indices` numbers the variables and functions that it creates."""

    def __init__(self) -> None:
        self.name_indices = count()

    def rewrite(self, node: ast.expr) -> ast.expr:
        result: ast.expr = self.visit(node)
        return result

    def visit_List(self, node: ast.List) -> ast.AST:
        if not isinstance(node.ctx, ast.Load):
            return self.generic_visit(node)
        if not node.elts:
            return parse_expression("_new_list()", node)
        return self.concatenate("_build_list", [node], node)

    def visit_Tuple(self, node: ast.Tuple) -> ast.AST:
        if isinstance(node.ctx, ast.Load) and any(isinstance(item, ast.Starred) for item in node.elts):
            return self.concatenate("_build_tuple", [node], node)
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if isinstance(node.ctx, ast.Load) and ast.unparse(node.slice) == "::-1":
            return parse_expression("_reverse_items(ITEMS)", node, ITEMS=self.rewrite(node.value))
        return self.generic_visit(node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if isinstance(node.op, ast.Not):  # Numba's `not` raises an exception for None.
            return parse_expression("not _bool(VALUE)", node, VALUE=self.rewrite(node.operand))
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        addends = list_addends(node)
        if any(isinstance(addend, ast.Tuple) for addend in addends):
            return self.concatenate("_build_tuple", addends, node)
        match node:
            case ast.BinOp(left=ast.List(elts=[item]), op=ast.Mult()) if not isinstance(item, ast.Starred):
                item, item_count = self.rewrite(item), self.rewrite(node.right)
                return parse_expression("_repeat_item(ITEM, COUNT)", node, ITEM=item, COUNT=item_count)
        return self.generic_visit(node)

    def concatenate(self, builder: str, operands: Sequence[ast.expr], location: ast.AST) -> ast.expr:
        """Join `operands` with one allocation. The items of a display are copied directly."""
        parts: list[ast.expr] = []
        for operand in operands:
            if not isinstance(operand, ast.Tuple | ast.List):
                parts.append(self.rewrite(operand))
                continue
            for item in operand.elts:
                if isinstance(item, ast.Starred):
                    parts.append(self.collect_items(item.value))
                else:
                    parts.append(make_tuple([self.rewrite(item)]))
        return parse_expression(f"{builder}(PARTS)", location, PARTS=make_tuple(parts))

    def collect_items(self, iterable: ast.expr) -> ast.expr:
        return parse_expression("_collect_items(ITEMS)", iterable, ITEMS=self.rewrite(iterable))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if not any(isinstance(operator, ast.Eq | ast.NotEq | ast.In | ast.NotIn) for operator in node.ops):
            return self.generic_visit(node)
        left, tests = self.rewrite(node.left), []
        for index, (operator, operand) in enumerate(zip(node.ops, node.comparators, strict=True)):
            if isinstance(operator, ast.In | ast.NotIn) and len(node.ops) == 1:
                return self._rewrite_membership(node, left)
            right = next_left = self.rewrite(operand)
            if index + 1 < len(node.ops):
                right, next_left = self.bind_temporary(right)
            if isinstance(operator, ast.Eq | ast.NotEq):
                function = "_is_equal" if isinstance(operator, ast.Eq) else "_is_unequal"
                tests.append(parse_expression(f"{function}(LEFT, RIGHT)", node, LEFT=left, RIGHT=right))
            else:
                tests.append(ast.copy_location(ast.Compare(left, [operator], [right]), node))
            left = next_left
        return tests[0] if len(tests) == 1 else ast.copy_location(ast.BoolOp(ast.And(), tests), node)

    def bind_temporary(self, value: ast.expr) -> tuple[ast.expr, ast.expr]:
        """Return an expression that evaluates `value`, and one that reads the result again."""
        if isinstance(value, ast.Name):
            return value, value
        name = f"{_TEMPORARY_PREFIX}{next(self.name_indices)}"
        return parse_expression(f"({name} := VALUE)", value, VALUE=value), parse_expression(name, value)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.AST:
        node.value, _ = self.bind_temporary(self.rewrite(node.value))
        return node

    def _rewrite_membership(self, node: ast.Compare, item: ast.expr) -> ast.expr:
        container = node.comparators[0]
        options = container.elts if isinstance(container, ast.Tuple | ast.List | ast.Set) else []
        if not options or not all(
            isinstance(each, ast.Constant | ast.UnaryOp | ast.Name) for each in options
        ):
            if options:
                container = ast.copy_location(ast.List(options, ast.Load()), container)
            return ast.copy_location(ast.Compare(item, node.ops, [self.rewrite(container)]), node)
        first_use, later_use = self.bind_temporary(item)
        tests = [
            parse_expression("_is_equal(A, B)", node, A=later_use if index else first_use, B=option)
            for index, option in enumerate(map(self.rewrite, options))
        ]
        test = tests[0] if len(tests) == 1 else ast.copy_location(ast.BoolOp(ast.Or(), tests), node)
        return test if isinstance(node.ops[0], ast.In) else parse_expression("not TEST", node, TEST=test)
