import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaoneng import GaonengError
from gaoneng.timeline.example import NEG, POS, UNKNOWN, Example
from gaoneng.timeline.lag import labelled_lag
from gaoneng.timeline.spans import Span, clock, merge_spans
from gaoneng.timeline.windows import Windowing
from tests.sample import chatter, video_of

windowings = st.integers(1, 20).flatmap(
    lambda step: st.builds(Windowing, st.integers(step, 50), st.just(step))
)


@given(windowings, st.lists(st.floats(0, 200), min_size=1, max_size=40))
def test_windows_hold_exactly_their_comments(windowing, times):
    video = video_of([(time, f"c{n}") for n, time in enumerate(times)])
    starts = range(0, int(max(times)) + 1, windowing.step)
    plain = [sum(start <= t < start + windowing.length for t in times) for start in starts]
    assert windowing.sums(video.each_second()).tolist() == plain
    assert [len(words) for words in video.window_words(windowing)] == plain
    assert windowing.count(video.seconds) == len(plain)


@given(windowings, st.integers(1, 120))
def test_a_second_scores_the_mean_of_its_windows(windowing, seconds):
    starts = windowing.starts(seconds)
    scores = np.random.default_rng(0).random(len(starts))
    plain = [scores[(starts <= s) & (s < starts + windowing.length)].mean() for s in range(seconds)]
    assert windowing.spread(scores, seconds) == pytest.approx(plain)


@pytest.mark.parametrize(("length", "step"), [(0, 1), (30, 0), (30, 31), (4000, 100), (600, 1)])
def test_impossible_windows_are_refused(length, step):
    with pytest.raises(GaonengError, match="--window"):
        Windowing(length, step)


def test_a_window_is_pos_only_if_one_of_its_comments_lies_in_a_label():
    video = video_of([(5, "a"), (40, "b"), (100, "c")])
    marks = Example(video, [Span(35, 50), Span(70, 90)]).window_marks(Windowing())
    assert marks.tolist() == [NEG, POS, POS, NEG, NEG, NEG, NEG]
    assert set(Example(video).window_marks(Windowing())) == {UNKNOWN}


def test_what_was_not_reviewed_is_unknown():
    example = Example(video_of(chatter(300)), [Span(30, 60)], rejected=[Span(150, 180)])
    assert example.second_marks()[[10, 40, 100, 160]].tolist() == [UNKNOWN, POS, UNKNOWN, NEG]
    assert example.window_marks(Windowing())[[2, 6, 10]].tolist() == [POS, UNKNOWN, NEG]


def test_the_lag_is_read_from_the_labels():
    labels = [Span(start, start + 10) for start in (100, 300, 500)]
    answers = [(start + 17 + n / 5, f"c{n}", "") for start, _ in labels for n in range(50)]
    assert labelled_lag([Example(video_of(chatter(700) + answers), labels)]) == 17


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(1, 15)), max_size=8))
def test_merged_spans_cover_the_same_time_once(pairs):
    spans = [Span(start, start + length) for start, length in pairs]
    covered = [second for span in merge_spans(spans) for second in range(*span)]
    assert covered == sorted({second for span in spans for second in range(*span)})


def test_clock():
    assert [clock(0), clock(3725.9), clock(48 * 3600)] == ["00:00:00", "01:02:05", "48:00:00"]
