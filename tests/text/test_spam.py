import numpy as np
import pytest

import gaoneng
from gaoneng.comments import Comments, read_comments
from gaoneng.text.senders import LARGEST_DICT, numbered
from gaoneng.timeline.video import Video
from tests.sample import chatter, rows_of, video_of
from tests.shared import DATA, needs_shared

QUIET = chatter(3600, 0.5)


def crowd(texts, times, tag="fan"):
    return [(t, texts[n % len(texts)], f"{tag}{n}") for n, t in enumerate(times.tolist())]


def evenly(copies, start, seconds):
    return np.random.default_rng(start).uniform(start, start + seconds, copies)


def swelling(copies, start, scale=5):
    return start + np.random.default_rng(start).gamma(3, scale, copies)


def reasons(rows):
    return [(d.reason, d.comments) for d in video_of(QUIET + rows).audience.discounts]


@pytest.mark.parametrize(
    "slogan", ["关注主播，抽一台手机！", "冲冲冲", "1", "老板大气", "!enter me", "太强了", "666"]
)
@pytest.mark.parametrize(("copies", "seconds"), [(120, 60), (400, 90), (8000, 600)])
def test_a_lottery_is_discounted_whatever_its_words(slogan, copies, seconds):
    video = video_of(QUIET + crowd([slogan], evenly(copies, 1000, seconds)))
    assert slogan not in video.audience.texts
    assert len(video.audience.texts) == len(QUIET)
    (discount,) = video.audience.discounts
    assert (discount.start, discount.end) == pytest.approx((1000, 1000 + seconds), abs=3)


@pytest.mark.parametrize("slogan", ["主播太厉害了我要中奖", "666", "哈哈哈哈"])
def test_a_long_lottery_is_discounted_even_in_a_reactions_words(slogan):
    assert reasons(crowd([slogan], evenly(900, 1000, 180))) == [("lottery", 900)]


@pytest.mark.parametrize("seconds", [60, 120, 300])
def test_a_lottery_that_most_enter_at_once_is_discounted(seconds):
    times = 1000 + np.random.default_rng(1).exponential(seconds / 2, 3000)
    times = times[times < 1000 + seconds]
    assert reasons(crowd(["关注主播抽红包"], times)) == [("lottery", len(times))]


@pytest.mark.parametrize(
    "times",
    [
        np.random.default_rng(0).exponential(30, 800),
        np.random.default_rng(0).triangular(0, 30, 120, 800),
        np.random.default_rng(0).triangular(-60, 90, 90, 800).clip(0),
        np.random.default_rng(0).beta(0.5, 0.5, 800) * 120,
    ],
    ids=["tailing off", "building", "rising to a deadline", "a rush at both ends"],
)
def test_hundreds_of_one_exact_sentence_for_minutes_are_a_lottery_of_any_shape(times):
    ((reason, comments),) = reasons(crowd(["关注主播抽大奖"], 1000 + times))
    assert (reason, comments > 790) == ("lottery", True)


@pytest.mark.parametrize("cheer", ["哈哈哈哈", "？？？", "233", "awsl", "❤️", "F"])
def test_a_cheer_that_dies_away_is_kept_though_all_type_it_alike(cheer):
    times = np.random.default_rng(0).exponential(40, 400)
    assert reasons(crowd([cheer], 1000 + times[times < 60])) == []


def test_a_flooder_who_outposts_everyone_is_no_placeholder():
    times = [*np.linspace(0, 3599, 1800), *np.linspace(1000, 1060, 400)]
    assert "flood" in dict(reasons([(t, f"加群领福利{n}", "pest") for n, t in enumerate(times)]))


@pytest.mark.parametrize(
    "notice", ["用户{} 关注了直播间", "用户{} 进入直播间", "user{} just followed"]
)
def test_a_rush_of_notices_is_discounted(notice):
    rows = crowd([notice.format(n) for n in range(200)], evenly(200, 1000, 40))
    assert reasons(rows) == [("notices", 200)]


@pytest.mark.parametrize(
    ("start", "words"), [(400, ["主播好", "晚上好"]), (3540, ["bye chat", "完结撒花"])]
)
def test_hellos_and_goodbyes_anywhere_are_no_clip(start, words):
    rows = crowd([f"{word}{'!' * n}" for word in words for n in range(9)], swelling(400, start))
    clips = gaoneng.find(video_of(QUIET + rows)).clips
    assert not [clip for clip in clips if clip.start < start + 30 and clip.end > start]


def test_two_lotteries_at_once_with_alike_slogans_are_both_discounted():
    slogans = ["关注主播抽红包", "关注主播抽手机"]
    assert reasons(crowd(slogans, evenly(800, 1000, 90))) == [("lottery", 800)]


def test_a_lottery_that_fills_most_of_a_short_video_is_discounted():
    video = video_of(chatter(300, 1) + crowd(["点点关注不迷路"], evenly(900, 20, 260)))
    assert len(video.audience.texts) == 300


@pytest.mark.parametrize(
    "rows",
    [
        crowd(
            ["我养你啊", "我养你啊", "我养你啊！", "我养你", "小美我养你啊"],
            swelling(400, 1000, 12),
        ),
        crowd(["我养你啊"], swelling(400, 1000, 10)),
        crowd(["channelHype"], swelling(400, 1000)),
        crowd(["PogChamp"], evenly(400, 1000, 60)),
        crowd(["channelHype channelHype"], evenly(400, 1000, 60)),
        crowd(["草"], 1000 + np.random.default_rng(0).exponential(12, 400)),
    ],
    ids=[
        "quote",
        "exact quote",
        "own emote",
        "level emote",
        "level own emote",
        "sudden laugh",
    ],
)
def test_a_crowd_that_quotes_or_spams_an_emote_is_a_reaction(rows):
    assert reasons(rows) == []
    best = gaoneng.find(video_of(QUIET + rows)).clips[0]
    assert 960 < best.start < 1040


def test_one_sender_flooding_is_discounted_whatever_they_say():
    flood = [(1000 + n / 5, f"哈哈哈 看我主页{n}", "pest") for n in range(200)]
    assert reasons(flood) == [("flood", 200)]


def test_what_people_typed_stays_searchable_and_notices_do_not():
    flood = [(1000 + n / 5, "看我主页", "pest") for n in range(200)]
    audience = video_of([*QUIET, *flood, (5, "a_1 subscribed at Tier 1.", "a_1")]).audience
    assert len(audience.searchable.times) == len(QUIET) + 200
    assert audience.searchable.folded.count("看我主页") == 200
    assert audience.searchable.counted.sum() == len(audience.times) == len(QUIET)


def test_a_flood_is_discounted_in_a_file_without_senders():
    rows = [(t, text) for t, text, _ in QUIET] + [(1000 + n / 8, "加群") for n in range(200)]
    assert [d.reason for d in video_of(rows).audience.discounts] == ["flood"]


def test_one_placeholder_sender_on_every_comment_is_no_flood():
    rows = [(time, text, "anonymous") for time, text, _ in chatter(600, 3)]
    assert len(video_of(rows).audience.texts) == len(rows)


def test_notices_and_marked_bots_are_discounted():
    texts = ["hello", "a_1 subscribed at Tier 1.", "b gifted a Tier 1 sub to c!", "!uptime", "ad"]
    comments = Comments.of(range(5), texts, automatic=[0, 0, 0, 0, 1])
    assert Video("video", comments).audience.texts == ["hello"]


@pytest.mark.parametrize(
    "words", [["晚上好", "来了"], ["喵呜", "哈哈哈哈来啦", "卧槽终于等到", "666"]]
)
def test_a_crowd_at_the_start_is_never_a_clip(words):
    found = gaoneng.find(video_of(QUIET + crowd(words, swelling(900, 0, 20))), top=30)
    assert min(clip.start for clip in found.clips) > 100
    assert found.discounts[0].reason == "greetings"


@needs_shared
@pytest.mark.parametrize("path", ["recorder-xml/bililiverecorder-5h.xml", "ass/danmaku2ass-5h.ass"])
def test_false_peaks_added_to_a_real_stream_change_next_to_nothing(path):
    real = read_comments(DATA / "formats" / path)
    spans = [(2000, 120), (9000, 60), (11000, 300), (16000, 40), (0, 240)]
    added = [
        *crowd(["关注主播，参与天选之人抽奖"], evenly(1500, *spans[0]), "a"),
        *crowd(["冲冲冲"], evenly(400, *spans[1]), "b"),
        *crowd(["老板大气！点点红包抽礼物！"], evenly(8000, *spans[2]), "c"),
        *((16000 + n / 10, "卧槽哈哈哈哈快来看", "pest") for n in range(400)),
        *crowd(["来啦", "晚好", "泛式泛式", "好耶开播了", "草 终于"], evenly(1500, *spans[4]), "d"),
    ]
    if not any(real.senders):
        added = [(time, text, "") for time, text, _ in added]
    before = gaoneng.find(Video("clean", real)).clips
    after = gaoneng.find(video_of(rows_of(real) + added)).clips
    assert not [
        c for c in after for start, long in spans if c.start < start + long and c.end > start
    ]
    assert same_clips(before, after) >= 9


def same_clips(some, others):
    return sum(any(a.start < b.end and b.start < a.end for b in others) for a in some)


@needs_shared
def test_the_xml_and_the_ass_of_one_stream_give_the_same_clips():
    xml = gaoneng.find(DATA / "formats/recorder-xml/bililiverecorder-5h.xml").clips
    assert same_clips(xml, gaoneng.find(DATA / "formats/ass/danmaku2ass-5h.ass").clips) >= 8


@needs_shared
@pytest.mark.parametrize(
    "path", ["csv/gbk-pandas.csv", "csv/no-header.csv", "ass/danmaku2ass-5h.ass"]
)
def test_real_crowds_that_type_one_thing_are_kept(path):
    assert Video("real", read_comments(DATA / "formats" / path)).audience.discounts == []


@needs_shared
def test_a_real_chant_is_searchable_and_no_clip():
    found = gaoneng.find(DATA / "formats/bilibili-xml/745913430.xml")
    assert found.video.audience.discounts == []
    assert min(clip.start for clip in found.clips) > 240
    assert "chant" in [discount.reason for discount in found.discounts]


@pytest.mark.parametrize("more", [0, LARGEST_DICT])
def test_texts_with_the_same_bytes_in_memory_are_told_apart(more):
    assert numbered(["ab", "扡", "", "扡", "ab"] + [""] * more)[:5].tolist() == [0, 1, 2, 1, 0]
