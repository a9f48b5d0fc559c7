"""Links. The worker runs in this process, where every request goes to a stand-in on loopback."""

import pytest

from gaoneng.api import browsing, reviews
from gaoneng.errors import GaonengError
from gaoneng.jobs import queue, worker
from gaoneng.jobs.worker import work_once
from tests.download.bilibili import BV, SECONDS, Part
from tests.download.conftest import bilibili, media, web  # noqa: F401
from tests.download.network import Reply
from tests.web.serving import PATIENCE, eventually


def test_a_number_is_downloaded_and_analysed(bilibili, web):  # noqa: F811
    job, states = queue.add_link(f"看这个 https://www.bilibili.com/video/{BV}?spm=1 好笑"), set()
    assert queue.add_link(BV).id == job.id
    answer = web.answer

    def watched(asked):
        states.add(reviews.review(job.video).state)
        return answer(asked)

    web.answer = watched
    assert work_once()
    video = reviews.review(job.video)
    assert states == {"downloading"}
    assert (video.state, video.comments, video.seconds) == ("done", 5, SECONDS)
    assert bilibili.title in video.name


def test_each_part_becomes_a_video(bilibili, web):  # noqa: F811
    bilibili.parts.append(Part(1002))
    job = queue.add_link(BV, comments_only=True)
    work_once()
    assert len(set(queue.status(job.id).result["videos"])) == browsing.listing()[1] == 2
    assert not web.seen("/picture/")


def test_a_failed_download_can_be_retried(bilibili, web):  # noqa: F811
    web.fail(r"bilibili\.com/video", Reply(status=404))
    job = queue.add_link(BV, comments_only=True)
    work_once()
    failed = reviews.review(job.video)
    assert failed.state == "failed"
    assert BV in failed.error
    web.mend()
    queue.retry(job.id)
    work_once()
    assert reviews.review(job.video).state == "done"


def test_a_download_stops_when_cancelled(bilibili, web, monkeypatch):  # noqa: F811
    monkeypatch.setattr(worker, "CANCEL_SECONDS", PATIENCE)  # a slow stop would end this process
    job = queue.add_link(BV)

    def cancel_and_dawdle(_):
        queue.cancel(job.id)
        eventually(lambda: queue.status(job.id).task)
        return Reply(status=503)

    web.fail(r"bilibili\.com/video", cancel_and_dawdle)
    work_once()
    ended = queue.status(job.id)
    assert (ended.state, ended.cancelled) == ("failed", True)
    assert browsing.listing() == ([], 0)


@pytest.mark.parametrize(
    "link", ["https://films.example/a.mp4", "https://bilibili.com.example/video/av1", "film.xml"]
)
def test_any_other_link_is_never_queued(link):
    with pytest.raises(GaonengError, match="not a video on bilibili"):
        queue.add_link(link)
    assert not queue.activity().jobs
