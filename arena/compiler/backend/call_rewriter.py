"""Rewrites comprehensions, and calls of built-in functions and of records' constructors.

Each comprehension becomes a function of its own, whose parameters are the local variables that it reads.
A generator expression in a call such as ``any`` or ``sum`` becomes one loop, which allocates nothing.
"""

import ast
import builtins
import dataclasses
import functools
from collections.abc import Mapping
from contextlib import suppress
from types import ModuleType

from . import random_module
from .loop_templates import LOOPS, Loop, make_extremum_loop
from .operator_rewriter import OperatorRewriter
from .syntax import iterate_names, list_addends, list_free_names, make_tuple, parse_expression
from .type_inference import get_record_fields


def prepare_iterable(node: ast.expr) -> ast.expr:
    """Replace a list display of constants, which is only iterated over, with a tuple."""
    if isinstance(node, ast.List) and all(isinstance(item, ast.Constant) for item in node.elts):
        return ast.copy_location(make_tuple(node.elts), node)
    return node


def _get_defaults(record_class: type, location: ast.AST) -> dict[str, ast.expr]:
    """Return the default of each field that has a literal one. Numba's constructor omits such fields."""
    defaults: dict[str, object] = getattr(record_class, "_field_defaults", {}).copy()
    for field in dataclasses.fields(record_class) if dataclasses.is_dataclass(record_class) else ():
        defaults[field.name] = () if field.default_factory is tuple else field.default
    expressions = {}
    for name, value in defaults.items():
        with suppress(ValueError, SyntaxError):
            ast.literal_eval(repr(value))
            expressions[name] = parse_expression(repr(value), location)
    return expressions


def _is_list_display(node: ast.expr) -> bool:
    """Whether `node` is a list display or its repetition."""
    match node:
        case ast.List() | ast.BinOp(left=ast.List(), op=ast.Mult()):
            return True
    return False


class CallRewriter(OperatorRewriter):
    """`extracted` receives the function of each comprehension in `definition`."""

    def __init__(
        self, definition: ast.FunctionDef, local_names: set[str], namespace: Mapping[str, object]
    ) -> None:
        super().__init__()
        self.extracted: list[ast.FunctionDef] = []
        self.definition, self._local_names, self._namespace = definition, local_names, namespace

    def _resolve(self, node: ast.expr) -> object:
        """Return the value of a global name or of a module's attribute, or None."""
        if isinstance(node, ast.Name) and node.id not in self._local_names:
            return self._namespace.get(node.id, getattr(builtins, node.id, None))
        if isinstance(node, ast.Attribute) and isinstance(module := self._resolve(node.value), ModuleType):
            return getattr(module, node.attr, None)
        return None

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> ast.AST:
        return self._extract_loop(LOOPS["list"], node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        return self.visit_ListComp(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        function, args = self._resolve(node.func), node.args
        keywords = {keyword.arg or "": keyword.value for keyword in node.keywords}
        method_name = node.func.attr if isinstance(node.func, ast.Attribute) else None
        if "" in keywords:
            return self.generic_visit(node)
        if function is zip:
            node.keywords = [keyword for keyword in node.keywords if keyword.arg != "strict"]
        if function is zip and len(args) == 1 and isinstance(args[0], ast.Starred):
            return parse_expression("_transpose(ROWS)", node, ROWS=self.collect_items(args[0].value))
        if any(isinstance(argument, ast.Starred) for argument in args):
            return self.generic_visit(node)
        if isinstance(function, type) and (field_names := get_record_fields(function)):
            values = _get_defaults(function, node) | dict(zip(field_names, args, strict=False)) | keywords
            if values.keys() == set(field_names) and len(args) <= len(field_names):
                node.args, node.keywords = [values[name] for name in field_names], []
        if function is functools.reduce and len(args) in (2, 3):
            return self._reduce(node, args[2] if args[2:] else keywords.get("initial"))
        if replacement_name := random_module.find_replacement_name(function):
            node.func = parse_expression(replacement_name, node)
        if function is dataclasses.replace and len(args) == 1:
            return self._replace_fields(args[0], keywords, node)
        if isinstance(node.func, ast.Attribute) and method_name == "_replace" and not args:
            return self._replace_fields(node.func.value, keywords, node)
        if isinstance(node.func, ast.Attribute) and method_name == "extend" and len(args) == 1:
            node.func, node.args = self.rewrite(node.func), [self.collect_items(args[0])]
            return node
        if isinstance(node.func, ast.Attribute) and method_name == "sort" and "key" in keywords and not args:
            first_use, later_use = self.bind_temporary(self.rewrite(node.func.value))
            items = self._sort(later_use, keywords, node)
            return parse_expression("LIST._assign(ITEMS)", node, LIST=first_use, ITEMS=items)
        if getattr(function, "__module__", None) == "numpy" and args:
            args[0] = self._convert_display(args[0])
        name = getattr(function, "__name__", "") if getattr(function, "__module__", "") == "builtins" else ""
        return self._rewrite_builtin(name, node, keywords) or self.generic_visit(node)

    def _reduce(self, node: ast.Call, initial: ast.expr | None) -> ast.expr:
        function, items = node.args[:2]
        if initial is None:
            first_use, later_use = self.bind_temporary(parse_expression("[*ITEMS]", node, ITEMS=items))
            items = parse_expression("ITEMS[1:]", node, ITEMS=first_use)
            initial = parse_expression("_get_first_item(ITEMS)", node, ITEMS=later_use)
        if isinstance(function, ast.Lambda) and len(function.args.args) == 2:
            names, element = [each.arg for each in function.args.args], function.body
        else:
            names, element = ["_total", "_element"], parse_expression("F(_total, _element)", node, F=function)
        source = f"(ELEMENT for {names[1]} in ITEMS for {names[0]} in (_result,))"
        generator = self._as_generator(parse_expression(source, node, ELEMENT=element, ITEMS=items))
        return self._extract_loop(LOOPS["reduce"], generator, initial)

    def _convert_display(self, node: ast.expr) -> ast.expr:
        """Replace list displays with tuples, which Numba's versions of NumPy's functions accept."""
        if isinstance(node, ast.List) and node.elts:
            return ast.copy_location(make_tuple([self._convert_display(item) for item in node.elts]), node)
        return node

    def _replace_fields(
        self, record: ast.expr, values: Mapping[str, ast.expr], location: ast.AST
    ) -> ast.expr:
        record = self.rewrite(record)
        for name, value in values.items():
            source = f"_replace_field(RECORD, {name!r}, VALUE)"
            record = parse_expression(source, location, RECORD=record, VALUE=self.rewrite(value))
        return record

    def _rewrite_builtin(
        self, name: str, node: ast.Call, keywords: Mapping[str, ast.expr]
    ) -> ast.expr | None:
        match name, node.args:
            case "list", []:
                return parse_expression("_new_list()", node)
            case "list", [ast.GeneratorExp() as items]:
                return self.rewrite(items)
            case "tuple", [ast.GeneratorExp() | ast.ListComp() as items]:
                return parse_expression("_freeze_list(ITEMS)", node, ITEMS=self.rewrite(items))
            case "tuple", [ast.BinOp(op=ast.Add()) as items] if any(
                map(_is_list_display, list_addends(items))
            ):
                return self.concatenate("_build_tuple", list_addends(items), node)
            case "tuple" | "list", [items]:
                return parse_expression(f"_build_{name}((ITEMS,))", node, ITEMS=self.collect_items(items))
            case "reversed", [items]:
                return parse_expression(
                    "_reverse_items(_build_tuple((ITEMS,)))", node, ITEMS=self.collect_items(items)
                )
            case "sorted", [items] if "key" not in keywords:
                items = parse_expression("_collect_unordered_items(X)", items, X=self.rewrite(items))
                return self._sort(items, keywords, node)
            case "sorted", [items]:
                return self._sort(self.collect_items(items), keywords, node)
            case "map", [function, items]:
                return self._extract_loop(LOOPS["list"], self._map(function, items))
            case "any" | "all", [items]:
                return self._extract_loop(LOOPS[name], self._as_generator(items))
            case "sum", [items, *start]:
                default = start[0] if start else keywords.get("start", ast.Constant(0))
                return self._extract_loop(LOOPS[name], self._as_generator(items), default)
            case "next", [ast.GeneratorExp() as items, *default_values]:
                loop = LOOPS["next_or_default" if default_values else "next"]
                return self._extract_loop(loop, items, *default_values)
            case "min" | "max", [items, *others] if not others or "key" in keywords:
                items = ast.copy_location(ast.List(node.args, ast.Load()), node) if others else items
                operator = "<" if name == "min" else ">"
                loop = make_extremum_loop(operator, "key" in keywords, "default" in keywords)
                return self._extract_loop(
                    loop, self._as_generator(items), keywords.get("default"), keywords.get("key")
                )
        return None

    def _sort(self, items: ast.expr, keywords: Mapping[str, ast.expr], location: ast.AST) -> ast.expr:
        """Sort `items`, which is already rewritten."""
        first_use, keys = self.bind_temporary(parse_expression("_build_tuple((X,))", location, X=items))
        if "key" in keywords:
            keys = self._extract_loop(LOOPS["list"], self._map(keywords["key"], keys))
        reverse = self.rewrite(keywords.get("reverse", ast.Constant(False)))
        return parse_expression("_sort_by_keys(A, B, C)", location, A=first_use, B=keys, C=reverse)

    def _map(self, function: ast.expr, items: ast.expr) -> ast.GeneratorExp:
        """Return a generator expression that applies `function`, which may be a lambda, to `items`."""
        name = f"_element_{next(self.name_indices)}"
        if isinstance(function, ast.Lambda) and len(function.args.args) == 1:
            name, element = function.args.args[0].arg, function.body
        else:
            element = parse_expression(f"FUNCTION({name})", items, FUNCTION=function)
        generator = ast.comprehension(ast.Name(name, ast.Store()), items, [], 0)
        return ast.copy_location(ast.GeneratorExp(element, [generator]), items)

    def _as_generator(self, items: ast.expr) -> ast.GeneratorExp | ast.ListComp:
        if isinstance(items, ast.GeneratorExp):
            return items
        if isinstance(items, ast.Tuple):  # Its items may differ in type.
            items = ast.copy_location(ast.List(items.elts, ast.Load()), items)
        identity = parse_expression("lambda _element: _element", items)
        return self._map(identity, items)

    def _extract_loop(
        self,
        loop: Loop,
        node: ast.ListComp | ast.GeneratorExp,
        default: ast.expr | None = None,
        key: ast.expr | None = None,
    ) -> ast.expr:
        """Define a function that runs `loop` over the comprehension `node`, and return its call."""
        outer_names = self._local_names
        arguments = {"_items": self.rewrite(prepare_iterable(node.generators[0].iter))}
        node.generators[0].iter = parse_expression("_items", node)
        if default is not None:
            arguments["_default"] = self.rewrite(default)
        free_names = list_free_names(node) + (list_free_names(key) if key else [])
        arguments |= {name: parse_expression(name, node) for name in free_names if name in outer_names}
        self._local_names = outer_names | set(iterate_names(node, ast.Store))
        values = {"ITEM": self.rewrite(node.elt)}
        if key is not None:
            # The key is evaluated in a scope of its own, where its parameter hides no other variable.
            self._local_names = outer_names | {"_item"}
            single_item = parse_expression("(_item,)", node)
            values["KEY"] = self._extract_loop(LOOPS["next"], self._map(key, single_item))
            self._local_names = outer_names | set(iterate_names(node, ast.Store))
        for generator in node.generators:
            generator.iter = self.rewrite(prepare_iterable(generator.iter))
            generator.ifs = list(map(self.rewrite, generator.ifs))
        self._local_names = outer_names

        name = f"_{self.definition.name}_loop_{next(self.name_indices)}"
        self.extracted.append(loop.define_function(name, arguments, node.generators, values, node))
        return ast.copy_location(ast.Call(parse_expression(name, node), list(arguments.values())), node)
