"""The API of the Play screen."""

import re

import psutil
import pytest
from starlette.testclient import TestClient

from arena.loading.descriptor import create_descriptor
from arena.loading.registry import AGENTS
from arena.web.app import create_app
from arena.web.site import Site


@pytest.fixture(scope="module")
def client(run_directory, tmp_path_factory):
    path = tmp_path_factory.mktemp("agents") / "leaky.py"
    path.write_text("def act(turn):\n    raise ValueError(f'my state is {turn.state}')\n")
    site = Site(directory=run_directory, agents={"leaky": create_descriptor(str(path), AGENTS)})
    with TestClient(create_app(site), base_url="http://localhost") as client:
        yield client


def wait_for_view(client, url):
    while (view := client.get(f"{url}?wait").json())["activity"]:
        pass
    return view


def create_game(client, **setup):
    url = "/api" + client.post("/api/play", json={"agent": "random", **setup}).json()["url"]
    return url, wait_for_view(client, url)


def test_a_repeated_request_plays_once(client):
    url, view = create_game(client, game="connect4")
    body = {"revision": view["revision"], "command": "move", "action": 3}
    assert client.post(url, json={**body, "action": 7}).status_code == 400
    assert [client.post(url, json=body).status_code for _ in range(2)] == [200, 409]
    assert [move["mover"] for move in wait_for_view(client, url)["moves"]] == ["You", "Opponent"]


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ({"game": "my_game.py"}, "cannot name a file"),
        ({"game": "chess", "agent": "uci:command=stockfish"}, "unknown agent"),
        ({"game": "nim", "seat": 2}, "seat must be from 0 to 1"),
        ({"game": "nim", "seat": "first"}, "invalid request body"),
        ({"from": 0, "ply": 10**6}, "ply must be"),
    ],
)
def test_an_invalid_setup_is_refused(client, setup, message):
    response = client.post("/api/play", json=setup)
    assert response.status_code == 400
    assert message in response.json()["error"]


def test_an_agent_that_cannot_play_the_game_is_reported(client):
    _, view = create_game(client, game="nim", agent="characters")
    assert "characters" in view["error"]
    assert view["result"] is None


def test_play_continues_from_a_replay(client, results):
    (replay,) = results.replays([0])
    assert 'name="seat" type="number" min="0" value="1"' in client.get("/play?from=0&ply=3").text
    _, view = create_game(client, **{"from": 0, "ply": 3, "seat": 1})
    assert [each["action"] for each in view["actions"]] == list(replay.game.actions(replay.states[3]))
    assert (view["moveCount"], view["canUndo"]) == (3, False)


def test_play_continues_in_the_seat_that_forfeited(client, results):
    forfeit = results.games.query("agent == 'crashes' and seat == 1").iloc[0]
    page = client.get(f"/play?from={forfeit['game_id']}&ply=1").text
    assert 'name="seat" type="number" min="0" value="1"' in page


def test_an_anonymised_replay_is_named_by_its_public_id(run_directory):
    site = Site(directory=run_directory, anonymise=True)
    with TestClient(create_app(site), base_url="http://localhost") as client:
        public_id = re.search(r'href="/games/(\d+)"', client.get("/games").text)[1]
        assert f'name="from" value="{public_id}"' in client.get(f"/play?from={public_id}&ply=0").text


def test_a_hidden_game_sends_one_view_for_each_own_card(client):
    """Six deals, of which the person's seat can tell three apart."""
    views = set()
    for _ in range(25):
        url, view = create_game(client, game="kuhn")
        views.add(repr(view))
        client.delete(url)
    assert 2 <= len(views) <= 3


def test_a_traceback_of_a_hidden_game_is_withheld_and_deletion_ends_its_processes(client):
    create_game(client, game="nim")
    earlier_processes = set(psutil.Process().children())
    url, view = create_game(client, game="kuhn", agent="leaky", seat=1)
    assert view["result"] == "leaky forfeits (error). You win."
    assert "my state" not in repr(view)
    assert set(psutil.Process().children()) - earlier_processes
    client.delete(url)
    assert set(psutil.Process().children()) <= earlier_processes
    assert client.get(url).status_code == 404
