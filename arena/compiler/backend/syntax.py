"""Builds and inspects syntax trees."""

import ast
from collections.abc import Iterator, Mapping, Sequence


class _Substitution(ast.NodeTransformer):
    def __init__(self, location: ast.AST, values: Mapping[str, ast.expr]) -> None:
        self.location, self.values = location, values

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Name) and node.id in self.values:
            return self.values[node.id]
        return self.generic_visit(ast.copy_location(node, self.location))


def parse_statements(source: str, location: ast.AST, **values: ast.expr) -> list[ast.stmt]:
    """Parse statements at the position of `location`, and substitute `values` for the names that they key."""
    tree = ast.parse(source)
    _Substitution(location, values).generic_visit(tree)
    return tree.body


def parse_expression(source: str, location: ast.AST, **values: ast.expr) -> ast.expr:
    """Like `parse_statements`, for one expression."""
    tree = ast.parse(source, mode="eval")
    _Substitution(location, values).generic_visit(tree)
    return tree.body


def make_tuple(items: Sequence[ast.expr]) -> ast.Tuple:
    return ast.Tuple(list(items), ast.Load())


def iterate_names(node: ast.AST, context: type[ast.expr_context]) -> Iterator[str]:
    return (
        each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, context)
    )


def list_free_names(node: ast.AST, bound_names: frozenset[str] = frozenset()) -> list[str]:
    """List the names that `node` reads from the enclosing scope."""
    if isinstance(node, ast.Name):
        return [] if node.id in bound_names else [node.id]
    names, children = [], list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Lambda):
        bound_names |= {argument.arg for argument in node.args.args}
    elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        names = list_free_names(node.generators[0].iter, bound_names)
        targets = [each.target for each in ast.walk(node) if isinstance(each, ast.NamedExpr)]
        for target in (*targets, *(generator.target for generator in node.generators)):
            bound_names |= set(iterate_names(target, ast.Store))
    return names + [name for child in children for name in list_free_names(child, bound_names)]


def list_addends(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return [*list_addends(node.left), node.right]
    return [node]
