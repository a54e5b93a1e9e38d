"""Measures the effect of each alpha-beta enhancement on one position."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import pandas as pd

from ..analysis.search_cost import compute_branching_factor
from ..core.agent import Agent, Clock, Decision
from ..core.capabilities import validate_perfect_information
from ..core.game import Game
from ..core.switches import Switches
from ..errors import InputError, OutOfTimeError, check_range
from ..loading.factory import make_agent
from ..utils.stopwatch import stopwatch
from ..utils.tracebacks import wrap_user_errors

ENHANCEMENTS = ("table", "deepening", "ordering", "hints", "killers", "history", "pvs", "star1", "quiescence")
SELECTIVE_SWITCHES = tuple(name for name in Switches._fields if name != "partial")
"""The switch ``partial`` is omitted: it has no effect on a search that completes."""


class _SearchConfig(NamedTuple):
    label: str
    agent_name: str
    options: dict[str, bool]
    may_change_value: bool = False


class _Row(NamedTuple):
    depth: int
    search: str
    nodes: int | None
    seconds: float
    value: float | None
    may_change_value: bool | None = None


def compare_search[State](
    game: Game[State], state: State, max_depth: int, timeout: float, agent_specs: Sequence[str] = ()
) -> pd.DataFrame:
    """Measure nodes, time and effective branching factor at each depth, adding enhancements one by one.

    A configuration goes no deeper once a search exceeds `timeout` seconds. With b the branching factor of
    the deepest minimax tree, b^d is the leaf count of a full search and b^(d/2) that of optimal pruning.
    With `agent_specs`, those agents replace the enhancements. Each needs an option ``depth``.
    """
    validate_perfect_information(game, "searches are compared on the tree of one known state")
    check_range("depth", max_depth, 1, 200)
    check_range("time", timeout, 0.001, 10**6)
    configs = list(_generate_search_configs(game))
    agent_rows = [
        row for spec in agent_specs for row in _measure_agent(spec, game, state, max_depth, timeout)
    ]
    rows: list[_Row] = []
    for config in configs[:2] if agent_specs else configs:
        for depth in range(1, max_depth + 1):
            agent = make_agent(config.agent_name, depth=depth, ties="first", **config.options)
            agent.prepare(game)
            try:
                decision, elapsed = _time_decision(agent, game, state, timeout)
                # Page faults on newly allocated memory dominate a short search, so it is timed again.
                if elapsed < timeout / 10:
                    decision, elapsed = _time_decision(agent, game, state, timeout)
            except OutOfTimeError:
                break
            if decision.depth != depth:
                break
            rows.append(
                _Row(depth, config.label, decision.nodes, elapsed, decision.value, config.may_change_value)
            )
    table = pd.DataFrame([*rows, *agent_rows], columns=list(_Row._fields))
    table.insert(4, "branching", compute_branching_factor(table["nodes"], table["depth"]))
    minimax_branching = table.loc[table["search"] == "minimax", "branching"]
    branching = minimax_branching.iloc[-1] if len(minimax_branching) else float("nan")
    table["b^d"], table["b^(d/2)"] = branching ** table["depth"], branching ** (table["depth"] / 2)
    table["may_change_value"] = table.pop("may_change_value").map({True: "yes", False: "no", None: ""})
    return table.sort_values("depth", kind="stable", ignore_index=True)


def _measure_agent[State](
    spec: str, game: Game[State], state: State, max_depth: int, timeout: float
) -> Iterator[_Row]:
    """A user's agent may ignore a clock, so the search that exceeds `timeout` is completed."""
    for depth in range(1, max_depth + 1):
        agent = make_agent_with_depth(spec, depth)
        with wrap_user_errors(f"{spec} failed at depth {depth}"):
            agent.prepare(game)
            decision, elapsed = _time_decision(agent, game, state, inf)
        if decision.nodes is None:
            raise InputError(f"{spec} has no node count, because it does not call turn.game.play")
        yield _Row(depth, spec, decision.nodes, elapsed, decision.value)
        if elapsed > timeout:
            return


def make_agent_with_depth(spec: str, depth: int) -> Agent:
    """Create an agent with its option ``depth`` set, or raise `InputError` if it has none."""
    try:
        return make_agent(spec, depth=depth)
    except InputError as error:
        if "'depth'" not in str(error):
            raise
        raise InputError(f"{error}; the agent must be a class whose constructor takes depth") from None


def _time_decision[State](
    agent: Agent, game: Game[State], state: State, timeout: float
) -> tuple[Decision, float]:
    start_time = stopwatch.read()
    return agent.decide(game, state, clock=Clock(timeout)), stopwatch.read() - start_time


def _generate_search_configs[State](game: Game[State]) -> Iterator[_SearchConfig]:
    yield _SearchConfig("minimax", "minimax", {})
    options = dict.fromkeys(ENHANCEMENTS, False)
    yield _SearchConfig("alphabeta", "alphabeta", dict(options))
    for enhancement in _list_applicable_options(game):
        options[enhancement] = True
        may_change_value = any(options.get(name) for name in ("quiescence", *SELECTIVE_SWITCHES))
        yield _SearchConfig(f"and {enhancement}", "alphabeta", dict(options), may_change_value)


def _list_applicable_options[State](game: Game[State]) -> list[str]:
    def is_overridden(method_name: str) -> bool:
        return getattr(type(game), method_name) is not getattr(Game, method_name)

    is_applicable = {
        "star1": game.chance,
        "quiescence": is_overridden("is_quiet"),
        "null_move": is_overridden("can_pass"),
        "futility": is_overridden("futility_margin"),
        "extensions": is_overridden("is_in_check"),
        "repetition": "repetition" in game.selective_switches,
    }
    names = ENHANCEMENTS if game.chance else ENHANCEMENTS + SELECTIVE_SWITCHES
    return [name for name in names if is_applicable.get(name, True)]
