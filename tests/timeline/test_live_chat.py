"""What `find` must pass over in live chat, what it must keep, and where its clips end."""

import numpy as np
import pytest

import gaoneng
from gaoneng.comments import Comments, read_comments
from gaoneng.timeline.video import Video
from tests.sample import chatter, rows_of, video_of
from tests.shared import DATA, needs_shared

QUIET = chatter(2400, 0.5)
LAUGHS = ["哈哈哈哈", "草", "？？？", "2333", "笑死"]
FIVE_HOURS = DATA / "formats/recorder-xml/bililiverecorder-5h.xml"


def burst(lines, start, copies=90, scale=5):
    times = start + np.random.default_rng(start).gamma(3, scale, copies)
    return [(t, lines[n % len(lines)], f"{start}-{n}") for n, t in enumerate(times.tolist())]


def find(rows, **options):
    return gaoneng.find(video_of(QUIET + rows), kind="live", **options)


def touching(clips, start, end):
    return [clip for clip in clips if clip.start < end and clip.end > start]


def reasons(found):
    return {discount.reason for discount in found.discounts}


@pytest.mark.parametrize("password", ["今晚吃火锅", "pick me", "我养你"])
def test_a_password_is_told_by_entrants_who_repeat_it(password):
    spellings = [password] * 5 + [password * 2, password + "！"]
    entries = [
        (t, text, f"fan{n % 90}") for n, (t, text, _) in enumerate(burst(spellings, 900, 400, 11))
    ]
    found = find(entries + burst(LAUGHS, 1800))
    assert not touching(found.clips, 890, 1000)
    assert touching(found.clips[:1], 1800, 1810)
    assert "lottery" in reasons(found)
    # The same crowd, each of whom says it once, is quoting.
    assert touching(find(burst(spellings, 900, 400, 11)).clips[:1], 900, 930)


@pytest.mark.parametrize("text", ["感谢老板的节奏风暴", "6666666", "冲冲冲"])
def test_a_gift_storm_is_no_clip(text):
    times = np.random.default_rng(0).uniform(900, 908, 100).tolist()
    assert not touching(find([(t, text, str(t)) for t in times]).clips, 890, 908)


def test_a_moment_just_before_a_button_lottery_is_kept():
    times = np.random.default_rng(0).uniform(960, 1080, 600).tolist()
    rows = [(t, "来拥抱勇气和爱呀", str(t)) for t in times]
    found = find(rows + burst(["假发下锅了", "他的假发", "锅里是假发吗"], 880))
    assert touching(found.clips[:1], 870, 890)


@pytest.mark.parametrize(
    ("reason", "lines"),
    [
        ("vote", ["1", "2", "111", "0", "222"]),
        ("thanks", ["谢谢老板", "xxlb", "老板大气", "感谢夫人"]),
        ("raid", ["croc raid", "welcome raiders", "LUL", "RAID HYPE"]),
        ("chant", ["乾杯", "哔哩哔哩干杯~", "干杯！"]),
        ("credits", ["原唱不是他", "作者明明是别人", "这是翻唱", "画师才是重点"]),
        ("goodbyes", ["88888", "晚安", "拜拜", "8888888"]),
        ("outage", ["？？？", "卡了", "断网了", "好了好了", "有了"]),
    ],
)
def test_a_distracted_crowd_is_named_and_is_no_clip(reason, lines):
    found = find(burst(lines, 900))
    assert not touching(found.clips, 895, 925)
    assert reason in reasons(found)


def test_88888_is_applause_in_mid_stream_and_goodbye_at_the_end():
    lines = ["88888", "8888888", "888", "好听"]
    found = find(burst(lines, 900) + burst(lines, 2350))
    assert touching(found.clips[:1], 895, 910)
    assert not touching(found.clips, 2330, 2400)


def test_o7_is_a_salute_and_no_goodbye():
    best = find(burst(["o7", "F", "o7 o7", "he needed a hand"], 900)).clips[0]
    assert (best.start < 900 < best.end, best.reaction) == (True, "tears")


def test_a_recording_that_starts_in_mid_stream_keeps_its_first_moment():
    found = find(burst(LAUGHS, 15))
    assert found.clips[0].start < 20
    assert "greetings" not in reasons(found)


def test_silence_before_or_after_the_audience_changes_no_clip():
    rows = QUIET + burst(LAUGHS, 600) + burst(LAUGHS, 1500, 50)

    def spans(rows, shift=0):
        clips = gaoneng.find(video_of(rows), kind="live").clips
        return [time - shift for clip in clips[:2] for time in clip.span]

    assert spans([*rows, (30_000, "有人吗", "stray")]) == pytest.approx(spans(rows), abs=1)
    late = [(time + 7200, text, who) for time, text, who in rows]
    assert spans(late, 7200) == pytest.approx(spans(rows), abs=2)


def test_an_id_that_a_site_gives_to_all_anonymous_viewers_is_no_flood():
    rows = QUIET + burst(LAUGHS, 1500)
    found = gaoneng.find(video_of([(t, x, "111111" if t > 600 else who) for t, x, who in rows]))
    assert "flood" not in reasons(found)
    assert touching(found.clips[:1], 1495, 1510)


def test_a_sentence_is_no_notice_and_typed_subtitles_are_no_flood():
    lines = [(900 + 2 * n, text, "fan") for n, (_, text, _) in enumerate(chatter(60, seed=1))]
    rows = [*QUIET, *lines, (5, "he just followed her into the cave", "a")]
    assert len(video_of(rows).audience.texts) == len(rows)


def story(*topics):
    """A burst each 80 s, the last of them the largest."""
    return [
        row
        for n, topic in enumerate(topics)
        for row in burst([*LAUGHS, topic, f"这{topic}啊"], 900 + 80 * n, 70 + 25 * n)
    ]


def test_bursts_on_one_topic_are_one_clip_and_others_are_not():
    (whole,) = touching(find(story(*["外卖小哥"] * 3)).clips, 880, 1090)
    assert whole.start < 900 < 1075 < whole.end
    assert len(touching(find(story("外卖小哥", "洗衣机", "铜锣烧")).clips, 880, 1090)) == 3


def test_a_story_that_must_be_cut_keeps_its_payoff_and_takes_one_place():
    (part,) = touching(find(story(*["外卖小哥"] * 3), length=70).clips, 880, 1090)
    assert part.span.length <= 70
    assert part.start < 1045 < 1072 < part.end


@needs_shared
def test_real_password_lotteries_are_no_clips_whatever_the_password():
    real = rows_of(read_comments(DATA / "live/password-lotteries.xml"))
    found = gaoneng.find(
        video_of([(t, x.replace("然然超可爱", "太强了"), who) for t, x, who in real])
    )
    assert len(found.clips) >= 8
    for minute in (23, 34, 49, 72, 107):
        assert not touching(found.clips, 60 * minute - 60, 60 * minute + 200)


@needs_shared
def test_the_takeaway_story_is_one_clip():
    clips = gaoneng.find(FIVE_HOURS, length=420, top=20).clips
    (whole,) = touching(clips, 17508, 17880)
    assert whole.span == pytest.approx((17508, 17880), abs=20)
    assert (whole is clips[0], "外卖" in whole.title) == (True, True)


@needs_shared
def test_a_real_recording_from_mid_stream_keeps_its_first_moment():
    real = read_comments(FIVE_HOURS)
    rest = Comments.of(real.times - 13860, real.texts, real.senders)
    assert touching(gaoneng.find(Video("rest", rest)).clips[:3], 30, 90)


@needs_shared
def test_real_raids_are_no_clips_and_a_death_scene_is():
    clips = gaoneng.find(DATA / "formats/twitchdownloader-json/2669935805.json").clips
    assert touching(clips, 7895, 7896)
    assert not touching(clips, 20900, 20960) + touching(clips, 26720, 26790)
