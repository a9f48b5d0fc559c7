"""Recordings with a broken clock or late tracks are cut to the right frames, in step."""

import os
import random

import numpy as np
import pytest

from gaoneng import api
from gaoneng.api.loading import load
from gaoneng.media import previews, scan, spot_check
from gaoneng.media.footage import Footage
from gaoneng.media.probe import probe
from tests.reel.recorder import Stream
from tests.reel.videos import (
    X264,
    X265,
    assert_decodes,
    beeps_in,
    expected_numbers,
    ffmpeg,
    make_video,
    numbers_of,
    sound_of,
    write_comments,
)
from tests.shared import DATA, needs_shared
from tests.web.test_media import played

SECONDS, GOP = 48, 1.2
IN_STEP = 0.02
KINDS = ["flv", "ts"]
SEEDS = int(os.environ.get("GAONENG_TEST_SEEDS", "4"))


@pytest.fixture(scope="module")
def intact(tmp_path_factory):
    folder = tmp_path_factory.mktemp("intact")
    whole = make_video(folder / "a.mp4", SECONDS)
    ffmpeg("-i", whole, "-c copy", folder / "a.flv", "-c copy", folder / "a.ts")
    return {kind: Stream.read(folder / f"a.{kind}") for kind in KINDS}


@pytest.fixture(params=KINDS)
def stream(request, intact):
    return intact[request.param]


@pytest.fixture
def saved(tmp_path):
    return lambda stream: stream.write(tmp_path / ("a.flv" if stream.is_flv else "a.ts"))


def assert_right(reel, spans, silent=(), unseen=()):
    """`spans` are of the intact video; so are those that are `silent`, or have no frames."""
    lost = set(expected_numbers(unseen))
    assert numbers_of(reel.path) == [n for n in expected_numbers(spans) if n not in lost]
    heard, at, due = beeps_in(sound_of(reel.path)), 0, []
    for start, end in spans:
        # Beside a cut or a silence a beep may be clipped, and TS loses sound by the half second.
        edges = [(start - 1, start + 0.03), (end - 0.1, end + 1)]
        edges += [(edge - 0.2, edge + 0.5) for silence in silent for edge in silence]
        times = [time + start - at for time in heard if at <= time < at + end - start]
        whole = [n for n in range(SECONDS) if start <= n < end]
        due += [n for n in whole if not any(a <= n <= b for a, b in [*edges, *silent])]
        for time in times:
            if round(time) in due and abs(time - round(time)) < IN_STEP:
                due.remove(round(time))
            else:
                assert any(a - IN_STEP <= time <= b + IN_STEP for a, b in edges)
        at += end - start
    assert len(heard) and not due


@needs_shared
@pytest.mark.parametrize(
    ("name", "beeps", "note"),
    [
        ("timestamps-leap.flv", 7, "its clock leaps 01:00:00 forward at 00:00:20"),
        ("sound-starts-late.ts", 4, "its sound, from 00:00:20, is missing from its header"),
    ],
)
def test_the_shared_faults(cut, name, beeps, note):
    source = DATA / "faults" / name
    reel = cut(source, [(5, 11), (25, 33)])
    assert reel.frames == 350
    loud = np.flatnonzero(np.abs(sound_of(reel.path)) > 0.03) / 48_000
    starts = loud[np.diff(loud, prepend=-1) > 0.3]
    assert starts == pytest.approx([1, 3, 5, 7, 9, 11, 13][-beeps:], abs=IN_STEP)
    assert note in probe(source).notes[0]


@pytest.mark.parametrize(
    ("at", "seconds", "note"),
    [
        (18, -18, "steps 18.0 s back at 00:00:18"),
        (20.2, -4, "steps 4.0 s back at 00:00:20"),
        (20.2, 3600, "leaps 01:00:00 forward at 00:00:20"),
        (0.01, 5000, "leaps 01:23:20 forward at 00:00:00"),
        (0.01, 6, "leaps 6.0 s forward at 00:00:00"),
    ],
)
def test_a_jump_is_closed(stream, saved, cut, at, seconds, note):
    source, spans = saved(stream.jump(at, seconds)), [(0, 1.4), (17.4, 21.4), (45.4, 48)]
    media = probe(source)
    assert (media.duration, media.frame_rate) == (pytest.approx(SECONDS), 25)
    assert note in media.notes[0] and source.name in media.notes[0]
    assert_right(cut(source, spans), spans)


@pytest.mark.parametrize(("kind", "seconds"), [("picture", 500), ("sound", -15)])
def test_one_track_jumps_alone(stream, saved, cut, kind, seconds):
    spans = [(18.4, 22.4), (44.4, 46.4)]
    assert_right(cut(saved(stream.jump(20.2, seconds, [kind])), spans), spans)


@pytest.mark.parametrize("seconds", [-20, 5])
def test_stray_timestamps_shift_nothing(stream, saved, cut, seconds):
    spans = [(19.4, 21.4), (44.4, 46.4)]
    assert_right(cut(saved(stream.jump(20.2, seconds, until=20.3)), spans), spans)


def test_footage_sent_twice_is_shown_once(stream, saved, cut):
    source, spans = saved(stream.resend(18, 22.1)), [(16.4, 23.4), (44.4, 46.4)]
    assert "from 00:00:18 is there twice" in probe(source).notes[0]
    assert_right(cut(source, spans), spans)


def test_a_short_dropout_keeps_its_time_and_a_long_one_is_closed(stream, saved, cut):
    source = saved(stream.without(6, 12).without(18, 36))
    media = probe(source)
    assert (media.duration, media.leaps) == (pytest.approx(30), ((18, 18),))
    reel = cut(source, [(4.4, 14.4), (16.4, 21.4)])
    assert_right(reel, [(4.4, 14.4), (16.4, 18), (36, 39.4)], [(6, 12), (36, 36)], [(6, 12)])


def test_a_picture_that_stalls_while_the_sound_goes_on_keeps_its_time(stream, saved, cut):
    source, spans = saved(stream.without(12, 36, ["picture"])), [(10.4, 38.4)]
    assert not probe(source).notes
    assert_right(cut(source, spans), spans, unseen=[(12, 36)])


@pytest.mark.parametrize("start", [9, 44])
def test_sound_that_starts_late(stream, saved, cut, start):
    spans = [(0, 2.4), (8.4, 11.4), (43.4, 47.4)]
    assert_right(cut(saved(stream.starting_late("sound", start)), spans), spans, [(-1, start)])


def test_a_picture_that_starts_late(stream, saved, cut):
    source, spans = saved(stream.starting_late("picture", 18)), [(18.4, 21.4)]
    # Time starts with the sound, one frame of AAC before the intact video's.
    assert probe(source).duration == pytest.approx(SECONDS, abs=0.025)
    assert numbers_of(cut(source, [(18.42, 21.42)]).path) == expected_numbers(spans)


def test_a_ts_clock_that_wraps_is_not_broken(intact, saved, cut):
    source, spans = saved(intact["ts"].jump(-1, 2**33 / 90_000 - 21)), [(17.4, 22.4)]
    assert not probe(source).notes
    assert_right(cut(source, spans), spans)


@pytest.mark.parametrize(
    ("suffix", "options", "sound"),
    [
        (".ts", X264, "-c:a aac"),
        (".ts", f"{X264} -bf 0 -s 96x54 -ar 44100", "-c:a aac"),
        (".ts", f"{X265} -mpegts_start_pid 300", "-c:a mp2"),
        (".flv", f"{X264} -s 96x54", "-c:a aac"),
    ],
)
def test_files_put_end_to_end(tmp_path, cut, suffix, options, sound):
    first = make_video(tmp_path / f"1{suffix}", 4)
    second = make_video(tmp_path / f"2{suffix}", 4, options, first=100, sound=sound)
    (source := tmp_path / f"a{suffix}").write_bytes(first.read_bytes() + second.read_bytes())
    assert probe(source).duration == pytest.approx(8)
    reel = cut(source, spans := [(1.4, 7.4)])
    assert_decodes(reel.path)
    assert_right(reel, spans, [(4, 4)])


def test_a_file_that_is_there_twice_plays_twice(stream, saved):
    source = saved(stream)
    source.write_bytes(source.read_bytes() * 2)
    assert probe(source).duration == pytest.approx(2 * SECONDS)


@pytest.mark.parametrize("name", ["b.mp4", "b.mkv"])
def test_a_leap_that_was_remuxed(intact, saved, tmp_path, cut, name):
    ffmpeg("-i", saved(intact["flv"].jump(20.4, 3600)), "-c copy", source := tmp_path / name)
    with Footage([source]) as footage:
        assert footage.duration == pytest.approx(SECONDS)
        assert not previews.playback(footage).direct
    assert_right(cut(source, spans := [(18.4, 22.4), (44.4, 46.4)]), spans)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_jumps_gaps_and_late_tracks(intact, saved, cut, seed):
    chance = random.Random(seed)
    stream = intact[KINDS[seed % 2]].jump(-1, chance.choice([3000, 80_000]))
    silent, unseen = [], []
    if chance.random() < 0.4:
        stream = stream.starting_late("sound", late := chance.uniform(0, 25))
        silent.append((-1, late))
    for start in chance.sample([6, 13.2, 20.4, 27.6, 34.8], 4):
        fault = chance.choice(["back", "back", "leap", "dropout", "silence", "resend"])
        at, end = start + chance.uniform(0, 5), round(start + GOP * chance.randint(1, 4), 1)
        if fault == "back":
            stream = stream.jump(at, -chance.choice([1, 30, 700]) * chance.uniform(0.3, 1))
        elif fault == "leap":
            stream = stream.jump(at, chance.choice([11, 3600]) * chance.uniform(1, 2))
        elif fault == "resend":
            stream = stream.resend(start, at + 0.5)
        elif fault == "silence":
            stream = stream.without(at, at + 4, ["sound"])
            silent.append((at, at + 4))
        else:
            stream = stream.without(start, end)
            silent.append((start, end))
            unseen.append((start, end))
    source = saved(stream)
    assert probe(source).duration == pytest.approx(SECONDS, abs=0.005)
    bounds = [chance.randrange(*frames) / 25 for frames in [(0, 140), (1010, 1060), (1070, 1100)]]
    spans = [(bounds[0], bounds[1]), (bounds[2], 47.4)]
    assert_right(cut(source, spans), spans, silent, unseen)


def test_a_jump_that_the_spot_check_misses_is_mended_when_a_clip_meets_it(
    stream, saved, cut, monkeypatch, caplog
):
    monkeypatch.setattr(spot_check, "FEWEST_SAMPLES", 1)  # as in a long file
    source, spans = saved(stream.jump(30.2, -0.2)), [(28.4, 32.4), (44.4, 46.4)]
    assert not probe(source).notes
    assert_right(cut(source, spans), spans)
    assert "steps 0.2 s back at 00:00:30" in caplog.text
    assert probe(source).duration == pytest.approx(SECONDS)


def test_previews_show_a_mended_recording(intact, tmp_path):
    first = (
        intact["ts"]
        .without(4.8, 99)
        .starting_late("sound", 0.6)
        .jump(2.1, 3600)
        .write(tmp_path / "1.ts")
    )
    second = make_video(tmp_path / "2.ts", 1.6, f"{X264} -mpegts_start_pid 300", first=120)
    (source := tmp_path / "a.ts").write_bytes(first.read_bytes() + second.read_bytes() * 3)
    with Footage([source]) as footage:
        numbers, beeps = played(footage, 3, tmp_path)
    assert numbers == [*range(120), *[*range(120, 160)] * 3]
    assert beeps == pytest.approx([1, 2, 3, 4, 4.8, 5.8, 6.4, 7.4, 8, 9], abs=0.04)


@pytest.mark.parametrize("chat_ran_on", [False, True])
def test_comments_keep_to_their_frames_across_a_leap(intact, saved, tmp_path, chat_ran_on):
    """After a real dropout the chat's clock is ahead by as much. After a wrong clock it is not."""
    source = saved(intact["flv"].jump(12, 40).jump(36, 3600))
    said = [(time + 40 * chat_ran_on * (time > 12), f"at {time}") for time in (5, 20, 45)]
    write_comments(tmp_path / "a.xml", sorted([*said, *[(30, "unrecorded")] * chat_ran_on]))
    api.index(source)
    for video in (load(source), load("a")):
        assert video.comments.times.tolist() == [5, 20, 45]
        assert any("lost 40 s" in note for note in video.comments.notes) == chat_ran_on


def test_a_scan_is_remembered_until_the_file_changes(stream, saved, monkeypatch):
    scans, real = [], scan._scan
    monkeypatch.setattr(scan, "_scan", lambda source: scans.append(source) or real(source))

    def measured(stream):
        source = saved(stream)
        assert probe(source) == probe(source)
        return round(probe(source).duration), len(scans)

    def until(stream, seconds):
        end = next(
            n for n, u in enumerate(stream.units) if u.kind == "picture" and u.time >= seconds
        )
        return Stream(stream.units[:end], stream.is_flv)

    assert measured(stream) == (48, 0)
    broken = stream.jump(6, -5).jump(40, 100)
    assert measured(until(broken, 12)) == (12, 1)
    assert measured(until(broken, 36)) == (36, 1)  # it has only grown
    assert measured(broken) == (48, 2)
