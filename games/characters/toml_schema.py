"""Converts TOML text to machines and trees."""

import tomllib
from collections.abc import Callable, Iterable
from typing import cast

import msgspec

from arena.errors import InputError, make_unknown_name_error, prefix_errors
from arena.loading.toml_includes import MAX_TOML_LENGTH

from .decision_tree import Branch, Node, RandomBranch, Tree
from .leaf import Leaf
from .state_machine import Machine, Mode, Transition

type Table = dict[str, object]
type _Behaviour = str | dict[str, float] | list[str | dict[str, float]]
type _Route = list[tuple[int | float, int | float]]


class _Schema(msgspec.Struct, forbid_unknown_fields=True):
    """The base class of the tables' schemas."""


class _BranchSchema(_Schema):
    when: str
    yes: str
    no: str


class _RandomBranchSchema(_Schema):
    random: Table
    hold: int = 1


class _LeafSchema(_Schema):
    behaviour: _Behaviour
    route: _Route = []


class _TreeSchema(_Schema):
    nodes: Table
    start: str | None = None


class _TreeFileSchema(_Schema):
    tree: str


class _TransitionSchema(_Schema):
    when: str
    to: str | list[str]
    reaction: tuple[float, float] = (0, 0)


class _TransitionsSchema(_Schema):
    transitions: list[_TransitionSchema]


class _MachineSchema(_Schema):
    states: dict[str, Table]
    start: str | None = None


def parse_table(text: str) -> Table:
    """Parse TOML `text`, and lower-case its names. Raise `InputError` if it is invalid or too long."""
    if len(text) > MAX_TOML_LENGTH:
        raise InputError(f"the file is longer than the limit of {MAX_TOML_LENGTH:,} characters")
    try:
        return _normalize_table(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(str(error)) from None


def parse_tree(table: Table, game: str | None) -> Tree:
    """Return the tree that `table` defines for `game`, or raise an `InputError` that names the node."""
    tree, nodes = _convert_table(table, _TreeSchema), {}
    for name, node in tree.nodes.items():
        with prefix_errors(f"node {name!r}"):
            nodes[name] = _parse_node(node)
    return Tree(nodes, tree.start, game)


def parse_machine(table: Table, game: str | None, load_tree: Callable[[str], Tree]) -> Machine:
    """Return the machine that `table` defines for `game`. `load_tree` resolves a state's ``tree`` key."""
    machine, modes = _convert_table(table, _MachineSchema, other_keys=("nodes",)), {}
    for name, mode in machine.states.items():
        with prefix_errors(f"state {name!r}"):
            modes[name] = _parse_mode(mode, game, load_tree)
    return Machine(modes, machine.start, game)


def _parse_node(table: object) -> Node:
    if not isinstance(table, dict):
        raise InputError(f"expected a table with `when`, `random` or `behaviour`, not {table!r}")
    if table.keys() & {"when", "yes", "no"}:
        branch = _convert_table(table, _BranchSchema)
        return Branch(branch.when, branch.yes, branch.no)
    if table.keys() & {"random", "hold"}:
        choice = _convert_table(table, _RandomBranchSchema)
        return RandomBranch(cast(dict[str, float], choice.random), choice.hold)  # `Tree` checks each weight.
    leaf = _convert_table(table, _LeafSchema, other_keys=("when", "random"))
    return Leaf(leaf.behaviour, leaf.route)


def _parse_mode(table: Table, game: str | None, load_tree: Callable[[str], Tree]) -> Mode:
    schemas = _convert_table({"transitions": table.pop("transitions", [])}, _TransitionsSchema).transitions
    transitions = [Transition(schema.when, schema.to, schema.reaction) for schema in schemas]
    if len(keys := sorted(table.keys() & {"behaviour", "nodes", "tree"})) > 1:
        raise InputError(f"`{keys[0]}` and `{keys[1]}` cannot be used together")
    if "nodes" in table:
        return Mode(parse_tree(table, game), transitions)
    if "tree" in table:
        return Mode(
            load_tree(_convert_table(table, _TreeFileSchema, other_keys=("transitions",)).tree), transitions
        )
    leaf = _convert_table(table, _LeafSchema, other_keys=("transitions", "nodes", "tree"))
    return Mode(leaf.behaviour, transitions, leaf.route)


def _convert_table[Schema: _Schema](
    table: Table, schema: type[Schema], other_keys: Iterable[str] = ()
) -> Schema:
    """Convert `table` to `schema`. The error for an unknown key also lists `other_keys` as choices."""
    for key in table:
        if key not in schema.__struct_fields__:
            raise make_unknown_name_error("key", key, {*schema.__struct_fields__, *other_keys})
    try:
        return msgspec.convert(table, schema)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("`$.", "`")) from None


def _normalize_table(table: Table) -> Table:
    """Recursively strip and lower-case every key and string, except the path of a tree's file."""
    normalized: Table = {}
    for key, value in table.items():
        name = key.strip().lower()
        if name in normalized:
            raise InputError(f"two of {', '.join(table)} differ only in letter case")
        normalized[name] = (
            value.strip() if name == "tree" and isinstance(value, str) else _normalize_value(value)
        )
    return normalized


def _normalize_value(value: object) -> object:
    if isinstance(value, dict):
        return _normalize_table(value)
    if isinstance(value, list):
        return [_normalize_value(item) for item in value]
    return value.strip().lower() if isinstance(value, str) else value
