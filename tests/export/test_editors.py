import csv
import io
import re
import subprocess
import sys
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import opentimelineio as otio
import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from imageio_ffmpeg import get_ffmpeg_exe
from lxml import etree
from yt_dlp import YoutubeDL
from yt_dlp.extractor.common import InfoExtractor

from gaoneng.errors import GaonengError
from gaoneng.export.editors import FORMATS, format_clips
from gaoneng.export.timelines import TIMELINE_RATES, timeline_rate
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.part import Part
from gaoneng.timeline.video import Video

CLIPS = [
    Clip(5352, 5400.5, 9, "我养你啊", ("养",), ("泪目",)),
    Clip(61, 90, 5, 'He said "no", & left'),
    Clip(700, 730, 2),
]
TITLES = ['He said "no", & left', "Clip 3", "我养你啊"]
SPANS = [(61, 90), (700, 730), (5352, 5400.5)]
NTSC_30 = Fraction(30000, 1001)
ADAPTERS = {"edl": "cmx_3600", "fcpxml": "fcp_xml", "otio": "otio_json"}

hostile_text = st.lists(
    st.sampled_from(
        [
            *"\r\n\x00\x0b\x85\u2028\u202e\ud800\uffff\"',;&=+-@ 高",
            *("]]>", "<i>", "</name>", r"{\an8}", r"\N", "12:30", "1：05", "M2", "* LOC:"),
            "002  AX V C 00:00:00:00 00:00:01:00 00:00:00:00 00:00:01:00",
            "00:00:01,000 --> 00:00:02,000",
        ]
    ),
    max_size=6,
).map("".join)


def export(name, clips=CLIPS, video="喜剧之王", media=None, duration=None, frame_rate=None):
    return format_clips(name, clips, Video.of(video, [Part(video, media, duration)]), frame_rate)


def read_timeline(name, text, rate):
    options = {"rate": float(rate)} if name == "edl" else {}
    return otio.adapters.read_from_string(text, ADAPTERS[name], **options)


def seconds_used(track):
    ranges = (clip.source_range for clip in track)
    return [edge.to_seconds() for r in ranges for edge in (r.start_time, r.end_time_exclusive())]


def read_chapters(text, duration=100_000):
    found = InfoExtractor(YoutubeDL(auto_init=False))._extract_chapters_from_description(
        text, duration
    )
    return [(chapter["start_time"], chapter["title"]) for chapter in found]


@pytest.mark.parametrize("rate", TIMELINE_RATES, ids=str)
@pytest.mark.parametrize("name", ADAPTERS)
def test_timeline_has_picture_and_sound_right_to_half_a_frame(name, rate):
    timeline = read_timeline(name, export(name, frame_rate=rate), rate)

    assert timeline.name == "喜剧之王"
    assert {track.kind for track in timeline.tracks} == {"Video", "Audio"}
    edges = [edge for span in SPANS for edge in span]
    for track in timeline.tracks:
        assert seconds_used(track) == pytest.approx(edges, abs=0.501 / rate)
        assert track[0].source_range.duration.rate == pytest.approx(float(rate))


@pytest.mark.parametrize(
    ("video", "timeline"),
    [
        ("29.97", "30000/1001"),
        ("23.98", "24000/1001"),
        ("29.93", "30000/1001"),
        ("30.004", "30"),
        ("15", "30"),
        ("12.5", "25"),
        ("62.5", "60"),
        ("100", "50"),
        ("119.88", "60000/1001"),
    ],
)
def test_odd_rate_becomes_one_that_editors_offer(video, timeline):
    assert timeline_rate(Fraction(video)) == Fraction(timeline)


def test_edl_at_ntsc_rate_counts_frames_without_dropping():
    # An hour is 107,892 frames, which non-drop timecode calls 00:59:56:12.
    text = export(
        "edl", [Clip(3600, 3610, title="高能")], frame_rate=NTSC_30, media=Path("a b.flv")
    )

    assert text.splitlines() == [
        "TITLE: 喜剧之王",
        "FCM: NON-DROP FRAME",
        "",
        "001  AX       AA/V  C        00:59:56:12 01:00:06:12 00:00:00:00 00:00:10:00",
        "* FROM CLIP NAME:  a b.flv",
        "* COMMENT: 高能",
    ]


@pytest.mark.parametrize(
    "clips", [[Clip(86390, 86400)], [Clip(n, n + 1) for n in range(1000)]], ids=["late", "many"]
)
def test_edl_refuses_what_it_cannot_hold(clips):
    with pytest.raises(GaonengError, match="999 clips and 24 hours"):
        export("edl", clips)


@pytest.mark.parametrize("name", ["fcpxml", "otio"])
def test_timeline_names_its_clips_and_finds_its_media(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    media = Path("周星驰 #1 100%.mp4")
    text = export(name, media=media, frame_rate=Fraction(25), duration=6000)

    clips = read_timeline(name, text, 25).tracks[0]
    assert [clip.name for clip in clips] == TITLES
    address = clips[2].media_reference.target_url
    path = unquote(urlsplit(address).path) if name == "fcpxml" else address
    assert Path(path) == tmp_path.resolve() / media
    assert clips[2].media_reference.available_range.duration.to_seconds() == 6000


def test_otio_keeps_why_a_clip_was_chosen():
    timeline = read_timeline("otio", export("otio"), 30)
    why = timeline.tracks[0][2].metadata["gaoneng"]
    assert (why["rank"], why["score"], list(why["quotes"])) == (1, 9, ["泪目"])


def test_sequence_has_the_videos_size(tmp_path):
    upright = tmp_path / "upright.mp4"
    subprocess.run(
        [get_ffmpeg_exe(), *["-v", "error", "-f", "lavfi", "-i", "color=s=18x32:d=1"], upright]
    )
    old, new = (etree.XML(export(name, media=upright).encode()) for name in ("fcpxml", "fcpx"))

    picture = old.find(".//sequence/media/video/format/samplecharacteristics")
    assert (picture.findtext("width"), picture.findtext("height")) == ("18", "32")
    assert new.xpath("//format/@width | //format/@height") == ["18", "32"]


def test_fcp7_links_each_picture_to_its_sound():
    twins = [Clip(1, 2, title="same")] * 2
    root = etree.fromstring(export("fcpxml", twins).encode())

    videos, sounds = (root.findall(f".//{kind}/track/clipitem") for kind in ("video", "audio"))
    assert len({item.get("id") for item in videos + sounds}) == 4
    for video, sound in zip(videos, sounds, strict=True):
        pair = [video.get("id"), sound.get("id")]
        assert video.xpath("link/linkclipref/text()") == pair
        assert sound.xpath("link/linkclipref/text()") == pair


def test_final_cut_xml_reads_back():
    text = export("fcpx", frame_rate=Fraction(50), media=Path("film.mp4"))
    (timeline,) = otio.adapters.read_from_string(text, "fcpx_xml")

    assert [clip.name for clip in timeline.tracks[0]] == TITLES
    assert seconds_used(timeline.tracks[0]) == [edge for span in SPANS for edge in span]


def test_final_cut_xml_stays_on_frame_boundaries_at_ntsc_rates():
    root = etree.fromstring(export("fcpx", frame_rate=NTSC_30).encode())

    assert root.find("resources/format").get("frameDuration") == "1001/30000s"
    reached = 0
    for clip, (start, _) in zip(root.iter("asset-clip"), SPANS, strict=True):
        first, offset, frames = (
            Fraction(clip.get(key).rstrip("s")) * NTSC_30 for key in ("start", "offset", "duration")
        )
        assert (first, offset, frames.denominator) == (round(start * NTSC_30), reached, 1)
        reached += frames


def test_losslesscut_has_seconds_and_no_header():
    assert export("losslesscut").splitlines() == [
        '61,90,"He said ""no"", & left"',
        "700,730,Clip 3",
        "5352,5400.5,我养你啊",
    ]


def test_clip_ends_with_the_video():
    assert export("losslesscut", [Clip(0, 61, title="x")], duration=60.04) == "0,60.04,x\n"


def test_srt_shows_each_title_during_its_clip():
    cues = pysubs2.SSAFile.from_string(export("srt"), "srt")
    assert [(cue.start / 1000, cue.end / 1000) for cue in cues] == SPANS
    assert [cue.plaintext for cue in cues] == TITLES


def test_labels_are_in_time_order_with_their_titles():
    lines = ["00:11:40 00:12:10 Clip 2", "01:29:12 01:30:00.5 我养你啊"]
    assert export("labels", CLIPS[::2]).splitlines() == lines


@pytest.mark.parametrize(
    ("clips", "duration", "lines"),
    [
        ([Clip(70, 99, title="好")], 300, ["00:00 开场", "01:10 好", "01:39 其余"]),
        ([Clip(70, 99, title="すごい")], None, ["00:00 Start", "01:10 すごい", "01:39 Rest"]),
        (
            [Clip(65, 70, title="best"), Clip(60, 65), Clip(4, 20, title="a"), Clip(96, 99)],
            100,
            ["00:00 a", "01:05 best", "01:30 Clip 4"],
        ),
        (CLIPS[:2], None, ["00:00:00 开场", f"00:01:01 {TITLES[0]}", "01:29:12 我养你啊"]),
    ],
    ids=["one clip", "japanese", "crowded", "hours"],
)
def test_chapters(clips, duration, lines):
    assert export("chapters", clips, duration=duration).splitlines() == lines


@given(st.lists(st.floats(0, 4990), min_size=1, max_size=12))
@settings(max_examples=50)
def test_chapters_start_at_zero_and_last_ten_seconds(starts):
    text = export("chapters", [Clip(start, start + 8) for start in starts], duration=4999.5)

    times = [start for start, _ in read_chapters(text)]
    assert text.startswith("00:00")
    assert len(times) == len(text.splitlines())
    assert all(later - earlier >= 10 for earlier, later in pairwise([*times, 4999.5]))


def test_chapter_title_makes_no_link():
    clip = Clip(0, 5, title="空降12:30 1：05 https://spam.example @up #tag <b> 3.5")
    assert export("chapters", [clip]) == (
        "00:00 空降12∶30 1∶05 https∶//spam․example ＠up ♯tag ＜b＞ 3.5\n"
    )


@given(hostile_text, hostile_text)
@settings(max_examples=60)
def test_text_stays_text(title, video):
    clips = [Clip(20, 30, title=title, quotes=(title,)), Clip(50, 60, title="last")]
    media = Path("not UTF-8 \udcff\n002 & 'more'.mp4")
    files = {name: export(name, clips, video, media=media) for name in FORMATS}

    for name in ADAPTERS:
        picture = read_timeline(name, files[name], 30).tracks[0]
        assert seconds_used(picture) == [20, 30, 50, 60]
        assert not any(clip.effects or clip.markers for clip in picture)
    assert len(etree.fromstring(files["fcpx"].encode()).find(".//spine")) == 2
    assert [start for start, _ in read_chapters(files["chapters"])] == [0, 20, 50]
    assert len(re.findall(r"\d[:：]\d", files["chapters"])) == 3

    cues = pysubs2.SSAFile.from_string(files["srt"], "srt")
    assert [cue.start for cue in cues] == [20_000, 50_000]
    assert not set("<>{}\\") & set(cues[0].text)

    assert [len(row) for row in csv.reader(io.StringIO(files["losslesscut"]))] == [3, 3]
    for delimiter in ",;":
        for row in csv.reader(io.StringIO(files["losslesscut"]), delimiter=delimiter):
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)


@pytest.mark.parametrize("name", ADAPTERS)
def test_no_clips_make_an_empty_timeline(name):
    assert not list(read_timeline(name, export(name, []), 30).find_clips())


@pytest.mark.parametrize("name", ["labels", "losslesscut", "chapters", "srt"])
def test_no_clips_make_no_lines(name):
    assert export(name, []) == ""


def test_mistakes_name_the_remedy():
    with pytest.raises(GaonengError, match="choose from labels, losslesscut"):
        export("aaf")
    with pytest.raises(GaonengError, match="--fps"):
        export("edl", frame_rate=Fraction(0))


def test_naming_the_formats_loads_no_heavy_library():
    code = "import sys, gaoneng.export.editors; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "gaoneng.export.editors" in loaded.split()
    assert not {"opentimelineio", "pysubs2", "lxml"} & set(loaded.split())
