"""The transcript, snapping to pauses, and lining comments up, in real Chromium."""

from playwright.sync_api import expect

from tests.nights.recorder import chat, write_night
from tests.web.audiences import BURSTS, audience
from tests.web.pages import click, open_video, press, until_saved
from tests.web.serving import eventually


def srt(lines):
    def stamp(at):
        return f"00:{at // 60:02}:{at % 60:02},000"

    cues = (
        f"{n}\n{stamp(at)} --> {stamp(at + 3)}\n{text}\n\n" for n, (at, text) in enumerate(lines, 1)
    )
    return "speech.srt", "".join(cues).encode()


def times_of(server, video, text):
    said = server.get(f"videos/{video['id']}/comments?start=0&end=1000")
    return [time for time, each in zip(said["times"], said["texts"], strict=True) if each == text]


def test_the_transcript_follows_seeks_makes_clips_and_is_corrected(page, server):
    lines = [(at, f"这是第{at}秒的话") for at in range(0, 290, 5)]
    video = server.add(audience("transcribed"), subtitles=srt(lines))
    open_video(page, server, video)
    page.get_by_role("tab", name="Transcript").click()
    line, captions = page.locator(".spoken li span").nth, page.locator(".captions")
    line(20).click()
    expect(captions).to_have_text("这是第100秒的话")
    press(page, "ArrowRight " * 20)
    expect(page.locator(".spoken [aria-current]")).to_contain_text("第200秒")
    expect(page.locator(".spoken [aria-current]")).to_be_in_viewport()

    line(40).hover(position={"x": 3, "y": 8})
    page.mouse.down()
    line(42).hover()
    page.mouse.up()
    click(page, "Make a clip")
    until_saved(page)
    assert [(c["start"], c["end"]) for c in server.clips(video) if c["by_hand"]] == [(200, 213)]

    line(40).dblclick()
    page.keyboard.type("six kills\n")
    expect(captions).to_have_text("six kills")
    assert server.get(f"videos/{video['id']}/speech?start=200&end=201")[0]["text"] == "six kills"
    press(page, "c")
    expect(captions).to_be_hidden()


def test_a_dragged_edge_snaps_to_a_pause_unless_alt_is_held(page, server, film):
    video = server.add(audience("snapping"), video=film)
    server.change(video, server.clips(video)[0], start=20, end=30)
    page.route("**/pauses?*", lambda route: route.fulfill(json=[[40.6, 41.4]]))
    open_video(page, server, video)
    second = page.locator(".close").bounding_box()["width"] / 240

    def dragged(seconds):
        edge = page.locator(".span[aria-current=true] .edge.end")
        edge.hover()
        expect(page.locator(".pauses i").first).to_be_attached()
        box = edge.bounding_box()
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] / 2 + seconds * second, box["y"] + 20, steps=2)
        page.mouse.up()
        until_saved(page)
        return server.clips(video)[0]["end"]

    assert dragged(10) == 40.75
    page.keyboard.down("Alt")
    assert 39.5 < dragged(-0.8) < 40.4


def test_comments_are_previewed_and_moved_from_here_on_and_decisions_stay(page, server):
    video = server.add(audience("early", more=[(120, "前"), (220, "后")]))
    first, second, last = server.clips(video)
    kept = server.change(video, second, verdict="kept")
    page.goto(f"{server.url}/#/videos/{video['id']}?t=140")
    page.get_by_role("tab", name="Comments").click()
    press(page, "l")
    page.get_by_label("Which comments to move").select_option(label="From 2:20 on")
    press(page, "' " * 21 + "; " + "ArrowRight " * 21)
    expect(page.locator(".scrolling li").filter(has_text="后")).to_have_text("4:00后")
    assert times_of(server, video, "后") == [220]
    press(page, "Enter")
    eventually(lambda: server.clips(video)[-1]["start"] >= last["start"] + 15)
    assert [times_of(server, video, text) for text in "前后"] == [[120], [240]]
    assert kept in server.clips(video) and abs(server.clips(video)[0]["start"] - first["start"]) < 5

    expect(page.locator(".extent")).to_contain_text("5:")
    eventually(lambda: click(page, "Line up comments") or page.get_by_text("Here: +20 s").count())
    click(page, "Reset")
    eventually(lambda: times_of(server, video, "后") == [220])


def test_one_part_of_a_night_is_moved_alone(server, tmp_path):
    rows = sorted([*chat(7), *((at, "记号", str(at)) for at in (50, 350, 650))])
    assert server.command("index", write_night(tmp_path, rows)[0].parent).returncode == 0
    video = server.get("videos?top=1")[0]
    for change in ({"seconds": 7, "part": 1}, {"seconds": -2, "start": 320}, {"seconds": 1}):
        server.finish(server.post(f"videos/{video['id']}/shift", **change))
    assert times_of(server, video, "记号") == [51, 356, 649]
    server.call("DELETE", f"videos/{video['id']}")


def test_sync_says_when_the_comments_do_not_echo_the_speech(page, server):
    video = server.add(audience("no-echo"), subtitles=srt([(at, "完全无关") for at in BURSTS]))
    open_video(page, server, video)
    click(page, "Line up comments")
    click(page, "Sync")
    expect(page.locator(".toast")).to_contain_text("none were moved")
