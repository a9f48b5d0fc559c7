import pytest
from playwright.sync_api import expect

from tests.browser import browser, new_page, page  # noqa: F401
from tests.reel.videos import make_video
from tests.web.audiences import SECONDS
from tests.web.serving import PATIENCE, Server

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared, so a test gives its videos names of its own."""
    with Server(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture
def own_server(tmp_path):
    """Its library is also the one that this process opens."""
    with Server(tmp_path / "home") as running:
        yield running


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    """Silent, at ten frames a second, each of which shows its number."""
    return make_video(tmp_path_factory.mktemp("film") / "film.mp4", SECONDS, fps=10, sound=None)
