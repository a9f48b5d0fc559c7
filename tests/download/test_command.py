import json
import subprocess
import sys

from gaoneng.cli import run
from tests.download.bilibili import BV, SECONDS, Part
from tests.download.helpers import cookie_file

NAME = f"喜剧之王 [{BV}]"


def test_share_text_without_quotes_prints_the_files(bilibili, capsys):
    bilibili.short_links["Ab3dEfG"] = f"https://www.bilibili.com/video/{BV}"
    assert run(["download", "【喜剧之王", "哔哩哔哩】", "https://b23.tv/Ab3dEfG"]) == 0
    assert capsys.readouterr().out == f"{NAME}.danmaku.xml\n{NAME}.mp4\n"


def test_json_with_cookies_from_the_environment(bilibili, web, capsys, monkeypatch):
    monkeypatch.setenv("GAONENG_COOKIES", str(cookie_file()))
    assert run(["download", BV, "--comments-only", "--json"]) == 0

    assert json.loads(capsys.readouterr().out) == {
        "url": f"https://www.bilibili.com/video/{BV}",
        "comments": f"{NAME}.danmaku.xml",
        "video": None,
        "duration": SECONDS,
    }
    assert "SESSDATA" in web.asked[0].headers["cookie"]


def test_several_links_are_all_got_and_a_mistyped_one_is_not_passed_over(bilibili, capsys):
    bilibili.parts += [Part(1002), Part(1003)]
    assert run(["download", "--comments-only", f"{BV}?p=1", f"{BV}?p=3"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 2
    assert run(["download", "--comments-only", BV, "BV1short"]) == 1


def test_mistake_is_one_line(capsys, web):
    assert run(["download", "https://www.twitch.tv/videos/1"]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), web.asked) == ("", 1, [])
    assert "TwitchDownloader" in err


def test_help_and_telling_a_link_load_no_heavy_library():
    code = "import sys, gaoneng.cli.download, gaoneng.download.links; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "gaoneng.download.links" in loaded.split()
    assert not {"yt_dlp", "requests", "av", "numpy"} & set(loaded.split())
