import pytest
from starlette.testclient import TestClient

from arena.errors import GameError
from arena.web.app import create_app
from arena.web.guards import MAX_BODY_BYTES, MAX_URL_BYTES
from arena.web.site import Site

STYLESHEET = "/static/shared/theme.css"


@pytest.mark.parametrize(
    ("host", "local_status", "public_status"),
    [
        ("localhost:8000", 200, 200),
        ("LOCALHOST", 200, 200),
        ("127.0.0.1:8000", 200, 200),
        ("[::1]:8000", 200, 200),
        ("[::1]", 200, 200),
        ("192.0.2.1:8000", 400, 200),
        ("course.example:8000", 400, 200),
        ("other.example:8000", 400, 400),
        ("localhost.other.example", 400, 400),
        ("localhost:8000@other.example", 400, 400),
        ("[", 400, 400),
        ("", 400, 400),
    ],
)
def test_host_header(create_client, host, local_status, public_status):
    clients = create_client(), create_client(is_public=True, host="course.example")
    statuses = [client.get(STYLESHEET, headers={"Host": host}).status_code for client in clients]
    assert statuses == [local_status, public_status]


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize(
    ("headers", "is_refused"),
    [
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, False),
        ({"Sec-Fetch-Site": "none"}, False),
        ({"Origin": "http://localhost:9000"}, True),
        ({"Origin": "null"}, True),
        ({"Sec-Fetch-Site": "same-site"}, True),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, True),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, True),
    ],
)
def test_other_origins_are_refused(create_client, method, headers, is_refused):
    response = create_client().request(method, "/api/missing", headers=headers)
    assert response.status_code == (403 if is_refused else 404)


def test_other_sites_can_link_only_to_pages_that_start_no_search(create_client):
    client, headers = create_client(), {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert client.get("/", headers=headers, follow_redirects=False).headers["Location"] == "/play"
    for url in ("/play?from=0&ply=1", "/tree?game=chess&depth=4"):
        assert client.get(url, headers=headers).status_code == 403
    assert create_client(is_public=True).get(STYLESHEET, headers=headers).status_code == 200


def test_oversized_requests_are_refused(create_client):
    client = create_client()
    assert client.post("/api/missing", content=b"x" * MAX_BODY_BYTES).status_code == 404
    assert client.post("/api/missing", content=b"x" * (MAX_BODY_BYTES + 1)).status_code == 413
    assert client.post("/api/missing", content=iter([b"x"])).status_code == 411
    assert client.get("/?" + "x" * MAX_URL_BYTES).status_code == 414


def test_public_site_is_read_only(create_client, run_directory):
    client = create_client(directory=run_directory, is_public=True)
    assert [client.get(url).status_code for url in ("/play", "/tree")] == [404, 404]
    assert client.post("/api/missing").status_code == 403


@pytest.mark.parametrize("url", [STYLESHEET, "/missing", "/api/missing", "/?" + "x" * MAX_URL_BYTES], ids=len)
def test_every_response_has_security_headers(create_client, url):
    headers = create_client().get(url).headers
    assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_static_files_stay_inside_their_directory(create_client):
    assert create_client().get("/static/%2e%2e/site.py").status_code == 404


@pytest.mark.parametrize("error_type", [ValueError, GameError])
def test_failures_disclose_no_traceback(monkeypatch, error_type):
    async def raise_error(*arguments):
        raise error_type('Traceback:\n  File "/home/teacher/g.py", line 3, in play\n    secret()\nKeyError')

    monkeypatch.setattr("starlette.staticfiles.StaticFiles.get_response", raise_error)
    app = create_app(Site())
    response = TestClient(app, "http://localhost", raise_server_exceptions=False).get(STYLESHEET)
    assert response.status_code == 500
    assert "Content-Security-Policy" in response.headers
    assert not any(text in response.text for text in ("teacher", "secret", "Traceback"))
