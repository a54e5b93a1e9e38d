"""``arena list``"""

import inspect
from annotationlib import Format, get_annotations
from dataclasses import MISSING

import click

from ...core.evaluation import get_default_weights
from ...core.game import Game
from ...errors import InputError
from ...loading.options import get_options
from ...loading.programs import PROGRAM_TARGETS
from ...loading.registry import AGENTS, GAMES


@click.command("list", epilog="Example: arena list")
def command() -> None:
    """Show the games and agents, with their options."""
    for registry in (GAMES, AGENTS):
        click.secho(f"{registry.kind.title()}s", bold=True)
        for name in registry.list_names():
            try:
                _print_definition(name, registry.load_definition(name))
            except InputError as error:
                click.echo(f"  {name}: {error}")
        if registry is AGENTS:
            for name, options in PROGRAM_TARGETS.items():
                _print_definition(name, options)
        click.echo()


def _print_definition(name: str, definition: object) -> None:
    summary = (inspect.getdoc(definition) or "").partition("\n")[0]
    click.echo(f"  {click.style(name, bold=True)}: {summary}")
    options = get_options(definition) if callable(definition) and not inspect.isfunction(definition) else {}
    for option_name, (_, default, help_text) in options.items():
        default_suffix = f"={str(default).lower()}" if isinstance(default, int | float | str) else ""
        click.echo(f"      {option_name + default_suffix:<21} {help_text}".rstrip())
    if (
        inspect.isclass(definition)
        and issubclass(definition, Game)
        and all(option.default is not MISSING for option in options.values())
    ):
        weights = (f"{feature}={weight:g}" for feature, weight in _get_feature_weights(definition).items())
        click.echo(f"      features and weights: {', '.join(weights)}")


def _get_feature_weights[State](game_class: type[Game[State]]) -> dict[str, float]:
    """Creating a game may compile code, so the return annotation of `features` is preferred."""
    return_type = get_annotations(game_class.features, format=Format.FORWARDREF).get("return")
    if (names := getattr(return_type, "_fields", None)) and isinstance(game_class.weights, dict):
        return {name: game_class.weights.get(name, 1.0) for name in names}
    return get_default_weights(game_class())
