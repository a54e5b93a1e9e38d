"""The part of ``arena solve`` for games of hidden information."""

from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

import click

from ..core.agent import validate_decision_state
from ..core.game import Game
from ..loading.specs import parse_spec
from ..utils.text import escape_line
from .options import CommandPosition, combine_options

if TYPE_CHECKING:
    from ..equilibrium.solver import Method
    from ..learning import EquilibriumSolution

MAX_PRINTED_SETS = 100

equilibrium_options = combine_options(
    click.option(
        "--method",
        type=click.Choice(["dcfr", "cfr+", "mccfr"]),
        help="The variant of CFR; mccfr samples a large game.  [default: dcfr]",
    ),
    click.option("--tolerance", type=float, help="The exploitability at which CFR stops.  [default: 0.001]"),
    click.option("--iterations", type=int, help="The maximum number of iterations of CFR."),
    click.option("--max-histories", type=int, help="The largest game tree that CFR enumerates."),
    click.option("--seed", type=int, help="The seed of mccfr."),
    click.option("--out", type=click.Path(), help="A new policy file.  [default: GAME.policy.json]"),
)
"""An option for each of `EquilibriumOptions`, and ``--out``. Each defaults to None."""


class EquilibriumOptions(TypedDict, total=False):
    """The keyword arguments of `solve_equilibrium` that the user gave."""

    method: Method
    tolerance: float
    iterations: int
    max_histories: int
    seed: int


def print_equilibrium(position: CommandPosition, out: str | None, options: EquilibriumOptions) -> None:
    """Solve the game and write its policy. Print it for `position`, or by default for all of a small game."""
    from ..artifacts.header import validate_output_path
    from ..learning import solve_equilibrium

    game, states = position.game, [] if position.is_default else [position.state]
    if states:
        validate_decision_state(game, position.state)
    path = out or _find_unused_path(Path(parse_spec(position.game_spec).target).stem)
    validate_output_path(path)
    solution = solve_equilibrium(game, **options)
    solution.save(path)
    if not states and solution.information_set_count <= MAX_PRINTED_SETS:
        states = solution.list_information_sets()
    if states:
        click.echo(_format_policy(game, solution, states) + "\n")
    is_sampled = solution.exploitability is None
    value = f"about {solution.value:.3f}" if is_sampled else f"{solution.value:z.6f}"
    exploitability = "not computed by mccfr" if is_sampled else f"{solution.exploitability:.3g}"
    click.echo(f"Information sets{' visited' * is_sampled}: {solution.information_set_count:,}")
    click.echo(f"Iterations: {solution.iterations:,}")
    click.echo(f"Value for seat 0: {value}\nExploitability: {exploitability}")
    click.echo(escape_line(f"Wrote {path}; play it as cfr:policy={path}"))


def _find_unused_path(stem: str) -> str:
    paths = (f"{stem}{f'-{number}' * (number > 1)}.policy.json" for number in count(1))
    return next(path for path in paths if not Path(path).exists())


def _format_policy(game: Game[object], solution: EquilibriumSolution[object], states: list[object]) -> str:
    import pandas as pd

    from ..report.tables import format_text

    seats = [game.player(state) for state in states]
    views = [game.render(game.mask_state(state, seat)) for state, seat in zip(states, seats, strict=True)]
    labels = pd.DataFrame(
        {"seat": map(str, seats), "sees": [" / ".join(view.splitlines()) for view in views]}
    )
    probabilities = pd.DataFrame(map(solution.get_action_probabilities, states)).sort_index(axis="columns")
    table = pd.concat([labels, probabilities.rename(columns=game.action_name)], axis="columns")
    return format_text(table.loc[labels.sort_values(["seat", "sees"]).index], as_percentages=True)
