"""Nothing is downloaded twice, and nothing of the user's is lost."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
import pytest

from gaoneng.api import download, fetch
from gaoneng.errors import GaonengError
from gaoneng.home import home_folder
from tests.download.bilibili import AV, BV, Danmaku
from tests.download.helpers import (
    MERGED,
    PICTURE,
    SAMPLE,
    SEGMENTS,
    Told,
    cookie_file,
    files_here,
    texts,
)

FILES = f"{SEGMENTS}|{SAMPLE}|bilivideo"


def test_find_then_cut_then_download_get_each_thing_once(bilibili, web):
    (found,) = fetch(BV, comments_only=True)
    (cut,) = fetch(BV)
    assert (found.video, files_here()) == (None, [])
    assert cut.video.is_relative_to(home_folder())
    assert len(web.seen(FILES)) == 6

    web.mend()
    (kept,) = download(BV)
    assert not web.asked
    assert kept.video.samefile(cut.video)
    assert texts(kept) == MERGED


def test_downloaded_video_is_used_where_it_lies_until_it_is_gone(bilibili, web):
    (kept,) = download(BV, "films")
    web.mend()
    assert fetch(BV)[0].video == fetch(BV, comments_only=True)[0].video == kept.video.absolute()
    assert download(BV, "films") == [kept]
    assert not web.asked

    kept.video.unlink()
    assert fetch(BV)[0].video.is_file()
    assert len(web.seen(FILES)) == 2


@pytest.mark.parametrize("other", [f"av{AV}", f"{BV}?p=1", "ep501"])
def test_another_link_to_the_same_video_downloads_nothing(bilibili, web, other):
    (first,) = download(BV)
    web.mend()
    assert download(other)[0].video == first.video
    assert not web.seen(FILES)


def test_two_at_once_download_once(bilibili, web):
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(fetch, [BV, BV])
    assert first == second
    assert len(web.seen(FILES)) == 6


def test_refresh_gets_new_comments_but_not_the_video(bilibili, web):
    download(BV)
    bilibili.parts[0].comments.append(Danmaku(5, 799, "新来的"))
    web.mend()
    assert texts(download(BV, refresh=True)[0]) == [*MERGED, "新来的"]
    assert not web.seen("bilivideo")


def test_comments_that_the_user_edited_are_kept(bilibili):
    (part,) = download(BV, comments_only=True)
    part.comments.write_text("mine")
    told = Told()
    download(BV, comments_only=True, refresh=True, progress=told)

    assert part.comments.read_text() == "mine"
    assert "left as it is" in told.notes[-1]
    assert texts(fetch(BV, comments_only=True)[0]) == MERGED


@pytest.mark.parametrize("before", [lambda: None, lambda: fetch(BV)], ids=["new", "fetched"])
def test_other_file_of_the_same_name_is_not_replaced(bilibili, before):
    before()
    mine = Path(f"喜剧之王 [{BV}].mp4")
    mine.write_text("mine")
    with pytest.raises(GaonengError, match="move it"):
        download(BV)
    assert mine.read_text() == "mine"


@pytest.mark.parametrize("damage", ["", "{", "[1]", '{"colour": 1}', None])
def test_lost_cache_costs_no_video(bilibili, web, damage):
    (part,) = download(BV)
    for path in home_folder().rglob("*.json"):
        path.write_text(damage or "")
    if damage is None:
        shutil.rmtree(home_folder())

    web.mend()
    assert download(BV) == [part]
    assert not web.seen(PICTURE)


def test_signing_in_gets_the_better_files_once(bilibili, web):
    def height(part):
        with av.open(part.video) as container:
            return container.streams.video[0].cctx.height

    assert height(download(BV)[0]) == 18
    download(BV, "copy")
    bilibili.parts[0].comments.append(Danmaku(5, 799, "登录可见", needs_login=True))
    (part,) = download(BV, cookies=cookie_file())
    assert (height(part), texts(part)[-1]) == (36, "登录可见")

    web.mend()
    assert download(BV, cookies=cookie_file()) == download(BV) == [part]
    assert height(download(BV, "copy")[0]) == 36
    assert not web.asked
