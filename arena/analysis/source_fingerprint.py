"""Fingerprints of source code that ignore names, comments and layout. No code is executed."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import PurePath

_C_LIKE_SUFFIX = re.compile(r"\.(c|cc|cpp|cs|cxx|go|h|hpp|java|js|kt|mjs|rs|scala|swift|ts)")
_C_LIKE_KEYWORD = re.compile(r"break|continue|do|else|false|for|if|max|min|null|return|switch|true|while")
_C_LIKE_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|(?P<name>[^\W\d]\w*)|(?P<other>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\w.]*|\S)""",
    re.DOTALL,
)
_NAME_FIELDS = ("id", "arg", "name", "asname", "attr", "module", "names", "rest")
_ANNOTATION_FIELDS = ("annotation", "returns", "type_comment", "type_params", "kind", "simple")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def fingerprint_sources(files: Mapping[str, bytes]) -> str | None:
    """Hash the source files among `files`, which are contents by path. Return None if there is none."""
    module_names = {PurePath(path).stem for path in files if path.lower().endswith(".py")}
    texts = []
    for path, contents in files.items():
        if (suffix := PurePath(path).suffix.lower()) == ".py":
            texts.append(_normalize_python(contents, module_names))
        elif _C_LIKE_SUFFIX.fullmatch(suffix):
            texts.append(_normalize_c_like(contents))
    return sha256(repr(sorted(filter(None, texts))).encode()).hexdigest() if any(texts) else None


def _normalize_c_like(source: bytes) -> str:
    indices: dict[str, int] = {}
    tokens = []
    for match in _C_LIKE_TOKEN.finditer(source.decode("utf-8-sig", errors="replace")):
        if match["name"] and not _C_LIKE_KEYWORD.fullmatch(match["name"]):
            tokens.append(f"${indices.setdefault(match['name'], len(indices))}")
        elif match.lastgroup:
            tokens.append(match[0])
    return " ".join(tokens)


def _normalize_python(source: bytes, module_names: set[str]) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
        return " ".join(_PythonNormalizer(tree, module_names).iterate_tokens(tree, {}))
    except SyntaxError, ValueError, RecursionError:
        return repr(source)


class _PythonNormalizer:
    """Serializes a syntax tree, with a number for each name that the author was free to choose."""

    def __init__(self, tree: ast.Module, module_names: set[str]) -> None:
        nodes = list(ast.walk(tree))
        imported_names = {
            alias.name
            for node in nodes
            if isinstance(node, ast.ImportFrom) and (node.level or node.module in module_names)
            for alias in node.names
        }
        self._own_names = module_names | imported_names | _find_bound_names(tree)
        self._own_attributes = {
            node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }
        self._own_attributes.update(
            name
            for node in nodes
            if isinstance(node, ast.ClassDef)
            for statement in node.body
            for name in (
                [statement.name] if isinstance(statement, ast.FunctionDef) else _find_bound_names(statement)
            )
        )
        self._module_names = module_names
        self._indices: dict[tuple[object, str], int] = {}

    def iterate_tokens(self, node: ast.AST, scopes: Mapping[str, ast.AST]) -> Iterator[str]:
        """`scopes` holds the innermost enclosing function that binds each local name."""
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):  # A docstring.
            return
        if isinstance(node, ast.AnnAssign) and node.value:
            node = ast.Assign([node.target], node.value)
        inner_scopes = scopes
        if isinstance(node, _FUNCTIONS):
            local_names = {name for child in ast.iter_child_nodes(node) for name in _find_bound_names(child)}
            inner_scopes = {**scopes, **dict.fromkeys(local_names, node)}
        yield f"{type(node).__name__}("
        for field, value in ast.iter_fields(node):
            if field in _ANNOTATION_FIELDS:
                continue
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, ast.AST):
                    yield from self.iterate_tokens(item, inner_scopes)
                elif field in _NAME_FIELDS and isinstance(item, str):
                    yield self._normalize_name(node, item, scopes)
                else:
                    yield repr(item)
            yield ","
        yield ")"

    def _normalize_name(self, node: ast.AST, name: str, scopes: Mapping[str, ast.AST]) -> str:
        if isinstance(node, ast.keyword):
            return "$" if name in self._own_names else name
        scope: object = scopes.get(name)
        if isinstance(node, ast.Attribute):
            is_in_own_module = isinstance(node.value, ast.Name) and node.value.id in self._module_names
            scope, is_own = None, is_in_own_module or name in self._own_attributes
        else:
            is_own = name in self._own_names
        return f"${self._indices.setdefault((scope, name), len(self._indices))}" if is_own else name


def _find_bound_names(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        match node:
            case (
                ast.Name(id=str(name), ctx=ast.Store())
                | ast.arg(arg=str(name))
                | ast.alias(asname=str(name))
                | ast.FunctionDef(name=str(name))
                | ast.AsyncFunctionDef(name=str(name))
                | ast.ClassDef(name=str(name))
                | ast.ExceptHandler(name=str(name))
                | ast.MatchAs(name=str(name))
            ):
                names.add(name)
    return names
