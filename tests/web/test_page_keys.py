"""Which clip a key changes, two tabs, and buttons, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.reel.videos import expected_numbers, make_video, numbers_of
from tests.web.audiences import SECONDS, audience
from tests.web.pages import frame_shown, open_video, press, until_saved
from tests.web.serving import eventually


def with_clips(server, name, spans, seconds=SECONDS, **files):
    video = server.add(audience(name, seconds=seconds), **files)
    path = f"videos/{video['id']}/clips"
    for clip in video["clips"]:
        server.call("DELETE", f"{path}/{clip['id']}")
    for start, end in spans:
        server.post(path, start=start, end=end, title=f"at {start}", verdict="open")
    return video


def test_a_key_changes_the_clip_that_the_picture_names_and_says_so(page, server):
    video = with_clips(server, "aims", [(50, 58), (58.5, 90), (4600, 4630)], 5000)
    open_video(page, server, video)
    said, aims = page.locator(".prompt .said"), page.locator(".prompt .aims p")

    def stored(*keys):
        until_saved(page)
        return [tuple(clip[key] for key in keys) for clip in server.clips(video)]

    press(page, "ArrowRight ArrowRight")
    expect(aims).to_have_text(["O0:50 at 50", "KXRI0:58 at 58.5"])
    press(page, "x")
    expect(said).to_have_text("Rejected: 0:58 at 58.5")
    assert stored("verdict") == [("open",), ("rejected",), ("open",)]

    press(page, "z ArrowUp ArrowRight Shift+ArrowRight Shift+ArrowRight Space")
    expect(page.locator(".card").nth(1)).to_have_attribute("aria-current", "true")
    press(page, "Space o")
    (_, lengthened), neighbour, _ = stored("start", "end")
    assert lengthened > 58.4 and neighbour == (58.5, 90)

    press(page, "z Escape i")
    expect(aims).to_contain_text("new clip from 0:50")
    strip = page.locator(".map")
    strip.click(position={"x": strip.bounding_box()["width"] * 4615 / video["seconds"], "y": 20})
    expect(said).to_contain_text("was dropped")
    press(page, "o")
    assert max(end - start for start, end in stored("start", "end")) < 40

    page.get_by_role("tab", name="Comments").click()
    for title in ("six kills", "exit kick"):
        press(page, "r")
        page.keyboard.type(f"{title}\n")
        assert stored("title", "verdict")[1:] == [("at 58.5", "open"), (title, "open")]
        if title == "six kills":
            page.get_by_role("tab", name="Clips").click()
            press(page, "f")
            page.wait_for_function("() => document.fullscreenElement")

    press(page, "f")
    page.wait_for_function("() => !document.fullscreenElement")
    page.locator(".card").first.get_by_role("button", name="Keep").focus()
    press(page, "Space")
    eventually(lambda: server.clips(video)[0]["verdict"] == "kept")


def test_a_tab_follows_the_other_and_exports_what_is_stored(page, server, film):
    video = with_clips(server, "two-tabs", [(10, 11), (20, 21), (30, 31)], video=film)
    other = page.context.new_page()
    for tab in (other, page):
        open_video(tab, server, video)
    press(other, "x")
    expect(page.locator(".card").first).to_have_attribute("data-verdict", "rejected")
    other.close()

    page.get_by_role("button", name="Export", exact=True).dblclick()
    page.route("**/api/jobs", lambda route: route.fulfill(json={}), times=1)  # it has yet to hear
    server.change(video, server.clips(video)[1], verdict="rejected")
    page.get_by_role("button", name="Cut the reel").dblclick()
    with page.expect_download() as reel:
        page.get_by_role("link", name="Download").click()
    assert numbers_of(reel.value.path()) == expected_numbers([(30, 31)], fps=10)
    expect(page.locator("dialog")).to_have_count(1)


@pytest.mark.parametrize("fps", [24, 30, 60])
def test_frame_steps_in_a_preview_show_each_frame(page, server, tmp_path, fps):
    flv = make_video(tmp_path / "steps.flv", 4, fps=fps, sound=None)
    video = server.add(audience(f"steps-{fps}"), video=flv)
    page.goto(f"{server.url}/#/videos/{video['id']}?t=3")
    picture, shown = page.locator(".screen video"), []
    frame_shown(picture)
    for key in "........,,,":
        press(page, key)
        shown.append(frame_shown(picture) // (2 if fps == 60 else 1) - 3 * min(fps, 30))
    assert shown == [1, 2, 3, 4, 5, 6, 7, 8, 7, 6, 5]
