"""Reviewing in real Chromium."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gaoneng.library import Library
from gaoneng.timeline.labels import read_labels
from tests.reel.videos import expected_numbers, make_video, numbers_of
from tests.web.audiences import SECONDS, audience, saved
from tests.web.pages import (
    choose,
    click,
    frame_shown,
    open_video,
    press,
    state_of,
    until_playing_past,
    until_saved,
)
from tests.web.serving import eventually


def verdicts(page):
    return page.locator(".card").evaluate_all("cards => cards.map(card => card.dataset.verdict)")


def test_upload_progress_review_edit_reload_export_play(page, own_server, film, tmp_path):
    server = own_server
    page.goto(server.url)
    expect(page.get_by_text("No videos yet")).to_be_visible()
    with server.stalling():
        server.stall(audience("one"))
        expect(page.locator(".job")).to_contain_text("Analysing · Indexing")
        # The other worker gets a file that never ends, so that the next job must wait.
        os.mkfifo(endless := tmp_path / "endless")
        with Library.open(server.home) as library:
            library.jobs.add("add", "endless", None, {"files": {"comments": str(endless)}})
        choose(page, ("recording.mp4", film.read_bytes()))
        expect(page.get_by_text("Now add its comments")).to_be_visible()
        choose(page, audience("film"))
        expect(page.locator(".steps [aria-current]")).to_have_text("Queued")

    cards, video = page.locator(".card"), {"id": page.url.rsplit("/", 1)[1]}
    expect(cards).to_have_count(3)
    first, second, _ = server.clips(video)
    expect(cards.nth(1)).to_contain_text("我養你啊")
    eventually(lambda: state_of(cards.first.locator("img"), "naturalWidth"))
    cards.nth(1).locator("h3").click()
    assert frame_shown(page.locator(".screen video")) == second["start"] * 10

    handle = page.locator(".span[aria-current=true] .edge.end")
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] - 30, box["y"] + 20, steps=3)
    page.mouse.up()
    press(page, "k x")
    click(cards.first, "Keep")
    click(cards.first, "Rename")
    page.keyboard.type("xk cats\n")
    until_saved(page)
    page.reload()
    expect(cards.first.locator("h3")).to_have_text("xk cats")
    assert verdicts(page) == ["kept", "kept", "rejected"]
    trimmed = server.clips(video)[1]
    assert second["end"] - 15 < trimmed["end"] < second["end"] - 5
    spans = [(first["start"], first["end"]), (second["start"], trimmed["end"])]

    click(page, "Export")
    with page.expect_download() as labels:
        page.get_by_role("button", name="Label file").click()
    assert labels.value.suggested_filename == "film clips.txt"
    assert read_labels(Path(labels.value.path())).spans == spans
    click(page, "Cut the reel")
    page.locator(".reel-player").get_by_role("button", name="我養你啊").click()
    until_playing_past(page.locator("video.reel"), first["end"] - first["start"] + 0.2)
    with page.expect_download() as reel:
        page.get_by_role("link", name="Download").click()
    assert numbers_of(reel.value.path()) == expected_numbers(spans, fps=10)

    press(page, "Escape")
    page.get_by_role("link", name="Reels").click()
    expect(page.locator(".reel-card")).to_contain_text("xk cats")


def test_the_keyboard_does_it_all_with_no_video(page, server):
    video = server.add(audience("keyboard"))
    before = server.clips(video)
    start = before[1]["start"]
    open_video(page, server, video)

    def saved_spans():
        until_saved(page)
        return [(clip["start"], clip["end"]) for clip in server.clips(video)]

    press(page, "ArrowDown ArrowRight i ArrowRight ArrowRight Shift+ArrowLeft o")
    assert saved_spans()[1] == (start + 5, start + 14)
    press(page, "Escape ArrowRight i ArrowRight o")
    assert saved_spans()[2] == (start + 19, start + 24)
    press(page, "Delete")
    assert len(saved_spans()) == 3
    press(page, "z ]")
    assert saved_spans()[2] == (start + 19, start + 25)
    press(page, "z z Control+z z")
    until_saved(page)
    assert server.clips(video) == before
    press(page, "Shift+Z")
    assert saved_spans()[1] == (start + 5, before[1]["end"])

    # Space plays even when a button has the focus, and does not press it.
    click(page.locator(".card").first, "Keep")
    press(page, "ArrowRight Space")
    page.wait_for_function("""() => {
        const flying = document.querySelector(".danmaku span");
        if (!flying) return false;
        const { x } = flying.getBoundingClientRect();
        return x < (flying.firstSeenAt ??= x) - 5;
    }""")
    assert verdicts(page) == ["kept", "open", "open"]
    page.get_by_role("tab", name="Comments").click()
    expect(page.locator(".scrolling li").first).to_be_visible()


def test_highlights_only_skips_the_rest_and_the_rejected(page, server, film):
    video = server.add(audience("skipping"), video=film)
    for clip, start in zip(server.clips(video), (20, 100, 200), strict=True):
        verdict = "rejected" if start == 100 else "open"
        server.change(video, clip, start=start, end=start + 0.7, verdict=verdict)
    open_video(page, server, video)
    picture = page.locator(".screen video")
    assert frame_shown(picture) == 200
    click(page, "Highlights only")
    eventually(lambda: state_of(picture, "paused") and state_of(picture, "currentTime") > 200)
    starts = picture.evaluate(
        "v => Array.from(v.played, (_, at) => Math.round(v.played.start(at)))"
    )
    assert starts == [20, 200]


@pytest.mark.parametrize("name", ["recording.flv", "recording.ts"])
def test_a_recording_that_browsers_cannot_play_previews(page, server, tmp_path, name):
    video = server.add(audience(name), video=make_video(tmp_path / name, 20))
    page.goto(f"{server.url}/#/videos/{video['id']}?t=15.02")
    picture = page.locator(".screen video")
    assert frame_shown(picture) == 15 * 25
    press(page, "ArrowLeft ArrowLeft")
    assert frame_shown(picture) == 5 * 25
    press(page, "s s Space")
    until_playing_past(picture, 7)
    assert state_of(picture, "webkitAudioDecodedByteCount") > 0
    press(page, "ArrowRight ArrowRight")
    eventually(lambda: state_of(picture, "ended"))
    expect(page.get_by_text("Preview")).to_be_visible()


def test_a_part_that_cannot_be_previewed_is_skipped(page, server, tmp_path):
    video = server.add(audience("damaged"), video=make_video(tmp_path / "damaged.flv", 10))
    page.route("**/segments/1", lambda route: route.fulfill(status=400, json={"detail": "torn"}))
    page.goto(f"{server.url}/#/videos/{video['id']}?t=2.5")
    assert frame_shown(page.locator(".screen video")) == 62
    press(page, "Space")
    expect(page.locator(".toast.error")).to_have_text("torn")
    until_playing_past(page.locator(".screen video"), 6.6)


def test_a_video_is_added_to_its_comments_later_and_replaced_if_agreed(
    page, server, film, tmp_path
):
    open_video(page, server, server.add(audience("later")))
    press(page, "k")
    choose(page, ("picture.mp4", film.read_bytes()))
    shown = frame_shown(page.locator(".screen video"))
    assert shown > 0
    other = make_video(tmp_path / "other.mp4", SECONDS, fps=1, sound=None)
    choose(page, (other.name, other.read_bytes()))
    old = page.locator(".screen video").element_handle()
    click(page, "Replace")
    old.wait_for_element_state("hidden")
    assert frame_shown(page.locator(".screen video")) == shown // 10
    assert verdicts(page) == ["kept", "open", "open"]


def test_curves_are_overlaid_and_analysing_again_keeps_decisions(page, server):
    open_video(page, server, server.add(audience("overlay")))
    page.get_by_label("Compare…").select_option("count")
    expect(page.locator(".close .line")).to_have_count(2)
    page.get_by_label("Compare…").select_option("doc2vec")
    expect(page.locator(".toast.error")).to_contain_text("doc2vec")
    press(page, "x")
    expect(page.locator(".review-header .model")).to_contain_text("built-in model")
    click(page, "Analyse again")
    page.get_by_label("Method").select_option("count")
    page.get_by_label("Longest").fill("10")
    click(page, "Analyse")
    expect(page.locator(".card").last).to_contain_text("10 s")
    expect(page.locator(".close .line")).to_have_count(1)
    assert verdicts(page).count("rejected") == 1


def test_a_decision_outlasts_a_lost_connection_and_a_vanished_clip(page, server):
    video = server.add(audience("offline"))
    first = server.clips(video)[0]
    open_video(page, server, video)
    page.context.set_offline(True)
    press(page, "k")
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    server.call("DELETE", f"videos/{video['id']}/clips/{first['id']}")
    page.context.set_offline(False)
    until_saved(page)
    again = server.clips(video)[0]
    assert (again["start"], again["verdict"]) == (first["start"], "kept")


def test_subtitles_bring_a_recap_that_seeks(page, server, tmp_path):
    story = [
        "The cat has taken the key to the roof.",
        "I will look after you, Mira.",
        "Mira throws the noodles at the cat.",
    ]
    cues = (
        f"{n + 1}\n00:0{n + 1}:00,000 --> 00:0{n + 1}:04,000\n{line}\n\n"
        for n, line in enumerate(story)
    )
    open_video(page, server, server.add(audience("recapped")))
    page.get_by_role("tab", name="Recap").click()
    with page.expect_file_chooser() as chooser:
        click(page, "Add subtitles")
    chooser.value.set_files(saved(("story.srt", "".join(cues).encode()), tmp_path))
    page.locator(".recap").get_by_role("button", name="look after you").click()
    expect(page.locator(".clock .now")).to_have_text("2:00.0")

    talk = ["MIRA: The key lies under the old stairs.", "TOM: Then the cat never had the key."]
    cue = "{0}\n00:0{1}:0{2},000 --> 00:0{1}:0{2},900\n{3}\n\n"
    cues = (cue.format(n + 1, n // 2, n % 2, line) for n, line in enumerate(talk * 4))
    with page.expect_file_chooser() as chooser:
        click(page, "Replace subtitles")
    chooser.value.set_files(saved(("better.srt", "".join(cues).encode()), tmp_path))
    expect(page.locator(".recap li", has_text="old stairs").first).not_to_contain_text("the cat")
    expect(page.locator(".recap .topics", has_text="Characters")).to_contain_text("Mira")
