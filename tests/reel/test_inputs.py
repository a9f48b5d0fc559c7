"""The kinds of video that users have, each cut to the frame."""

from fractions import Fraction

import av
import numpy as np
import pytest

from gaoneng.media.nal import Hevc, split_units
from gaoneng.media.probe import probe
from tests.reel.videos import (
    AAC,
    AV1,
    VP9,
    X264,
    X265,
    assert_decodes,
    beeps_in,
    chapters_of,
    expected_numbers,
    ffmpeg,
    frames_of,
    loudest_click,
    make_video,
    number_in,
    numbers_of,
    sound_of,
    ssim,
    stream_of,
    worst_lag,
)

SPANS = [(0, 0.52), (0.68, 3.88), (4.8, 7.2), (7.6, 7.64), (8.48, 12)]
# The file, how its picture and sound are encoded, and the reel's codec if frames can be copied.
KINDS = {
    "mp4": ("a.mp4", X264, AAC, "h264"),
    "fragmented mp4": ("a.mp4", f"{X264} -movflags frag_keyframe+delay_moov", AAC, "h264"),
    "mkv": ("a.mkv", X264, AAC, "h264"),
    "mkv with no index": ("a.mkv", f"{X264} -live 1", AAC, "h264"),
    "flv": ("a.flv", X264, AAC, "h264"),
    "ts": ("a.ts", X264, AAC, "h264"),
    "late mp4": ("a.mp4", f"{X264} -output_ts_offset 500", AAC, "h264"),
    "late flv": ("a.flv", f"{X264} -output_ts_offset 20000", AAC, "h264"),
    "ts whose clock wraps": ("a.ts", f"{X264} -output_ts_offset 95437", AAC, "h264"),
    "baseline, mp3": ("a.flv", f"{X264} -profile:v baseline", "-c:a mp3 -ar 44100", "h264"),
    "10-bit, pcm": ("a.mkv", f"{X264} -pix_fmt yuv420p10le", "-c:a pcm_s16le", "h264"),
    "full range, mono": ("a.mov", f"{X264} -color_range pc", "-c:a aac -ac 1", "h264"),
    "open h264, 5.1": ("a.mp4", f"{X264}:open-gop=1", "-af pan=5.1|FL=c0|FC=c0|BL=c0", "h264"),
    "gradual refresh": ("a.ts", f"{X264}:intra-refresh=1:ref=1 -bf 0", AAC, "h264"),
    "open hevc": ("a.mp4", f"{X265}:open-gop=1:b-adapt=0", AAC, "hevc"),
    "hevc with radl, ts": ("a.ts", f"{X265}:open-gop=0:radl=2:min-keyint=30", AAC, "hevc"),
    "hevc, flv": ("a.flv", f"{X265}:open-gop=0", AAC, "hevc"),
    "10-bit hevc, ac3": ("a.mkv", f"{X265} -pix_fmt yuv420p10le", "-c:a ac3", "hevc"),
    "vp9, opus": ("a.webm", VP9, "-c:a libopus", "vp9"),
    "av1": ("a.mp4", AV1, AAC, None),
    "mpeg4, avi": ("a.avi", "-c:v mpeg4 -q:v 3 -g 30", "-c:a pcm_s16le", None),
    "interlaced": ("a.ts", f"{X264} -flags +ildct+ilme -vf setfield=tff", AAC, None),
}


@pytest.mark.parametrize(("name", "picture", "sound", "copied"), KINDS.values(), ids=KINDS)
def test_every_kind_is_cut_to_the_frame(tmp_path, cut, name, picture, sound, copied):
    source = make_video(tmp_path / name, options=picture, sound=sound)
    assert probe(source).duration == pytest.approx(12, abs=0.002)
    assert probe(source).frame_rate == 25

    reel = cut(source, SPANS)

    assert_decodes(reel.path)
    assert numbers_of(reel.path) == expected_numbers(SPANS)
    times = [time for time, _ in frames_of(reel.path)]
    assert times == pytest.approx(np.arange(len(times)) / 25)
    assert worst_lag(reel.path) < 0.04
    assert stream_of(reel.path)[0] == (copied or "h264")
    assert bool(reel.copied) == bool(copied)
    if copied:
        assert min(ssim(reel.path, source, SPANS)) > 0.98


@pytest.mark.parametrize("name", ["reel.mkv", "reel.mov", "REEL.M4V"])
@pytest.mark.parametrize("picture", [X264, X265, VP9], ids=["h264", "hevc", "vp9"])
def test_every_kind_of_reel(tmp_path, cut, picture, name):
    spans = [(0.68, 2.6), (3.48, 5)]
    reel = cut(make_video(tmp_path / "a.mp4", 5, picture), spans, name)
    assert_decodes(reel.path)
    assert numbers_of(reel.path) == expected_numbers(spans)
    assert frames_of(reel.path)[48][0] == chapters_of(reel.path)[1][0] == 1.92
    assert worst_lag(reel.path) < 0.04


@pytest.mark.parametrize(("picture", "codec"), [(AV1, "av1"), (X265, "hevc")], ids=["av1", "hevc"])
def test_clips_that_start_at_keyframes_are_only_copied(tmp_path, cut, picture, codec):
    spans = [(1.2, 2.4), (3.6, 6)]
    source = make_video(tmp_path / "a.mkv", 6, picture.replace("scenecut", "open-gop=0:scenecut"))
    reel = cut(source, spans)
    assert (stream_of(reel.path)[0], reel.copied) == (codec, reel.frames)
    assert_decodes(reel.path)
    assert numbers_of(reel.path) == expected_numbers(spans)


@pytest.mark.parametrize("name", ["a.mp4", "a.flv"])
def test_ntsc_rate_stays_steady(tmp_path, cut, name):
    fps, spans = Fraction(30000, 1001), [(0.7, 3.3), (5.5, 9.25)]
    reel = cut(make_video(tmp_path / name, 10, fps=fps), spans)
    assert numbers_of(reel.path) == expected_numbers(spans, fps)
    assert np.diff([time for time, _ in frames_of(reel.path)]) == pytest.approx(float(1 / fps))
    assert worst_lag(reel.path, fps) < 0.04


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_variable_rate_keeps_each_frame_at_its_time(tmp_path, cut, name):
    kept = "select='if(lt(n,100),1,if(lte(n,175),not(mod(n,75)),lt(mod(n,5),2)))'"
    source = make_video(tmp_path / name, options=f"{X264} -vf {kept} -fps_mode vfr")
    reel = cut(source, [(2.48, 4.8), (6.6, 11)])

    shown = {round(time * 25): number_in(gray) for time, gray in frames_of(reel.path)}
    # Frame 150 is up from 6 s until 7 s, so the second clip opens on it.
    later = {58: 150} | {n - 165 + 58: n for n in range(176, 275) if n % 5 < 2}
    assert shown == {n - 62: n for n in range(62, 100)} | later
    assert reel.duration == pytest.approx(2.32 + 4.4)
    assert beeps_in(sound_of(reel.path)) == pytest.approx(
        [0.52, 1.52, 2.72, 3.72, 4.72, 5.72], abs=0.02
    )


def test_no_sound(tmp_path, cut):
    reel = cut(make_video(tmp_path / "a.mp4", sound=None), SPANS)
    assert numbers_of(reel.path) == expected_numbers(SPANS)
    with av.open(str(reel.path)) as file:
        assert not file.streams.audio


@pytest.mark.parametrize("codec", ["aac", "libopus"])
def test_sound_that_starts_late_breaks_off_and_ends_early(tmp_path, cut, codec):
    whole = make_video(tmp_path / "whole.mkv", sound=f"-c:a {codec}")
    holes = r"-bsf:a noise=drop=lt(pts*tb\,1.5)+between(pts*tb\,4.5\,6.5)+gt(pts*tb\,9.5)"
    ffmpeg("-i", whole, "-c copy", holes, tmp_path / "a.mkv")
    sound = sound_of(cut(tmp_path / "a.mkv", [(0.4, 11.6)]).path)
    assert beeps_in(sound) + 0.4 == pytest.approx([2, 3, 4, 7, 8, 9], abs=0.03)
    assert len(sound) / 48_000 == pytest.approx(11.2, abs=0.02)


@pytest.mark.parametrize("codec", ["aac", "flac"])
@pytest.mark.parametrize("pace", [0.995, 1.005])
def test_sound_whose_clock_drifts_follows_its_timestamps(tmp_path, cut, codec, pace):
    # The recorder's sound card ran fast or slow; the timestamps still tell the truth.
    drift = f"-af aresample={round(48_000 * pace)},asetrate=48000 -c:a {codec}"
    source = make_video(tmp_path / "a.mkv", 30, sound=f"{drift} -bsf:a setts=ts=TS/{pace}")
    reel = cut(source, [(0.4, 29.6)])
    assert worst_lag(reel.path) < 0.04
    assert loudest_click(sound_of(reel.path)) < 0.02


def test_tags_in_a_legacy_encoding_are_no_obstacle(tmp_path, cut):
    source = make_video(tmp_path / "a.mp4", options=f"{X264} -metadata title=PLACEHOLDER0")
    source.write_bytes(source.read_bytes().replace(b"PLACEHOLDER0", "直播录像回放".encode("gbk")))
    assert numbers_of(cut(source, SPANS).path) == expected_numbers(SPANS)


@pytest.mark.parametrize("second", ["", ":temporal-layers=2", ":signhide=1:cbqpoffs=4"])
def test_hevc_reels_are_hvc1_as_apples_players_need(tmp_path, cut, second):
    """The source is two encodes, which may differ in their SPS or only in their PPS."""
    parts = [
        make_video(tmp_path / "1.ts", 2.4, X265, sound=None),
        make_video(tmp_path / "2.ts", 4.8, X265 + second, first=60, sound=None),
    ]
    reel = cut(parts, [(0.4, 6.8)])
    again = cut(reel.path, [(0.2, 6.2)], "again.mov")
    for each, span in [(reel, (0.4, 6.8)), (again, (0.6, 6.6))]:
        assert 0 < each.copied < each.frames
        assert_decodes(each.path)
        assert numbers_of(each.path) == expected_numbers([span])
        with av.open(str(each.path)) as file:
            context = file.streams.video[0].codec_context
            assert context.codec_tag == "hvc1"
            frames = (Hevc(context.extradata).standalone(bytes(p), None) for p in file.demux())
            kinds = {Hevc.kind(unit) for frame in frames for unit in split_units(frame)}
        assert kinds.isdisjoint(Hevc.PARAMETER_SETS)
    source = [gray for part in parts for _, gray in frames_of(part)][10:170]
    errors = np.subtract([gray for _, gray in frames_of(reel.path)], source, dtype=float)
    assert np.abs(errors).mean(axis=(1, 2)).max() < 1
