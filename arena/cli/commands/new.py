"""``arena new``"""

import re
from importlib.resources import files
from pathlib import Path
from string import Template

import click

from ...errors import InputError
from ...loading.programs import PROGRAM_FILE
from ...loading.registry import AGENTS

SOURCE_FILES = {"js": "bot.js", "cpp": "bot.cpp", "java": "Bot.java"}


@click.command("new", epilog="Example: arena new agent my_bot --language cpp")
@click.argument("kind", type=click.Choice(["agent", "game"]))
@click.argument("name")
@click.option(
    "--language",
    type=click.Choice(["python", *SOURCE_FILES], case_sensitive=False),
    default="python",
    help="An agent's language. Any but python gives a directory NAME.",
)
def command(kind: str, name: str, language: str) -> None:
    """Write a working agent or game template to NAME.py."""
    if kind == "game" and language != "python":
        raise InputError(f"a game is written in Python; --language {language} is for agents")
    path = Path(name.removesuffix(".py") + ".py" if language == "python" else name)
    try:
        if language == "python":
            _write_module(path, kind)
        else:
            _write_program(path, language)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    click.echo(f"Wrote {path}. Next: arena check {AGENTS.format_path(path)}")


def _write_module(path: Path, kind: str) -> None:
    if not re.fullmatch(r"[^\W\d_][\w-]*", path.stem):
        raise InputError(
            f"{path.stem!r} is not a valid module name; start with a letter, then use letters, digits or _"
        )
    class_name = re.sub("[_-]", "", path.stem.title()).removesuffix("Game") + "Game"
    with path.open("x", encoding="utf-8") as file:
        file.write(Template(_read_template(f"{kind}.txt")).substitute(file=path.name, name=class_name))


def _write_program(directory: Path, language: str) -> None:
    directory.mkdir(parents=True)
    source_file = SOURCE_FILES[language]
    (directory / PROGRAM_FILE).write_text(_read_template(f"{language}.toml"), encoding="utf-8")
    (directory / source_file).write_text(_read_template(source_file), encoding="utf-8")


def _read_template(name: str) -> str:
    return (files("arena.cli") / "templates" / name).read_text(encoding="utf-8")
