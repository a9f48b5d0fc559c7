"""Jobs under faults: killed servers and workers, cancelling, and two servers at once."""

import os
import signal

from gaoneng.library import Library
from gaoneng.library.jobs import MOST_WAITING
from tests.reel.videos import numbers_of
from tests.web.audiences import audience
from tests.web.serving import Server, eventually


def stored(server, job):
    with Library.open(server.home) as library:
        return library.jobs.get(job["id"])


def test_a_cut_killed_half_way_is_finished_by_the_next_server(own_server, film, tmp_path):
    server = own_server
    video = server.add(audience("film"), video=film)
    job = server.post(
        "reels", clips=[{"video": video["id"], "start": 10, "end": 290}], danmaku=True
    )
    eventually(lambda: any(path.stat().st_size for path in server.home.glob("reels/*/.*")))
    server.kill()
    assert stored(server, job).state == "cutting"

    (file,) = server.start().finish(job)["result"]["files"]
    assert [path.name for path in server.home.glob("reels/*/*")] == [file["name"]]
    (tmp_path / "reel.mp4").write_bytes(server.ask("GET", f"reels/{job['id']}/0").content)
    assert len(numbers_of(tmp_path / "reel.mp4")) == 2800


def test_workers_end_with_a_killed_server_and_their_jobs_wait(own_server):
    server = own_server
    with server.stalling():
        job = server.stall(audience("orphan"))
        server.process.kill()
        eventually(lambda: not server.workers())
    assert (stored(server, job).state, stored(server, job).deaths) == ("queued", 0)
    server.kill()
    server.start().finish(job)
    assert [video["name"] for video in server.get("videos")] == ["orphan"]
    assert server.get("search?q=屋顶")


def test_a_killed_worker_is_replaced(own_server):
    server = own_server
    with server.stalling():
        job = server.stall(audience("film"))
        for worker in server.workers():
            os.kill(worker, signal.SIGKILL)
    server.finish(job)
    assert stored(server, job).deaths == 1


def test_a_stuck_job_holds_no_other_up_and_can_be_cancelled_and_retried(own_server):
    server = own_server
    other = server.add(audience("other"))
    with server.stalling():
        stuck = server.stall(audience("stuck"))
        server.finish(server.post(f"videos/{other['id']}/curves/count"))
        server.post(f"jobs/{stuck['id']}/cancel")
        ended = server.settled(f"jobs/{stuck['id']}")
        assert (ended["state"], ended["cancelled"]) == ("failed", True)
    assert not server.finish(server.post(f"jobs/{stuck['id']}/retry"))["cancelled"]


def test_a_second_server_leaves_a_running_job_alone(own_server):
    first = own_server
    other = first.add(audience("other"))
    with first.stalling():
        job = first.stall(audience("film"))
        with Server(first.home) as second:
            # Whichever worker claims this has first looked for orphans.
            second.finish(second.post(f"videos/{other['id']}/curves/count"))
            assert (stored(first, job).state, stored(first, job).deaths) == ("analysing", 0)
    first.finish(job)


def test_a_full_queue_refuses_more_and_ctrl_c_loses_none_of_it(own_server):
    server = own_server
    with server.stalling():
        job = server.stall(audience("film"))
        with Library.open(server.home) as library, library.writing():
            for top in range(1, MOST_WAITING):
                library.jobs.add("analyse", "film", job["video"], {"top": top})
        answer = server.ask("POST", "videos", files={"comments": audience("one-too-many")})
        assert answer.status_code == 429
        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.wait() == 0
    eventually(lambda: not server.workers())
    with Library.open(server.home) as library:
        assert len(library.jobs.unfinished()) == MOST_WAITING
