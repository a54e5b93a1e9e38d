"""The options that ``analyse``, ``grade`` and ``report`` share."""

import tomllib
from pathlib import Path

import click

from ..errors import InputError, make_unknown_name_error
from ..utils.file_snapshot import read_text


def _load_defaults(context: click.Context, parameter: click.Parameter, path: str | None) -> None:
    """Use the TOML table with the command's name as the defaults of its options."""
    if path is None or context.resilient_parsing:
        return
    table_name = str(context.command.name)
    try:
        table = tomllib.loads(read_text(path, "config")).get(table_name)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    if not isinstance(table, dict):
        raise InputError(f"{path} has no [{table_name}] table")
    options = {
        flag.removeprefix("--"): option
        for option in context.command.params
        for flag in option.opts
        if flag.startswith("--") and option.expose_value
    }
    context.default_map = {}
    for key, value in table.items():
        if (option := options.get(key.lower().replace("_", "-"))) is None:
            raise make_unknown_name_error(f"key of [{table_name}]", key, options)
        context.default_map[str(option.name)] = _convert_value(option, value, Path(path).parent)


def _convert_value(option: click.Parameter, value: object, base_directory: Path) -> object:
    if isinstance(option.type, click.Path):
        return str(base_directory / str(value))
    if isinstance(value, dict):
        return list(value.items())
    return [value] if option.multiple and not isinstance(value, list) else value


config_option = click.option(
    "--config",
    type=click.Path(),
    is_eager=True,
    expose_value=False,
    callback=_load_defaults,
    help="A TOML file whose table with this command's name sets these options.",
)
exclude_option = click.option(
    "--exclude", multiple=True, metavar="NAME", help="Ignore this entrant and its games; repeat for more."
)
