import logging

import pytest

from arena.cli import COMMAND_NAMES, load_command
from arena.cli.log_handler import log_to_stderr
from arena.utils.progress import create_progress_bar

LOGGER = logging.getLogger("arena.test")


@pytest.mark.parametrize(
    ("arguments", "expected_levels"),
    [
        ("list", []),
        ("-v list", ["INFO"]),
        ("list --verbose", ["INFO"]),
        ("list -vv", ["INFO", "DEBUG"]),
        ("-v list -v", ["INFO", "DEBUG"]),
    ],
)
def test_verbose_selects_the_log_level_for_one_command(run_cli, monkeypatch, arguments, expected_levels):
    def log_messages():
        LOGGER.info("message")
        LOGGER.debug("message")
        logging.getLogger("other_library").info("message")

    monkeypatch.setattr(load_command("list"), "callback", log_messages)
    logger = logging.getLogger("arena")
    original_configuration = logger.level, list(logger.handlers)
    result = run_cli(*arguments.split())
    assert (result.exit_code, result.stdout) == (0, "")
    messages = [line.partition(" ")[2] for line in result.stderr.splitlines()]
    assert messages == [f"{level} arena.test: message" for level in expected_levels]
    assert (logger.level, logger.handlers) == original_configuration


@pytest.mark.parametrize("command", COMMAND_NAMES)
def test_every_command_has_the_verbose_flag(run_cli, command):
    assert "-v, --verbose" in run_cli(command, "--help").stdout


def test_a_message_clears_and_redraws_the_progress_bar(capsys):
    with log_to_stderr(1), create_progress_bar(True, "game", total=10):
        LOGGER.info("message")
        first_line, second_line = capsys.readouterr().err.split("\n")
    *_, bar, blanks, message = first_line.split("\r")
    assert "0/10" in bar
    assert blanks == " " * len(bar)
    assert message.partition(" ")[2] == "INFO arena.test: message"
    assert "0/10" in second_line


def test_control_characters_in_a_message_are_escaped(capsys):
    with log_to_stderr(1):
        LOGGER.info("agent %s", "\x1b[2Jbot")
    output = capsys.readouterr().err
    assert "bot" in output
    assert "\x1b" not in output
