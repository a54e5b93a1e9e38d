"""Gives each episode an opponent that holds no state from any other episode."""

import copy
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import FunctionType

from ..adapters.policy import Policy, is_policy
from ..adapters.user_agent import UserAgent
from ..core.agent import Agent
from ..errors import InputError
from ..loading.factory import create_agent_loader, get_original_spec, make_agent
from ..loading.specs import parse_spec


class OpponentFactory:
    """Creates opponents from a spec, a definition or an object, which is copied and never modified."""

    def __init__(self, source: object) -> None:
        if isinstance(source, UserAgent):
            source = get_original_spec(source) or source.player
        self.is_file = isinstance(source, str | Path) and parse_spec(str(source)).is_file
        """Whether each opponent has its own module, whose globals are part of its state."""
        self._create: Callable[[], Agent]
        if isinstance(source, str | Path):
            self._create, self._needs_new_instance = create_agent_loader(source), self.is_file
        else:
            source = Policy(source) if not isinstance(source, Agent) and is_policy(source) else source
            self._create = partial(_copy_agent, source)
            # `restart` instantiates a class again, a function has no copy, and `prepare` resets a policy.
            self._needs_new_instance = not isinstance(source, type | FunctionType | Policy)

    def create_opponent(self) -> Agent:
        return self._create()

    def renew_opponent(self, previous: Agent | None) -> Agent:
        """The opponent for a sub-environment's next episode, given that of its previous one."""
        if isinstance(previous, UserAgent) and previous.requests_keep_state:
            return previous
        if previous is None or (self._needs_new_instance and isinstance(previous, UserAgent)):
            opponent = self._create()
        else:
            opponent = previous
            opponent.restart()
        if isinstance(opponent, UserAgent) and isinstance(opponent.player, Agent):
            opponent.player.restart()
        return opponent


def is_stateless(agent: Agent) -> bool:
    """Whether one instance is indistinguishable from a new one for each episode, as a built-in search is."""
    agent_class = type(agent)
    has_lifecycle = agent_class.restart is not Agent.restart or agent_class.close is not Agent.close
    return agent.trusted and not has_lifecycle and not agent.runs_user_code


def _copy_agent(source: object) -> Agent:
    try:
        duplicate = copy.deepcopy(source)
    except (TypeError, ValueError, RuntimeError, copy.Error) as error:
        raise InputError(
            f"the opponent cannot be copied for each episode ({error}); pass its class or a function"
        ) from error
    return make_agent(duplicate)
