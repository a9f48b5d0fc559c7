"""`cut --post`, and each of the things that it turns on."""

import json
import re
import shutil
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from PIL import Image

from gaoneng import api
from gaoneng.cli import run
from gaoneng.comments.read import read_comments
from gaoneng.errors import GaonengError
from gaoneng.progress import Noted
from gaoneng.reel.danmaku import pin, schedule
from gaoneng.reel.names import fill
from gaoneng.reel.style import Style
from gaoneng.timeline.clip import Clip
from tests.reel.videos import (
    X264,
    beeps_in,
    ffmpeg,
    frames_of,
    make_video,
    sound_of,
    write_comments,
)

HOSTILE = r'</d>&"{\an8}\N{title}../x'


def write_subtitles(path, cues):
    subtitles = pysubs2.SSAFile()
    subtitles.extend(
        pysubs2.SSAEvent(round(a * 1000), round(b * 1000), text) for a, b, text in cues
    )
    subtitles.save(str(path))


def drawn(path, source, filters="null", seconds=3):
    ffmpeg(
        "-f lavfi -i", f"{source}:r=10:d={seconds}", "-vf", filters, X264, "-pix_fmt yuv420p", path
    )
    return path


def lit_rows(gray, least=150):
    return np.flatnonzero((gray > least).any(axis=1))


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


@pytest.fixture(scope="module")
def short(tmp_path_factory):
    return make_video(tmp_path_factory.mktemp("short") / "short.mp4", 8)


@pytest.fixture
def night(short, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stem = "录制-1234-20240301-200000-123-深夜歌回"
    write_comments(tmp_path / f"{stem}.xml", [(1.5, "前方高能"), (2, HOSTILE), (5.5, "买课加微信")])
    write_subtitles(tmp_path / f"{stem}.srt", [(1.2, 2.2, "我养你啊")])
    return shutil.copy(short, f"{stem}.mp4")


def test_post_makes_a_folder_that_can_be_edited_and_cut_again(night):
    Path("clips.txt").write_text(f"5 6 后来😀\U0010fffd\n1 3 {HOSTILE}\n", "utf-8")
    Path("style.toml").write_text('[text]\ntitle = "{date}｜{title}"\ntags = ["{room}"]', "utf-8")
    options = ["--post", "--style", "style.toml", "--block", "微信", "-o", "out"]
    assert run(["cut", night, "--clips", "clips.txt", "--shape", "both", *options]) == 0
    manifest = json.loads(Path("out/clips.json").read_bytes())
    first, second = manifest["clips"]
    assert [second[key] for key in ("rank", "start", "end")] == [2, 1, 3]
    assert (second["title"], second["tags"][0]) == (f"2024-03-01｜{HOSTILE}", "深夜歌回")
    assert names("out") == sorted(
        ["clips.json", *first["files"].values(), *second["files"].values()]
    )
    assert set(second["files"]) - set(first["files"]) == {"srt"}
    files = {kind: Path("out", name) for kind, name in second["files"].items()}
    assert [(d.get("p")[:5], d.text) for d in etree.parse(files["xml"]).iter("d")] == [
        ("0.500", "前方高能"),
        ("1.000", HOSTILE),
    ]
    assert not etree.parse(Path("out", first["files"]["xml"])).findall("d")
    assert [(c.start, c.end, c.text) for c in pysubs2.load(files["srt"])] == [
        (200, 1200, "我养你啊")
    ]
    assert Image.open(files["cover"]).size == (1440, 810)
    assert Image.open(files["vertical_cover"]).size == (1080, 1440)

    recorded = [path for each in api.resolve(".") for path in each.paths]
    assert recorded and not [path for path in recorded if path.parent.name == "out"]
    assert len(read_comments(files["xml"])) == 2

    second["tags"], second["title"] = ["mine"], "2024-03-01｜better"
    Path("out/clips.json").write_text(json.dumps({**manifest, "clips": [second]}))
    Path("out/notes.txt").write_text("the user's own")
    assert run(["cut", night, "--clips", "out/clips.json", *options]) == 0
    stems = [f"02_000001_better.{kind}" for kind in ("jpg", "mp4", "srt", "xml")]
    assert names("out") == [*stems, "clips.json", "notes.txt"]
    (again,) = json.loads(Path("out/clips.json").read_bytes())["clips"]
    assert (again["rank"], again["title"], again["tags"]) == (2, "2024-03-01｜better", ["mine"])


def test_cutting_again_spares_edited_files_and_other_videos(short, tmp_path):
    out, other = tmp_path / "out", shutil.copy(short, tmp_path / "other.mp4")
    _, edited = api.cut(short, output=out, split=True, clips=[Clip(0, 1), Clip(2, 3)])
    edited.path.write_bytes(b"edited")
    api.cut(other, output=out, split=True, clips=[Clip(6, 7)])
    api.cut(short, output=out, split=True, clips=[Clip(4, 5)])
    assert names(out) == ["01_000004.mp4", "01_000006.mp4", "02_000002.mp4"]
    with pytest.raises(GaonengError, match="exists already"):
        api.cut(short, output=out, split=True, clips=[Clip(0, 1), Clip(2, 3)])


def test_with_no_speech_or_comments_the_rest_is_made(short, tmp_path):
    noted = Noted()
    api.cut(
        short, output=tmp_path / "out", post=True, clips=[Clip(0, 1, title="a")], progress=noted
    )
    assert {Path(name).suffix for name in names(tmp_path / "out")} == {
        ".jpg",
        ".json",
        ".mp4",
        ".xml",
    }
    assert any("gaoneng transcribe" in note for note in noted.notes)


def test_captions_keep_to_their_speech_across_joins_and_parts(tmp_path):
    """Each beep is the speech of a cue; the picture is black, but for the captions."""
    sound, parts = make_video(tmp_path / "beeps.mp4", 3), []
    for number in (1, 2):
        parts.append(part := tmp_path / f"{number}.mkv")
        ffmpeg("-i", sound, "-vf lutyuv=y=16 -c:a copy", X264, part)
        write_subtitles(part.with_suffix(".srt"), [(n, n + 0.5, "beep") for n in range(3)])
    clips = [Clip(0.68, 1.72), Clip(1.88, 3.6), Clip(4.72, 5.8)]
    options = {"captions": True, "srt": True, "title": ".", "even_loudness": True}
    (reel,) = api.cut(parts, output=tmp_path / "reel.mp4", clips=clips, **options)
    heard = beeps_in(sound_of(reel.path))
    frames = [(time, (gray[70:] > 150).any()) for time, gray in frames_of(reel.path)]
    appear = [time for (_, was), (time, lit) in pairwise(frames) if lit > was]
    assert len(heard) == 4
    assert appear == pytest.approx(heard, abs=0.06)
    assert [c.start / 1000 for c in pysubs2.load(reel.beside["srt"])] == pytest.approx(
        heard, abs=0.06
    )


def test_loudness_is_evened_out(short, tmp_path):
    ffmpeg(
        "-i", short, "-c:v copy -af", "volume='if(lt(t,4),0.04,1)':eval=frame", tmp_path / "a.mp4"
    )
    clips = [Clip(0, 3.6), Clip(4.4, 8)]
    options = {"clips": clips, "split": True, "even_loudness": True}
    for reel in api.cut(tmp_path / "a.mp4", output=tmp_path / "out", **options):
        log = ffmpeg("-i", reel.path, "-vn -af ebur128 -f null -", level="info").stderr.decode()
        assert float(re.findall(r"I: +(\S+) LUFS", log)[-1]) == pytest.approx(-16, abs=0.5)
        assert reel.copied


@pytest.mark.parametrize("options", [{}, {"reencode": True}], ids=str)
def test_cover_is_the_sharp_and_well_lit_frame(tmp_path, options):
    """Dark, blurred, good and tinted green, then blurred again."""
    filters = (
        "hue=s=0,lutyuv=y=val/5:enable='lt(t,1)',gblur=4:enable='between(t,1,1.9)+gte(t,3)',"
        "lutyuv=u=90:v=90:enable='between(t,2,2.9)'"
    )
    source = drawn(tmp_path / "a.mp4", "testsrc2=s=192x108", filters, 4)
    clips = [Clip(0, 4, title="标题")]
    (reel,) = api.cut(source, output=tmp_path / "r.mp4", clips=clips, cover=True, **options)
    red, green, blue = np.moveaxis(np.asarray(Image.open(reel.beside["cover"])).astype(int), 2, 0)
    assert (green - red)[:200].mean() > 40
    title = np.flatnonzero(((red > 230) & (green > 200) & (blue < 110)).any(axis=1))
    assert np.ptp(title) > 810 / 8


def test_vertical_trims_bars_and_puts_text_around_the_picture(tmp_path, cut):
    source = drawn(tmp_path / "a.mp4", "color=0x505050:s=180x180", "pad=320:180:70:0", 1)
    write_subtitles(tmp_path / "a.srt", [(0, 1, "字幕")])
    (reel,) = api.cut(
        source, output=tmp_path / "r.mp4", clips=[Clip(0, 1, title="标题")], vertical=True
    )
    gray = frames_of(reel.path)[5][1]
    picture = np.flatnonzero(abs(gray[:, 3].astype(int) - 80) < 6)
    assert len(picture) >= 178
    text = lit_rows(gray)
    assert text.min() < picture.min() and text.max() > 320 * 0.7


def test_crop_and_face_cam_show_the_places_given(tmp_path, cut):
    boxes = "drawbox=0:0:200:180:0x404040:t=fill,drawbox=256:126:64:54:white:t=fill"
    source = drawn(tmp_path / "a.mp4", "color=0x909090:s=320x180", boxes, 1)
    cropped = frames_of(cut(source, [(0, 1)], "crop.mp4", crop=20).path)[0][1]
    assert cropped.shape == (320, 180)
    assert abs(cropped.astype(int) - 64).max() < 6
    stack = frames_of(cut(source, [(0, 1)], "face.mp4", face="80,70,20,30", crop=20).path)[0][1]
    assert stack[:125].min() > 240
    assert abs(stack[140:].astype(int) - 64).max() < 6


def test_comments_keep_to_their_places(tmp_path, cut):
    source = drawn(tmp_path / "a.mp4", "color=black:s=480x270", seconds=2)
    write_subtitles(tmp_path / "a.srt", [(0, 2, "字")])

    def last_frame(mode, count, **options):
        comments = write_comments(tmp_path / "a.xml", [(0, f"弹幕{n}号") for n in range(count)])
        comments.write_text(comments.read_text("utf-8").replace(",1,25", f",{mode},25"), "utf-8")
        reel = cut(source, [(1, 2)], danmaku=True, overwrite=True, **options)
        return frames_of(reel.path)[-1][1]

    usual = last_frame(1, 30)
    assert 270 / 6 < lit_rows(usual, 60).max() < 270 / 4
    assert 150 < usual.max() < 235
    full = lit_rows(last_frame(1, 30, danmaku_area=1, captions=True)[:, 300:], 60)
    assert 180 < full.max() < 220  # the captions have the rest
    for mode, rows in ((5, range(20)), (4, range(230, 270))):
        gray = last_frame(mode, 1)
        assert set(lit_rows(gray, 60)) <= set(rows)
        assert lit_rows(gray.T, 60).mean() == pytest.approx(240, abs=5)


def test_spam_is_not_drawn_or_listed(short, tmp_path, cut):
    lines = [f'<d p="{n / 20},1,25,0,0,0,bot,{n}">刷屏{n}</d>' for n in range(150)]
    lines += [f'<d p="{n / 5},1,25,0,0,0,u{n},{n + 200}">真人{n}</d>' for n in range(35)]
    (comments := tmp_path / "a.xml").write_text(f"<i>{''.join(lines)}</i>", "utf-8")
    listed = cut(short, [(0, 8)], comments=comments, xml=True).beside["xml"].read_text("utf-8")
    assert listed.count("真人") == 35
    assert listed.count("刷屏") < 10


@given(st.lists(st.tuples(st.floats(0, 20), st.integers(10, 400), st.booleans()), max_size=30))
def test_no_flying_comment_touches_a_pinned_one(comments):
    rows = [(row, *each) for row, each in enumerate(sorted(comments))]
    pinned = pin([row[:3] for row in rows if row[3]], [0])
    flights = pinned + schedule([row[:3] for row in rows if not row[3]], 640, [0], 1, 8, pinned)
    for time in np.arange(0, 28, 0.25):
        shown = [f for f in flights if f.time <= time < f.time + f.seconds]
        edges = [
            e
            for f in sorted(shown, key=lambda f: f.left(time, 640))
            for e in (f.left(time, 640), f.left(time, 640) + f.width)
        ]
        assert edges == sorted(edges)


@pytest.mark.parametrize(
    ("template", "filled"),
    [
        ("【{streamer}】{title}", "{rank}!"),
        ("{streamer} - {title} | {date} | {rank}", "{rank}! | 3"),
        ("{x} {title.__class__} {}", "{x} {title.__class__} {}"),
    ],
)
def test_a_template_leaves_out_what_is_unknown(template, filled):
    assert fill(template, {"title": "{rank}!", "rank": "3", "streamer": "", "date": ""}) == filled


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[danmaku]\nopacity = 80", "danmaku.opacity takes a number from 0.1 to 1"),
        ("[danmaku]\nblock = []", "the nearest is danmaku.blocked"),
        ('[text]\ntitle = "{titel}"', "write {title}"),
        ("[vertical]\nface = [90, 0, 30, 30]", "LEFT,TOP,WIDTH,HEIGHT"),
        ("size 3", "is not TOML"),
        ("format = 2", "newer gaoneng"),
    ],
)
def test_a_bad_style_says_what_is_wrong(tmp_path, text, message):
    (path := tmp_path / "style.toml").write_text(text)
    with pytest.raises(GaonengError, match=re.escape(message)):
        Style.read(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_json_and_styles_are_read_as_windows_saves_them(short, tmp_path, encoding):
    title = "今天晚上最好笑的一段，全场都笑了"
    found = {
        "video": "short",
        "clips": [{"start": 5, "end": 6, "title": title}, {"start": "0:01", "end": 2}],
    }
    (tmp_path / "a.json").write_text(json.dumps(found, ensure_ascii=False), encoding)
    (tmp_path / "a.toml").write_text('[text]\r\nname = "精彩切片第{rank}名{title}"\r\n', encoding)
    options = {"clips": tmp_path / "a.json", "style": tmp_path / "a.toml", "split": True}
    api.cut(short, output=tmp_path / "out", **options)
    assert names(tmp_path / "out") == [f"精彩切片第01名{title}.mp4", "精彩切片第02名.mp4"]


def test_auto_finds_an_encoder_that_works(short, cut):
    with av.open(str(cut(short, [(0, 1)], reencode=True, encoder="auto").path)) as file:
        assert len(list(file.decode(video=0))) == 25
    with pytest.raises(GaonengError, match="choose from x264, auto"):
        cut(short, [(0, 1)], encoder="gpu")
