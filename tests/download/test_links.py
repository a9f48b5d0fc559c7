from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from yt_dlp.extractor import get_info_extractor

from gaoneng.download.links import is_link, parse_link
from gaoneng.errors import GaonengError

VIDEO = "https://www.bilibili.com/video/BV1xx411c7mD"
BANGUMI = "https://www.bilibili.com/bangumi"
YOUTUBE = "https://www.youtube.com/watch?v=aBcDeFgH-_k"
LINKS = {
    "BV1xx411c7mD": VIDEO,
    " bv1xx411c7mD\n": VIDEO,
    "BV1xx411c7mD?p=2": f"{VIDEO}?p=2",
    "AV170001": "https://www.bilibili.com/video/av170001",
    f"{VIDEO}/?spm_id_from=333.788&vd_source=abc&p=03#reply1": f"{VIDEO}?p=3",
    "http://m.bilibili.com/video/BV1xx411c7mD": VIDEO,
    "bilibili.com/video/BV1xx411c7mD": VIDEO,
    "https://www.bilibili.com/list/watchlater?oid=1&bvid=BV1xx411c7mD": VIDEO,
    "https://b23.tv/BV1xx411c7mD": VIDEO,
    "【喜剧之王-哔哩哔哩】 https://b23.tv/Ab3dEfG": "https://b23.tv/Ab3dEfG",
    "快看https://b23.tv/Ab3dEfG，笑死": "https://b23.tv/Ab3dEfG",
    f"see https://example.org/ and ({VIDEO}).": VIDEO,
    f"{BANGUMI}/play/ep501?from=search": f"{BANGUMI}/play/ep501",
    "b23.tv/ss50": f"{BANGUMI}/play/ss50",
    f"{BANGUMI}/media/md28/": f"{BANGUMI}/media/md28",
    "https://youtu.be/aBcDeFgH-_k?si=tracking": YOUTUBE,
    "https://m.youtube.com/watch?list=PL1&v=aBcDeFgH-_k&t=5": YOUTUBE,
    "https://www.youtube.com/live/aBcDeFgH-_k": YOUTUBE,
    "https://sp.nicovideo.jp/watch/sm9?ref=top": "https://www.nicovideo.jp/watch/sm9",
    "https://nico.ms/sm9": "https://www.nicovideo.jp/watch/sm9",
}


@pytest.mark.parametrize(("text", "url"), LINKS.items())
def test_link_is_rebuilt_from_its_id_for_an_extractor_that_takes_it(text, url):
    link = parse_link(text)
    assert is_link(text)
    assert link.url == url
    assert "b23.tv" in url or get_info_extractor(link.extractor).suitable(url)


@pytest.mark.parametrize(
    "name",
    ["BV1xx411c7mD.xml", "片 [BV1xx411c7mD].danmaku.xml", "ep1", "avatar", "d/b23.tv/a.xml", ""],
)
def test_name_of_a_file_is_no_link(name):
    assert not is_link(name)


@pytest.mark.parametrize(
    "text",
    [
        "https://example.org/video/BV1xx411c7mD",
        "https://www.bilibili.com.example.org/video/BV1xx411c7mD",
        "https://www.bilibili.com:secret@example.org/video/BV1xx411c7mD?token=secret",
        "https://www.bilibili.com:8080/video/BV1xx411c7mD",
        "https://space.bilibili.com/1",
        "https://www.youtube.com/playlist?list=PL1",
        "https://[broken/",
        "film.xml",
    ],
)
def test_anything_else_is_refused_without_showing_secrets(text):
    with pytest.raises(GaonengError, match="bilibili, YouTube or niconico") as refused:
        parse_link(text)
    assert "secret" not in str(refused.value)


@pytest.mark.parametrize(
    ("text", "remedy"),
    [("https://www.twitch.tv/videos/1", "TwitchDownloader"), (f"{VIDEO}?p=0", "count from 1")],
)
def test_refusal_names_the_remedy(text, remedy):
    with pytest.raises(GaonengError, match=remedy):
        parse_link(text)


@given(
    st.sampled_from(list(LINKS)), st.integers(0, 60), st.text("@/\\.:?#&=%[ \npa٣例", max_size=4)
)
def test_mangled_link_is_refused_or_stays_on_a_supported_host(text, at, insertion):
    with suppress(GaonengError):
        link = parse_link(text[:at] + insertion + text[at:])
        assert urlsplit(link.url).netloc in (f"www.{link.site.domain}", "b23.tv")
        assert parse_link(link.url) == link
