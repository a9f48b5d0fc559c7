"""One whole review in Firefox, from the printed link."""

from tests.reel.videos import make_video
from tests.web.audiences import audience, saved
from tests.web.firefox import firefox
from tests.web.serving import eventually

ENTER = "\ue006"


def test_upload_preview_rename_keep_and_cut(server, tmp_path):
    flv = make_video(tmp_path / "fox.flv", 70, fps=5)
    comments = saved(audience("fox", {40: "狐狸跳过去了"}, 70, 30), tmp_path)
    with firefox(tmp_path / "profile") as browser:
        browser.call("Navigate", url=server.link)
        browser.choose(comments, flv)
        browser.until("$('.screen video')?.readyState > 1 && $('.close .area')")
        start = browser.evaluate("$('.screen video').currentTime")
        browser.type(" ")
        browser.until(f"$('.screen video').currentTime > {start + 0.3}")
        browser.type(f" rsix kills{ENTER}k")
        video = server.get("videos?name=fox")[0]
        decided = eventually(lambda: [c for c in server.clips(video) if c["verdict"] != "open"])
        assert [(clip["title"], clip["verdict"]) for clip in decided] == [("six kills", "kept")]
        browser.type("e")
        browser.until("$('dialog .primary') === document.activeElement")
        browser.type(ENTER)
        length = browser.until("$('video.reel')?.duration")
        assert abs(length - (decided[0]["end"] - decided[0]["start"])) < 0.5
