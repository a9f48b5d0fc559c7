import pytest

from gaoneng.api import download, fetch
from gaoneng.comments import read_comments
from gaoneng.errors import GaonengError
from tests.download.helpers import files_here, streams, texts
from tests.download.network import Reply
from tests.download.other_sites import Niconico, YouTube

STREAM = f"https://youtu.be/{YouTube.ID}"
NICO = "https://nico.ms/sm9"
CHAT = ["pog 0", "pog 1", "pog 2"]


@pytest.fixture
def youtube(web, media):
    return YouTube(web, media)


@pytest.fixture
def niconico(web, media):
    return Niconico(web, media)


def test_youtube_stream_with_its_chat(youtube):
    (part,) = download(STREAM)

    assert files_here() == [f"Finals [{YouTube.ID}]{end}" for end in (".live_chat.json", ".mp4")]
    assert streams(part.video) == ["h264", "aac"]
    assert read_comments(part.comments).times.tolist() == [0.5, 60.5, 120.5]


def test_chat_that_broke_off_is_an_error_and_is_not_doubled_later(youtube, web):
    web.fail("get_live_chat_replay", Reply(status=500))
    with pytest.raises(GaonengError, match="HTTP 500"):
        fetch(STREAM, comments_only=True)

    web.mend()
    assert texts(fetch(STREAM, comments_only=True)[0]) == CHAT
    assert not web.seen("googlevideo")


PRIVATE = {"status": "LOGIN_REQUIRED", "reason": "Private video. Sign in if you have access"}
TRAILER = {"playerLegacyDesktopYpcTrailerRenderer": {"trailerVideoId": "trailer0000"}}


@pytest.mark.parametrize("comments_only", [True, False])
@pytest.mark.parametrize(
    ("state", "says"),
    [
        ({"has_chat": False}, "no chat replay"),
        ({"details": {"isLive": True}}, "not over"),
        ({"playability": PRIVATE, "has_chat": False}, "Private video.*--cookies FILE"),
        ({"playability": {"status": "UNPLAYABLE", "errorScreen": TRAILER}}, "preview.*--cookies"),
    ],
    ids=["no chat", "live", "private", "rental"],
)
def test_youtube_video_that_cannot_serve(youtube, web, state, says, comments_only):
    vars(youtube).update(state)
    with pytest.raises(GaonengError, match=says):
        download(STREAM, comments_only=comments_only)
    assert not web.seen("googlevideo|live_chat")


def test_niconico_video_with_its_comments(niconico):
    (part,) = download(NICO)

    assert files_here() == ["陰陽師 [sm9].comments.json", "陰陽師 [sm9].mp4"]
    assert (streams(part.video), texts(part)) == (["h264", "aac"], ["うぽつ", "8888"])


def test_missing_fragment_is_an_error_not_a_shorter_video(niconico, web):
    web.fail(r"picture\.cmf\?half=1", Reply(status=404))
    with pytest.raises(GaonengError, match="HTTP 404"):
        download(NICO)

    web.mend()
    assert streams(download(NICO)[0].video) == ["h264", "aac"]
    assert not web.seen(r"picture\.cmf\?half=0")


def test_niconico_without_comments_is_an_error(niconico, web):
    web.fail("threads", Reply(status=400))
    with pytest.raises(GaonengError, match="served no comments"):
        download(NICO)


def test_members_video_still_gives_its_comments(niconico):
    niconico.payment = {"isPremium": True}
    with pytest.raises(GaonengError, match="Premium members only; give --cookies"):
        download(NICO)
    assert len(texts(fetch(NICO, comments_only=True)[0])) == 2
