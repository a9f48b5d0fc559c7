"""Adding in real Chromium: flawed files, choices, broken uploads and folders."""

import pytest
from playwright.sync_api import expect

from tests.nights.recorder import chat, write_night
from tests.web.audiences import audience, saved
from tests.web.pages import choose, click, frame_shown
from tests.web.serving import Server, eventually


def sent_pieces(page):
    """A list that gathers the address of each piece of an upload."""
    pieces = []
    page.on(
        "request",
        lambda asked: "?at=" in asked.url and asked.method == "PATCH" and pieces.append(asked.url),
    )
    return pieces


def test_what_was_left_out_stays_in_view_and_spare_files_cost_nothing(page, server, film):
    page.goto(server.url)
    name, whole = audience("flaw-short")
    choose(
        page,
        *(audience("flaw-empty"), ("flaw-empty.mp4", b"")),
        *(audience("flaw-torn"), ("flaw-torn.mp4", film.read_bytes()[:3000])),
        (name, whole[: len(whole) // 2]),
        *(audience("flaw-none"), ("flaw-none.f4v", film.read_bytes())),
        *(("flaw-none.jsonl", b'{"cmd": "ONLINE_RANK"}\n'), ("flaw-none.cover.jpg", b"\xff\xd8")),
    )
    cards = page.locator(".video-card").filter(has_text="flaw-")
    for fault in ("flaw-short.json is cut short", "flaw-torn.mp4", "flaw-empty.mp4"):
        expect(cards.locator(".warning").filter(has_text=fault)).to_be_visible()
    expect(page.locator(".job[data-state=flawed]").first).to_contain_text("not whole")
    expect(cards).to_have_count(4)
    assert server.settled(f"videos/{server.get('videos?name=flaw-none')[0]['id']}")["has_media"]
    assert not [j for j in server.get("jobs")["jobs"] if "flaw-" in j["title"] and j["error"]]


def test_a_video_is_sent_once_whichever_file_comes_first(page, server, film):
    pieces = sent_pieces(page)
    page.goto(server.url)
    choose(page, ("once.jsonl", b"not chat"), ("once.mp4", film.read_bytes()))
    expect(page.locator(".waiting").get_by_text("Choose other comments")).to_be_visible()
    page.goto(f"{server.url}/#/")
    choose(page, audience("once"))
    assert frame_shown(page.locator(".screen video")) > 0
    assert len(pieces) == 3

    server.add(audience("afterwards"))
    page.goto(f"{server.url}/#/")
    choose(page, ("afterwards.mp4", film.read_bytes()))
    assert frame_shown(page.locator(".screen video")) > 0
    assert len(server.get("videos?name=afterwards")) == 1


def test_a_broken_upload_shows_in_the_queue_and_resumes_after_a_reload(
    page, server, film, tmp_path
):
    padding = (17 << 20).to_bytes(4) + b"free" + bytes((17 << 20) - 8)
    whole = film.read_bytes() + padding
    files = [saved(file, tmp_path) for file in (audience("resumed"), ("resumed.mp4", whole))]
    page.goto(server.url)
    refusal = {"status": 507, "json": {"detail": "The disk is full"}}
    page.route(f"**/uploads/*?at={16 << 20}", lambda route: route.fulfill(**refusal))
    page.locator("input[type=file]").first.set_input_files(files)
    expect(page.locator(".upload")).to_be_visible()  # until then, the drop leads to the Library
    page.locator("a[href='#/queue']").first.click()
    expect(page.locator(".upload[data-state=failed]")).to_contain_text("The disk is full")

    page.unroute_all()
    page.reload()
    expect(page.locator(".upload").filter(has_text="resumed.mp4")).to_contain_text("16.8 MB /")
    pieces = sent_pieces(page)
    page.route("**/uploads/*?at=*", lambda route: route.abort(), times=1)
    page.locator(".upload input").first.set_input_files(files)
    assert frame_shown(page.locator(".screen video")) > 0
    assert [url.partition("?at=")[2] for url in pieces] == [str(16 << 20)] * 2
    assert server.ask("GET", f"videos/{page.url.rsplit('/', 1)[1]}/media").content == whole
    assert server.get("jobs")["uploads"] == []


def test_a_table_is_asked_about_in_chinese_with_a_preview(new_page, server):
    rows = "".join(f"{n * 7 % 290}.5,{n}.25,第{n}句话\n" for n in range(200))
    page = new_page(locale="zh-CN")
    page.goto(server.url)
    choose(page, ("两列.csv", f"甲,乙,内容\n{rows}".encode("gbk")))
    failed = page.locator(".waiting .job[data-state=failed]")
    expect(failed).to_contain_text("无法确定哪一列是视频内的时间。请指定“时间列”")
    click(failed, "选择读取方式")
    expect(page.locator(".sample table")).to_contain_text("第1句话")
    expect(page.get_by_role("button", name="按此读取")).to_be_disabled()
    page.get_by_label("时间列").select_option("2")
    expect(page.locator(".sample .good")).to_have_text("200 条弹幕 · 3:19")
    click(page, "按此读取")
    expect(page.locator(".extent")).to_contain_text("200 条弹幕 · 3:20")

    click(page, "重新分析")
    expect(page.locator("select[name=method]")).to_contain_text("观众反应")
    click(page, "选择读取方式")
    page.get_by_label("时间列").select_option("1")
    click(page, "按此读取")
    expect(page.locator(".extent")).to_contain_text("200 条弹幕 · 4:")
    assert len(server.get("videos?name=两列")) == 1


def test_only_the_sites_cookies_are_kept_and_for_their_owner_alone(page, server, tmp_path):
    lines = [
        f".{site}\tTRUE\t/\tTRUE\t0\tSESSDATA\tsecret" for site in ("bank.example", "bilibili.com")
    ]
    page.goto(server.url)
    click(page, "Log in")
    page.locator("dialog input").set_input_files(
        saved(("c.txt", "\n".join(lines).encode()), tmp_path)
    )
    expect(page.locator(".toast")).to_contain_text("with your cookies")
    kept = server.home / "cookies.txt"
    assert (kept.read_text().split("\n"), kept.stat().st_mode & 0o77) == ([lines[1], ""], 0)
    click(page, "Log in")
    click(page, "Delete")
    eventually(lambda: not kept.exists())


@pytest.fixture
def recordings(tmp_path):
    write_night(tmp_path / "录播", chat())
    (tmp_path / "private").mkdir()
    saved(audience("private"), tmp_path / "private")
    (tmp_path / "录播" / "link").symlink_to(tmp_path / "private")
    return tmp_path / "录播"


def test_a_named_folders_night_is_added_with_no_copy(page, recordings, tmp_path):
    with Server(tmp_path / "home", "--folder", recordings) as server:
        for path in (["录播", ".."], ["录播", "link"], ["private"], [str(tmp_path / "private")]):
            assert server.ask("POST", "folders", json={"path": path}).status_code == 404
        page.goto(server.url)
        for name in ("Add with no copy", "录播", "42-小夜"):
            click(page, name)
        expect(page.locator(".folders li")).to_contain_text(["3 parts"])
        click(page.locator(".folders"), "Add")
        expect(page.locator(".card")).to_have_count(4)
        assert not list(server.home.glob("uploads/*"))
        assert server.get("folders?path=录播&path=42-小夜")["videos"][0]["in_library"]
