"""Links. The worker runs in this process, where every request goes to a stand-in on loopback."""

import pytest

from gaoneng.api.studio import browsing, queueing, reviewing, worker
from gaoneng.api.studio.worker import work_once
from gaoneng.errors import GaonengError
from tests.download.bilibili import BV, SECONDS, Part
from tests.download.conftest import bilibili, media, web  # noqa: F401
from tests.download.network import Reply
from tests.web.serving import PATIENCE, eventually


def test_a_number_is_downloaded_and_analysed(bilibili, web):  # noqa: F811
    job, states = queueing.add_link(f"看这个 https://www.bilibili.com/video/{BV}?spm=1 好笑"), set()
    assert queueing.add_link(BV).id == job.id
    answer = web.answer

    def watched(asked):
        states.add(reviewing.review(job.video).state)
        return answer(asked)

    web.answer = watched
    assert work_once()
    video = reviewing.review(job.video)
    assert states == {"downloading"}
    assert (video.state, video.comments, video.seconds) == ("done", 5, SECONDS)
    assert bilibili.title in video.name


def test_each_part_becomes_a_video(bilibili, web):  # noqa: F811
    bilibili.parts.append(Part(1002))
    job = queueing.add_link(BV, comments_only=True)
    work_once()
    assert len(set(queueing.status(job.id).result["videos"])) == browsing.listing()[1] == 2
    assert not web.seen("/picture/")


def test_a_failed_download_can_be_retried(bilibili, web):  # noqa: F811
    web.fail(r"bilibili\.com/video", Reply(status=404))
    job = queueing.add_link(BV, comments_only=True)
    work_once()
    failed = reviewing.review(job.video)
    assert failed.state == "failed"
    assert BV in failed.error
    web.mend()
    queueing.retry(job.id)
    work_once()
    assert reviewing.review(job.video).state == "done"


def test_a_download_stops_when_cancelled(bilibili, web, monkeypatch):  # noqa: F811
    monkeypatch.setattr(worker, "CANCEL_SECONDS", PATIENCE)  # a slow stop would end this process
    job = queueing.add_link(BV)

    def cancel_and_dawdle(_):
        queueing.cancel(job.id)
        eventually(lambda: queueing.status(job.id).task)
        return Reply(status=503)

    web.fail(r"bilibili\.com/video", cancel_and_dawdle)
    work_once()
    ended = queueing.status(job.id)
    assert (ended.state, ended.cancelled) == ("failed", True)
    assert browsing.listing() == ([], 0)


@pytest.mark.parametrize(
    "link", ["https://films.example/a.mp4", "https://bilibili.com.example/video/av1", "film.xml"]
)
def test_any_other_link_is_never_queued(link):
    with pytest.raises(GaonengError, match="not a video on bilibili"):
        queueing.add_link(link)
    assert not queueing.activity().jobs
