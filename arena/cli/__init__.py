"""The ``arena`` command. A command's module is imported on demand, and its dependencies when it runs."""

import sys
from functools import cache
from importlib import import_module
from typing import NoReturn

import click

from ..errors import ArenaError, InputError, make_unknown_name_error
from ..utils.gc_tuning import configure_gc
from ..utils.text import escape_control_characters
from . import commands
from .options import verbose_option

COMMANDS_BY_JOB = {
    "Run tournaments": ("run", "resume", "duel", "ladder"),
    "Read results": ("analyse", "report", "serve", "replay", "grade", "export", "import"),
    "Write agents and games": ("list", "new", "check", "play", "tune", "book", "machine"),
    "Study searches": ("solve", "tree", "compare-search", "path"),
}
COMMAND_NAMES = sorted(name for names in COMMANDS_BY_JOB.values() for name in names)
_MODULE_NAMES = {"compare-search": "compare_search", "import": "import_", "list": "list_"}
INTERRUPTED_EXIT_STATUS = 130


@cache
def load_command(name: str) -> click.Command:
    module = import_module(f".{_MODULE_NAMES.get(name, name)}", commands.__name__)
    command: click.Command = verbose_option(module.command)
    return command


class CommandGroup(click.Group):
    """Reports errors without a traceback: exit status 2 for invalid input, and 1 for any other failure."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            _exit_with_error(error, f"error: {error.format_message()}", 2)
        except ArenaError as error:
            _exit_with_error(error, f"error: {error}", 2 if isinstance(error, InputError) else 1)
        except KeyboardInterrupt as error:
            _exit_with_error(error, "Interrupted.", INTERRUPTED_EXIT_STATUS)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMAND_NAMES

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return load_command(cmd_name) if cmd_name in COMMAND_NAMES else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands by job. A long summary wraps, whereas Click would truncate it."""
        name_width = max(map(len, COMMAND_NAMES))
        for job, names in COMMANDS_BY_JOB.items():
            with formatter.section(job):
                summaries = {name: load_command(name).get_short_help_str(sys.maxsize) for name in names}
                formatter.write_dl([(name.ljust(name_width), text) for name, text in summaries.items()])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMAND_NAMES and not ctx.resilient_parsing:
            raise make_unknown_name_error("command", args[0], COMMAND_NAMES)
        return super().resolve_command(ctx, args)


def _exit_with_error(error: BaseException, message: str, status: int) -> NoReturn:
    click.echo(escape_control_characters("\n".join([message, *getattr(error, "__notes__", ())])), err=True)
    sys.exit(status)


@click.group(
    cls=CommandGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100, "show_default": True},
    epilog="Example: arena run -g tictactoe random minimax my_bot.py --rounds 50",
)
@click.version_option(package_name="turn-arena")
@verbose_option
def main() -> None:
    """Play tournaments between game-playing agents, and analyse them."""
    configure_gc(500_000)
