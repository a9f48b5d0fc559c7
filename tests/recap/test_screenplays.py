import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaoneng.errors import GaonengError
from gaoneng.recap import reading
from gaoneng.recap.cast import Cast
from gaoneng.recap.reading import read_story
from gaoneng.recap.screenplay import parse_screenplay
from tests.recap.stories import FOUNTAIN, Told, lines_by_scene, saved, story_of, typeset
from tests.shared import DATA, needs_shared

STORY = read_story(FOUNTAIN, None, Told())
TYPESET = typeset(STORY)


def test_fountain_gives_scenes_speakers_and_action_without_markup():
    assert [scene.heading for scene in STORY.scenes] == [
        "EXT. HARBOUR - DAY",
        "INT. LIGHTHOUSE KITCHEN - NIGHT",
        "INT. COUNCIL OFFICE - DAY",
        "EXT. ISLAND - NIGHT",
        "LAMP ROOM",
        "EXT. FERRY - NIGHT",
        "EXT. HARBOUR - DAWN",
    ]
    assert lines_by_scene(STORY)[1] == [
        (None, "Mara burns the letter in the stove. Otto mends the old radio at the table."),
        (
            "Otto",
            "The radio says that a storm is coming on Friday, the worst storm in twenty years.",
        ),
        ("Mara", "Then the ferry will need the lamp, whatever the council says."),
    ]
    assert not re.search("cake|looking up|test piece|letter arrives|THE END|The end", STORY.text)
    assert "The storm breaks over the island." in STORY.text


def test_a_scene_knows_its_line_in_the_file():
    rows = FOUNTAIN.read_text().split("\n")
    assert all(scene.heading in rows[scene.row] for scene in STORY.scenes)


def test_main_characters_are_ranked():
    assert Cast.of(STORY).main[:3] == ["Mara", "Otto", "Brandt"]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(TYPESET, id="typeset"),
        pytest.param(TYPESET.replace("\n", "\r\n"), id="crlf"),
        pytest.param(TYPESET.replace("\n", "\r"), id="cr"),
        pytest.param(TYPESET.replace("\n", "\n\n"), id="double-spaced"),
        pytest.param(TYPESET.replace(" ", "\xa0"), id="no-break-spaces"),
        pytest.param(re.sub(r"(?m)^ {15}", "\t\t", TYPESET), id="tabs"),
        pytest.param(re.sub(r"(?m)^ +", "", TYPESET), id="indents-lost"),
        pytest.param(re.sub(r"(?m)([a-z.])$", r"\1      *", TYPESET), id="revision-marks"),
        pytest.param(re.sub(r"(?m)^( {25}\w+)$", r"<b>\1</b>", TYPESET), id="html-bold"),
        pytest.param(
            TYPESET.replace("INT.", "INTERIOR -").replace("EXT.", "EXTERIOR -"), id="long"
        ),
        pytest.param(re.sub(r"(?m)^(\d) +(.*?) +\d$", r"\1\2\1", TYPESET), id="numbers-run-in"),
    ],
)
def test_every_layout_gives_the_same_story(tmp_path, text):
    assert lines_by_scene(story_of(tmp_path, text)) == lines_by_scene(STORY)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    text = FOUNTAIN.read_text().replace("OTTO", "RENÉ").replace("Otto", "René")
    story = story_of(tmp_path, text.replace("'", "’"), encoding=encoding)
    assert Cast.of(story).main[:3] == ["Mara", "René", "Brandt"]


def test_a_script_without_headings_is_split_at_its_shots(tmp_path):
    text = re.sub(r"(?:INT|EXT)\. ", "", TYPESET)
    story = story_of(tmp_path, text * 3)
    assert len(story.scenes) > 3
    assert [line[:2] for line in story.lines] == [line[:2] for line in STORY.lines] * 3


def test_a_speech_ends_where_the_indent_does(tmp_path):
    text = "INT. HALL\n\n          ANN\n     Go home.\nBo stays.\n\nBo sits.\n"
    assert lines_by_scene(story_of(tmp_path, text)) == [
        [("Ann", "Go home."), (None, "Bo stays."), (None, "Bo sits.")]
    ]


def test_words_broken_at_the_margin_are_mended(tmp_path):
    text = "INT. A\n\nA well-\nknown man is sing-\ning loudly.\n\nEXT. B\n\nRain.\n"
    assert story_of(tmp_path, text).lines[0].text == "A well-known man is singing loudly."


def test_a_prologue_joins_the_first_scene(tmp_path):
    text = "BY SOMEONE\n\nFADE IN:\n\nA bell rings.\n\nINT. A\n\nAnn wakes.\n\nEXT. B\n\nRain.\n"
    assert lines_by_scene(story_of(tmp_path, text)) == [
        [(None, "A bell rings."), (None, "Ann wakes.")],
        [(None, "Rain.")],
    ]


def test_a_chinese_screenplay(tmp_path):
    text = "第一场 饭店 日 内\n△小明走进厨房。\n小明（小声）：菜谱不见了。\n阿芳：我去找。\n"
    text += "第二场 街道 夜 外\n小明：找到了吗？\n阿芳：找到了。\n"
    assert lines_by_scene(story_of(tmp_path, text, encoding="gbk")) == [
        [(None, "小明走进厨房。"), ("小明", "菜谱不见了。"), ("阿芳", "我去找。")],
        [("小明", "找到了吗？"), ("阿芳", "找到了。")],
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"It was a dark night, and nobody spoke.\n\n" * 50, "neither a screenplay nor subtitles"),
        (b"NAME\n  ls\n\nSYNOPSIS\n  ls FILE\n\nOPTIONS\n  -a all\n", "neither"),
        (b"INFO: started\nERROR: stopped\n" * 20, "neither"),
        (b"time,text\n1,hello\n2,there\n", "neither"),
        (b'<i><d p="1,1,25,0,0,0,a,1">hi</d></i>', "neither"),
        (b"%PDF-1.7\n", "is a PDF"),
        (b"PK\x03\x04", "word processor"),
        (b'<?xml version="1.0"?>\n<FinalDraft>', "Final Draft"),
        (b"\0\0\0\x20ftypisom" + b"\0" * 40 + b"moov", "not a text file"),
        (b"WEBVTT\n\n", "no speech"),
    ],
)
def test_other_files_get_one_line_that_names_them(tmp_path, data, cause):
    path = tmp_path / "other.txt"
    path.write_bytes(data)
    with pytest.raises(GaonengError, match=cause) as refusal:
        read_story(path, None, Told())
    assert str(refusal.value).startswith(str(path))
    assert "\n" not in str(refusal.value)


def test_a_file_past_the_limit_is_refused(tmp_path):
    path = saved(tmp_path, TYPESET * (reading.MAX_SCREENPLAY // len(TYPESET) + 100))
    with pytest.raises(GaonengError, match="over the limit"):
        read_story(path, None, Told())


ROWS = ["", "INT. A", ".B", "ANN", "   BO (V.O.)", "@x", "(a", "b)", "Hi there.", "/*", "*/", "[["]
ROWS += ["CUT TO:", "FADE IN:", "THE END", "12", "# a", "> b <", "!", "ANN: no", "end-", "第1场"]


@given(st.lists(st.sampled_from(ROWS) | st.text(max_size=12), max_size=40))
def test_any_text_gives_scenes_in_order_with_no_empty_line(rows):
    scenes = parse_screenplay("\n".join(rows))
    starts = [scene.row for scene in scenes]
    assert starts == sorted(set(starts))
    assert all(line.text for scene in scenes for line in scene.lines)


@needs_shared
@pytest.mark.parametrize("film", ["juno", "die_hard", "moon", "gran_torino", "the_dark_knight"])
def test_real_scenes_start_where_labelled(film):
    folder = DATA / "screenplays" / film
    labelled = set(json.loads((folder / "labels.json").read_bytes())["scene_start_lines"])
    scenes = read_story(folder / "script.txt", None, Told()).scenes
    # The labels pass over headings that are both inside and out.
    assert {scene.row for scene in scenes if "I/E" not in scene.heading} == labelled


@needs_shared
@pytest.mark.parametrize(
    ("film", "leads"), [("alien", {"Standard", "Roby"}), ("jaws", {"Brody", "Quint", "Hooper"})]
)
def test_real_scripts_with_other_headings(film, leads):
    story = read_story(DATA / "screenplays" / film / "script.txt", None, Told())
    assert len(story.scenes) > 40
    assert set(Cast.of(story).main[: len(leads)]) == leads
    assert "google" not in story.text
