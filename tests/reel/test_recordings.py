"""Recordings as they really come: torn, mislabelled, in parts, or changing midway."""

import random
from contextlib import suppress

import numpy as np
import pytest

from gaoneng.errors import GaonengError
from gaoneng.media.probe import probe
from tests.reel.videos import (
    AAC,
    VP9,
    X264,
    X265,
    assert_decodes,
    beeps_in,
    expected_numbers,
    ffmpeg,
    frames_of,
    make_video,
    numbers_of,
    sound_of,
    stream_of,
    worst_lag,
)


@pytest.mark.parametrize("claimed", [0, 3, 5000])
def test_flv_whose_header_gives_the_wrong_length(tmp_path, cut, claimed):
    source = make_video(tmp_path / "a.flv")
    data = bytearray(source.read_bytes())
    at = data.index(b"duration") + 9
    data[at : at + 8] = np.array(claimed, ">f8").tobytes()
    source.write_bytes(data)
    assert probe(source).duration == pytest.approx(12)
    assert numbers_of(cut(source, [(9.4, 20)]).path) == expected_numbers([(9.4, 12)])


@pytest.mark.parametrize("name", ["a.flv", "a.ts", "a.mkv", "a.mp4"])
def test_recording_cut_off_midway(tmp_path, cut, name):
    source = make_video(tmp_path / name, options=f"{X264} -movflags faststart")
    source.write_bytes(source.read_bytes()[: source.stat().st_size * 2 // 3])
    length = probe(source).duration
    assert 6 < length < 9
    reel = cut(source, [(3.4, 12)])
    assert_decodes(reel.path)
    assert reel.duration == pytest.approx(length - 3.4, abs=0.04)
    assert numbers_of(reel.path)[:60] == expected_numbers([(3.4, 5.8)])


def test_ts_with_lost_packets(tmp_path, cut):
    source = make_video(tmp_path / "a.ts", options=f"{X264} -crf 8")
    data = source.read_bytes()
    packets = [data[at : at + 188] for at in range(0, len(data), 188)]
    middles = [n for n, packet in enumerate(packets) if packet[1:3] == b"\x01\x00"]
    del packets[middles[len(middles) // 2]]
    source.write_bytes(b"".join(packets))
    reel = cut(source, [(1, 11)])
    assert_decodes(reel.path)
    numbers = numbers_of(reel.path)
    assert numbers[:90] + numbers[-70:] == expected_numbers([(1, 4.6), (8.2, 11)])


def _joined_flv(first, second, path):
    """As a recorder saves it: new codec headers midway, and nothing in the keyframes."""
    data, tags, at = second.read_bytes(), bytearray(), 13
    while at < len(data):
        end = at + 15 + int.from_bytes(data[at + 1 : at + 4])
        if data[at] in (8, 9):
            tags += data[at:end]
        at = end
    path.write_bytes(first.read_bytes() + tags)


@pytest.mark.parametrize("name", ["a.flv", "a.ts", "a.mkv", "a.mp4", "a.webm"])
def test_size_and_sample_rate_change_midway(tmp_path, cut, name):
    source = tmp_path / name
    kind = {".flv": ".flv", ".webm": ".webm"}.get(source.suffix, ".ts")
    codec, sound = (VP9, "-c:a libopus") if kind == ".webm" else (f"{X264} -bf 0 -crf 5", AAC)
    common = "-avoid_negative_ts disabled -muxdelay 0 -output_ts_offset"
    rate = 44_100 if source.suffix in (".flv", ".ts") else 48_000
    parts = [
        make_video(tmp_path / f"1{kind}", 6, f"{codec} {common} 1", sound=sound),
        make_video(
            tmp_path / f"2{kind}",
            12,
            f"{codec} {common} 7 -s 288x162",
            first=150,
            sound=sound,
            rate=rate,
        ),
    ]
    if kind == ".flv":
        _joined_flv(*parts, source)
    elif source.suffix == ".ts":
        source.write_bytes(b"".join(part.read_bytes() for part in parts))
    else:
        listed = tmp_path / "parts.txt"
        listed.write_text(f"file {parts[0].name}\nduration 6\nfile {parts[1].name}\n")
        ffmpeg("-f concat -i", listed, "-c copy", source)

    for number, (spans, size) in enumerate(
        [
            ([(0.68, 3), (3.48, 6.8), (15.4, 16.6)], (192, 108)),
            ([(2.48, 3.4), (13.4, 17.6)], (288, 162)),
        ]
    ):
        reel = cut(source, spans, f"{number}.mp4")
        assert_decodes(reel.path)
        assert numbers_of(reel.path) == expected_numbers(spans)
        assert {gray.shape[::-1] for _, gray in frames_of(reel.path)} == {size}
        assert stream_of(reel.path)[1:] == size
        assert reel.copied
        assert worst_lag(reel.path) < 0.04


def test_parts_of_different_kinds_are_joined_without_their_gaps(tmp_path, cut):
    parts = [
        make_video(tmp_path / "1.flv", 6),
        make_video(tmp_path / "2.ts", 3, f"{X265} -s 96x54", first=150, sound=None),
        make_video(tmp_path / "3.flv", 6, f"{X264} -output_ts_offset 700", first=225, rate=44_100),
    ]
    spans = [(1.4, 6.6), (8.4, 14.6)]
    reel = cut(parts, spans)
    assert_decodes(reel.path)
    assert numbers_of(reel.path) == expected_numbers(spans)
    assert [clip.span for _, clip, _ in reel.clips] == spans
    beeps = [0.6, 1.6, 2.6, 3.6, 5.8, 6.8, 7.8, 8.8, 9.8, 10.8]
    assert beeps_in(sound_of(reel.path)) == pytest.approx(beeps, abs=0.04)


def test_video_that_starts_between_keyframes(tmp_path, cut):
    whole = make_video(tmp_path / "whole.mp4")
    # The frames before the cut stay in the file, hidden by an edit list.
    ffmpeg("-ss 2 -i", whole, "-c copy", tmp_path / "a.mp4")
    reel = cut(tmp_path / "a.mp4", [(0, 3)])
    assert numbers_of(reel.path) == expected_numbers([(2, 5)])
    assert worst_lag(reel.path) < 0.04
    # A capture of a broadcast starts anywhere: its first whole picture fills the wait.
    ffmpeg("-i", whole, "-ss 2 -c copy -copyinkf", tmp_path / "a.ts")
    reel = cut(tmp_path / "a.ts", [(0, 3)], "other.mp4")
    assert_decodes(reel.path)
    assert numbers_of(reel.path)[:50] == expected_numbers([(2.4, 4.4)])


def test_avi_with_reordered_frames_is_refused(tmp_path, cut):
    with pytest.raises(GaonengError, match="convert it to MP4"):
        cut(make_video(tmp_path / "a.avi", 3, sound=None), [(1, 2)])


@pytest.mark.parametrize(("name", "picture"), [("a.flv", X264), ("a.mp4", X264), ("a.ts", X265)])
def test_random_damage_gives_a_reel_or_a_plain_error(tmp_path, cut, name, picture):
    source, chance, reels = make_video(tmp_path / name, 4, picture), random.Random(0), 0
    whole = source.read_bytes()
    for _ in range(12):
        data = bytearray(whole)
        for at in chance.sample(range(len(data) - 30), chance.choice([1, 30])):
            data[at : at + 30] = chance.randbytes(30)
        source.write_bytes(data)
        with suppress(GaonengError):
            reels += cut(source, [(0.4, 3.4)], overwrite=True).frames > 0
    assert reels > 3


def test_a_playlist_posing_as_a_video_is_refused(tmp_path):
    make_video(tmp_path / "private.mp4", 1)
    (tmp_path / "a.mp4").write_text("ffconcat version 1.0\nfile private.mp4\n")
    with pytest.raises(GaonengError, match="not a video"):
        probe(tmp_path / "a.mp4")
