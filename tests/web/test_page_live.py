"""`serve --watch`, in real Chromium."""

from playwright.sync_api import expect

from tests.nights.recorder import shows
from tests.watching.stand_ins import PART, BililiveRecorder
from tests.web.pages import frame_shown, press, until_saved
from tests.web.serving import Server, eventually


def test_a_live_night_grows_under_review_and_keeps_its_decisions(page, tmp_path):
    recorder = BililiveRecorder(tmp_path / "rec")
    recorder.record(PART - 20)
    with Server(tmp_path / "home", "--watch", str(recorder.top)) as server:
        page.goto(server.url)
        room = page.locator(".room")
        expect(room).to_contain_text("小夜")
        expect(room.locator(".live")).to_have_text("Live")
        room.locator(".video-card").click()
        cards, picture = page.locator(".card"), page.locator("video")
        expect(cards).to_have_count(1)
        picture.evaluate("video => video.dataset.same = true")
        press(page, "k")
        until_saved(page)
        (listed,) = server.get("rooms")[0]["nights"]
        path = f"videos/{listed['id']}"
        (kept,) = server.get(path)["clips"]

        recorder.record(PART + 200)
        expect(cards).to_have_count(2)
        eventually(lambda: server.get(path)["seconds"] > PART + 150)
        assert len(server.get(f"{path}/curves/reaction")) > PART + 150
        new = server.clips(listed)[1]
        cards.nth(1).locator(".poster").click()
        eventually(lambda: new["start"] - 1 <= frame_shown(picture) < new["end"])
        expect(picture).to_have_attribute("data-same", "true")
        excerpt = {"video": listed["id"], "start": new["start"], "end": new["end"]}
        job = server.finish(server.post("reels", clips=[excerpt]))
        (reel := tmp_path / "reel.mp4").write_bytes(
            server.ask("GET", f"reels/{job['id']}/0").content
        )
        assert shows(reel, [(new["start"], new["end"])])
        server.finish(server.post(f"{path}/analysis"))

        recorder.record(3 * PART)
        expect(page.locator(".live")).to_have_count(0)
        eventually(lambda: server.get(path)["seconds"] == 3 * PART)
        assert server.settled(path)["state"] == "done"
        assert kept["verdict"] == "kept"
        assert kept in server.clips(listed)
        assert len(server.get("videos")) == 1
