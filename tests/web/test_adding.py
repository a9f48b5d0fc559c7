"""Adding videos over HTTP and by command, and removing them."""

import json
import shutil
import socket
from http.client import HTTPConnection

import pytest

from gaoneng import api
from gaoneng.api.dropping import delivery
from gaoneng.api.workspace import open_library
from gaoneng.errors import Missing
from gaoneng.jobs import queue
from gaoneng.jobs.worker import work_once
from tests.reel.videos import make_video
from tests.web.audiences import BURSTS, SECONDS, ass, audience, saved
from tests.web.serving import BEARER, TOKEN, eventually


def uploaded(server, pattern="*"):
    return sorted(path.name for path in server.home.glob(f"uploads/*/{pattern}"))


def test_an_upload_gets_the_clips_that_the_command_line_finds(server, tmp_path):
    path = saved(audience("same-as-find"), tmp_path)
    video = server.add(path)
    found = json.loads(server.command("find", path, "--json").stdout)
    shown = ("start", "end", "title", "quotes")
    assert [[c[key] for key in shown] for c in video["clips"]] == [
        [c[key] for key in shown] for c in found["clips"]
    ]
    assert all(any(c["start"] <= at + 5 <= c["end"] for c in video["clips"]) for at in BURSTS)
    assert "same-as-find" in server.command("list").stdout


def test_a_bad_file_fails_with_its_reason_and_holds_nothing_up(server):
    bad = server.upload(("holiday.xml", b"\x89PNG\r\n\x1a\n" + bytes(200)))
    assert server.add(audience("after-the-bad-one"))["clips"]
    failed = server.settled(f"videos/{bad}")
    assert failed["state"] == "failed"
    assert failed["error"].startswith("holiday.xml")
    assert bad not in [video["id"] for video in server.get("videos")]
    server.call("DELETE", f"jobs/{failed['job']['id']}")
    assert not uploaded(server, "holiday.xml")
    assert server.ask("GET", f"videos/{bad}").status_code == 404


def test_a_file_with_no_comments_is_done_with_no_clips(server):
    video = server.add(("silence.xml", b"<i></i>"))
    assert video["clips"] == []
    assert "no comments" in " ".join(video["job"]["notes"])


def test_an_unreadable_video_costs_no_comments(server):
    video = server.add(audience("broken-picture"), video=("broken.mp4", b"<html>"))
    assert video["clips"]
    assert not video["has_media"]
    assert "broken.mp4: not a video" in " ".join(video["job"]["notes"])
    eventually(lambda: not uploaded(server, "broken.mp4"))


def test_unreadable_subtitles_replace_no_good_ones(server):
    video = server.add(audience("subtitled"), subtitles=("good.ass", ass("The cat has the key.")))
    path = f"videos/{video['id']}"
    added = server.ask("POST", f"{path}/files", files={"subtitles": ("bad.srt", b"hello")}).json()
    assert server.settled(f"jobs/{added['job']}")["error"].startswith("bad.srt")
    assert "The cat has the key" in server.get(f"{path}/recap")["summary"]


def test_the_same_comments_again_are_the_same_video_with_its_decisions(server, film):
    first = server.add(audience("twice"))
    kept = server.change(first, first["clips"][0], verdict="kept")
    promised = server.upload(audience("twice"), video=film)
    second = server.settled(f"videos/{promised}")
    assert server.get(f"videos/{promised}/playback")["direct"]
    assert second["id"] == first["id"]
    assert second["has_media"]
    assert kept in second["clips"]
    eventually(lambda: uploaded(server, "twice.json") == ["twice.json"])


def test_other_comments_of_the_same_name_replace_nothing(server):
    first = server.add(audience("namesake"))
    second = server.add(audience("namesake", chatter=99))
    assert second["name"] == "namesake (2)"
    assert server.get(f"videos/{first['id']}")["comments"] == first["comments"]


def test_a_video_indexed_by_command_is_reviewed_where_it_lies(server, film, tmp_path):
    media = tmp_path / "in-place.mp4"
    media.hardlink_to(film)
    comments = saved(audience("in-place"), tmp_path)
    assert server.command("index", comments).returncode == 0
    (listed,) = (video for video in server.get("videos") if video["name"] == "in-place")
    path = f"videos/{listed['id']}"
    assert (server.get(path)["stale"], server.get(path)["job"]) == (True, None)
    server.finish(server.post(f"{path}/analysis"))
    video = server.get(path)
    assert (video["has_media"], video["seconds"]) == (True, SECONDS)
    assert not uploaded(server, "in-place*")

    kept = server.change(video, video["clips"][0], verdict="kept")
    media.rename(tmp_path / "moved")
    assert server.settled(path)["lost_media"]
    assert "no longer there" in server.ask("GET", f"{path}/media").text
    (tmp_path / "moved").rename(media)
    assert server.settled(path)["has_media"]
    assert kept in server.clips(video)

    server.call("DELETE", path)
    assert media.exists() and comments.exists()


def test_removing_a_video_deletes_its_copies_and_its_scenes(server, film):
    comments = audience("removed", {100: "独角兽来了"})
    video = server.add(comments, video=("removed.mp4", film.read_bytes()))
    assert server.get("search?q=独角兽")
    server.call("DELETE", f"videos/{video['id']}")
    assert not uploaded(server, "removed.*")
    assert not server.get("search?q=独角兽")
    assert server.ask("GET", f"videos/{video['id']}").status_code == 404


@pytest.mark.parametrize(
    ("name", "called"),
    [
        ("../../../climber.json", "climber"),
        ("C:\\films\\windows.json", "windows"),
        ('a "b" <c>: d?.json', 'a "b" <c>: d?'),
        ("CON.json", "CON"),
        ("长" * 200 + ".json", "长" * 200),
    ],
    ids=["parents", "backslashes", "marks", "reserved", "long"],
)
def test_a_file_name_is_only_a_name(server, name, called):
    before = set(server.home.parent.rglob("*.json"))
    video = server.add((name, audience(called)[1]))
    assert video["name"] == called
    (written,) = set(server.home.parent.rglob("*.json")) - before
    assert written.parent.parent == server.home / "uploads"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"files": {"video": ("refused.mp4", b"x")}}, 400),
        ({"files": {"comments": ("refused.xml", b"x"), "poster": ("b.png", b"x")}}, 400),
        ({"files": [("comments", ("refused.xml", b"x"))] * 2}, 400),
        ({"files": {"comments": (None, "/a/path.xml")}}, 400),
        ({"files": {"subtitles": ("refused.srt", bytes(17 << 20))}}, 413),
        (
            {"data": b"nonsense", "headers": {"Content-Type": "multipart/form-data; boundary=b"}},
            400,
        ),
        ({"json": {"comments": "a.xml"}}, 415),
    ],
    ids=["no comments", "odd field", "twice", "text", "too big", "damaged", "not a form"],
)
def test_a_wrong_upload_is_refused_and_leaves_nothing(server, body, status):
    answer = server.ask("POST", "videos", **body)
    assert (answer.status_code, type(answer.json()["detail"])) == (status, str)
    assert not uploaded(server, "refused.*")


def start_upload(server, length):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.putrequest("POST", "/api/videos")
    connection.putheader("Content-Type", "multipart/form-data; boundary=b")
    connection.putheader("Authorization", BEARER["Authorization"])
    connection.putheader("Content-Length", length)
    connection.endheaders()
    return connection


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(server):
    assert start_upload(server, 300 << 30).getresponse().status in (413, 507)


def test_an_upload_goes_to_disk_as_it_comes_and_is_deleted_if_it_breaks_off(server):
    connection = start_upload(server, 50 << 20)
    connection.send(b'--b\r\nContent-Disposition: form-data; name="video"; filename="half"\r\n\r\n')
    connection.send(bytes(5 << 20))
    eventually(lambda: sum(p.stat().st_size for p in server.home.glob("uploads/*/half")) > 3 << 20)
    connection.sock.shutdown(socket.SHUT_RDWR)
    connection.close()
    eventually(lambda: not uploaded(server, "half"))


def test_known_comments_with_another_video_replace_it_only_when_told(own_server, film, tmp_path):
    server, comments = own_server, audience("again")
    server.add(comments, video=film)
    other = make_video(tmp_path / "other.mp4", 3, sound=None)
    job = server.settled(f"videos/{server.upload(comments, video=other)}")["job"]
    assert (job["state"], job["result"]) == ("failed", {"code": "would_replace"})
    assert server.ask("GET", "videos/1/media").content == film.read_bytes()
    server.finish(server.post(f"jobs/{job['id']}/retry", replace=True))
    assert server.ask("GET", "videos/1/media").content == other.read_bytes()
    eventually(lambda: uploaded(server) == ["again.json", "other.mp4"])


def test_no_upload_outlives_its_use(own_server, film, tmp_path):
    server = own_server
    server.add(audience("removed"), video=film)
    assert server.command("remove", "removed").returncode == 0
    assert uploaded(server) == []

    video = server.add(audience("film"), video=film)
    server.change(video, video["clips"][0], verdict="kept")
    shutil.copy(film, tmp_path)
    assert (
        server.command("index", saved(audience("film"), tmp_path), "--offset", "5").returncode == 0
    )
    assert uploaded(server) == []
    assert [(each["id"], each["kept"]) for each in server.get("videos")] == [(video["id"], 1)]

    with server.stalling():
        job = server.stall(audience("cancelled"))
        server.post(f"jobs/{job['id']}/cancel")
    assert server.settled(f"jobs/{job['id']}")["cancelled"]
    assert [each["name"] for each in server.get("videos")] == ["film"]
    server.call("DELETE", f"jobs/{job['id']}")
    assert uploaded(server) == []


def test_removing_a_video_ends_its_job_for_good(tmp_path):
    arriving = delivery()
    arriving.add("a.json", "comments").write(audience("a")[1])
    arriving.files[0].finish()
    job = queue.add_files(arriving.files)
    arriving.close(keep=True)
    with open_library() as library, library.jobs.claim({"add": "analysing"}) as running:
        api.remove(job.video)
        with pytest.raises(Missing):
            queue.retry(running.id)
    assert not work_once()
    assert (api.videos(), list(tmp_path.glob("home/uploads/*"))) == ([], [])


def test_what_a_killed_server_was_receiving_is_deleted(own_server):
    head = b'--x\r\nContent-Disposition: form-data; name="video"; filename="a.mp4"\r\n\r\n'
    with socket.create_connection(("127.0.0.1", own_server.port)) as sender:
        sender.sendall(
            b"POST /api/videos HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n"
            + f"Authorization: Bearer {TOKEN}\r\n".encode()
            + b"Content-Type: multipart/form-data; boundary=x\r\n\r\n"
            + head
            + bytes(2 << 20)
        )
        eventually(lambda: uploaded(own_server))
        own_server.kill()
    assert list(own_server.start().home.glob("uploads/*")) == []
