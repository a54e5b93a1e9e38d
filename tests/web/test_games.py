import re

import pytest
from playwright.sync_api import expect

import arena
from arena.web import games


def list_ids(response):
    return list(map(int, re.findall(r'href="/games/(\d+)"', response.text)))


@pytest.fixture
def client(create_client, run_directory):
    return create_client(directory=run_directory)


def test_pages_list_every_match_once(client, results, monkeypatch):
    monkeypatch.setattr(games, "PAGE_SIZE", 5)
    url, game_ids = "/games?agent=crashes+&forfeit=1", []
    while url:
        response = client.get(url)
        game_ids += list_ids(response)
        next_link = re.search(r'href="([^"]+)" rel="next"', response.text)
        url = next_link and next_link[1].replace("&amp;", "&")
    assert game_ids == results.list_games("crashes", "forfeit")["game_id"].tolist()
    assert list_ids(client.get("/games?agent=crashes&page=99")) == game_ids[10:]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("agent=crashed", "did you mean &#39;crashes&#39;"),
        ("opponent=nobody", "unknown opponent"),
        ("game=go", "unknown game"),
        ("outcome=won", "unknown outcome"),
        ("forfeit=2", "unknown forfeit"),
        ("page=0", "page must be a positive integer"),
        ("page=" + "9" * 5000, "page must be a positive integer"),
    ],
    ids=lambda text: text[:16],
)
def test_an_invalid_filter_is_explained_below_the_form(client, query, message):
    response = client.get(f"/games?{query}")
    assert response.status_code == 400
    assert message in response.text
    assert "<form" in response.text


def test_an_opponent_is_found_among_several(create_client, tmp_path):
    results = arena.run("pig:seats=3,target=5", [f"{name}=random" for name in "abcd"], rounds=1, out=tmp_path)
    agents = results.games.groupby("game_id")["agent"].agg(set)
    response = create_client(directory=tmp_path).get("/games?agent=a&opponent=b")
    assert list_ids(response) == [game_id for game_id, names in agents.items() if {"a", "b"} <= names]


def test_filtering_by_keyboard_and_by_mistake(page, server_url, results, formula_name):
    page.goto(f"{server_url}/games")
    expect(page.locator("tbody tr")).to_have_count(results.archive.game_count)
    page.get_by_label("Game", exact=False).and_(page.locator("select")).focus()
    page.keyboard.type("nim")
    page.keyboard.press("Tab")
    page.keyboard.type(formula_name)
    page.get_by_label("Made a mistake").press("Space")
    page.keyboard.press("Enter")
    expect(page.locator("#judging")).to_contain_text("4 of 4 games judged", timeout=120_000)

    mistakes = results.judged_moves().query("game == 'nim' and agent == @formula_name and mistake")
    expected_ids = sorted(set(mistakes["game_id"]))
    assert expected_ids
    expect(page.locator("tbody a")).to_have_text([f"#{game_id}" for game_id in expected_ids])

    page.locator("tbody a").first.press("Enter")
    expect(page.locator("#mistake-status")).to_contain_text("The solver found")
    mistake = mistakes.iloc[0]
    page.goto(f"{server_url}/games/{mistake['game_id']}#ply={mistake['ply'] + 1}")
    expect(page.locator(".viewer-mistake")).to_have_text(f"A mistake: {mistake['better']} was better.")
