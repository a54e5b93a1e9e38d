"""The descriptors of programs."""

import os
from pathlib import Path

import pytest

import arena
from arena.loading.agent_files import collect_own_files
from arena.loading.descriptor import create_descriptor
from arena.loading.ownership import FilePolicy
from arena.loading.registry import AGENTS
from arena.loading.submissions import scan_directory

pytestmark = pytest.mark.skipif(os.name == "nt", reason="it uses POSIX paths, permissions and links")


def describe(entry, opponents=()):
    descriptor = create_descriptor(entry, AGENTS)
    policy = FilePolicy([descriptor, *(create_descriptor(opponent, AGENTS) for opponent in opponents)])
    return collect_own_files(descriptor, policy)


def list_data(descriptor):
    return {os.path.relpath(path) for path in descriptor.data_files}


def test_a_spec_gives_a_command_a_build_and_a_label(write_file, tmp_path):
    write_file("my bot.cpp", '#include "x.h"\n#include <vector>')
    write_file("x.h", '// It\'s "book.txt".')
    write_file("book.txt", "")
    write_file("unrelated.h", "")
    descriptor = describe(
        "fast=program:command=./bot --depth=3,build=g++ -I . 'my bot.cpp' -o bot,keep_state=true"
    )
    assert (descriptor.name, descriptor.command) == ("fast", ["./bot", "--depth=3"])
    assert descriptor.build_command == "g++ -I . 'my bot.cpp' -o bot"
    assert (descriptor.working_directory, descriptor.isolated, descriptor.keep_state) == (
        str(tmp_path),
        True,
        True,
    )
    assert list_data(descriptor) == {"my bot.cpp", "x.h", "book.txt"}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("node bots/bot.js", {"bots/bot.js", "bots/helper.js"}),
        ("node {root}/bots/bot.js --book=book.txt", {"bots/bot.js", "bots/helper.js", "book.txt"}),
        ("java -cp . Bot", {"Bot.class", "Bot$1.class"}),
        ("java -cp classes:book.txt Main", {"classes/Main.class", "book.txt"}),
        ("env/bin/python bot.py", {"bot.py", "sibling.py"}),
        ("./node", {"node"}),
    ],
)
def test_a_spec_owns_what_its_arguments_name(write_file, tmp_path, command, expected):
    write_file("bots/bot.js", 'require("./helper"); require("../book.txt"); require("./opponent")')
    write_file("bot.py", "import sibling")
    for name in (
        "bots/helper.js",
        "bots/opponent.js",
        "book.txt",
        "Bot.class",
        "Bot$1.class",
        "Bot2.class",
        "node",
    ):
        write_file(name, "")
    for name in ("classes/Main.class", "env/bin/python", "env/lib/site.py", "sibling.py"):
        write_file(name, "")
    spec = f"program:command={command.format(root=tmp_path)}"
    assert list_data(describe(spec, ["program:command=node bots/opponent.js"])) == expected


def test_an_absolute_path_in_a_build_leads_to_the_copy(write_file, tmp_path):
    source = tmp_path / write_file("src/bot.cpp", "")
    descriptor = describe(f"program:command=./bot,build=g++ '{source}' -o bot 2>/dev/null")
    assert descriptor.build_command == "g++ './src/bot.cpp' -o bot 2>/dev/null"


def test_an_interpreter_is_run_from_its_installation(write_file, tmp_path):
    write_file("env/lib/site.py", "")
    assert describe("program:command=env/bin/python").command == [str(tmp_path / "env/bin/python")]


def test_a_directory_owns_its_files_and_nothing_outside(write_file, tmp_path):
    secret = Path(write_file("secret.txt", "")).absolute()
    write_file("bot/agent.toml", f'command = ["./run", "{secret}", "../secret.txt"]\nbuild = "cat {secret}"')
    Path(write_file("bot/run", '"../secret.txt"')).chmod(0o755)
    Path("bot/link").symlink_to(secret)
    descriptor = describe("bot")
    assert (descriptor.name, descriptor.working_directory) == ("bot", str(tmp_path / "bot"))
    assert list_data(descriptor) == {"bot/agent.toml", "bot/run"}
    assert descriptor.executable_files == [str(tmp_path / "bot/run")]
    assert describe("mine=bot").name == describe(("mine", Path("bot"))).name == "mine"


def test_a_program_file_may_have_a_bom_crlf_and_any_key_case(write_file):
    Path(write_file("bot/agent.toml", "")).write_bytes(
        b"\xef\xbb\xbfCommand = \"node 'a b.js'\"\r\nKEEP-STATE = true\r\n"
    )
    descriptor = describe("bot")
    assert (descriptor.command, descriptor.keep_state) == (["node", "a b.js"], True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "command must be a string or a list"),
        ("command = []", "command must be a string or a list"),
        ("command = [1]", "Expected `str`, got `int`"),
        ('command = " "', "command is empty"),
        ('command = ["a\\u0000"]', "NUL"),
        ("command = node bot.js", "line 1"),
        ('command = "node \'bot.js"', "no closing quotation"),
        ('comand = "x"', "did you mean 'command'"),
        ('command = "x"\nCommand = "y"', "given twice"),
        ('command = "x"\nbuild = 1', "at `build`"),
    ],
)
def test_an_invalid_program_file_is_explained(write_file, text, expected):
    write_file("bot/agent.toml", text)
    with pytest.raises(arena.InputError, match=rf"bot/agent\.toml: .*{expected}"):
        describe("bot")


def test_a_program_file_may_not_be_a_link_to_outside(write_file):
    Path("bot").mkdir()
    Path("bot/agent.toml").symlink_to(Path(write_file("other.toml", 'command = "x"')).absolute())
    with pytest.raises(arena.InputError, match="leads outside"):
        describe("bot")


@pytest.mark.parametrize(
    ("spec", "expected"),
    [("program", "'command' has no default"), ("program:command=x,biuld=y", "did you mean 'build'")],
)
def test_an_invalid_spec_is_explained(spec, expected):
    with pytest.raises(arena.InputError, match=expected):
        describe(spec)


def test_a_scanned_program_is_one_entrant_named_after_its_directory(write_file):
    write_file("class/ann/agent.toml", 'command = "python bot.py"')
    write_file("class/ann/bot.py", "def act(turn): pass")
    write_file("class/bob/agent.toml", "command =")
    ann, bob = scan_directory(Path("class"))
    assert (ann.descriptor.name, ann.descriptor.command, ann.error) == ("ann", ["python", "bot.py"], None)
    assert "class/bob/agent.toml" in str(bob.error)


@pytest.mark.parametrize("spec", ["program:command=node bot.js", "bot"])
def test_make_agent_refuses_a_program(write_file, spec):
    write_file("bot/agent.toml", 'command = "node bot.js"')
    with pytest.raises(arena.InputError, match="programs play in runs, duels and `arena check`"):
        arena.make_agent(spec)
