"""Checks on an entrant that run its code."""

from collections.abc import Callable, Mapping
from operator import index
from typing import Protocol

from ..adapters.user_agent import UserAgent
from ..core.agent import Agent
from ..core.capabilities import SupportsActionProbabilities, validate_memory_limit
from ..core.game import Game
from ..core.notation import play_line
from ..errors import prefix_errors
from ..loading.descriptor import Descriptor
from ..loading.discovery import find_definitions
from ..utils.tracebacks import wrap_user_errors


class EntrantInspector(Protocol):
    """Each method raises `InputError` or `ForfeitError` if the entrant's code fails."""

    def list_agents(self) -> dict[str, str]:
        """The agents in the entrant's file, each with the name that it registers, or an empty string."""

    def validate_agent(self, member: Descriptor) -> bool:
        """Create an agent and prepare it for every game; return whether it asks to keep its state."""

    def query_probabilities(
        self, member: Descriptor, game_index: int, lines: list[list[int]]
    ) -> list[dict[int, float]] | None:
        """The agent's action probabilities after each line of actions, or None if it does not give them."""


class LocalInspector:
    """Runs the entrant's code in this process. With `compiles` it starts a move, which may change globals."""

    def __init__(
        self, descriptor: Descriptor, games: list[Game[object]], memory_megabytes: int, compiles: bool = False
    ) -> None:
        self._compiles = compiles
        self._descriptor, self._games, self._memory_megabytes = descriptor, games, memory_megabytes

    def list_agents(self) -> dict[str, str]:
        with self._descriptor.use_data_directory():
            definitions = find_definitions(self._descriptor.package.load(), "agent")
        return {
            member: getattr(definition, "__dict__", {}).get("arena_name", "")
            for member, definition in definitions.items()
        }

    def validate_agent(self, member: Descriptor) -> bool:
        with member.use_data_directory():
            agent = member.make_agent()
            with prefix_errors(member.name), wrap_user_errors("it cannot be prepared"):
                validate_memory_limit(agent, self._memory_megabytes)
                for game in self._games:
                    agent.prepare(variant := game.variant(0))
                    if self._compiles and isinstance(agent, UserAgent):
                        agent.compile_search(variant)
        return isinstance(agent, UserAgent) and agent.requests_keep_state

    def query_probabilities(
        self, member: Descriptor, game_index: int, lines: list[list[int]]
    ) -> list[dict[int, float]] | None:
        with member.use_data_directory():
            agent = member.make_agent()
            if (get_probabilities := _find_probability_function(agent)) is None:
                return None
            game = self._games[game_index].variant(0)
            known_states: dict[tuple[int, ...], object] = {(): game.initial()}
            states = [play_line(game, tuple(line), known_states) for line in lines]
            with prefix_errors(member.name), wrap_user_errors("its action probabilities cannot be computed"):
                agent.prepare(game)
                distributions = (
                    get_probabilities(game, game.mask_state(state, game.player(state))) for state in states
                )
                return [
                    {index(action): float(value) for action, value in each.items()} for each in distributions
                ]


def _find_probability_function(agent: Agent) -> Callable[..., Mapping[int, float]] | None:
    if isinstance(agent, UserAgent):
        return agent.find_probability_function()
    return agent.get_action_probabilities if isinstance(agent, SupportsActionProbabilities) else None
