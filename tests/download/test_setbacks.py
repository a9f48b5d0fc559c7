"""Failures, rate limits, cancelling and resuming."""

from pathlib import Path

import pytest

from gaoneng.api import download, fetch
from gaoneng.errors import GaonengError
from gaoneng.progress import Progress
from tests.download.bilibili import BV
from tests.download.helpers import (
    MERGED,
    PICTURE,
    SAMPLE,
    SEGMENTS,
    Told,
    files_here,
    streams,
    texts,
)
from tests.download.network import Reply, ranged

TOO_QUICK = Reply({"code": -412, "message": "请求被拦截"})
PASSING = {
    "412": Reply(status=412),
    "503": Reply(status=503),
    "json": TOO_QUICK,
    "-352": Reply({"code": -352, "message": "风控校验失败"}),
    "-401": Reply({"code": -401, "message": "非法访问"}),
    "cut off": Reply(b"\n" * 99, break_after=9),
}
LASTING = PASSING | {"404": Reply(status=404), "html": Reply("<html>1,2,3</html>")}


@pytest.mark.parametrize("place", ["pagelist", SAMPLE, "segment_index=3"])
@pytest.mark.parametrize("fault", PASSING)
def test_passing_fault_is_waited_out(bilibili, web, place, fault):
    web.fail(place, PASSING[fault], times=2)
    told = Told()

    assert texts(fetch(BV, comments_only=True, progress=told)[0]) == MERGED
    first, second, third = (asked.at for asked in web.seen(place))
    assert third - second > second - first > 0.99
    assert ["signed out" in note for note in told.notes] == [True]


def test_wait_that_the_site_asks_for_is_kept(bilibili, web):
    web.fail("/video/", Reply(status=429, headers={"Retry-After": "30"}), times=1)
    fetch(BV, comments_only=True)
    assert [round(asked.at) for asked in web.seen("/video/")] == [0, 30]


def test_very_long_wait_is_left_to_the_user(bilibili, web):
    web.fail("/video/", Reply(status=429, headers={"Retry-After": "3600"}))
    with pytest.raises(GaonengError, match="limiting requests; wait"):
        fetch(BV)
    assert len(web.asked) == 1


def test_refused_streams_do_not_hold_up_the_comments(bilibili, web):
    web.fail("playurl", PASSING["-352"])
    assert texts(fetch(BV, comments_only=True)[0]) == MERGED


@pytest.mark.parametrize("fault", LASTING)
def test_lost_segment_leaves_the_sample_and_only_it_is_asked_for_again(bilibili, web, fault):
    web.fail("segment_index=3", LASTING[fault])
    told = Told()
    assert texts(download(BV, comments_only=True, progress=told)[0]) == ["前方高能", "只在XML里"]
    assert "only bilibili's capped sample" in told.notes[0]
    assert len(web.seen("segment_index=3")) <= 5

    web.mend()
    assert texts(download(BV, comments_only=True)[0]) == MERGED
    assert [a.query["segment_index"] for a in web.seen(f"{SEGMENTS}|{SAMPLE}")] == ["3"]


@pytest.mark.parametrize("fault", LASTING)
def test_lost_sample_leaves_the_segments(bilibili, web, fault):
    web.fail(SAMPLE, LASTING[fault])
    told = Told()
    assert len(texts(fetch(BV, comments_only=True, progress=told)[0])) == 4
    assert "only those of the segments" in told.notes[0]


def test_failed_refresh_keeps_the_whole_comments(bilibili, web):
    fetch(BV, comments_only=True)
    web.fail(SEGMENTS, TOO_QUICK)
    assert texts(fetch(BV, comments_only=True, refresh=True, progress=Told())[0]) == MERGED


@pytest.mark.parametrize(
    ("place", "reply", "says"),
    [
        (f"{SEGMENTS}|{SAMPLE}", TOO_QUICK, "limiting requests"),
        ("/video/", Reply(status=412), "limiting requests.*--cookies"),
        (f"{SEGMENTS}|{SAMPLE}", PASSING["-352"], "limiting requests; wait"),
        ("pagelist", PASSING["-401"], "limiting requests; wait"),
        ("/video/", Reply('window._riskdata_={"v_voucher":"x"}'), "limiting requests"),
        ("/video/", Reply(status=404), "HTTP 404; check that it plays"),
        ("/video/", Reply('window.__INITIAL_STATE__={"error":{"trueCode":-404}}'), "deleted"),
        ("/video/", Reply('window.__INITIAL_STATE__={"error":{"trueCode":-403}}'), "--cookies"),
        ("/video/", Reply('window.__INITIAL_STATE__={"videoData":7}'), "pip install -U yt-dlp"),
        ("pagelist", Reply(status=500), "HTTP 500"),
        ("pagelist", Reply({"code": -400}), "did not list"),
        ("playurl", Reply({"code": -352, "message": "风控"}), "limiting requests"),
        ("playurl", Reply({"code": 0, "data": {}}), "check that it plays"),
        ("bilivideo", Reply(status=403), "HTTP 403"),
        ("bilivideo", Reply(status=503), "HTTP 503"),
        ("bilivideo", Reply(b"<html>not a video</html>"), "FFmpeg could not join"),
    ],
)
def test_failure_is_one_line_with_a_remedy_and_leaves_no_file(bilibili, web, place, reply, says):
    web.fail(place, reply)
    with pytest.raises(GaonengError, match=says) as failed:
        download(BV)

    message = str(failed.value)
    assert message.startswith(f"https://www.bilibili.com/video/{BV}: ")
    assert not any(noise in message for noise in ("\n", "ERROR", "signed", "--proxy", "-browser"))
    assert files_here() == []


def test_full_disk_names_the_remedy_and_loses_nothing(bilibili, web):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(GaonengError, match=r"cannot write.*make room"):
            download(BV)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    assert streams(download(BV)[0].video) == ["h264", "aac"]
    assert web.seen(PICTURE)[-1].headers["range"].startswith("bytes=20000-")


def test_no_network(web):
    web.shutdown()
    web.server_close()
    for link in (BV, "https://b23.tv/Ab3dEfG"):
        with pytest.raises(GaonengError, match="check your network"):
            download(link)


def test_folder_that_cannot_be_made_fails_before_any_request(bilibili, web):
    Path("taken").touch()
    with pytest.raises(GaonengError, match="cannot write taken"):
        download(BV, "taken/films")
    assert not web.asked


def test_broken_download_resumes_where_it_stopped(bilibili, web, media):
    web.fail(PICTURE, lambda asked: ranged(media["picture"], asked, break_after=9000), times=1)
    web.fail(PICTURE, Reply(status=403))
    with pytest.raises(GaonengError):
        download(BV)
    (unfinished,) = Path().glob("*/*")
    arrived = unfinished.stat().st_size
    assert unfinished.parent.name.startswith(".")
    assert arrived > 5000

    web.mend()
    (part,) = download(BV)
    assert [a.headers["range"].split("-")[0] for a in web.seen(PICTURE)] == [f"bytes={arrived}"]
    assert streams(part.video) == ["h264", "aac"]
    assert not web.seen(SEGMENTS)
    assert len(files_here()) == 2


class CancelledError(KeyError):
    """Of a kind that yt-dlp would take for a fault of its own."""


@pytest.mark.parametrize(
    "task", ["Looking", "Waiting", "Downloading the comments", "Downloading 喜"]
)
def test_raising_from_progress_cancels_and_the_next_run_finishes(bilibili, web, task):
    class Cancelling(Progress):
        def update(self, doing, done, total):
            if doing.startswith(task) and (done or task == "Looking"):
                raise CancelledError

    web.fail("pagelist", TOO_QUICK, times=1)
    with pytest.raises(CancelledError):
        download(BV, progress=Cancelling())
    assert all(name.startswith(".") for name in files_here())

    (part,) = download(BV)
    assert (texts(part), streams(part.video)) == (MERGED, ["h264", "aac"])


def test_file_shorter_than_promised_is_noted(bilibili, web, media):
    web.fail(PICTURE, lambda asked: ranged(media["half"], asked))
    told = Told()
    download(BV, progress=told)
    assert "lasts 00:06:40, but the site says 00:13:20" in told.notes[0]
