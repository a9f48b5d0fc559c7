"""One whole review as a team would run it: on Solr, and behind an HTTPS proxy."""

from playwright.sync_api import expect

from tests.reel.videos import make_video
from tests.web.audiences import audience
from tests.web.pages import choose, click, frame_shown, press, until_playing_past, until_saved
from tests.web.proxy import https_proxy
from tests.web.serving import Server

HOST = "films.localhost"  # which browsers take for this machine, with no look-up


def review_search_and_cut(page, link, tmp_path):
    """From the printed link. The video is an FLV, so that previews are played too."""
    flv = make_video(tmp_path / "night.flv", 70, fps=5)
    page.goto(link)
    comments = audience("night", {40: "鲸鱼跃出水面"}, 70, 30)
    choose(page, comments, (flv.name, flv.read_bytes()))
    picture = page.locator(".screen video")
    start = frame_shown(picture) / 5
    press(page, "Space")
    until_playing_past(picture, start + 0.3)
    press(page, "Space r")
    page.keyboard.type("the whale\n")
    press(page, "k")
    until_saved(page)
    page.reload()
    expect(page.locator(".card[data-verdict=kept] h3")).to_have_text("the whale")

    page.locator("nav").get_by_role("link", name="Search").click()
    page.get_by_role("searchbox").fill("鲸鱼")
    press(page, "Enter")
    click(page.locator(".hit").first, "Add to reel")
    click(page, "Make a reel")
    click(page, "Cut the reel")
    assert 0 < frame_shown(page.locator("video.reel")) <= 40 * 5


def test_on_solr_through_an_https_proxy(new_page, solr_url, tmp_path):
    options = "--solr", solr_url, "--allow-host", HOST
    with (
        Server(tmp_path / "home", *options, GAONENG_TOKEN="") as server,
        https_proxy(HOST, server.port, tmp_path) as address,
    ):
        page = new_page(ignore_https_errors=True, viewport={"width": 1000, "height": 700})
        page.goto(f"{address}/?token=wrong")
        page.get_by_label("Link or token").fill(server.link)
        press(page, "Enter")
        expect(page.locator(".drop-zone")).to_be_visible()
        assert [cookie["secure"] for cookie in page.context.cookies(address)] == [True]
        review_search_and_cut(page, address, tmp_path)
        page.context.clear_cookies()
        expect(page.locator("#offline")).to_contain_text("Open the link that gaoneng serve printed")
