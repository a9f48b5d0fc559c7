from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gaoneng
from gaoneng.clips.choosing import Choice, choose_clips
from gaoneng.clips.titles import describe
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.windows import Windowing
from tests.sample import Heard, chatter, video_of

VIDEO = video_of([*chatter(1200), (1199.5, "end", "")])


def hills(*peaks):
    second = np.arange(VIDEO.seconds)
    return Curve(sum(high * np.exp(-(((second - at) / wide) ** 2)) for at, wide, high in peaks))


@given(
    st.integers(0, 999),
    st.sampled_from([None, Windowing(), Windowing(45, 10), Windowing(10, 10)]),
    st.builds(
        Choice,
        st.none() | st.integers(1, 40),
        st.floats(1, 200),
        st.none() | st.floats(1, 900),
        st.booleans(),
    )
    | st.builds(
        Choice,
        top=st.none() | st.integers(1, 40),
        length=st.floats(42, 400),
        total=st.none() | st.floats(42, 900),
        before=st.floats(0, 20),
        after=st.floats(0, 20),
    ),
    st.none() | st.floats(300, 1300),
)
def test_clips_obey_every_limit_and_never_overlap(seed, windowing, choice, duration):
    video, random = replace(VIDEO, duration=duration), np.random.default_rng(seed)
    if windowing:
        scores = random.random(windowing.count(video.seconds))
        curve = Curve.of_windows(windowing, scores, video.seconds)
    else:
        curve = Curve(random.random(video.seconds))
    clips = choose_clips(video, curve, choice)
    spans = sorted(clip.span for clip in clips)
    assert len(clips) <= choice.most
    latest = min(duration or 1200, 1200 + choice.after)
    assert all(0 <= span.start < span.end <= latest for span in spans)
    assert all(span.length <= choice.length + 1e-9 for span in spans)
    assert all(first.end <= second.start for first, second in pairwise(spans))
    assert sum(span.length for span in spans) <= (choice.total or 1200) + 1e-6
    assert [clip.score for clip in clips] == sorted((clip.score for clip in clips), reverse=True)


def test_a_clips_length_follows_its_moment():
    wide, narrow = choose_clips(VIDEO, hills((300, 35, 1), (800, 12, 1)), Choice(top=2))
    assert wide.start < 300 < wide.end
    assert narrow.start < 800 < narrow.end
    assert wide.span.length > 2 * narrow.span.length


def test_neighbouring_windows_merge():
    scores = np.zeros(80)
    scores[[10, 11, 12, 40]] = 5, 6, 5, 4
    clips = choose_clips(VIDEO, Curve.of_windows(Windowing(), scores, 1200), Choice())
    assert [clip.span for clip in clips] == [(150, 210), (600, 630)]


def test_all_gives_what_is_over_the_threshold():
    curve = replace(hills((200, 30, 1), (500, 30, 0.7), (900, 30, 0.3)), threshold=0.5)
    clips = choose_clips(VIDEO, curve, Choice(everything=True))
    assert [round((clip.start + clip.end) / 200) for clip in clips] == [2, 5]


def test_a_time_budget_is_filled():
    curve = hills(*((at, 20, 1) for at in range(100, 1200, 100)))
    clips = choose_clips(VIDEO, curve, Choice(total=300))
    assert 295 <= sum(clip.span.length for clip in clips) <= 300


@pytest.mark.parametrize("method", ["reaction", "count"])
@pytest.mark.parametrize("comments", [1, 4, 12, 40])
def test_few_comments_give_few_clips_and_a_note(method, comments):
    heard = Heard()
    found = gaoneng.find(
        video_of(chatter(900, comments / 900 + 1e-9)), method=method, progress=heard
    )
    assert len(found.clips) <= comments // 20
    assert "stood out" in heard


def described(*scenes):
    rows = [
        (100 * place + n / 4, lines[n % len(lines)], f"{place}-{n}")
        for place, lines in enumerate(scenes, 1)
        for n in range(36)
    ]
    clips = [Clip(100 * place, 100 * place + 10) for place in range(1, len(scenes) + 1)]
    return describe(video_of(chatter(900, 0.2) + rows), clips, lag=0)


def test_a_title_is_what_sets_the_clip_apart_and_never_a_bare_laugh():
    (clip,) = described(
        ["哈哈哈哈", "哈哈哈", "23333", "？？？", "假发下锅了", "哈哈哈哈哈", "他的假发"]
    )
    assert "假发" in clip.title
    assert any("假发" in keyword for keyword in clip.keywords)
    assert len(set(clip.quotes)) == 3


def test_no_two_titles_are_alike():
    first, second = described(["假发下锅了", "大鹅赢麻了"], ["假发下锅了啊", "大鹅赢麻了"])
    assert {first.title[:2], second.title[:2]} == {"假发", "大鹅"}


def test_a_clip_of_nothing_but_laughter_is_titled_by_kind_and_time():
    clips = [Clip(0, 10)]
    (clip,) = describe(video_of([(n, "哈" * (n + 2)) for n in range(9)]), clips, lag=0)
    assert clip.title == "laughter 00:00:00"


def test_the_kind_of_reaction():
    clips = described(
        ["哈哈哈", "笑死"],
        ["666", "PogChamp"],
        ["泪目", "哭了"],
        ["卧槽", "WTF"],
        ["我养你啊", "我养你"],
        ["？？？", "？"],
    )
    kinds = ["laughter", "awe", "tears", "shock", "quote", "disbelief"]
    assert [clip.reaction for clip in clips] == kinds


@pytest.mark.parametrize(
    ("noise", "line", "title"),
    [
        ("还真没有", "外卖空投了哈哈哈", "外卖空投了"),
        ("[腾讯招聘_战斗爽]", "[doge]假发下锅了", "假发下锅了"),
        ("6 syadouShrug 7", "tenmaLFG he needed a hand LUL", "he needed a hand"),
        ("让我康康", "正 式 员 工", "正式员工"),
        ("NotLikeThis", "@someone his iPhone fell in", "his iPhone fell in"),
        ("不愧是你", "他吃了香草", "他吃了香草"),
    ],
)
def test_a_title_names_the_event_however_many_say_something_else(noise, line, title):
    (clip,) = described([noise] * 11 + [line])
    assert clip.title == title


def test_a_total_shortens_all_clips_evenly_and_leaves_no_stub():
    curve = hills((200, 40, 1), (500, 40, 0.9), (900, 40, 0.8))
    lengths = [clip.span.length for clip in choose_clips(VIDEO, curve, Choice(total=165))]
    assert sum(lengths) == 165
    assert len(lengths) == 3
    assert max(lengths) - min(lengths) <= 2


def test_margins_widen_a_clip_and_neighbours_share_the_time_between():
    curve = hills((300, 12, 1), (380, 12, 0.9))
    first, second = choose_clips(VIDEO, curve, Choice(top=2))
    wide_first, wide_second = choose_clips(VIDEO, curve, Choice(top=2, before=40, after=40))
    assert (wide_first.start, wide_second.end) == (first.start - 40, second.end + 40)
    assert wide_first.end == wide_second.start == (first.end + second.start) / 2


def test_margins_that_leave_nothing_are_refused():
    with pytest.raises(gaoneng.GaonengError, match="leaves nothing of --length 20"):
        Choice(length=20, before=15, after=5)
