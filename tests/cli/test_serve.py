import sys

import pytest

from arena.web.server import LOOPBACK_ADDRESS, open_listener


def test_port_in_use(run_cli):
    with open_listener(LOOPBACK_ADDRESS, 0) as listener:
        port = listener.getsockname()[1]
        result = run_cli("serve", "--port", str(port))
    assert result.exit_code == 2
    assert f"port {port} is in use" in result.stderr


def test_url_is_on_loopback_and_a_future_run_is_accepted(run_cli, monkeypatch):
    addresses = []
    monkeypatch.setattr("uvicorn.Server.run", lambda _, sockets: addresses.append(sockets[0].getsockname()))
    result = run_cli("serve", "later", "--port", "0")
    ((host, port),) = addresses
    assert host == "127.0.0.1"
    assert f"http://127.0.0.1:{port}/" in result.stdout
    assert "later holds no run yet" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--host", "127.0.0.1"], "need its DIRECTORY"),
        (["--anonymise"], "need its DIRECTORY"),
        ([".", "--host", "127.0.0.1", "-a", "random"], "read-only"),
        (["--move-time", "0"], "move_time must be"),
    ],
)
def test_invalid_arguments(run_cli, arguments, message):
    result = run_cli("serve", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_missing_extra(run_cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "uvicorn>=" in run_cli("serve").stderr
