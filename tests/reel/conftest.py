import pytest

from gaoneng import api
from gaoneng.timeline.clip import Clip
from tests.browser import browser as browser
from tests.browser import page as page
from tests.reel.videos import make_video


@pytest.fixture(scope="session")
def video(tmp_path_factory):
    """130 seconds of H.264 at 25 frames a second, with B-frames and a keyframe every 1.2 s."""
    return make_video(tmp_path_factory.mktemp("videos") / "video.mp4", 130)


@pytest.fixture
def cut(tmp_path):
    """Cut spans exactly into one reel."""

    def cut(source, spans, name="reel.mp4", **options):
        clips = [Clip(*span) for span in spans]
        (reel,) = api.cut(source, output=tmp_path / name, clips=clips, **options)
        return reel

    return cut
