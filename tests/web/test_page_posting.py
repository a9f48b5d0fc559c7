"""Posting from the page: the style editor, the remembered choices and the ZIP."""

import json
import tomllib
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.web.audiences import audience
from tests.web.pages import click, open_video


def test_a_styled_folder_to_post_downloads_as_one_file(page, own_server, film):
    server = own_server
    (style := server.home / "style.toml").write_text("# mine\n[danmaku]\nspeed = 2\n")
    video = server.add(audience("夜话"), video=film)
    outer, inner, *_ = server.clips(video)
    server.change(video, outer, verdict="kept", start=10, end=13, title="名场面")
    server.change(video, inner, verdict="kept", start=11, end=12)
    timeline = server.ask("GET", f"videos/{video['id']}/export/edl").text
    assert timeline.count("AA/V") == 1
    open_video(page, server, video)
    click(page, "Export")
    expect(page.locator(".option").first).to_contain_text("0:03")

    click(page, "Style")
    upright = page.locator(".previews canvas").last
    expect(upright).to_have_attribute("data-turn", "1")
    before = upright.evaluate("canvas => canvas.toDataURL()")
    page.get_by_label("Title", exact=True).fill("【切片】{title}")
    expect(upright).to_have_attribute("data-turn", "2")
    assert upright.evaluate("canvas => canvas.toDataURL()") != before
    click(page, "Save the style")
    expect(upright).to_have_count(0)
    assert style.read_text("utf-8").startswith("# mine")
    saved = tomllib.loads(style.read_text("utf-8"))
    assert saved == {"danmaku": {"speed": 2}, "text": {"title": "【切片】{title}"}}

    page.get_by_label("Shape").select_option("both")
    click(page, "Ready to post")
    with page.expect_download(timeout=120_000) as download:
        page.get_by_role("link", name="Download all").click(timeout=120_000)
    assert download.value.suggested_filename == "夜话 clips.zip"
    with ZipFile(download.value.path()) as zipped:
        _, second = json.loads(zipped.read("夜话 clips/clips.json"))["clips"]
        assert second["title"] == "【切片】名场面"
        assert zipped.read(f"夜话 clips/{second['files']['vertical_cover']}")[:2] == b"\xff\xd8"
    page.reload()
    click(page, "Export")
    expect(page.get_by_label("Shape")).to_have_value("both")
    page.get_by_role("button", name="Jianying").click()
    expect(page.get_by_role("link", name="Download all")).to_be_visible(timeout=120_000)
    assert len(list(server.home.glob("reels/*/draft_content.json"))) == 1
    page.goto(f"{server.url}/#/reels")
    expect(page.locator(".reel-card").last).to_contain_text(
        "Ready to post · as recorded · vertical"
    )
