"""``arena solve``"""

from collections.abc import Mapping
from typing import cast

import click

from ...core.game import Game
from ...core.search_hints import MAX_WIN_PLIES, QUICKEST_WIN, WIN_VALUE
from ...errors import InputError, UnsolvedError
from ...loading.factory import make_agent
from ..equilibrium import EquilibriumOptions, equilibrium_options, print_equilibrium
from ..options import CommandPosition, position_options
from ..output import print_text

_MIN_NODE_LIMIT = 2_000_000
_NODE_LIMIT_FACTOR = 20
"""After a forced win is proven, all moves together get this multiple of its nodes, or `_MIN_NODE_LIMIT`."""


@click.command("solve", epilog="Example: arena solve connect4 --moves 3,3,3,3,2,4,4,2")
@position_options
@click.option("--nodes", type=int, help="The maximum number of positions to visit.")
@click.option("--time", type=float, metavar="SECONDS", help="The time limit.")
@equilibrium_options
def command(
    position: CommandPosition, nodes: int | None, time: float | None, out: str | None, **options: object
) -> None:
    """Print the exact value of every move in a position.

    If only a forced win can be proven, as in a chess problem, print that move. The exit status is 1 if a
    limit is reached first. For a game of hidden information, compute an equilibrium by counterfactual
    regret minimization (CFR), and write it to a policy file.
    """
    game, state = position.game, position.state
    limits = {name: limit for name, limit in {"nodes": nodes, "time": time}.items() if limit is not None}
    options = {name: value for name, value in options.items() if value is not None}
    if game.hides_information or options or out:
        if limits:
            raise InputError(f"--{next(iter(limits))} does not apply to CFR; use --iterations or --tolerance")
        print_equilibrium(position, out, cast("EquilibriumOptions", options))
        return
    values = _solve_moves(game, state, limits)
    print_text(game.render(state))
    objective = "the expected reward" if game.chance and game.objective == QUICKEST_WIN else game.objective
    print_text(f"\nSeat {game.player(state)} to move. The objective is {objective}.\n")
    for action, value in values.items():
        best_marker = "  best" * (value == max(values.values()))
        print_text(f"{game.format_move(state, action):>8}  {_format_value(game, value)}{best_marker}")
    if len(values) < game.count_actions(state):
        click.echo("\nThe other moves win no faster, and were not solved; --nodes raises their limit.")


def _solve_moves[State](game: Game[State], state: State, limits: Mapping[str, float]) -> dict[int, float]:
    """Each move's value, or only that of the fastest win if the other moves exceed the limit."""
    from ...core.capabilities import SupportsMoveValues

    winning_values: dict[int, float] = {}
    if game.objective == QUICKEST_WIN and not game.chance:
        decision = make_agent("solver", ties="first", **limits).decide(game, state)
        if decision.value is not None and decision.value > 0:
            winning_values = {decision.action: decision.value}
            limits = limits or {"nodes": max(_NODE_LIMIT_FACTOR * (decision.nodes or 0), _MIN_NODE_LIMIT)}
    solver = make_agent("solver", **limits)
    assert isinstance(solver, SupportsMoveValues)
    try:
        return solver.move_values(game, state)
    except UnsolvedError:
        if not winning_values:
            raise
        return winning_values


def _format_value[State](game: Game[State], value: float) -> str:
    outcome = "win" if value > 0 else "loss" if value < 0 else "draw"
    if game.chance:
        return f"{value / WIN_VALUE if game.objective == QUICKEST_WIN else value:.6f}"
    if game.objective == QUICKEST_WIN:
        return f"{outcome} in {int(-abs(value) % MAX_WIN_PLIES)}" if value else outcome
    return f"{value:+4}  {outcome}"
