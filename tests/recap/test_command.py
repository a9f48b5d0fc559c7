import json
import re
import subprocess
import sys

import pytest

from gaoneng import api
from gaoneng.cli import run
from gaoneng.recap.language import language_of, length, without_asides
from gaoneng.recap.reading import read_story
from gaoneng.timeline.labels import read_labels
from tests.recap.stories import CHINESE, FOUNTAIN, HEIST, Told, cues_of, saved, srt, word_count
from tests.shared import DATA, needs_shared


def printed(capsys, *arguments):
    assert run(["recap", *map(str, arguments)]) == 0
    return capsys.readouterr()


@pytest.fixture
def heist(tmp_path):
    return saved(tmp_path, srt(cues_of(HEIST)), "heist.srt")


def test_json_points_each_passage_to_its_scenes(capsys):
    told = json.loads(printed(capsys, FOUNTAIN, "--json", "--words", 120).out)
    assert 100 < word_count(told["summary"]) <= 120
    assert told["summary"] == "\n".join(scene["summary"] for scene in told["scenes"])
    assert (len(told["topic_words"]), told["characters"][0], told["model"]) == (10, "Mara", None)
    rows, last = FOUNTAIN.read_text().lower().split("\n"), -1
    for scene in told["scenes"]:
        assert last < scene["first"] <= (last := scene["last"]) < told["scene_count"]
        assert scene["heading"].lower() in rows[scene["line"] - 1]


def test_by_default_every_line_is_the_storys_own_and_its_speakers(capsys):
    told = json.loads(printed(capsys, FOUNTAIN, "--json").out)
    assert told == api.recap(FOUNTAIN, fast=True).as_dict()
    story = read_story(FOUNTAIN, None, Told())
    assert len(told["scenes"]) > 2
    for passage in told["scenes"]:
        scenes = story.scenes[passage["first"] : passage["last"] + 1]
        own = [(n.speaker, without_asides(n.text)) for scene in scenes for n in scene.lines]
        for line in passage["lines"]:
            assert any(who == line["speaker"] and line["text"] in text for who, text in own)
            assert line["text"] in passage["summary"]
            assert not line["written"]


def test_text_names_scenes_and_times(capsys, heist):
    lines = printed(capsys, heist).out.splitlines()
    assert lines[0] == f"[scene 1, 00:00:10-00:00:15] {' '.join(HEIST[10])}"
    assert lines[-2] == "Main characters: Nora, Felix"


def test_the_audience_draws_the_recap_to_its_moment(tmp_path, heist):
    times = [*range(0, 450, 5), *(201 + n / 15 for n in range(150))]
    rows = "".join(f"{time},哈哈哈笑死我了{n},viewer{n}\n" for n, time in enumerate(times))
    comments = saved(tmp_path, f"time,text,sender\n{rows}", "comments.csv")
    assert "soup" not in api.recap(heist).summary
    assert "soup" in api.recap(heist, comments=comments).summary
    assert "soup" in api.recap(heist, comments=api.find(comments).video).summary


def test_comments_of_a_shorter_video_are_pointed_out(tmp_path, heist):
    told = Told()
    comments = saved(tmp_path, "time,text\n5,hello\n20,wow\n", "short.csv")
    assert api.recap(heist, comments=comments, progress=told).passages
    assert any("reach only 20% of the subtitles" in note for note in told.notes)


def test_labels_are_the_passages_in_story_order(capsys, tmp_path, heist):
    labels = saved(tmp_path, printed(capsys, heist, "--format", "labels").out)
    spans = [passage.span for passage in api.recap(heist).passages]
    assert len(spans) > 1
    assert read_labels(labels).spans == [(s.start - 1, s.end + 1.5) for s in sorted(spans)]


def test_chinese_subtitles_give_a_chinese_recap_and_say_it_is_extracted(capsys, tmp_path):
    out, err = printed(capsys, saved(tmp_path, srt(cues_of(CHINESE))), "--json", "--rewrite")
    told = json.loads(out)
    assert "cannot write Chinese, so the recap is extracted" in err
    assert "厨师大赛" in told["summary"]
    assert not re.search("[a-z]", told["summary"])
    assert told["characters"] == ["王小明"]
    assert "饭店" in told["topic_words"]


@pytest.mark.parametrize(
    "text",
    [
        srt([(1, 2, "Hi")]),
        srt([(1, 2, "word " * 3000)]),
        srt([(1, 2, "字" * 3000)]),
        "INT. A\n\nRain\n\nEXT. B\n\nSun\n",
        "INT. A\n\nANN\n" + "no " * 3000,
    ],
    ids=["one-word", "one-long-cue", "one-long-chinese-cue", "no-sentence", "one-long-speech"],
)
def test_the_barest_stories_still_get_a_recap_within_the_limit(tmp_path, text):
    assert 0 < length(api.recap(saved(tmp_path, text), words=50).summary) <= 50


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--comments", "any.xml"], "has no times"),
        (["--format", "labels"], "has no times"),
        (["--format", "edl"], "--format is labels"),
        (["--words", "5"], "--words is from 50"),
        (["--fast", "--model", "any"], "--fast uses no model"),
        (["--offset", "3"], "go with --comments"),
        (["--model", "./no/such/folder"], "is not a folder"),
    ],
)
def test_mistakes_get_one_line(capsys, options, message):
    assert run(["recap", str(FOUNTAIN), *options]) != 0
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


def without_the_extra(*arguments):
    code = (
        "import sys; sys.modules.update(torch=None, transformers=None)\n"
        "from gaoneng.cli import run; status = run(sys.argv[1:])\n"
        "print('loaded' * ('gaoneng.recap' in sys.modules)); sys.exit(status)"
    )
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)


def test_only_the_models_need_the_extra_and_help_loads_nothing():
    assert "lighthouse" in without_the_extra("recap", FOUNTAIN).stdout
    assert 'pip install ".[recap]"' in without_the_extra("recap", FOUNTAIN, "--rewrite").stderr
    listed = without_the_extra("--help").stdout
    assert "recap" in listed
    assert "loaded" not in listed


@needs_shared
def test_a_real_cantonese_film():
    told = api.recap(DATA / "subtitles" / "tricky_brains.yue.ocr.srt", progress=Told())
    assert language_of(told.summary) == "Chinese"
    assert {"阿杰", "樂兒"} <= set(told.characters)
    assert told.passages[0].span.start < 600 < 6000 < told.passages[-1].span.end


@needs_shared
@pytest.mark.parametrize("film", ["juno", "die_hard", "moon"])
def test_a_recap_is_nearer_the_plot_than_the_scripts_opening(film):
    from rouge_score.rouge_scorer import RougeScorer

    script, summary = (DATA / "screenplays" / film / name for name in ("script.txt", "summary.txt"))
    texts = (api.recap(script).summary, " ".join(script.read_text().split()[:700]))
    scorer = RougeScorer(["rouge2"], use_stemmer=True)
    ours, opening = (scorer.score(summary.read_text(), text)["rouge2"].fmeasure for text in texts)
    assert ours > opening + 0.01
