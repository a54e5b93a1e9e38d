"""A `GameSession` that requests drive, with its agents' moves in a background thread."""

import logging
import secrets
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from functools import partial
from typing import Literal, NamedTuple

from ..core.agent import Clock
from ..core.positions import replay_actions, validate_start
from ..errors import ArenaError, InputError
from ..loading.descriptor import Descriptor, describe_agent
from ..loading.specs import parse_spec
from ..match.session import HINT_AGENT, GameSession
from ..report.positions import JsonObject
from ..tournament.opponents import open_opponents
from ..utils.tracebacks import format_error
from .play_view import HIDDEN_DETAILS, encode_search, encode_session
from .site import Site
from .worker_player import WorkerPlayer

HINT_CLOCK = Clock(move_time=10.0)

type Command = Literal["move", "undo", "hint", "retry"]

_logger = logging.getLogger(__name__)


class StartingPoint(NamedTuple):
    """A game, its variant and the position from which it is played."""

    game: Descriptor
    variant_seed: int
    start_position: str | None = None
    actions: Sequence[int] = ()


class StaleRequestError(ArenaError):
    """A command was made for an earlier revision, or while another was running."""


class HostedGame:
    """It is thread-safe: one command at a time uses the session, and readers see only the published `view`.

    Attributes:
        name: The name of the game.
        setup: The body of a request for another game with the same settings.
        view: The JSON of the game. It is replaced, and never modified.
        task: Completes when `view` is no longer busy.

    Raises:
        InputError: The seat, the position or the agent is invalid.
    """

    def __init__(
        self, site: Site, start: StartingPoint, agent: Descriptor, seat: int, setup: JsonObject
    ) -> None:
        self.name, self.setup, self._is_closed = start.game.name, setup, False
        game = start.game.make_game().variant(start.variant_seed)
        position = replay_actions(game, start.start_position, start.actions)
        validate_start(game, position)
        create_player = partial(WorkerPlayer, site.workers, start.game)
        private_paths = [str(site.directory)] if site.directory else []
        with ExitStack() as stack:
            opponents = stack.enter_context(
                open_opponents(start.game, game.seats, seat, agent, site.config, create_player, private_paths)
            )
            session = GameSession(game, start.variant_seed, position, seat, opponents, secrets.randbits(63))
            self.session = stack.enter_context(closing(session))
            self._hint_player = create_player(describe_agent(parse_spec(HINT_AGENT)))
            self._lock, self._revision = threading.Lock(), 0
            self._start_task("starting", self._advance_session)
            self._resources = stack.pop_all()

    @property
    def is_in_progress(self) -> bool:
        """Whether the game has no result yet, and either the person has moved or a command is running."""
        return not self.view["result"] and bool(self.view["canUndo"] or self.view["activity"])

    def submit_command(self, revision: int, command: Command, action: int) -> None:
        """Start `command`, for which the client saw the view with `revision`. Only a move uses `action`.

        Raises:
            StaleRequestError: The view has changed since, or is busy.
            InputError: `action` is illegal, or there is nothing to undo.
        """
        with self._lock:
            if revision != self._revision or self._is_closed or not self.task.done():
                raise StaleRequestError("the game has changed since this page showed it")
            if command == "move":
                self.session.play_action(action)
            elif command == "undo":
                self.session.undo()
            if command == "hint":
                self._start_task("hinting", self._compute_hint)
            else:
                self._start_task("thinking", self._advance_session)

    def close(self) -> None:
        """Refuse further commands, and release the agents' processes once no command is running."""
        with self._lock:
            self._is_closed = True
        self.task.add_done_callback(lambda _: self._resources.close())

    def _start_task(self, activity: str, function: Callable[[], JsonObject]) -> None:
        self._revision += 1
        self.view: JsonObject = encode_session(self.session) | {
            "revision": self._revision,
            "activity": activity,
        }
        self.task: Future[None] = Future()
        self.task.set_running_or_notify_cancel()  # A waiter that times out must not cancel it.
        # A daemon does not delay the server's exit, unlike the threads of an executor.
        threading.Thread(target=self._run_task, args=(function, self.task), daemon=True).start()

    def _run_task(self, function: Callable[[], JsonObject], task: Future[None]) -> None:
        view = self.view | {"activity": None}
        try:
            view |= function()
        except Exception as error:
            view["error"] = self._describe_error(error)
        self.view = view
        task.set_result(None)

    def _advance_session(self) -> JsonObject:
        session = self.session
        session.advance()
        if session.forfeit and session.game.hides_information:
            _logger.warning("%s forfeits: %s", session.opponents.name, session.forfeit.details)
        return encode_session(session)

    def _compute_hint(self) -> JsonObject:
        action, search = self.session.request_hint(self._hint_player, HINT_CLOCK)
        return {"hint": {"action": action, "search": encode_search(search)}}

    def _describe_error(self, error: Exception) -> str:
        message = format_error(error)
        if self.session.game.hides_information and not isinstance(error, InputError):
            _logger.error("%s", message)
            return f"The game failed. {HIDDEN_DETAILS}"
        return message
