"""OpenSpiel's bots as Arena's agents."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, cast

from arena.adapters.counting_game import NodeCountingGame
from arena.adapters.turn import Turn
from arena.core.game import Game
from arena.core.primitives import wrap
from arena.core.sampler import StateSampler, create_sampler
from arena.errors import InputError, check_range, make_unknown_name_error
from arena.utils.extras import require_extra

from .loader import get_traits
from .state import SpielState

if TYPE_CHECKING:
    from .roshambo import RoshamboSession

UCT_EXPLORATION, MAX_MEMORY_MEGABYTES = 2, 1000
GENERAL_BOTS = ("mcts", "random")


class _BotSession:
    """A bot for one seat, with OpenSpiel's state after the actions in `history`."""

    def __init__(self, bot: Any, game: Any, state: Any) -> None:
        self.bot, self.game, self.state = bot, game, state
        self.history: list[int] | None = []
        bot.restart()

    def can_continue(self, history: list[int] | None) -> bool:
        """Whether `history` extends the actions that the bot knows of."""
        return (
            history is not None and self.history is not None and history[: len(self.history)] == self.history
        )

    def select_action(self, history: list[int] | None) -> int:
        """Inform the bot of the new actions in `history`, and return its own."""
        for action in (history or [])[len(self.history or ()) :]:
            self.bot.inform_action(self.state.clone(), self.state.current_player(), action)
            self.state.apply_action(action)
        action = _step_bot(self.bot, self.state.clone())
        self.history = None
        if history is not None and action in self.state.legal_actions():
            self.state.apply_action(action)
            self.history = [*history, action]
        return action


def _step_bot(bot: Any, state: Any) -> int:
    import pyspiel

    # `MCTSBot.step` releases the GIL, and then crashes on a state implemented in Python.
    return int(pyspiel.Bot.step(bot, state))


def _convert_state(turn: Turn, state: object) -> tuple[Any, Any]:
    """OpenSpiel's game and a new OpenSpiel state for `state`."""
    from .pyspiel_game import PyspielGame

    if isinstance(state, SpielState) and not state.view and not get_traits(state.name).is_simultaneous:
        return state.inner.get_game(), state.inner.clone()
    game = PyspielGame(turn.game, state)
    return game, game.new_initial_state()


def _get_full_history(turn: Turn) -> list[int] | None:
    """Return every action so far, or None if some may be hidden or `decide` was called directly."""
    if turn.game.hides_information:
        return None
    try:
        return cast("list[int]", turn.history)
    except InputError:
        return None


class OpenSpielBot:
    """One of OpenSpiel's bots, at any game.

    In a game of hidden information, a bot gets a random full state that agrees with the masked state.

    Args:
        bot: ``mcts``, ``random``, the name of a RoShamBo bot, or a function that takes a ``pyspiel.Game`` and
            a seed and returns a bot. Such a bot is created once for each game and seat, and is informed of
            every other action; in a game of hidden information it is created for each move.
        simulations: The number of simulations per move for ``mcts``.

    Raises:
        InputError: OpenSpiel is not installed, `bot` is unknown, or `simulations` is out of range.
    """

    _sampled_game: Game[object] | None = None
    _sampler: StateSampler[object] | None = None

    def __init__(
        self,
        bot: Annotated[
            str | Callable[[Any, int], Any], "mcts, random, or a RoShamBo bot such as iocainebot"
        ] = "mcts",
        simulations: Annotated[int, "for mcts"] = 1000,
    ) -> None:
        bot_names = [*GENERAL_BOTS, *require_extra("pyspiel", "openspiel").roshambo_bot_names()]
        if not callable(bot) and bot not in bot_names:
            raise make_unknown_name_error("value of bot", str(bot), bot_names)
        check_range("simulations", simulations, 2, 10**9)
        self.bot, self.simulations = bot, simulations
        self._sessions: dict[int, _BotSession] = {}
        self._roshambo_sessions: dict[int, RoshamboSession] = {}

    def __getstate__(self) -> dict[str, object]:
        """OpenSpiel's bots cannot be copied, so a copy creates its own and informs it of the history."""
        return vars(self) | {
            "_sessions": {},
            "_roshambo_sessions": {},
            "_sampled_game": None,
            "_sampler": None,
        }

    def prepare(self, game: Game[object]) -> None:
        """Discard the bots of the previous game, and raise `InputError` if the bot cannot play `game`."""
        from .roshambo import validate_game

        self._sessions, self._roshambo_sessions = {}, {}
        if isinstance(self.bot, str) and self.bot not in GENERAL_BOTS:
            validate_game(game, self.bot)
        elif game.hides_information and self.bot != "random":
            self._get_sampler(game)

    def act(self, turn: Turn) -> int:
        import pyspiel

        seed = turn.seed % 2**31
        if callable(self.bot):
            return self._continue_session(self.bot, turn, seed)
        if self.bot not in GENERAL_BOTS:
            return self._continue_roshambo_session(self.bot, turn, seed)
        # These two keep nothing between moves but a generator, which each move seeds.
        if self.bot == "random":
            _, state = _convert_state(turn, turn.state)
            return _step_bot(pyspiel.make_uniform_random_bot(turn.player, seed), state)
        game, state = _convert_state(turn, self._sample_full_state(turn))
        evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(
            game, evaluator, UCT_EXPLORATION, self.simulations, MAX_MEMORY_MEGABYTES, True, seed, False
        )
        return _step_bot(bot, state)

    def _continue_session(self, create_bot: Callable[[Any, int], Any], turn: Turn, seed: int) -> int:
        history = _get_full_history(turn)
        session = self._sessions.get(turn.player)
        if session is None or not session.can_continue(history):
            game, state = _convert_state(
                turn, self._sample_full_state(turn) if history is None else turn.start_state
            )
            session = self._sessions[turn.player] = _BotSession(create_bot(game, seed), game, state)
        return session.select_action(history)

    def _continue_roshambo_session(self, bot_name: str, turn: Turn, seed: int) -> int:
        from .roshambo import RoshamboSession, list_finished_moves, validate_game

        validate_game(turn.game, bot_name)
        moves = list_finished_moves(turn.state)
        session = self._roshambo_sessions.get(turn.player)
        if session is None or not session.can_continue(moves):
            session = RoshamboSession(bot_name, turn.player, seed)
            self._roshambo_sessions[turn.player] = session
        return session.select_action(moves, seed)

    def _get_sampler(self, game: Game[object]) -> StateSampler[object]:
        game = game.wrapped_game if isinstance(game, NodeCountingGame) else game
        if self._sampler is None or self._sampled_game is not game:
            self._sampled_game, self._sampler = game, create_sampler(game)
        return self._sampler

    def _sample_full_state(self, turn: Turn) -> object:
        """Return the state of `turn`, with any hidden part drawn at random."""
        if not turn.game.hides_information:
            return turn.state
        return self._get_sampler(turn.game).sample_state(turn.state, turn.player, wrap(turn.seed))
