"""Tells from its syntax whether a file appears to define an agent. No code is executed."""

import ast
from collections.abc import Iterable

from .importer import parse_source


def appears_to_define_agent(sources: Iterable[bytes]) -> bool:
    """Whether the first of `sources` has an `act` or a class that inherits one. One with bad syntax may."""
    main_tree, *other_trees = map(parse_source, sources)
    if main_tree is None:
        return True
    other_nodes = [node for tree in other_trees if tree for node in ast.walk(tree)]
    base_names = {"Agent"} | {
        node.name
        for node in other_nodes
        if isinstance(node, ast.ClassDef) and any(map(_is_act_binding, node.body))
    }
    for node in ast.walk(main_tree):
        match node:
            case ast.ClassDef(bases=bases):
                if any(ast.unparse(base).rpartition(".")[2] in base_names for base in bases):
                    return True
            case ast.alias(name="*") if any(map(_is_act_binding, other_nodes)):
                return True
            case ast.Name(id="register_agent") | ast.Attribute(attr="register_agent"):
                return True
    return any(map(_is_act_binding, _list_public_definitions(main_tree)))


def _list_public_definitions(parent: ast.AST) -> list[ast.AST]:
    """The nodes under `parent`, without the bodies of functions and of private classes."""
    nodes = list(ast.iter_child_nodes(parent))
    for node in nodes:
        is_private_class = isinstance(node, ast.ClassDef) and node.name.startswith("_")
        if not is_private_class and not isinstance(node, ast.FunctionDef):
            nodes += ast.iter_child_nodes(node)
    return nodes


def _is_act_binding(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(name="act") | ast.Name(id="act", ctx=ast.Store()):
            return True
        case ast.alias(name=name, asname=alias):
            return (alias or name) == "act"
    return False
