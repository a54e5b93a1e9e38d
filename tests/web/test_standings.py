import html
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

import arena
from arena.report import overview
from arena.tournament.manifest import save_manifest
from arena.web import run_snapshot, standings

AGENTS = dict.fromkeys(["ann & co", "bob+1", "cy"], "random")


def run_nim(agents=AGENTS, **settings):
    return arena.run("nim", agents, **{"rounds": 1, "seed": 0, "workers": 1, "out": "run"} | settings)


def list_links(text):
    """The filter and the text of each link to games."""
    return [
        (dict(parse_qsl(urlsplit(html.unescape(url)).query)), label)
        for url, label in re.findall(r'<a href="(/games\?[^"]*)"[^>]*>(.*?)</a>', text)
    ]


@pytest.fixture
def get_page(create_client):
    def get(directory, **settings):
        response = create_client(directory=Path(directory), **settings).get("/")
        assert response.status_code == 200
        return response.text

    return get


def test_each_nonzero_count_links_to_that_many_games(get_page, results, formula_name):
    text = get_page(results.directory, is_public=True)
    links = list_links(text)
    for (game, agent), rows in results.games.groupby(["game", "agent"]):
        for outcome in ("win", "draw", "loss"):
            count = (rows["outcome"] == outcome).sum()
            is_linked = ({"game": game, "agent": agent, "outcome": outcome}, str(count)) in links
            assert is_linked == (count > 0)
    assert ({"game": "nim", "agent": "crashes", "forfeit": "1"}, "4") in links
    assert ({"game": "nim", "agent": formula_name, "opponent": "crashes"}, "100") in links
    assert not re.search("<img src=x|<script>alert|Traceback", text)


def test_a_bracket_match_links_to_its_games_and_a_bye_does_not(get_page):
    bracket = run_nim(format="knockout").bracket()
    links = list_links(get_page("run").partition('id="bracket"')[2].partition("</section>")[0])
    pairs = bracket.loc[bracket["games"] > 0, ["agent", "opponent"]].to_numpy()
    assert {frozenset(fields.values()) for fields, _ in links} == set(map(frozenset, pairs))


def test_a_run_without_games_shows_its_progress(get_page):
    manifest = run_nim().settings
    Path("empty").mkdir()
    save_manifest(manifest, Path("empty"))
    text = get_page("empty")
    assert "No game has finished yet" in text
    assert "0 of 6 games played" in text


def test_sweeps_are_plotted_and_baselines_are_columns(get_page):
    run_nim("minimax:depth=1..2", baselines="random")
    text = get_page("run")
    assert "<figcaption>Sweeps" in text
    assert {fields["opponent"] for fields, _ in list_links(text) if "opponent" in fields} == {"random"}
    assert "minimax" not in get_page("run", anonymise=True)


def test_many_imported_agents_are_cut_to_the_size_limit(get_page, monkeypatch):
    rows = (f"agent {index},agent {index + 1},1-0" for index in range(29))
    Path("games.csv").write_text("\n".join(["white,black,result", *rows]))
    arena.import_games("games.csv", "run", game="chess")
    monkeypatch.setattr(overview, "MAX_TABLE_ROWS", 2)
    monkeypatch.setattr(standings, "MAX_FRAGMENT_BYTES", 1)
    text = get_page("run")
    assert "29 more agents are not shown" in text
    assert "games played" not in text


def test_the_page_follows_the_run_and_keeps_focus_and_scroll(page, start_server, monkeypatch):
    monkeypatch.setattr(run_snapshot, "REFRESH_CPU_SHARE", 1)
    page.set_viewport_size({"width": 360, "height": 500})
    page.goto(start_server(directory=run_nim().directory.absolute()))
    page.get_by_text("By seat").press("Enter")
    page.locator('a[href*="agent=bob%2B1"][href$="outcome=loss"]').focus()
    read_state = """() => [
        document.activeElement.href, scrollY, document.querySelector(".scroll").scrollLeft,
        document.querySelector("details").open, document.documentElement.scrollWidth,
    ]"""
    page.evaluate("scrollTo(0, 150); document.querySelector('.scroll').scrollLeft = 60")
    state = page.evaluate(read_state)
    assert state[1:] == [150, 60, True, 360]
    arena.resume("run", rounds=3, workers=1)
    page.get_by_text("18 games among 3 agents").wait_for(state="attached")
    assert page.evaluate(read_state) == state
    page.keyboard.press("Enter")
    page.wait_for_url("**/games?game=nim&agent=bob%2B1&outcome=loss")
