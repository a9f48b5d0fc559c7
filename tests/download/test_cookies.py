from pathlib import Path

import pytest

from gaoneng.api import download
from gaoneng.download.cookies import read_cookies
from gaoneng.download.links import BILIBILI
from gaoneng.errors import GaonengError
from gaoneng.home import home_folder
from tests.download.bilibili import BV
from tests.download.helpers import SEGMENTS, Told, cookie_file
from tests.download.network import Reply, redirect


def test_cookies_reach_only_their_site_and_only_by_https(bilibili, web, capfd):
    path = cookie_file(
        ".bilivideo.com\tTRUE\t/\tFALSE\t0\tother\tsecret",
        ".com\tTRUE\t/\tFALSE\t0\twide\tsecret",
        ".bilibili.com\tTRUE\t/\tFALSE\t1\texpired\tsecret",
        ".bilibili.com TRUE / FALSE 0 mangled secret",
        ".bilibili.com\tTRUE\t/\tFALSE\t0\tunsendable\tsecret中",
    )
    before = path.read_bytes()
    web.routes[r"example\.org/"] = lambda _: Reply(headers={"Set-Cookie": "new=1"})
    web.fail("segment_index=1", redirect("https://example.org/"))
    web.fail("segment_index=2", redirect("http://www.bilibili.com/bangumi/play/ep1"), times=1)
    download(BV, cookies=path, progress=Told())

    assert web.seen(SEGMENTS) and web.seen("^http:") and web.seen("bilivideo")
    for asked in web.asked:
        is_owed = asked.url.startswith("https:") and ".bilibili.com/" in asked.place
        assert asked.headers.get("cookie") == ("SESSDATA=secret%2C1" if is_owed else None)
    assert path.read_bytes() == before
    assert capfd.readouterr() == ("", "")
    written = [file for file in home_folder().rglob("*") if file.is_file()]
    assert not any(b"secret" in file.read_bytes() for file in written)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_as_windows_saves_it(encoding):
    path = cookie_file("")
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert [cookie.value for cookie in read_cookies(path, BILIBILI)] == ["secret%2C1"]


@pytest.mark.parametrize("content", ['[{"name": "SESSDATA", "value": "secret"}]', "a=secret", ""])
def test_wrong_kind_of_file_is_refused_unquoted(content):
    Path("cookies.txt").write_text(content)
    with pytest.raises(GaonengError, match=r"cookies\.txt.*Netscape") as refused:
        download(BV, cookies="cookies.txt")
    assert "secret" not in str(refused.value)


def test_cookies_pasted_in_place_of_a_file_are_not_repeated():
    with pytest.raises(GaonengError, match=r"^--cookies: [^=]*$"):
        download(BV, cookies="SESSDATA=secret")


def test_expired_login_is_noted(bilibili):
    Path("cookies.txt").write_text(".bilibili.com\tTRUE\t/\tFALSE\t1\tSESSDATA\tsecret")
    told = Told()
    download(BV, comments_only=True, cookies="cookies.txt", progress=told)
    assert told.notes[0].startswith("cookies.txt: holds no current login to bilibili")
