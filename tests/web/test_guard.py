"""Who the server answers, and what a request can reach."""

from http.client import HTTPConnection

import pytest

from tests.web.audiences import audience
from tests.web.serving import Server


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
    connection.request("GET", path)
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


def test_off_loopback_everything_needs_the_token(tmp_path):
    with Server(tmp_path, "--host", "0.0.0.0", "--allow-host", "Films.example") as server:
        token = server.link.split("?token=")[1]
        bearer = {"Authorization": f"Bearer {token}"}
        for path in ("", "js/main.js", "api/videos", "openapi.json", "?token=wrong", "?token=错"):
            assert server.http.get(f"{server.url}/{path}").status_code == 401
        for host, status in {"192.0.2.1:1": 200, "films.example": 200, "b.example": 403}.items():
            assert (
                server.ask("GET", "videos", headers=bearer | {"Host": host}).status_code == status
            )

        page = server.http.get(f"{server.url}/?token={token}")
        assert (page.status_code, page.url) == (200, f"{server.url}/")
        assert "HttpOnly" in page.history[0].headers["Set-Cookie"]
        assert server.get("videos") == []


def test_a_taken_port_is_told_in_one_line(server):
    done = server.command("serve", "--port", server.port)
    assert done.returncode == 1
    assert done.stderr == f"port {server.port} is taken or reserved; give --port another\n"
