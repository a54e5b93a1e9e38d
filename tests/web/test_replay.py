import html
import json
import re
import shutil

import pytest
from playwright.sync_api import expect

import arena
from arena.exchange import import_games
from arena.storage.logs import get_log_path


def read_frames(response):
    return json.loads(html.unescape(re.search(r'data-replay="([^"]*)"', response.text)[1]))["frames"]


@pytest.fixture(scope="module")
def logged_run(run_directory, tmp_path_factory):
    """A copy of the shared run in which every agent printed at each of the first plies of each game."""
    results = arena.load(shutil.copytree(run_directory, tmp_path_factory.mktemp("logged") / "run"))
    for agent, rows in results.games.groupby("agent"):
        path = get_log_path(results.directory, agent)
        path.parent.mkdir(exist_ok=True)
        path.write_text(
            "".join(
                f"--- game {row.game_id}, {step} ---\n<b>printed</b> {row.game_id} {step}\n"
                for row in rows.itertuples()
                for step in ("start", f"ply {row.seat}")
            )
        )
    return results


def test_a_ply_has_a_url_and_its_log(page, start_server, logged_run):
    game_id = logged_run.games.query("game == 'connect4' and termination == 'finished'")["game_id"].iloc[0]
    url = f"{start_server(directory=logged_run.directory)}/games/{game_id}"
    page.route("**/mistakes", lambda route: route.fulfill(json=[]))
    page.goto(f"{url}#ply=1")
    expect(page.locator(".viewer-log")).to_have_text(f"<b>printed</b> {game_id} ply 0")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(f"{url}#ply=2")
    expect(page.locator(".viewer-log")).to_have_text(f"<b>printed</b> {game_id} ply 1")
    expect(page.get_by_text("Play on from here")).to_have_attribute(
        "href", re.compile(f"from={game_id}&ply=2$")
    )
    page.goto(f"{url}#ply=999")
    expect(page.locator(".viewer-caption")).to_contain_text("wins")
    expect(page.get_by_text("Play on from here")).to_be_hidden()


def test_a_forfeit_shows_its_traceback_and_output_only_in_private(create_client, logged_run):
    game_id = logged_run.forfeits()["game_id"].iloc[0]
    private, public = (
        create_client(directory=logged_run.directory, is_public=is_public).get(f"/games/{game_id}").text
        for is_public in (False, True)
    )
    for text in ("Traceback", "raise ValueError", "/tests/conftest.py", "printed", "Play on"):
        assert text in private
        assert text not in public
    assert "ValueError" in public
    assert "<script>alert" not in private + public


def test_anonymous_urls_are_stable_and_show_no_private_text(create_client, logged_run, formula_name):
    client = create_client(directory=logged_run.directory, anonymise=True)
    paths = re.findall(r'href="(/games/\d+)"', client.get("/games").text)
    assert len(set(paths)) == logged_run.archive.game_count
    for path in paths:
        response = client.get(path)
        assert response.status_code == 200
        assert not re.search(
            f"printed|crashes|ValueError|{re.escape(formula_name)}", html.unescape(response.text)
        )
    assert re.findall(r'href="(/games/\d+)"', client.get("/games").text) == paths
    assert f'href="{paths[0]}"' in client.get(paths[0].replace("/games/", "/play?from=")).text
    assert client.get("/games?agent=crashes").status_code == 400


def test_a_seats_view_is_masked_on_the_server(create_client, tmp_path):
    [replay] = arena.run("kuhn", ["a=random", "b=random"], rounds=1, out=tmp_path).replays([0])
    client = create_client(directory=tmp_path)
    full_frames, frames = (read_frames(client.get(f"/games/0{query}")) for query in ("", "?seat=0"))
    assert frames[2]["position"]["text"] == replay.game.render(replay.game.mask_state(replay.states[2], 0))
    assert frames[2]["position"] != full_frames[2]["position"]
    assert "(unseen)" in frames[2]["caption"]
    assert frames[2]["move"] == {"name": "(unseen)", "seat": arena.CHANCE}
    assert client.get("/games/0?seat=2").status_code == 400
    assert client.get("/api/games/0/mistakes").json() == []


@pytest.mark.parametrize(
    ("prefix", "public_id"), [("/games/", 18), ("/games/", 10**30), ("/play?from=", 10**9)]
)
def test_an_unknown_game_is_not_found(create_client, run_directory, prefix, public_id):
    response = create_client(directory=run_directory).get(f"{prefix}{public_id}")
    assert response.status_code == 404
    assert f"this run has no game {public_id}" in response.text


def test_a_game_that_cannot_be_loaded_is_explained(create_client, logged_run, tmp_path):
    directory = shutil.copytree(
        logged_run.directory, tmp_path / "run", ignore=shutil.ignore_patterns("sources")
    )
    game_id = logged_run.archive.game_count - 1
    response = create_client(directory=directory, is_public=True).get(f"/games/{game_id}")
    assert response.status_code == 422
    assert f"game {game_id} cannot be replayed" in response.text
    assert str(tmp_path) not in response.text


def test_an_imported_result_has_no_viewer(create_client, tmp_path):
    (tmp_path / "games.csv").write_text("white,black,result\nann,bob,1-0\n")
    import_games([tmp_path / "games.csv"], out=tmp_path / "run")
    client = create_client(directory=tmp_path / "run")
    assert "ann wins" in client.get("/games?agent=bob").text
    text = client.get("/games/0").text
    assert "ann wins" in text
    assert "it has no moves to replay" in text
    assert "data-replay" not in text
