"""Who the server answers, and what a request can reach."""

import socket
import stat
import subprocess
from http.client import HTTPConnection

import pytest

from tests.web.audiences import audience
from tests.web.serving import BEARER, Server


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
    ids=str,
)
def test_only_this_host_and_this_site_are_served(server, headers, status):
    assert server.ask("GET", "videos", headers=headers).status_code == status


def test_a_post_from_another_site_adds_nothing(server):
    files = {"comments": audience("cross-site")}
    foreign = server.ask("POST", "videos", files=files, headers={"Origin": "https://other.example"})
    assert foreign.status_code == 403
    assert not list(server.home.glob("uploads/*/cross-site*"))
    assert server.ask("POST", "videos", files=files, headers={"Origin": server.url}).ok


@pytest.mark.parametrize(
    "path",
    [
        "/../app.py",
        "/js/..%2f..%2fapp.py",
        "/api/reels/1/..%2f..%2flibrary.sqlite",
        "/api/reels/1/-1",
        "/api/videos/99999999999999999999999",
        "/api/videos/1/still?at=nan",
    ],
)
def test_no_path_leads_elsewhere(server, path):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=BEARER)
    assert connection.getresponse().status in (404, 422)
    connection.close()


def test_a_method_is_never_a_file_to_run(server, tmp_path):
    (tmp_path / "own.py").write_text("")
    video = server.add(audience("own-method"))
    body = {"method": f"{tmp_path / 'own.py'}:Own"}
    answer = server.ask("POST", f"videos/{video['id']}/analysis", json=body)
    assert answer.status_code == 400
    assert "choose from reaction" in answer.text


def test_a_huge_request_is_refused(server):
    assert server.ask("POST", "links", json={"link": "x" * (3 << 20)}).status_code == 413


def test_everything_needs_the_token_which_is_private_and_outlasts_a_restart(tmp_path):
    tmp_path.chmod(0o755)
    with Server(tmp_path, GAONENG_TOKEN="") as server:
        token = server.token
        del server.http.headers["Authorization"]
        for path in ("", "js/main.js", "api/videos", "openapi.json", "?token=wrong", "?token=错"):
            assert server.http.get(f"{server.url}/{path}").status_code == 401
        for scheme, status in {"bearer": 200, "BEARER ": 200, "Basic": 401}.items():
            headers = {"Authorization": f"{scheme} {token}"}
            assert server.ask("GET", "videos", headers=headers).status_code == status
        page = server.http.get(f"{server.url}/docs?token={token}")
        assert (page.status_code, page.url) == (200, f"{server.url}/#/api")
        assert "HttpOnly" in page.history[0].headers["Set-Cookie"]
        listing = server.http.get(f"{server.url}/openapi.json").json()["paths"]["/api/jobs"]["get"]
        assert listing["security"] and "401" in listing["responses"]
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (tmp_path, tmp_path / "token")]
    assert modes == [0o700, 0o600]

    options = "--host", "0.0.0.0", "--allow-host", "Films.example"
    with Server(tmp_path, *options, GAONENG_TOKEN="") as server:
        assert server.token == token
        for host, status in {"192.0.2.1:1": 200, "films.example": 200, "b.example": 403}.items():
            assert server.ask("GET", "videos", headers={"Host": host}).status_code == status


def test_stopping_while_a_video_plays_prints_nothing(tmp_path, film):
    server = Server(tmp_path).start(stderr=subprocess.PIPE)
    try:
        # More than the connection will hold, so that the answer is still under way.
        padding = (30 << 20).to_bytes(4) + b"free" + bytes((30 << 20) - 8)
        video = server.add(audience("playing"), video=("a.mp4", film.read_bytes() + padding))
        with socket.create_connection(("127.0.0.1", server.port)) as player:
            asked = f"GET /api/videos/{video['id']}/media HTTP/1.1\r\nHost: localhost\r\n"
            player.sendall(f"{asked}Authorization: Bearer {server.token}\r\n\r\n".encode())
            assert player.recv(12) == b"HTTP/1.1 200"
            server.process.terminate()
            assert server.process.stderr.read().splitlines()[1:] == []
    finally:
        server.kill()


def test_a_taken_port_is_told_in_one_line(server):
    done = server.command("serve", "--port", server.port)
    assert done.returncode == 1
    assert done.stderr == f"port {server.port} is taken or reserved; give --port another\n"
