"""Cuts are right to the frame, sound stays with the picture, and browsers play the result."""

import base64
import random
import sys
from pathlib import Path

import av
import numpy as np
import pytest

from gaoneng import api
from gaoneng.media.footage import Footage
from gaoneng.media.nal import H264, split_units
from gaoneng.reel.cutter import cut_reels
from gaoneng.reel.destination import Destination
from gaoneng.timeline.clip import Clip
from tests.reel.videos import (
    BITS,
    RATE,
    X264,
    assert_decodes,
    beeps_in,
    chapters_of,
    expected_numbers,
    ffmpeg,
    frames_of,
    loudest_click,
    make_video,
    numbers_of,
    sound_of,
    ssim,
)
from tests.shared import DATA, needs_shared

CLICK = 0.02  # of full scale
chance = random.Random(5)
# Bounds fall anywhere, even within a beep.
FIFTY_JOINS = [
    (start := 2.5 * n + chance.uniform(0, 0.6), start + chance.uniform(0.3, 1.8)) for n in range(51)
]

WATCH = """async ([data, bits, seeks]) => {
    const blob = await (await fetch(`data:video/mp4;base64,${data}`)).blob();
    const video = document.body.appendChild(document.createElement("video"));
    const canvas = new OffscreenCanvas(bits * 10, 60).getContext("2d", {willReadFrequently: true});
    const until = (start) => new Promise((done, fail) => {
        video.onerror = () => fail(Error(video.error.message));
        setTimeout(() => fail(Error(`stuck at ${video.currentTime} s in ${start}`)), 200000);
        start(done);
    });
    const look = () => {
        const frame = new VideoFrame(video);
        canvas.drawImage(frame, 0, 0, bits * 10, 60);
        let number = 0;
        for (let bit = 0; bit < bits; bit++)
            number |= (canvas.getImageData(bit * 10 + 5, 10, 1, 1).data[0] > 128) << bit;
        const seen = [frame.timestamp / 1e6, number];
        frame.close();
        return seen;
    };
    video.src = URL.createObjectURL(blob);
    await until((done) => video.oncanplay = done);
    const sought = [], played = [];
    for (const time of seeks) {
        video.currentTime = time;
        await until((done) => video.onseeked = done);
        // The frame may be put up a moment after the seek ends.
        sought.push(await until(function poll(done) {
            let seen = null;
            try { seen = look(); } catch {}
            if (seen && Math.abs(seen[0] - time) < 0.04) done(seen[1]);
            else setTimeout(poll, 10, done);
        }));
    }
    video.currentTime = 0;
    video.playbackRate = 8;
    const watch = () => { played.push(look()); video.requestVideoFrameCallback(watch); };
    video.requestVideoFrameCallback(watch);
    await video.play();
    await until((done) => video.onended = done);
    const context = new OfflineAudioContext(1, 1, 48000);
    const sound = (await context.decodeAudioData(await blob.arrayBuffer())).getChannelData(0);
    const heard = new Uint8Array(sound.buffer).toBase64();
    return {duration: video.duration, sought, played, heard};
}"""


@pytest.fixture(scope="module")
def joined(video, tmp_path_factory):
    clips = [Clip(*span, title=f"第{n}段") for n, span in enumerate(FIFTY_JOINS)]
    (reel,) = api.cut(video, output=tmp_path_factory.mktemp("joined") / "reel.mp4", clips=clips)
    return reel


def beeps_due(reel):
    """When the beeps that start well inside a clip should be heard."""
    return [
        at + second - clip.start
        for _, clip, at in reel.clips
        for second in range(int(clip.start), int(clip.end) + 1)
        if clip.start <= second <= clip.end - 0.06
    ]


def assert_in_step(sound, reel):
    heard, due = beeps_in(sound), beeps_due(reel)
    assert due[-1] > reel.duration - 3
    assert max(np.abs(heard - time).min() for time in due) < 0.025
    assert len(sound) / RATE == pytest.approx(reel.duration, abs=0.025)


def test_every_frame_is_right_after_fifty_joins(joined):
    assert 0 < joined.copied < joined.frames
    assert_decodes(joined.path)
    assert numbers_of(joined.path) == expected_numbers(FIFTY_JOINS)
    assert chapters_of(joined.path) == [(at, clip.title) for _, clip, at in joined.clips]


def test_copied_sound_stays_in_step_without_clicks(joined):
    sound = sound_of(joined.path)
    assert_in_step(sound, joined)
    assert loudest_click(sound) < CLICK


def test_encoded_sound_stays_in_step_without_clicks(video, tmp_path, cut):
    ffmpeg("-i", video, "-c:v copy -c:a flac -ar 32000", tmp_path / "a.mkv")
    reel = cut(tmp_path / "a.mkv", FIFTY_JOINS)
    assert_in_step(sound_of(reel.path), reel)
    assert loudest_click(sound_of(reel.path)) < CLICK


def test_a_plain_splice_would_be_heard_as_a_click(video):
    sound = sound_of(video)
    spliced = np.concatenate([sound[round(a * RATE) : round(b * RATE)] for a, b in FIFTY_JOINS])
    assert loudest_click(spliced) > 5 * CLICK


def test_sound_runs_on_through_clips_that_touch(video, cut):
    sound = sound_of(cut(video, [(1.2, 1.52), (1.52, 2.6), (2.6, 3.8)]).path)
    cycles = np.abs(sound[RATE // 10 :][: 2 * RATE]).reshape(-1, 240)
    assert cycles.max(axis=1).min() > 0.25


def watched(page, reel, numbers):
    """Seek to either side of joins in Chromium, play it all, and give the sound that it decodes."""
    starts = [round(at * 25) for _, _, at in reel.clips[1:]]
    places = [place for start in starts[::-3] for place in (start + 2, start - 1, start + 20)]
    places = [place for place in places if place < len(numbers)]
    data = base64.b64encode(reel.path.read_bytes()).decode()
    seen = page.evaluate(WATCH, [data, BITS, [(place + 0.5) / 25 for place in places]])
    assert seen["duration"] == pytest.approx(reel.duration, abs=0.025)
    assert seen["sought"] == [numbers[place] for place in places]
    assert seen["played"]
    assert all(number == numbers[round(time * 25)] for time, number in seen["played"])
    return np.frombuffer(base64.b64decode(seen["heard"]), "<f4")


def test_chromium_plays_and_seeks(page, joined):
    sound = watched(page, joined, expected_numbers(FIFTY_JOINS))
    assert_in_step(sound, joined)
    assert loudest_click(sound) < CLICK


@pytest.mark.parametrize(
    ("name", "picture"),
    [
        ("a.ts", f"{X264} -profile:v main"),
        ("a.mkv", "-c:v libvpx-vp9 -g 30 -deadline realtime"),
        ("a.mkv", "-c:v libsvtav1 -g 30 -preset 12"),
    ],
    ids=["h264", "vp9", "av1"],
)
def test_chromium_plays_each_codec_that_is_copied(page, tmp_path, cut, name, picture):
    spans = [(1.2, 2.8), (3.6, 5.52)] if "av1" in picture else [(0.68, 2.8), (3.28, 5.52)]
    reel = cut(make_video(tmp_path / name, 6, picture), spans)
    assert reel.copied
    assert_in_step(watched(page, reel, expected_numbers(spans)), reel)


def test_the_header_alone_is_enough_to_decode_with(joined, tmp_path):
    """Some players read parameter sets only there."""
    with av.open(str(joined.path)) as file:
        header = file.streams.video[0].codec_context.extradata
        decoder = av.CodecContext.create("h264", "r")
        decoder.extradata, bitstream, frames = header, H264(header), []
        for packet in file.demux(video=0):
            units = split_units(bitstream.standalone(bytes(packet), None))
            slices = [len(u).to_bytes(4) + u for u in units if H264.kind(u) <= H264.IDR]
            frames += decoder.decode(av.Packet(b"".join(slices)) if slices else None)
    for frame, (_, gray) in zip(frames, frames_of(joined.path), strict=True):
        assert np.array_equal(frame.to_ndarray(format="gray"), gray)


def test_copied_frames_are_the_very_same(video, cut):
    reel = cut(video, [(0.8, 7.04)])
    pairs = zip(frames_of(reel.path), frames_of(video)[20:], strict=False)
    same = [np.array_equal(ours, theirs) for (_, ours), (_, theirs) in pairs]
    assert sum(same) == reel.copied >= reel.frames - 10 - 3


def test_loose_bounds_move_to_where_nothing_needs_encoding(video, tmp_path):
    clips = [Clip(start := 9 * n + chance.uniform(0, 2), start + 4) for n in range(12)]
    with Footage([video]) as footage:
        (reel,) = cut_reels(footage, clips, Destination(tmp_path / "reel.mp4"), exact=False)
    real = [clip.span for _, clip, _ in reel.clips]
    assert reel.copied == reel.frames
    assert np.abs(np.subtract(real, [clip.span for clip in clips])).max() <= 2
    assert numbers_of(reel.path) == expected_numbers(real)
    assert_decodes(reel.path)
    assert_in_step(sound_of(reel.path), reel)


def test_loose_bounds_stay_when_no_keyframe_is_near(tmp_path):
    with Footage([make_video(tmp_path / "a.mp4", 12, f"{X264} -g 150")]) as footage:
        clips = [Clip(3, 11)]
        (reel,) = cut_reels(footage, clips, Destination(tmp_path / "reel.mp4"), exact=False)
    assert reel.clips[0].clip.start == 3
    assert numbers_of(reel.path) == expected_numbers([reel.clips[0].clip.span])


@pytest.mark.skipif(sys.platform != "linux", reason="counts reads through /proc")
@pytest.mark.parametrize("suffix", [".flv", ".ts", ".mkv", ".mp4"])
def test_little_of_a_long_video_is_read(tmp_path, cut, suffix):
    def bytes_read():
        return int(Path("/proc/self/io").read_text().split()[1])

    unit = make_video(tmp_path / "unit.mp4", 4.8, f"{X264} -crf 1 -vf noise=alls=20:allf=t")
    ffmpeg("-stream_loop 79 -i", unit, "-c copy", source := tmp_path / f"long{suffix}")
    before = bytes_read()
    reel = cut(source, [(300.5, 302.5)])
    assert bytes_read() - before < source.stat().st_size / 4
    assert reel.duration == pytest.approx(2, abs=0.05)
    source.unlink()


@needs_shared
@pytest.mark.parametrize(("name", "fps"), [("sintel_clip.mp4", 25), ("sintel_trailer.mp4", 24)])
def test_edges_of_a_real_film_look_the_same(cut, name, fps):
    source, spans = DATA / "video" / name, [(2, 7), (11, 16), (19, 25)]
    reel = cut(source, spans)
    assert 0 < reel.copied < reel.frames
    assert_decodes(reel.path)
    assert min(ssim(reel.path, source, spans, fps)) >= 0.98
