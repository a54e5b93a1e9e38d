"""Creates a person's opponents, with the validation, the isolation and the limits of a tournament."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from copy import copy

from ..core.agent import NO_CLOCK
from ..errors import check_range
from ..isolation.pool import AgentProcessPool
from ..loading.descriptor import Descriptor
from ..match.local_player import RngIsolatedPlayer
from ..match.player import Player
from ..match.session import Opponents
from .config import TournamentConfig
from .manifest import RunManifest
from .registration import EntrantLoader


@contextmanager
def open_opponents(
    game: Descriptor,
    seat_count: int,
    person_seat: int,
    agent: Descriptor,
    config: TournamentConfig,
    create_trusted_player: Callable[[Descriptor], Player],
    private_paths: Iterable[str] = (),
) -> Iterator[Opponents]:
    """Yield a player of `agent` for each seat but `person_seat`, and release their processes on exit.

    `create_trusted_player` decides where a built-in agent runs. No other agent can read `private_paths`.

    Raises:
        InputError: `person_seat` is not a seat, or `agent` is not one working agent.
    """
    check_range("seat", person_seat, 0, seat_count - 1)
    manifest = RunManifest(config=config, games=[game], agents=[], seat_counts=[seat_count], stages=[])
    with ExitStack() as stack:
        pool = stack.enter_context(closing(AgentProcessPool([game], config.isolation_settings)))
        pool.add_private_paths(private_paths)
        agent = EntrantLoader(manifest, pool).load_opponent(copy(agent))
        players: dict[int, Player] = {}
        for seat in (seat for seat in range(seat_count) if seat != person_seat):
            if not agent.isolated:
                player = create_trusted_player(agent)
            elif config.in_process and not agent.command:
                player = RngIsolatedPlayer(agent)
            else:
                player = pool.create_player(agent) if players else pool.get_player(agent)
            players[seat] = stack.enter_context(closing(player))
        yield Opponents(
            agent.name, players, NO_CLOCK if config.in_process else config.initial_clock, agent.isolated
        )
