"""The rest of the page in real Chromium: search, learning, failures, and hostile text."""

import re

import pytest
from playwright.sync_api import expect

from gaoneng.jobs.tasks import TASKS
from gaoneng.library import Library
from gaoneng.web.guard import STATIC
from tests.nights.recorder import chat, write_night
from tests.web.audiences import ass, audience, saved
from tests.web.pages import choose, click, frame_shown, open_video, press, until_saved
from tests.web.serving import eventually

SCRIPT = "<script>window.hit=1</script>"
IMAGE = "<img src=x onerror=window.hit=1>"


def search(page, text):
    page.locator("nav").get_by_role("link", name="Search").click()
    page.get_by_role("searchbox").fill(text)
    press(page, "Enter")


def test_a_hit_is_marked_opens_at_its_moment_and_joins_a_reel(page, server, film):
    server.add(audience("searched", {120: "鯨魚躍出水面", 220: "企鹅排队跳水"}), video=film)
    page.goto(server.url)
    search(page, "鲸鱼")
    hit = page.locator(".hit").filter(has_text="鯨魚")
    expect(hit.locator("mark")).to_have_text("鯨魚")
    click(hit, "Add to reel")
    hit.get_by_role("link").click()
    assert 1000 <= frame_shown(page.locator(".screen video")) <= 1200
    expect(page.locator(".timeline .found")).to_be_visible()

    search(page, "企鹅")
    click(page.locator(".hit"), "Add to reel")
    click(page, "Make a reel")
    click(page, "Cut the reel")
    expect(page.locator(".reel-player li")).to_contain_text(["鯨魚躍出水面", "企鹅排队跳水"])
    assert 1000 <= frame_shown(page.locator("video.reel")) <= 1200
    press(page, "Escape")
    search(page, "没人说过的犀牛")
    expect(page.get_by_text("No scene matches")).to_be_visible()


def test_markup_is_text_everywhere_and_nothing_leaves_the_server(new_page, server, film):
    # The page must be safe by itself, without the policy that backs it up.
    page, asked = new_page(bypass_csp=True), []
    page.on("request", lambda request: asked.append(request.url))

    def shows(selector, text):
        expect(page.locator(selector).filter(has_text=text).first).to_be_visible()
        assert page.locator("body script, img[src=x]").count() == 0

    page.goto(server.url)
    choose(page, audience(IMAGE, {50: SCRIPT, 150: IMAGE}), ("a.mp4", film.read_bytes()))
    shows("h1", IMAGE)
    shows(".card", SCRIPT)
    page.locator(".card").filter(has_text=SCRIPT).locator("h3").click()
    press(page, "ArrowRight ArrowRight ArrowRight ArrowRight")
    shows(".danmaku span", SCRIPT)
    press(page, "r")
    page.keyboard.type(f"{IMAGE}\n")
    press(page, "k e Enter")
    shows(".reel-player li", IMAGE)
    press(page, "Escape")
    page.get_by_role("tab", name="Comments").click()
    shows(".scrolling li", SCRIPT)
    search(page, SCRIPT)
    shows(".hit", SCRIPT)
    for tab, selector in {"Library": "h3", "Reels": "h3", "Learn": "td", "Queue": ".job"}.items():
        page.locator("nav").get_by_role("link", name=tab).click()
        shows(selector, IMAGE)
    page.goto(f"{server.url}/docs")
    shows(".operation", "POST /api/videos")
    assert page.evaluate("window.hit") is None
    assert all(url.startswith(server.url) for url in asked)


def test_failures_are_explained_and_can_be_retried(page, server, tmp_path):
    page.goto(server.url)
    page.get_by_label("Or paste a link").fill("https://films.example/1")
    click(page, "Add")
    expect(page.locator(".toast.error")).to_contain_text("not a video on bilibili")
    files = audience("oversized"), ("oversized.srt", bytes(17 << 20))
    page.locator("input[type=file]").first.set_input_files(
        [saved(file, tmp_path) for file in files]
    )
    refused = page.locator(".job[data-state=failed]").filter(has_text="oversized")
    expect(refused).to_contain_text("over 16 MiB")
    click(refused, "Dismiss")
    expect(refused).to_have_count(0)
    choose(page, ("essay.xml", b"Dear diary"))
    failed = page.locator(".waiting .job[data-state=failed]")
    expect(failed).to_contain_text("essay.xml")
    (path,) = server.home.glob("uploads/*/essay.xml")
    path.write_bytes(audience("mended")[1])
    click(failed, "Retry")
    expect(page.locator(".card")).to_have_count(3)
    click(page, "Remove from the library")
    click(page, "Remove")
    expect(page.locator(".drop-zone")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("not in the library")).to_be_visible()


def test_a_downloaders_files_are_sorted_into_videos(page, server, film):
    page.goto(server.url)
    flying = ass(r"{\move(900,0,0,0)}哈哈哈")
    choose(
        page,
        ("batch-a.ass", flying),
        ("batch-a.info.json", b"{}"),
        ("batch-a.jpg", b"\xff\xd8\xff"),
        ("batch-a.mp4", film.read_bytes()),
        audience("batch-a"),
        ("batch-b.ass", ass("The cat has taken the key.").decode().encode("utf-16")),
        audience("batch-b"),
        ("batch-c.ass", flying),
    )
    eventually(lambda: len(server.get("videos?name=batch-")) == 3)
    added = [server.settled(f"videos/{each['id']}") for each in server.get("videos?name=batch-")]
    assert {v["name"]: (v["comments"], v["has_media"], v["has_subtitles"]) for v in added} == {
        "batch-a": (330, True, False),
        "batch-b": (330, False, True),
        "batch-c": (1, False, False),
    }
    assert sum(job["title"].startswith("batch-") for job in server.get("jobs")["jobs"]) == 3


def test_a_large_library_comes_a_page_at_a_time_and_is_filtered_whole(page, own_server, tmp_path):
    for number in range(60):
        saved(audience(f"錄播{number:02}", {}, chatter=5), tmp_path)
    assert own_server.command("index", *sorted(tmp_path.glob("*.json"))).returncode == 0
    page.goto(own_server.url)
    cards = page.locator(".video-card h3")
    expect(page.get_by_text("60 videos")).to_be_visible()
    expect(cards).to_have_count(48)
    page.get_by_label("Filter by name").press_sequentially("录播03")
    expect(cards).to_have_text(["錄播03"])
    page.get_by_label("Filter by name").clear()
    click(page, "Show more")
    expect(cards).to_have_count(60)


def test_videos_come_by_drop_and_by_command_and_teach_a_model(page, own_server, tmp_path):
    page.goto(f"{own_server.url}/#/learn")
    expect(page.get_by_text("Nothing to learn from yet")).to_be_visible()
    files = [(name, content.decode()) for name, content in map(audience, ("one", "two"))]
    page.evaluate(
        """(files) => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        files,
    )
    expect(page.locator(".video-card")).to_have_count(2)
    own_server.command("index", saved(audience("three"), tmp_path))
    for name in ("one", "two", "three"):
        page.locator(".video-card").filter(has=page.get_by_title(name)).click()
        expect(page.locator(".card")).to_have_count(3)
        press(page, "k x")
        until_saved(page)
        page.go_back()
    page.get_by_role("link", name="Learn").click()
    click(page, "Train on my decisions")
    expect(page.locator(".outcome")).to_be_visible()
    result = own_server.get("lessons")["training"]["result"]
    expect(page.locator(".score strong")).to_have_text(
        [f"{result[k]:.3f}" for k in ("before", "after")]
    )
    own_server.call(
        "DELETE", f"jobs/{own_server.finish(own_server.post('training', force=True))['id']}"
    )
    expect(page.locator(".model-in-use")).to_contain_text("your own model")
    expect(page.locator(".outcome")).to_have_count(0)
    click(page, "Go back to the shipped model")
    expect(page.locator(".model-in-use")).to_contain_text("came with gaoneng")
    assert not list(own_server.home.glob("models/*.npz"))
    click(page, "Use my model again")
    expect(page.locator(".model-in-use")).to_contain_text("your own model")
    own_server.kill()
    expect(page.get_by_text("The server is not answering")).to_be_visible()


@pytest.mark.parametrize(("locale", "export"), [("zh-TW", "导出"), ("en-GB", "Export")])
def test_every_page_fits_a_phone_in_either_language(new_page, server, film, locale, export):
    video = server.add(audience(f"{locale} " + "w" * 120), video=film)
    size = {"width": 360, "height": 740}
    page = new_page(viewport=size, locale=locale, color_scheme="dark", has_touch=True)
    open_video(page, server, video)
    expect(page.get_by_role("button", name=export, exact=True)).to_be_in_viewport(ratio=1)
    page.locator(".verdicts button").first.tap()
    eventually(lambda: server.clips(video)[0]["verdict"] == "kept")
    pages = {"": ".video-card", "search?q=屋顶": ".hit", "learn": "table", "queue": ".job"}
    for address, content in {f"videos/{video['id']}": ".card", **pages}.items():
        page.goto(f"{server.url}/#/{address}")
        expect(page.locator(content).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == size["width"]

    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    dark = background()
    page.locator("#bar > .tool").tap()
    with page.expect_event("load"):
        page.locator("#bar > .quiet").tap()
    expect(page.locator("h1")).to_have_text("Queue" if export == "导出" else "队列")
    assert background() != dark


def test_every_string_that_the_page_names_is_in_both_languages(page, server):
    page.goto(server.url)
    strings = page.evaluate("async () => (await import('/js/words.js')).STRINGS")
    assert {f"method.{name}" for name in server.get("methods")} | {
        f"kind.{kind}" for kind in TASKS
    } <= {*strings}
    source = "".join(path.read_text("utf-8") for path in STATIC.rglob("*.js"))
    assert set(re.findall(r'\bt\("([\w.]+)"', source)) <= set(strings)
    for english, chinese in strings.values():
        assert set(re.findall(r"{\w+}", english)) == set(re.findall(r"{\w+}", chinese))


def test_a_search_says_if_videos_are_still_being_indexed(page, own_server):
    with Library.open(own_server.home) as library, library.index_state.locked(None):
        own_server.add(audience("waiting"))
        page.goto(own_server.url)
        search(page, "anything")
        expect(page.get_by_text("still being indexed")).to_be_visible()
    assert "X-Still-Indexing" not in own_server.ask("GET", "search?q=anything").headers


def test_a_hit_says_how_it_matches_and_whether_it_was_said(page, server, tmp_path):
    (path := tmp_path / "lecture.srt").write_text(
        "1\n00:01:00,000 --> 00:01:03,000\n企鹅不会飞\n", "utf-8"
    )
    assert server.command("index", path).returncode == 0
    page.goto(server.url)
    search(page, "qi e bu hui fei")
    expect(page.get_by_text("the first ones sound like them")).to_be_visible()
    expect(page.locator(".hit li[data-source=Said] mark")).to_have_text("企鹅不会飞")
    assert server.command("remove", "lecture").returncode == 0


def test_a_folder_is_one_night_that_plays_through_its_parts(page, server, tmp_path):
    folder = write_night(tmp_path, chat())[0].parent
    (folder / "cover.jpg").write_bytes(b"\xff\xd8")
    page.goto(server.url)
    page.locator("input[webkitdirectory]").set_input_files(folder)
    expect(page.locator(".toast")).to_contain_text("cover.jpg")
    expect(page.locator(".card")).to_have_count(4)
    expect(page).to_have_title(re.compile("小夜 2024-03-01 夜话"))
    page.goto(f"{page.url}?t=700.5")
    eventually(lambda: frame_shown(page.locator("video")) == 700)


def test_opening_a_video_that_a_command_added_analyses_it(page, server, tmp_path):
    assert server.command("index", saved(audience("by-command"), tmp_path)).returncode == 0
    open_video(page, server, server.get("videos?name=by-command")[0])
    expect(page.locator(".card")).to_have_count(3)


def test_a_search_keeps_its_place_and_its_tray_until_the_reel_is_cut(page, server, film):
    bursts = dict.fromkeys(range(20, 290, 60), "海豚转圈")
    kept, removed = (server.add(audience(name, bursts), video=film) for name in ("pod", "gone"))
    other = page.context.new_page()
    for tab in (other, page):
        tab.goto(f"{server.url}/#/search?q=海豚")
    hits = sorted(h["start"] for h in server.get(f"search?q=海豚&video={kept['id']}"))

    def hit(tab, video, start):
        return tab.locator(".hit").filter(has=tab.locator(f'[href*="/{video["id"]}?t={start:g}&"]'))

    click(hit(page, kept, hits[0]), "Add to reel")
    click(hit(other, kept, hits[-1]), "Add to reel")
    click(other.locator(".hit").filter(has_text="gone").first, "Add to reel")
    expect(page.locator(".tray")).to_contain_text("3 scenes")
    other.close()

    page.locator(".hit").last.scroll_into_view_if_needed()
    scroll = page.evaluate("scrollY")
    for go_back in (page.go_back, page.get_by_label("Back to the search").click):
        page.locator(".hit a").last.click()
        expect(page.locator(".review")).to_be_visible()
        go_back()
        expect(page.locator(".hit").last).to_be_in_viewport()
        assert page.evaluate("scrollY") == scroll > 0

    click(page, "Make a reel")
    page.get_by_label("Move down").first.click()
    server.call("DELETE", f"videos/{removed['id']}")
    click(page, "Cut the reel")
    expect(page.locator("p.warning")).to_contain_text("“gone” has been removed")
    click(page.locator("li.warning"), "Delete")
    click(page, "Cut the reel")
    assert frame_shown(page.locator("video.reel")) == hits[-1] * 10
    expect(page.locator(".tray")).to_be_hidden()
