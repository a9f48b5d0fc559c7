"""What a site withholds from a guest, or from a login that it has revoked."""

import json
from pathlib import Path

import pytest

from gaoneng.api import download, fetch
from gaoneng.comments import read_comments
from gaoneng.download import session
from gaoneng.errors import GaonengError
from gaoneng.home import home_folder
from tests.download.bilibili import BV, Danmaku, Part
from tests.download.helpers import Told, texts
from tests.download.other_sites import Niconico, YouTube

STREAM = f"https://youtu.be/{YouTube.ID}"
NICO = "https://nico.ms/sm9"
LOGINS = [
    (".bilibili.com", "SESSDATA"),
    (".nicovideo.jp", "user_session"),
    (".youtube.com", "LOGIN_INFO"),
    (".youtube.com", "SAPISID"),
]


def cookies(value):
    lines = (f"{domain}\tTRUE\t/\tTRUE\t0\t{name}\t{value}\n" for domain, name in LOGINS)
    (path := Path("../cookies.txt")).write_text("".join(lines))
    return path


def notes_of(link, **options):
    told = Told()
    fetch(link, comments_only=True, progress=told, **options)
    return " ".join(told.notes)


def test_a_guests_comments_say_so_until_a_login_gets_them_all(bilibili):
    crowd = [Danmaku(n, n, f"第{n}条", needs_login=n % 5 > 0) for n in range(1, 51)]
    bilibili.parts = [Part(1001, crowd, crowd[:3])]
    for _ in ("fetched", "remembered"):
        assert "signed out" in notes_of(BV)
    thinned = read_comments(fetch(BV, comments_only=True)[0].comments)
    assert (len(thinned), "--cookies" in thinned.notes[0]) == (13, True)

    assert "no longer accepts" in notes_of(BV, cookies=cookies("revoked"))
    assert notes_of(BV, cookies=cookies("secret")) == ""
    whole = read_comments(fetch(BV, comments_only=True)[0].comments)
    assert (len(whole), whole.notes) == (50, ())


def test_a_small_videos_comments_need_no_login(bilibili):
    few = [Danmaku(1, 1, "第一"), Danmaku(2, 5, "第二")]
    bilibili.parts = [Part(1001, few, few, limit=500)]
    assert notes_of(BV) == ""


@pytest.mark.parametrize(
    ("link", "comments"), [(BV, r"seg\.so"), (NICO, "threads"), (STREAM, "live_chat")]
)
def test_fresh_cookies_fetch_again_after_revoked_ones(bilibili, web, media, link, comments):
    YouTube(web, media), Niconico(web, media)
    assert "no longer accepts the login" in notes_of(link, cookies=cookies("revoked"))
    web.mend()
    assert notes_of(link, cookies=cookies("secret")) == ""
    assert web.seen(comments)
    web.mend()
    notes_of(link, cookies=cookies("secret"))
    assert not web.asked


def test_an_earlier_versions_claims_are_not_trusted(bilibili, web, media):
    Niconico(web, media)
    for link in (BV, NICO):
        notes_of(link)
    for path in home_folder().rglob("record.json"):
        record = json.loads(path.read_text()) | {"comments_signed_in": True}
        del record["version"], record["caveat"]
        path.write_text(json.dumps(record))
    web.mend()
    notes_of(BV, cookies=cookies("secret"))
    notes_of(NICO)
    assert web.seen(r"seg\.so") and web.seen("threads")


def test_youtube_with_a_login_names_the_javascript_install(web, media, monkeypatch):
    YouTube(web, media)
    monkeypatch.setattr(session, "RUNTIMES", ())
    with pytest.raises(GaonengError, match=r"JavaScript runtime.*yt-dlp\[default,deno\]"):
        download(STREAM, cookies=cookies("secret"))
    assert len(texts(fetch(STREAM, comments_only=True, cookies=cookies("secret"))[0])) == 3


def test_niconicos_comments_are_compared_with_its_count(web, media):
    niconico = Niconico(web, media)
    served, niconico.comments, niconico.posted = niconico.comments, [], 5000
    with pytest.raises(GaonengError, match="none of its 5,000 comments"):
        notes_of(NICO)
    niconico.comments = served
    assert "only 2 of the 5,000" in notes_of(NICO)
    niconico.comments = served * 500
    assert "only 1,000 of the 5,000" in notes_of(NICO)
    web.mend()
    assert "only 1,000 of the 5,000" in notes_of(NICO)
    assert not web.asked
