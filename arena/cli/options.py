"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, NamedTuple

import click

from ..core.game import Game
from ..core.notation import parse_move_sequence
from ..core.positions import parse_position
from ..errors import prefix_errors
from ..loading.factory import make_game
from ..loading.registry import AGENTS, GAMES, Registry

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_VERBOSITY_KEY = "arena.verbosity"

type _Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def _create_completer(
    registry: Registry,
) -> Callable[[click.Context, click.Parameter, str], list[CompletionItem]]:
    def complete(context: click.Context, parameter: click.Parameter, prefix: str) -> list[CompletionItem]:
        from click.shell_completion import CompletionItem

        matches = [CompletionItem(name) for name in registry.list_names() if name.startswith(prefix)]
        return matches or [CompletionItem(prefix, "file")]

    return complete


def _increase_verbosity(context: click.Context, parameter: click.Parameter, count: int) -> None:
    """Log until the command ends. The flags before and after the command name are added together."""
    if count and not context.resilient_parsing:
        from .log_handler import log_to_stderr

        context.meta[_VERBOSITY_KEY] = context.meta.get(_VERBOSITY_KEY, 0) + count
        context.find_root().with_resource(log_to_stderr(context.meta[_VERBOSITY_KEY]))


def _negate_flag(context: click.Context, parameter: click.Parameter, is_given: bool) -> bool | None:
    return False if is_given else None


complete_game, complete_agent = _create_completer(GAMES), _create_completer(AGENTS)
workers_option = click.option(
    "-j",
    "--workers",
    type=int,
    help="The number of worker processes.  [default: all cores, if that is faster]",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address."
)
seed_option = click.option(
    "--seed",
    type=int,
    help="The seed for all chance events and random choices.  [default: secret; 0 for built-ins alone]",
)
out_option = click.option(
    "-o", "--out", type=click.Path(), help="A new directory for the results.  [default: results/DATE_TIME]"
)
position_option = click.option(
    "--position", metavar="TEXT", help="Start from this position: moves, or the game's notation, such as FEN."
)
move_time_option = click.option(
    "--move-time", type=float, metavar="SECONDS", help="The time limit per move.  [default: 10]"
)
config_option = click.option(
    "-c", "--config", type=click.Path(), help="A TOML file of these settings; flags override it."
)
quiet_option = click.option(
    "-q", "--quiet", "progress", is_flag=True, callback=_negate_flag, help="Show no progress."
)
verbose_option = click.option(
    "-v",
    "--verbose",
    count=True,
    show_default=False,
    expose_value=False,
    callback=_increase_verbosity,
    help="Log to standard error: -v for info messages, -vv for debug messages too.",
)


def combine_options(*options: _Decorator) -> _Decorator:
    """Create one decorator that adds `options` in order."""

    def add_options(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return add_options


def games_option(help_text: str) -> _Decorator:
    """Create the repeatable ``-g``, whose values are the parameter `games`."""
    return click.option(
        "-g", "--game", "games", multiple=True, metavar="SPEC", shell_complete=complete_game, help=help_text
    )


opening_options = combine_options(
    click.option(
        "--opening", type=int, metavar="MOVES", help="Start both games of a pair with the same random moves."
    ),
    click.option(
        "--openings",
        type=click.Path(),
        metavar="FILE",
        help="Play one opening of this file in each round: EPD, FEN, PGN, or a line of moves in each row.",
    ),
    position_option,
)
adjudication_options = combine_options(
    click.option(
        "--max-moves",
        type=int,
        metavar="MOVES",
        help="End a game as a draw, or at its score, after this many moves.",
    ),
    click.option(
        "--win-value",
        type=float,
        metavar="VALUE",
        help="Adjudicate a win when both agents report a lead of at least this.",
    ),
    click.option(
        "--win-moves",
        type=int,
        metavar="MOVES",
        help="Consecutive moves of each agent for --win-value.  [default: 3]",
    ),
    click.option(
        "--draw-value",
        type=float,
        metavar="VALUE",
        help="Adjudicate a draw when both agents report a lead of at most this.",
    ),
    click.option(
        "--draw-moves",
        type=int,
        metavar="MOVES",
        help="Consecutive moves of each agent for --draw-value.  [default: 8]",
    ),
    click.option(
        "--draw-after",
        type=int,
        metavar="MOVES",
        help="Apply --draw-value only after this many moves.  [default: 0]",
    ),
)
submission_options = combine_options(
    click.option(
        "--entry-file",
        metavar="NAME",
        help="The file to enter from each student's files.  [default: agent.py]",
    ),
    click.option("--roster", type=click.Path(), help="A CSV file that names the students."),
)
limit_options = combine_options(
    move_time_option,
    click.option("--clock", type=float, metavar="SECONDS", help="Each seat's time for a whole game."),
    click.option("--increment", type=float, metavar="SECONDS", help="Added to the clock after each move."),
    click.option(
        "--start-time",
        type=float,
        metavar="SECONDS",
        help="The time limit on an agent's start-up.  [default: 30]",
    ),
    click.option(
        "--memory-limit",
        type=int,
        metavar="MB",
        help="The memory limit on an agent's process.  [default: 2048]",
    ),
    click.option(
        "--in-process",
        is_flag=True,
        default=None,
        help="Play agents in this process, with no limits, for a debugger.",
    ),
)
sandbox_options = combine_options(
    click.option(
        "--no-sandbox",
        "sandbox",
        is_flag=True,
        callback=_negate_flag,
        help="Run agents with your own permissions.",
    ),
    click.option(
        "--allow-read",
        multiple=True,
        type=click.Path(),
        help="Let sandboxed agents read this file or directory; repeat for more.",
    ),
    click.option("--allow-network", is_flag=True, default=None, help="Let sandboxed agents use the network."),
)


class CommandPosition(NamedTuple):
    game_spec: str
    game: Game[object]
    state: object
    is_default: bool
    """Whether no position or move was given."""


def position_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add GAME and the options for a position, and pass them to `command` first, as a `CommandPosition`."""

    @click.argument("game_spec", metavar="GAME", shell_complete=complete_game)
    @click.argument("extra_moves", nargs=-1, metavar="")
    @position_option
    @click.option("--moves", metavar="MOVES", help="Moves to play first, such as 3,3,4.")
    @click.option(
        "--one-based", is_flag=True, help="The moves count from 1, as in published Connect Four games."
    )
    @wraps(command)
    def invoke_command(
        game_spec: str,
        extra_moves: tuple[str, ...],
        position: str | None,
        moves: str | None,
        one_based: bool,
        **options: object,
    ) -> None:
        game = make_game(game_spec).variant(0)
        with prefix_errors("position"):
            state = parse_position(game, position or "", one_based).state
        _, state = parse_move_sequence(game, state, " ".join([moves or "", *extra_moves]), one_based)
        command(CommandPosition(game_spec, game, state, not (position or moves or extra_moves)), **options)

    return invoke_command
