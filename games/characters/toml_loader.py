"""Loads machines and trees by name or from TOML files."""

from functools import cache
from pathlib import Path

from arena.errors import InputError, make_unknown_name_error, prefix_errors
from arena.loading.toml_includes import is_toml
from arena.utils.file_snapshot import is_file, read_text

from .decision_tree import Tree
from .domain import GameDomain
from .domain_registry import iterate_domains, load_domain
from .leaf import parse_blend
from .state_machine import Machine, Mode, create_tree_machine
from .toml_schema import parse_machine, parse_table, parse_tree


def load_machine(source: str | Path, game: str | None = None) -> Machine:
    """Load a state machine.

    Args:
        source: The name of a built-in machine or tree, the path of a TOML file, the name of a behaviour, or
            a blend such as ``2*pursue+avoid``. All but a machine give a machine with that single mode.
        game: The game that the machine is for; by default any one game.

    Returns:
        The validated machine.

    Raises:
        InputError: `source` is unknown or unreadable, or defines an invalid machine.
    """
    name = str(source)
    if (blend := parse_blend(name)) and not is_file(name):
        return Machine({name: Mode(blend)}, game=game)
    if "*" in name and not is_file(name):
        raise InputError(f"{name!r} is neither a file nor a blend of several terms, such as 2*pursue+avoid")
    text, game = _read_source(name, game, "machine")
    if text is None:
        return Machine({name: Mode(name)}, game=game)

    @cache
    def load_state_tree(tree_source: str) -> Tree:
        if tree_source.isidentifier() and not is_file(tree_source):
            return load_tree(tree_source, game)
        if not (is_toml(name) and is_toml(tree_source)):  # A run stores only such includes.
            raise InputError(f"the names of the files {name} and {tree_source} must both end in .toml")
        return load_tree(Path(name).parent / tree_source, game)

    with prefix_errors(f"machine {name}"):
        table = parse_table(text)
        if not table:
            raise InputError("the file is empty; a machine needs `states`, and a tree needs `nodes`")
        if "nodes" in table and "states" not in table:
            return create_tree_machine(parse_tree(table, game))
        return parse_machine(table, game, load_state_tree)


def load_tree(source: str | Path, game: str | None = None) -> Tree:
    """Load a decision tree.

    Args:
        source: The name of a built-in tree, or the path of a TOML file.
        game: The game that the tree is for; by default any one game.

    Returns:
        The validated tree.

    Raises:
        InputError: `source` is unknown or unreadable, or does not define a valid tree.
    """
    name = str(source)
    text, game = _read_source(name, game, "tree")
    with prefix_errors(f"tree {name}"):
        if text is None or "states" in (table := parse_table(text)):
            raise InputError("expected a tree with `nodes`, not a behaviour or a machine")
        return parse_tree(table, game)


def _read_source(name: str, game: str | None, kind: str) -> tuple[str | None, str | None]:
    """Return the TOML text of `name`, or None for a behaviour, and the game if it is known."""
    known_names: set[str] = set()
    for domain in iterate_domains() if game is None else [load_domain(game)]:
        if name in (sources := _read_built_in_sources(domain)):
            return sources[name], domain.name
        known_names |= sources.keys()
    if not name.isidentifier() or is_file(name):
        return read_text(name, kind), game
    for domain in iterate_domains():
        if name in _read_built_in_sources(domain):
            raise InputError(
                f"{name!r} is for {domain.name} (options {', '.join(domain.roles)}), not for {game}"
            )
    raise make_unknown_name_error(f"{kind} or behaviour", name, known_names)


@cache
def _read_built_in_sources(domain: GameDomain) -> dict[str, str | None]:
    """Return the text of each built-in TOML file, and None for each behaviour, by name."""
    files = [file for file in domain.machine_directory.iterdir() if file.name.endswith(".toml")]
    texts = {file.name.removesuffix(".toml"): file.read_text() for file in files}
    return {**texts, **dict.fromkeys(domain.behaviours)}
