"""Properties of the arithmetic behind a cut."""

from fractions import Fraction
from itertools import accumulate, islice, pairwise

from hypothesis import given
from hypothesis import strategies as st

from gaoneng.media.bitstream import Keyframe
from gaoneng.media.frames import Frames
from gaoneng.media.track import Sample
from gaoneng.reel.cutter import NEARLY_TOUCHING, join_close
from gaoneng.reel.danmaku import CROSSING, schedule
from gaoneng.reel.edit import Clock
from gaoneng.reel.names import DEFAULT_NAME, chapter_name, fields_of, file_stem
from gaoneng.reel.soundtrack import MOST_DRIFT, on_grid
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.spans import Span

STEP = 0.04
RATES = st.sampled_from([Fraction(24000, 1001), Fraction(25), Fraction(30), Fraction(60000, 1001)])


@st.composite
def streams(draw):
    """Frames in decoding order: each anchor, some of them keyframes, and then its B-frames."""
    samples, shown = [Sample(0, 1, Keyframe(is_entry=True))], 1
    for _ in range(draw(st.integers(0, 25))):
        between = draw(st.permutations(range(shown, shown + draw(st.integers(0, 3)))))
        key = draw(st.sampled_from([None, None, None, Keyframe(is_entry=True), Keyframe()]))
        shown += len(between) + 1
        samples.append(Sample((shown - 1) * STEP, 1, key, damaged=draw(st.integers(0, 20)) == 20))
        samples += [Sample(number * STEP, 1) for number in between]
    return Frames(samples, STEP, drops_leading=draw(st.booleans()))


@given(streams(), st.data())
def test_pieces_show_each_frame_once_and_copy_only_what_decodes(frames, data):
    first = data.draw(st.integers(0, len(frames.times) - 1))
    wanted = range(first, data.draw(st.integers(first + 1, len(frames.times))))
    pieces = list(frames.pieces(wanted, lambda key: True))
    assert [rank for piece in pieces for rank in piece.ranks] == list(wanted)
    for piece in pieces:
        opening = frames.samples[piece.indexes[0]]
        read = [frames.ranks[index] for index in piece.indexes]
        assert opening.key
        assert read[0] <= piece.ranks[0]
        assert set(read) >= set(piece.ranks)
        if piece.copied:
            kept = [rank for rank in read if rank >= read[0]]
            assert opening.key.is_entry
            assert sorted(kept) == list(piece.ranks)
            assert not any(frames.samples[frames.indexes[rank]].damaged for rank in kept)
            # No frame would be due on screen before it is decoded.
            delay = frames.reordering(piece)
            assert all(rank - read[0] >= place - delay for place, rank in enumerate(kept))


@given(streams(), st.floats(0, 1), st.floats(0.001, 4))
def test_bounds_move_at_most_half_a_frame(frames, where, length):
    start = where * frames.times[-1]
    span = frames.on_frames(Span(start, min(start + length, frames.times[-1] + STEP)))
    assert abs(span.start - start) <= STEP / 2 + 1e-9
    assert abs(len(frames.within(span)) * STEP - span.length) < STEP


@given(RATES, st.integers(0, 10**6), st.integers(1, 300))
def test_times_rounded_to_milliseconds_become_steady_again(rate, first, count):
    clock = Clock(rate)
    times = [round(float(number / rate), 3) for number in range(first, first + count + 1)]
    ticks = clock.ticks([time - times[0] for time in times[:-1]], times[-1] - times[0])
    assert ticks == [number * clock.per_frame for number in range(count + 1)]


@given(RATES, st.lists(st.floats(0.004, 3), min_size=1, max_size=60))
def test_uneven_times_keep_their_order_and_never_drift(rate, gaps):
    clock = Clock(rate)
    *times, length = accumulate(gaps, initial=0)
    ticks = clock.ticks(times, length)
    assert all(earlier < later for earlier, later in pairwise(ticks))
    assert all(abs(k / clock.per_second - t) < 0.0012 for k, t in zip(ticks, times, strict=False))
    assert ticks[-1] % clock.per_frame == 0


@given(st.floats(-1, 1), st.lists(st.sampled_from([1, 1, 1, 0.98, 1.02, 0, 7.5]), max_size=200))
def test_copied_sound_is_never_far_from_its_time(start, gaps):
    step = 1024 / 44_100
    times = list(accumulate((gap * step for gap in gaps), initial=start))
    frames = [(time, number.to_bytes(2)) for number, time in enumerate(times)]
    placed = list(islice(on_grid(frames, step, b""), 1600))
    heard = [(slot, int.from_bytes(data)) for slot, data in enumerate(placed) if data]
    assert all(abs(times[number] - slot * step) <= MOST_DRIFT for slot, number in heard)
    if set(gaps) == {1}:
        assert len(heard) >= sum(time >= 0 for time in times)


@given(st.lists(st.tuples(st.integers(0, 300), st.integers(1, 40)), min_size=1, max_size=12))
def test_joined_clips_cover_the_same_and_keep_the_best_first(spans):
    clips = [Clip(start, start + length, -rank) for rank, (start, length) in enumerate(spans)]
    joined = join_close(clips)
    for clip in clips:
        assert any(
            j.start <= clip.start and clip.end <= j.end and j.score >= clip.score for j in joined
        )
    assert [j.score for j in joined] == sorted((j.score for j in joined), reverse=True)
    assert all(
        b.start - a.end > NEARLY_TOUCHING for a, b in pairwise(sorted(j.span for j in joined))
    )


@given(st.lists(st.tuples(st.floats(0, 2), st.integers(5, 900)), min_size=1, max_size=30))
def test_flying_comments_never_touch(arrivals):
    times = accumulate(gap for gap, _ in arrivals)
    comments = [(row, time, arrivals[row][1]) for row, time in enumerate(times)]
    flights = schedule(comments, screen=640, lanes=range(3), gap=1)
    assert len(flights) >= min(3, len(comments))
    for tenth in range(int(10 * (comments[-1][1] + CROSSING))):
        flying = [f for f in flights if f.time <= tenth / 10 <= f.time + CROSSING]
        boxes = sorted((f.lane, f.left(tenth / 10, 640), f.width) for f in flying)
        assert all(a[0] < b[0] or a[1] + a[2] <= b[1] for a, b in pairwise(boxes))


@given(st.text(st.characters(), max_size=400) | st.text("./\\:\0\n 啊", max_size=400))
def test_any_title_makes_a_plain_name(title):
    clip = Clip(5352.7, 5360, title=title)
    name = file_stem(DEFAULT_NAME, fields_of(clip, 1), 10)
    assert name.startswith("01_012912")
    assert name.isprintable()
    assert not set(name) & set('<>:"/\\|?*')
    assert len(name.encode()) < 255
    assert 0 < len(chapter_name(clip).encode()) <= 255
