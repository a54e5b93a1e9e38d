"""Crawls the app over a class's run, and searches every response for what its settings must withhold."""

import html
import re
import shutil

import pytest

import arena

AGENT_SOURCE = """
import arena

def act(turn):
    print("private-log")
    if turn.game.player(turn.state) == 1:
        raise ValueError("private-source" and "author-" + "message")
    return arena.Decision(turn.actions[0], note="author-note")
"""
PRIVATE_TEXTS = {"private-log", "private-source", "private-parent", "Traceback"}
IDENTIFYING_TEXTS = {"alice", "bobby", "author-message", "author-note"}
INVALID_URLS = ["/games?agent=nobody", "/games?game=nothing", "/games/999999999999"]


@pytest.fixture(scope="module")
def class_run(tmp_path_factory, repository):
    parent = tmp_path_factory.mktemp("private-parent")
    (submissions := parent / "class").mkdir()
    for name, source in {"alice": AGENT_SOURCE, "bobby": AGENT_SOURCE, "alice_2": "private-source ("}.items():
        (submissions / f"{name}.py").write_text(source)
    game = shutil.copy(repository / "examples/domineering.py", parent)
    return arena.run(f"{game}:size=3", [submissions], rounds=1, workers=1, out=parent / "run").directory


def crawl_site(client):
    pending, pages = ["/", *INVALID_URLS], {}
    while pending:
        if (url := pending.pop()) not in pages:
            response = client.get(url)
            assert response.status_code < 500, url
            pages[url] = response.text
            pending += map(html.unescape, re.findall(r'href="(/games[^"]*)"', response.text))
    return "\n".join(pages.values())


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, PRIVATE_TEXTS | IDENTIFYING_TEXTS),
        ({"is_public": True}, IDENTIFYING_TEXTS),
        ({"anonymise": True}, set()),
        ({"is_public": True, "anonymise": True}, set()),
    ],
    ids=["local", "public", "anonymous", "public and anonymous"],
)
def test_pages_disclose_only_what_the_settings_allow(create_client, class_run, settings, expected):
    files = sorted(class_run.rglob("*"))
    text = crawl_site(create_client(directory=class_run, **settings))
    disclosed = {each for each in PRIVATE_TEXTS | IDENTIFYING_TEXTS if each in text}
    assert disclosed == expected
    assert sorted(class_run.rglob("*")) == files


def test_waiting_page_is_replaced_when_the_run_starts(create_client, class_run, tmp_path):
    client = create_client(directory=tmp_path / "later", is_public=True)
    for url in ("/", "/games"):
        assert "Waiting for the run" in client.get(url).text
    assert str(tmp_path) not in client.get("/games/0").text
    shutil.copytree(class_run, tmp_path / "later")
    assert "alice" in client.get("/").text
