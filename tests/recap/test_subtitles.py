from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaoneng.errors import GaonengError
from gaoneng.recap.reading import read_story
from gaoneng.recap.subtitles import LONGEST_SCENE, SCENE_PAUSE, scenes_of
from gaoneng.speech.subtitles import parse_subtitles
from tests.recap.stories import CHINESE, HEIST, Told, ass, cues_of, saved, srt, story_of, vtt

CUES = cues_of(HEIST)


def texts(story):
    return [[line.text for line in scene.lines] for scene in story.scenes]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(srt(CUES), id="srt"),
        pytest.param(vtt(CUES), id="vtt"),
        pytest.param(ass(CUES), id="ass"),
        pytest.param(vtt(CUES).replace("\n00:", "\n").replace("> 00:", "> "), id="no-hours"),
        pytest.param(srt(CUES[::-1]), id="out-of-order"),
        pytest.param(srt(CUES).replace("\n\n", "\n"), id="no-blank-lines"),
        pytest.param(srt(CUES).replace("\n", "\n\n"), id="double-spaced"),
        pytest.param(srt(CUES).replace("\n", " \r\n"), id="trailing-spaces"),
        pytest.param(srt(CUES).rstrip(), id="no-last-newline"),
        pytest.param(srt((a, b, f"{{\\an8}}<i>{t}</i>") for a, b, t in CUES), id="tags"),
        pytest.param(srt((a, b, t.replace(" the ", "\nthe ")) for a, b, t in CUES), id="wrapped"),
        pytest.param(srt((a, b, f"[door slams]\n- {t}") for a, b, t in CUES), id="sounds"),
        pytest.param(
            srt([(1, 3, "Subtitles by someone"), *CUES, (500, 503, "♪ la ♪")]), id="credit"
        ),
        pytest.param(ass([*CUES, (50, 52, r"{\p1}m 0 0 l 9 9")]), id="drawing"),
        pytest.param(ass(CUES + CUES), id="layered"),
    ],
)
def test_scenes_part_at_pauses_and_keep_their_times(tmp_path, text):
    story = story_of(tmp_path, text)
    assert texts(story) == list(HEIST.values())
    assert [scene.span for scene in story.scenes] == [(start, start + 5.5) for start in HEIST]


def test_a_sentence_is_joined_across_cues(tmp_path):
    story = story_of(tmp_path, srt([(1, 2, "We leave..."), (2, 4, "...at dawn."), (4, 5, "Why?")]))
    assert [(n.text, n.span) for n in story.lines] == [
        ("We leave at dawn.", (1, 4)),
        ("Why?", (4, 5)),
    ]


def test_rolling_captions_are_read_once(tmp_path):
    cues = [(0, 2, " \nwe leave"), (2, 4, "we leave\nat dawn"), (4, 6, "at dawn\nby boat")]
    assert texts(story_of(tmp_path, vtt(cues))) == [["we leave at dawn by boat"]]


def test_named_speakers_are_kept(tmp_path):
    story = story_of(tmp_path, vtt([(1, 2, "<v Nora>Run.</v>"), (3, 4, "FELIX: Where?")]))
    assert [(n.speaker, n.text) for n in story.lines] == [("Nora", "Run."), ("Felix", "Where?")]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_chinese_with_a_translation_under_it_is_chinese(tmp_path, encoding):
    cues = [(a, b, f"{text}\nThis is what it is in English.") for a, b, text in cues_of(CHINESE)]
    story = story_of(tmp_path, srt(cues), encoding=encoding)
    assert (story.language, texts(story)) == ("Chinese", list(CHINESE.values()))


def test_damaged_cues_are_counted_and_the_rest_read(tmp_path):
    text = srt([*CUES, (600, 590, "Backwards.")]) + "12\n00:1x:00,000 --> 00:11:02,000\nLost.\n"
    told = Told()
    assert texts(read_story(saved(tmp_path, text), None, told)) == list(HEIST.values())
    assert told.notes == ["story.txt: cues skipped for damaged or impossible times: 2"]


def test_danmaku_drawn_as_subtitles_is_refused(tmp_path):
    with pytest.raises(GaonengError, match="--comments"):
        story_of(tmp_path, ass((a, b, r"{\move(9,0,0,0)}" + t) for a, b, t in CUES))


@given(st.lists(st.tuples(st.integers(0, 900), st.integers(1, 900)), min_size=1, max_size=80))
def test_no_line_is_lost_and_no_scene_is_long_or_holds_a_long_pause(hundredths):
    cues, now = [], 0
    for number, (pause, length) in enumerate(hundredths):
        cues.append(((now + pause) / 100, (now := now + pause + length) / 100, f"Line {number}."))
    for write in (srt, vtt, ass):
        rows, damaged = parse_subtitles(write(cues))
        scenes = scenes_of(rows)
        assert not damaged
        assert [(*line.span, line.text) for scene in scenes for line in scene.lines] == cues
        for spans in ([line.span for line in scene.lines] for scene in scenes):
            assert spans[-1].start - spans[0].start <= LONGEST_SCENE
            assert all(b.start - a.end < SCENE_PAUSE for a, b in pairwise(spans))
