import json
import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image

import gaoneng
from gaoneng import api
from tests import sample
from tests.sample import NIGHT_MARKET, NOODLES, chatter, write_json
from tests.shared import CHECKOUT, DATA, needs_shared


def test_the_table(command):
    done = command("find", NIGHT_MARKET, "--top", "5")
    assert (done.status, done.err) == (0, "")
    assert all(text in done.out for text in ("1,090 comments", "█", "臭豆腐", "lottery, 300"))


def test_json(command):
    first, second = command("find", NIGHT_MARKET, NOODLES, "--json", "--curve", "--top", "3").rows
    assert (first["video"], first["comments"], len(first["curve"])) == (
        NIGHT_MARKET.stem,
        1090,
        1240,
    )
    assert second["video"] == NOODLES.stem
    assert len(first["clips"]) == 3
    assert {"start", "end", "score", "title", "keywords", "quotes"} <= first["clips"][0].keys()
    reasons = [span["reason"] for span in first["discounted"]]
    assert reasons == ["greetings", "lottery", "greetings", "goodbyes"]


def test_lengths_and_budgets_are_typed_as_people_do(command):
    (found,) = command("find", NOODLES, "--json", "--total", "2m", "--length", "0:25").rows
    lengths = [clip["end"] - clip["start"] for clip in found["clips"]]
    assert max(lengths) <= 25
    assert 115 <= sum(lengths) <= 120


def test_margins_are_added_to_each_clip(command):
    (plain,) = command("find", NOODLES, "--json").rows
    (wide,) = command("find", NOODLES, "--json", "--before", "0:10", "--after", "4").rows
    assert [(clip["start"] + 10, clip["end"] - 4) for clip in wide["clips"]] == [
        (clip["start"], clip["end"]) for clip in plain["clips"]
    ]


def test_an_offset_moves_the_clips(command):
    plain, moved = (command("find", NOODLES, "--json", "--offset", o).rows[0] for o in (0, -30))
    assert moved["clips"][0]["start"] == pytest.approx(plain["clips"][0]["start"] - 30, abs=3)
    assert moved["comments"] == plain["comments"]


def test_parts_are_joined(command):
    (found,) = command(
        "find", NOODLES, NIGHT_MARKET, "--join", "--lengths", "25m,25m", "--json"
    ).rows
    assert [span["start"] // 10 for span in found["discounted"] if span["reason"] == "lottery"] == [
        215
    ]


@pytest.mark.parametrize("method", ["reaction", "count", "tfidf", "nearest"])
@pytest.mark.parametrize(
    "rows", [[], [(-5, "early")], [(0, "")], [(3, " ")] * 50, [(0, "x")] * 500]
)
def test_next_to_no_comments_is_no_error(command, indexed_sample, tmp_path, method, rows):
    done = command("find", write_json(tmp_path / "bare.json", rows), "--method", method, "--json")
    assert (done.rows[0]["comments"], done.rows[0]["clips"]) == (len(rows), [])
    assert " no " in done.err


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["missing.xml"], "does not exist"),
        ([NOODLES, "--method", "magic"], "choose from"),
        ([NOODLES, "--method", "tfidf"], "gaoneng index PATH --labels"),
        ([NOODLES, "--method", "nearest"], "gaoneng index PATH --labels"),
        ([NOODLES, "--method", "doc2vec"], "gaoneng train --method doc2vec"),
        ([NOODLES, "--model", NOODLES], "not a whole gaoneng model"),
        ([NOODLES, "--top", "0"], "--top"),
        ([NOODLES, "--length", "soon"], "not a time"),
        ([NOODLES, "--length", "0"], "--length"),
        ([NOODLES, "--offset", "nan"], "not a time"),
        ([NOODLES, "--kind", "opera"], "film or live"),
        ([NOODLES, "--plot", "plot.txt"], ".png"),
        ([NOODLES, "--format", "doc"], "losslesscut"),
        ([NOODLES, "--method", "count", "--step", "0"], "--step"),
        ([NOODLES, "--frobnicate"], "--help"),
    ],
)
def test_a_mistake_is_one_line_with_its_remedy(command, arguments, remedy):
    assert remedy in command("find", *arguments).refusal


def test_a_bad_file_does_not_hide_the_others(command):
    done = command("find", "missing.xml", NOODLES, "--json")
    assert (done.status, json.loads(done.out)["video"]) == (1, NOODLES.stem)


def test_a_library_video_by_name(indexed_sample):
    assert gaoneng.find(NOODLES.stem).clips == gaoneng.find(NOODLES).clips


def test_an_engine_method_ranks_a_file_that_the_library_lacks(engine_url):
    api.index(set(sample.FILES) - {NIGHT_MARKET}, labels=sample.LABELS)
    before = api.videos()
    found = gaoneng.find(NIGHT_MARKET, method="tfidf", top=5)
    assert api.videos() == before
    assert {"这段", "经典"} <= found.keywords.keys()
    assert sorted(round(clip.end / 190 - 0.25) for clip in found.clips) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("method", ["tfidf", "nearest"])
def test_a_videos_own_labels_never_score_it(indexed_sample, tmp_path, method):
    before = gaoneng.find(NOODLES, method=method).curve.scores
    (tmp_path / f"{NOODLES.stem}.txt").write_text("00:00:00 00:01:00\n")
    api.index(NOODLES, labels=tmp_path)
    renamed = shutil.copy(NOODLES, tmp_path / "renamed.xml")
    for source in (NOODLES, renamed):
        assert (gaoneng.find(source, method=method).curve.scores == before).all()


def test_trying_an_offset_leaves_the_labelled_video_as_it_was(indexed_sample):
    before = api.videos()
    gaoneng.find(NOODLES, method="tfidf", reading=gaoneng.Reading(offset=20))
    assert api.videos() == before


def test_find_never_replaces_a_labelled_video(tmp_path):
    paths = [shutil.copy(path, tmp_path) for path in sample.FILES if path != NIGHT_MARKET]
    api.index(paths, labels=sample.LABELS)
    before = api.videos()
    gaoneng.find(shutil.copy(NIGHT_MARKET, tmp_path / NOODLES.name), method="tfidf")
    assert api.videos() == before


def test_another_download_of_the_only_labelled_video_learns_nothing_from_it(command, tmp_path):
    api.index(NOODLES, labels=sample.LABELS)
    rows = sample.rows_of(sample.example_of(NOODLES).video.comments)
    later = write_json(tmp_path / "other.json", [(t + 7, *rest) for t, *rest in rows[:-20]])
    assert "there are none" in command("find", later, "--method", "nearest").refusal


def test_a_budget_that_cannot_be_filled_is_said_so(command):
    assert "of 01:00:00 asked" in command("find", NOODLES, "--total", "1h").err


def test_a_plot_draws_chinese_and_takes_dollars_as_text(command, tmp_path):
    rows = chatter(600) + [(300 + n / 3, r"假发 $\oops$", f"fan{n}") for n in range(35)]
    done = command(
        "find", write_json(tmp_path / "喜劇.json", rows), "--plot", tmp_path / "plot.png"
    )
    assert done.status == 0
    assert "oops" in done.out
    assert "font" not in done.err
    assert Image.open(tmp_path / "plot.png").width > 1000


def test_comments_cannot_drive_the_terminal(command, tmp_path):
    rows = chatter(600) + [(300 + n / 3, "假发\x1b[2J\x9b0m", f"fan{n}") for n in range(35)]
    out = command("find", write_json(tmp_path / "film.json", rows)).out
    assert "假发" in out
    assert not {"\x1b", "\x9b"} & set(out)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "gbk"])
def test_odd_names_on_a_console_that_is_not_utf8(tmp_path, encoding):
    path = shutil.copy(NOODLES, tmp_path / "【字幕】 a [1] ♪.xml")

    def output(*options):
        line = [sys.executable, "-m", "gaoneng", "find", path, *options]
        env = os.environ | {"PYTHONIOENCODING": encoding}
        return subprocess.run(line, env=env, capture_output=True, check=True).stdout

    assert b"00:03:" in output()
    assert json.loads(output("--json"))["video"] == path.stem
    assert "假发" in output("--format", "srt").decode()


def test_find_imports_nothing_heavy_and_makes_no_library(tmp_path):
    line = [sys.executable, "-X", "importtime", "-m", "gaoneng", "find", NOODLES]
    log = subprocess.run(line, capture_output=True, text=True, check=True, cwd=CHECKOUT).stderr
    imported = {row.rpartition("|")[2].strip() for row in log.splitlines()}
    assert "numpy" in imported
    heavy = {
        "torch",
        "gensim",
        "rjieba",
        "pysolr",
        "matplotlib",
        "av",
        "rich",
        "pydantic",
        "sqlite3",
    }
    assert not imported & heavy
    assert not (tmp_path / "home").exists()


@needs_shared
@pytest.mark.parametrize("method", ["reaction", "count"])
def test_the_famous_line_is_in_its_films_top_three(method):
    clips = gaoneng.find(DATA / "sets/chow/data/喜劇之王.json", method=method, top=3).clips
    assert any(clip.start <= 3360 <= clip.end and "我养你" in clip.title for clip in clips)
