"""``arena play``"""

import secrets
from functools import partial

import click

from ...core.agent import NO_CLOCK
from ...core.positions import parse_position, validate_start
from ...core.rng import get_random_bits
from ...errors import prefix_errors
from ...loading.registry import AGENTS, GAMES
from ...match.seeds import USER_SEED_LIMIT
from ..options import complete_agent, complete_game, limit_options, position_option, sandbox_options

ADAPTIVE, FIRST_LEVEL = "adaptive", 3


@click.command("play", epilog="Example: arena play connect4 alphabeta:depth=4")
@click.argument("game", shell_complete=complete_game)
@click.argument("agent", default=ADAPTIVE, shell_complete=complete_agent)
@click.option("--seat", type=int, default=0, help="Your seat.")
@click.option("--seed", type=int, help="Fixes the dice and the agent's choices.  [default: a new one]")
@position_option
@limit_options
@sandbox_options
def command(
    game: str, agent: str, seat: int, seed: int | None, position: str | None, **limits: object
) -> None:
    """Play against an agent. Type a move, or hint, undo or quit.

    AGENT may be a level, from level=1 to level=10. The default, adaptive, goes up a level when you win and
    down when you lose. A file, a program or an engine plays under the sandbox and the limits of a run. A
    built-in agent has no time limit unless you set one.
    """
    from ...loading.descriptor import create_descriptor
    from ...match.local_player import create_prepared_player
    from ...match.session import GameSession
    from ...tournament.config import make_config
    from ...tournament.opponents import open_opponents
    from ..terminal_game import TerminalGame

    seed = secrets.randbits(63) if seed is None else seed
    config, game_descriptor, level = make_config(limits), create_descriptor(game, GAMES), FIRST_LEVEL
    base_game = game_descriptor.make_game()
    has_time_limit = limits["move_time"] is not None or limits["clock"] is not None
    while True:
        variant = base_game.variant(variant_seed := seed % USER_SEED_LIMIT)
        with prefix_errors("position"):
            start = parse_position(variant, position or "")
            validate_start(variant, start)
        descriptor = create_descriptor(f"level={level}" if agent == ADAPTIVE else agent, AGENTS)
        create_player = partial(create_prepared_player, variant)
        with open_opponents(
            game_descriptor, variant.seats, seat, descriptor, config, create_player
        ) as opponents:
            if agent == ADAPTIVE:
                click.echo(f"Level {level}")
            clock = opponents.clock if opponents.is_isolated or has_time_limit else NO_CLOCK
            session = GameSession(variant, variant_seed, start, seat, opponents._replace(clock=clock), seed)
            reward = TerminalGame(session).play()
        if reward is None or agent != ADAPTIVE or not _confirm_another_game():
            return
        level, seed = min(10, max(1, level + (reward > 0) - (reward < 0))), get_random_bits(seed, 0)


def _confirm_another_game() -> bool:
    try:
        return click.confirm("Another game?", default=True)
    except click.Abort:
        return False
