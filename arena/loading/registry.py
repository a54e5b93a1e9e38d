"""The names of games and agents: entry points of installed packages, and decorated definitions."""

from collections.abc import Callable
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from ..errors import InputError, make_unknown_name_error
from ..utils.tracebacks import wrap_user_errors
from .importer import USER_PACKAGE_PREFIX


class Registry:
    """The definitions of one `kind`, ``game`` or ``agent``, by name."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.decorated: dict[str, object] = {}

    @cached_property
    def installed(self) -> dict[str, EntryPoint]:
        return {entry.name: entry for entry in entry_points(group=f"arena.{self.kind}s")}

    def list_names(self) -> list[str]:
        return sorted({*self.installed, *self.decorated})

    def format_path(self, path: Path) -> str:
        """`path` as a spec that cannot be taken for a registered name."""
        return f"./{path}" if str(path) in self.list_names() else str(path)

    def load_definition(self, name: str) -> object:
        """The class or function that is registered as `name`, imported if necessary."""
        if name in self.decorated:
            return self.decorated[name]
        if name not in self.installed:
            raise make_unknown_name_error(self.kind, name, self.list_names())
        with wrap_user_errors(f"{self.kind} {name} cannot be imported"):
            return self.installed[name].load()

    def register[Definition](self, name: str) -> Callable[[Definition], Definition]:
        """Create a decorator that registers a class or function, so that specs can name it.

        Args:
            name: The name for specs: a Python identifier, in which hyphens are also allowed.

        Returns:
            A decorator that returns its argument.

        Raises:
            InputError: `name` is invalid. The decorator raises it if an installed package uses `name`.
        """
        if not isinstance(name, str) or not name.replace("-", "_").isidentifier():
            raise InputError(f'give the decorator a one-word name, as in @arena.register_{self.kind}("mine")')

        def decorate(definition: Definition) -> Definition:
            setattr(definition, "arena_name", name)  # noqa: B010
            # Names in a file that a spec loads stay local, because another file may use the same ones.
            if not definition.__module__.startswith(USER_PACKAGE_PREFIX):
                if name in self.installed:
                    raise InputError(f"there is already an installed {self.kind} called {name!r}")
                self.decorated[name] = definition
            return definition

        return decorate


GAMES = Registry("game")
AGENTS = Registry("agent")
register_game = GAMES.register
register_agent = AGENTS.register
