from itertools import pairwise
from pathlib import Path

import av
import pytest
from lxml import etree

from gaoneng.api import download, fetch
from gaoneng.comments import read_comments, video_name
from gaoneng.errors import GaonengError
from tests.download.bilibili import AV, BV, SECONDS, Danmaku, Part
from tests.download.helpers import (
    MERGED,
    SAMPLE,
    SEGMENTS,
    Told,
    cookie_file,
    files_here,
    streams,
    texts,
)
from tests.download.network import Reply, redirect
from tests.shared import DATA, needs_shared

PAGE = f"https://www.bilibili.com/video/{BV}"


def test_video_and_merged_comments_lie_side_by_side(bilibili):
    told = Told()
    (part,) = download(BV, cookies=cookie_file(), progress=told)

    assert files_here() == [f"喜剧之王 [{BV}].danmaku.xml", f"喜剧之王 [{BV}].mp4"]
    assert video_name(part.comments) == part.video.stem
    assert streams(part.video) == ["h264", "aac"]
    assert (part.url, part.duration, told.notes) == (PAGE, SECONDS, [])
    comments = read_comments(part.comments)
    assert comments.texts == MERGED
    assert comments.times.tolist() == [0, 12.5, 12.5, 400, 790.25]
    assert comments.senders == ["u1", "u2", "u3", "u9", "u4"]
    assert (comments.modes[-1], comments.colours[-1], comments.notes) == (5, 255, ())


def test_comments_only_asks_for_no_media_and_paces_the_segments(bilibili, web):
    (part,) = download(BV, comments_only=True)

    assert part.video is None
    assert not web.seen("bilivideo")
    segments = web.seen(SEGMENTS)
    assert [asked.query for asked in segments] == [
        {"type": "1", "oid": "1001", "segment_index": index} for index in "123"
    ]
    assert all(later.at - earlier.at > 0.49 for earlier, later in pairwise(segments))


@pytest.mark.parametrize("empty", [Reply(status=304), Reply(b"\x10\x01")], ids=["304", "state"])
def test_empty_segment_is_not_the_end(bilibili, web, empty):
    web.fail("segment_index=2", empty)
    assert texts(fetch(BV, comments_only=True)[0]) == MERGED


def test_video_with_no_comments_gives_an_empty_file(bilibili):
    bilibili.parts = [Part(1001, [], [])]
    assert texts(fetch(BV, comments_only=True)[0]) == []


def test_comment_text_stays_text_and_an_id_is_kept_once(bilibili):
    hostile = '</d><d p="1,1">&amp; ]]> \x08\uffff"'
    bilibili.parts = [Part(1001, [Danmaku(1, 1, hostile)], [Danmaku(1, 1, "reworded")])]
    (part,) = fetch(BV, comments_only=True)

    assert [each.text for each in etree.parse(part.comments).iter("d")] == [
        '</d><d p="1,1">&amp; ]]> "'
    ]


@needs_shared
@pytest.mark.parametrize(("cid", "segment"), [(2170097, 0), (745913430, 1)])
def test_real_files_merge_to_the_union_of_their_ids(bilibili, web, cid, segment):
    sample = DATA / f"formats/bilibili-xml/{cid}.xml"
    protobuf = DATA / f"formats/bilibili-protobuf/{cid}-{segment}.pb"
    web.fail(SAMPLE, Reply(sample.read_bytes()))
    web.fail("segment_index=1", Reply(protobuf.read_bytes()))
    web.fail(SEGMENTS, Reply())

    merged = read_comments(fetch(BV, comments_only=True)[0].comments)
    assert sorted(merged.ids) == sorted({*read_comments(sample).ids, *read_comments(protobuf).ids})


@pytest.mark.parametrize(
    "title", ["../../x/y", "a\\b:c*?<>|\n\x1b[2J\u202e", "长" * 200, "%(id)s $HOME", "...", "-rf"]
)
def test_title_makes_one_harmless_file_name(bilibili, title):
    bilibili.title = title
    (part,) = download(BV, comments_only=True)

    assert files_here() == [str(part.comments)]
    assert part.comments.name.isprintable()
    assert part.comments.name[0] not in ".-"
    assert not set('\\:*?<>|"') & set(part.comments.name)


def test_folder_name_is_taken_literally(bilibili):
    (part,) = download(BV, "100% $HOME/it's")
    assert set(Path("100% $HOME/it's").iterdir()) == {part.video, part.comments}
    assert files_here() == ["100% $HOME"]


def test_every_part_or_the_one_named(bilibili, web):
    bilibili.parts.append(Part(1002, [Danmaku(7, 3, "下集")], []))

    (second,) = download(f"{PAGE}?p=2", comments_only=True)
    assert second.comments.name == f"喜剧之王 p02 第2段 [{BV}_p2].danmaku.xml"
    assert [texts(part) for part in download(f"av{AV}", comments_only=True)] == [MERGED, ["下集"]]
    assert all(later.at - earlier.at > 0.99 for earlier, later in pairwise(web.seen("/video/")[1:]))
    with pytest.raises(GaonengError, match=r"no such part; the last is \?p=2"):
        download(f"{PAGE}?p=3")


def test_too_many_parts_are_refused_before_any_is_downloaded(bilibili, web):
    bilibili.parts = [Part(cid) for cid in range(201)]
    with pytest.raises(GaonengError, match=r"201 parts.*\?p=1"):
        download(BV)
    assert not web.seen("playurl")


def test_season_gives_its_episodes_and_later_ones_too(bilibili, web):
    (first,) = download("ss50", comments_only=True)
    assert first.comments.name == "某番 1 开端 [ep501].danmaku.xml"

    bilibili.parts.append(Part(1002))
    web.mend()
    assert len(download("ss50", comments_only=True)) == 2
    assert {asked.query["oid"] for asked in web.seen(SEGMENTS)} == {"1002"}


def test_video_page_that_is_an_episode_leads_to_it(bilibili, web):
    web.fail(f"/video/{BV}", redirect("https://www.bilibili.com/bangumi/play/ep501"))
    assert "[ep501]" in fetch(BV, comments_only=True)[0].comments.name


def test_short_link_is_followed_without_logins_or_tracking(bilibili, web, monkeypatch):
    Path("netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", "netrc")
    bilibili.short_links["Ab3dEfG"] = f"https://m.bilibili.com/video/{BV}?p=1&share_mid=42"
    share = "【喜剧之王-哔哩哔哩】 https://b23.tv/Ab3dEfG"

    assert texts(fetch(share, comments_only=True, cookies=cookie_file())[0]) == MERGED
    assert not {"cookie", "authorization"} & set(web.asked[0].headers)
    assert not web.seen("share_mid")


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        (f"https://example.org/?next={PAGE}", "not a video on bilibili"),
        ("https://live.bilibili.com/1", "not a video on bilibili"),
        ("https://[broken/", "leads nowhere"),
        (None, "leads nowhere"),
        ("/Ab3dEfG", "without end"),
    ],
)
def test_short_link_to_anything_else_is_not_followed(bilibili, web, target, reason):
    bilibili.short_links["Ab3dEfG"] = target
    with pytest.raises(GaonengError, match=reason):
        download("https://b23.tv/Ab3dEfG")
    assert {asked.place for asked in web.asked} == {"b23.tv/Ab3dEfG"}


def test_page_that_leads_elsewhere_gets_no_other_extractor(bilibili, web):
    web.routes[r"example\.org/"] = lambda _: '<video src="/film.mp4"></video>'
    web.fail(f"/video/{BV}", redirect("https://example.org/"))
    with pytest.raises(GaonengError, match="not a video on bilibili"):
        download(BV)
    assert len(web.seen("example")) == 1


def test_preview_of_an_episode_names_cookies_and_spares_the_others(bilibili):
    bilibili.parts += [Part(1002), Part(1003)]
    bilibili.previews = {1002}

    with pytest.raises(GaonengError, match=r"ep502: .*only a preview.*--cookies.*1 of 3 parts"):
        download("ss50", comments_only=True)
    assert [name[3] for name in files_here()] == ["1", "3"]
    assert len(download("ss50", comments_only=True, cookies=cookie_file())) == 3


def pieces(*seconds):
    url = "https://upos.bilivideo.com/half/1.flv"
    return {"quality": 16, "durl": [{"url": url, "length": each * 1000} for each in seconds]}


@pytest.mark.parametrize(
    ("details", "served"),
    [
        ({"is_upower_exclusive": True}, pieces(SECONDS) | {"accept_description": ["试看"]}),
        ({}, pieces(SECONDS // 2)),
        ({}, pieces(0) | {"timelength": 60_000}),
    ],
    ids=["announced", "short stream", "short length"],
)
def test_preview_of_a_video_names_cookies(bilibili, details, served):
    bilibili.details, bilibili.streams = details, served
    with pytest.raises(GaonengError, match=r"only a preview.*--cookies"):
        download(BV)
    assert files_here() == []


def test_old_video_in_several_files_is_joined(bilibili):
    bilibili.streams = pieces(SECONDS // 2, SECONDS // 2)
    (part,) = download(BV)

    assert texts(part) == MERGED
    with av.open(part.video) as container:
        assert sum(1 for _ in container.decode(video=0)) == SECONDS


def test_interactive_video_is_refused(bilibili):
    bilibili.details = {"rights": {"is_stein_gate": 1}, "duration": 60}
    with pytest.raises(GaonengError, match="no single timeline"):
        download(BV)
