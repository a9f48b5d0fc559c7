"""Driving the page as its user does."""

from playwright.sync_api import expect

from tests.web.serving import eventually


def open_video(page, server, video):
    page.goto(f"{server.url}/#/videos/{video['id']}")
    expect(page.locator(".timeline .chart .area").first).to_be_attached()


def choose(page, *files):
    """A file is a name and bytes."""
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files]
    page.locator("input[type=file]").first.set_input_files(chosen)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def click(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def until_saved(page):
    expect(page.locator(".saving")).to_have_attribute("data-state", "saved")


def state_of(video, name):
    """A property of a video element."""
    return video.evaluate("(video, name) => video[name]", name)


def until_playing_past(video, seconds):
    eventually(
        lambda: state_of(video, "currentTime") > seconds and state_of(video, "readyState") > 1
    )


def frame_shown(video):
    """The number that the picture on screen carries."""
    eventually(lambda: not state_of(video, "seeking") and state_of(video, "readyState") > 1)
    return video.evaluate("""(video) => {
        const context = new OffscreenCanvas(192, 108).getContext("2d");
        context.drawImage(video, 0, 0, 192, 108);
        const bit = (at) => context.getImageData(16 * at + 8, 18, 1, 1).data[0] > 128;
        return [...Array(12).keys()].reduce((sum, at) => sum + (bit(at) << at), 0);
    }""")


def open_at_best_clip(page, server, video):
    """The seconds until the clips, the curve and the comments are drawn, with nothing cached."""
    best = video["clips"][0]
    page.goto("about:blank")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.goto(f"{server.url}/#/videos/{video['id']}?t={(best['start'] + best['end']) / 2}")
    for part in (".card", ".close .area", ".danmaku span"):
        eventually(page.locator(part).count)
    return page.evaluate("performance.now()") / 1000


def frame_gaps(page, count):
    """The seconds that each of the next frames takes."""
    return page.evaluate(
        """async (count) => {
            const times = [];
            while (times.length <= count) times.push(await new Promise(requestAnimationFrame));
            return times.slice(1).map((time, at) => (time - times[at]) / 1000);
        }""",
        count,
    )
