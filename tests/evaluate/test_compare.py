import csv
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import gaoneng
from gaoneng import api
from gaoneng.evaluate import metrics, protocols, uncertainty
from gaoneng.library import Library
from gaoneng.methods.count import Count
from gaoneng.methods.models import Model
from gaoneng.timeline import fingerprint
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.example import NEG, POS, UNKNOWN
from gaoneng.timeline.spans import Span
from gaoneng.timeline.windows import Windowing
from tests import sample
from tests.shared import CHECKOUT, DATA, SHARED, needs_shared

EXAMPLES = [sample.example_of(path) for path in sample.FILES]
QUICK = ["--method", "count", "--method", "tfidf", "--method", "reaction"]
FOLDERS = ["--data", CHECKOUT / "data", "--labels", sample.LABELS]


@given(st.lists(st.tuples(st.integers(0, 4), st.booleans()), min_size=2, max_size=30))
def test_ap_and_auc_match_their_definitions(items):
    scores, truth = map(np.array, zip(*items, (2, True), (2, False), strict=True))
    precisions = [truth[scores >= score].mean() for score in scores[truth]]
    wins = [np.sign(good - bad) / 2 + 0.5 for good in scores[truth] for bad in scores[~truth]]
    assert metrics.average_precision(scores, truth) == pytest.approx(np.mean(precisions))
    assert metrics.area_under_roc(scores, truth) == pytest.approx(np.mean(wins))


def test_a_label_is_found_once_and_by_five_seconds():
    labels = [Span(0, 100), Span(200, 203), Span(300, 330), Span(400, 430)]
    clips = [Span(0, 30), Span(40, 70), Span(190, 220), Span(326, 356)]
    assert metrics.precision_at_ten(clips, labels) == 2 / 4


def test_unseen_leaves_out_whole_videos_with_their_copies():
    copy = replace(EXAMPLES[0], video=replace(EXAMPLES[0].video, name="copy"), labels=[])
    folds = protocols.unseen_folds([*EXAMPLES, copy], seed=0)
    assert sorted(e.video.name for fold in folds for e in fold.tests) == [
        e.video.name for e in EXAMPLES if e.labels
    ]
    for training, tests in folds:
        assert not {e.video.digest for e in training} & {e.video.digest for e in tests}


def test_shuffled_is_balanced_and_split_80_20():
    def marks(examples):
        return np.concatenate([e.window_marks(Windowing()) for e in examples if e.labels])

    for training, tests in protocols.shuffled_folds(EXAMPLES, Windowing(), seed=0):
        learnt, tested = marks(training), marks(tests)
        assert not ((learnt != UNKNOWN) & (tested != UNKNOWN)).any()
        assert (tested == POS).sum() == (tested == NEG).sum()
        assert (tested != UNKNOWN).sum() / (learnt != UNKNOWN).sum() == pytest.approx(
            0.25, abs=0.02
        )


def test_compare_reads_no_model_and_leaves_the_library_alone(command, monkeypatch, tmp_path):
    monkeypatch.delattr(Model, "read")
    rows = command("compare", *QUICK, *FOLDERS, "--json").rows
    assert [(row["method"], row["protocol"]) for row in rows] == [
        (m, "unseen") for m in QUICK[1::2]
    ]
    count, tfidf, reaction = (row["ap"] for row in rows)
    assert count < min(tfidf, reaction)
    assert not (tmp_path / "home").exists()


def test_shuffled_says_that_it_leaks(command, engine_url, indexed_sample):
    done = command("compare", "--method", "nearest", "--protocol", "shuffled", "--json")
    assert "leak" in done.err
    assert 0.7 < done.rows[0]["f1"] < 1  # 1 would mean that a window found itself


def test_per_video_predictions_and_plot(command, indexed_sample, tmp_path):
    rows = command("compare", "--method", "count", "--per-video", "--json").rows
    assert rows[0]["ap"] == pytest.approx(np.mean([row["ap"] for row in rows[1:]]))
    found = command("compare", "--method", "reaction", "--predictions").rows
    assert [row["video"] for row in found] == [row["video"] for row in rows[1:]]
    assert all(c["end"] - c["start"] <= 30 for row in found for c in row["clips"])
    assert "P@10" in command("compare", *QUICK, "--plot", tmp_path / "bars.png").out
    assert Image.open(tmp_path / "bars.png").width > 1000


def test_one_video_is_judged_by_its_review_too(tmp_path):
    api.index(sample.NIGHT_MARKET)
    with Library.open(tmp_path / "home") as library:
        (entry,) = library.entries()
        library.reviews.add(entry.id, Clip(750, 790), "kept")
        library.reviews.add(entry.id, Clip(100, 130), "rejected")
    (alone,) = api.compare_on(entry.name, ["count"])
    marks = alone.predictions[0].example.second_marks()
    assert marks[[760, 110, 400]].tolist() == [POS, NEG, UNKNOWN]


def test_one_video_side_by_side(command, indexed_sample, tmp_path):
    out = command("compare", "sample-last-ferry", *QUICK, "--plot", tmp_path / "curves.png").out
    header, best = out[out.index("   start") :].splitlines()[:2]
    assert header.split()[:5] == ["start", "label", "tfidf", "count", "reaction"]
    assert best.split()[1] == "POS"
    assert Image.open(tmp_path / "curves.png").height > 500


def test_methods_that_cannot_learn_are_left_out_unless_asked_for(command):
    api.index(sample.NOODLES, labels=sample.LABELS)
    done = command("compare", "--json")
    assert [row["method"] for row in done.rows] == ["reaction", "count", "random"]
    assert "Left out: tfidf" in done.err
    assert "--labels" in command("compare", "--method", "tfidf").refusal


def test_intervals_and_tests_agree_with_scipy():
    from scipy import stats

    for size in (2, 5, 12, 40):
        values = np.random.default_rng(size).normal(0.3, 1, size)
        means = [[np.delete(values, out).mean()] for out in range(size)]
        expected = stats.sem(values) * stats.t.ppf(0.975, size - 1)
        assert uncertainty.margins(means)[0] == pytest.approx(expected, rel=1e-5)
        theirs = stats.permutation_test([values], np.mean, permutation_type="samples", rng=0)
        tolerance = 0.02 if size > uncertainty.MOST_EXACT else 0
        assert uncertainty.paired_p(values) == pytest.approx(theirs.pvalue, abs=tolerance)
    assert uncertainty.holm({"a": 0.04, "b": 0.01, "c": 0.03}) == {"b": 0.03, "c": 0.06, "a": 0.06}


def test_figures_come_with_intervals_a_test_and_a_baseline(command):
    line = "compare", "--method", "random", "--method", "count", *FOLDERS, "--seeds", "8"
    random, count = command(*line, "--json").rows
    assert (random["best"], random["seeds"], "p" in count) == ("count", 8, False)
    assert random["p"] == 2 / 2**5  # worse on each of five videos
    assert random["auc"] == pytest.approx(0.5, abs=0.06)
    assert count["ap_seed_sd"] == 0 < random["ap_seed_sd"]
    assert random["chance_ap"] < count["intervals"]["ap"][0] < count["ap"]
    assert "fewer than 6 videos" in command(*line[:-2]).out


@pytest.fixture
def two_sets(tmp_path):
    """The options for each: three labelled videos, then two others and one of those three."""
    files = [path for path in sample.FILES if path != sample.NIGHT_MARKET]
    for name, paths in (("first", files[:3]), ("second_set", files[2:])):
        (folder := tmp_path / name / "data").mkdir(parents=True)
        for path in paths:
            shutil.copy(path, folder)
    return [(tmp_path / name / "data", sample.LABELS) for name in ("first", "second_set")]


def test_several_sets_make_one_table_in_each_format(command, two_sets, tmp_path):
    line = ["compare", "--method", "count"]
    line += [word for data, labels in two_sets for word in ("--data", data, "--labels", labels)]
    rows = command(*line, "--json", "-o", table := tmp_path / "figures.csv").rows
    assert [(row["set"], row["videos"]) for row in rows] == [("first", 3), ("second_set", 3)]
    saved = list(csv.DictReader(table.read_text().splitlines()))
    assert [(float(row["ap"]), float(row["ap_high"])) for row in saved] == [
        (row["ap"], row["intervals"]["ap"][1]) for row in rows
    ]
    assert "| second\\_set | count | 0." in command(*line, "--format", "markdown").out
    latex = command(*line, "--format", "latex").out
    assert "second\\_set & count & 0." in latex
    assert latex.isascii()
    assert "both folders for each set" in command(*line[:-2]).refusal
    assert ".tex" in command(*line, "-o", tmp_path / "figures.doc").refusal


def test_training_on_one_set_and_testing_on_another(two_sets):
    learnt = []

    class Spy(gaoneng.Method):
        def fit(self, examples):
            learnt.extend(example.video.name for example in examples)

        def score(self, video):
            return video.each_second()

    (train_data, labels), (data, _) = two_sets
    (result,) = gaoneng.compare(
        [Spy], data=data, labels=labels, train_data=train_data, train_labels=labels
    )
    assert (result.method, result.set, result.trained_on) == ("Spy", "second_set", "first")
    assert learnt == ["sample-cat-detective", "sample-last-ferry"]
    assert result.videos == ["sample-moon-courier", "sample-noodle-master", "sample-rooftop-band"]
    assert gaoneng.find(sample.NOODLES, method=Count, all=True).method == "Count"


def test_a_method_takes_parameters(command):
    methods = "--method", "count:deviations=-0.5", "--method", "count"
    loose, usual = command("compare", *methods, *FOLDERS, "--json").rows
    assert (loose["method"], loose["recall"] > usual["recall"]) == (methods[1], True)
    for method, cause in [
        ("tfidf:words=5", "it has least_videos=3, terms=100"),
        ("tfidf:terms=0", "from 1 to 400"),
        ("count:deviations=nan", "a number"),
    ]:
        assert cause in command("compare", "--method", method, *FOLDERS).refusal


def test_copies_are_grouped_without_comparing_every_pair(monkeypatch):
    stock = [(n * 7, f"常见的话{n}", "x") for n in range(20)]
    videos = [
        sample.video_of([*sample.chatter(600, 0.3, n), *((t * (n + 1), *s) for t, *s in stock)])
        for n in range(6)
    ]
    videos.append(videos[1].moved(7))
    compared, same_video = [], fingerprint.same_video
    monkeypatch.setattr(
        fingerprint, "same_video", lambda *two: compared.append(two) or same_video(*two)
    )
    assert protocols.copy_groups(videos) == [0, 1, 2, 3, 4, 5, 1]
    assert len(compared) == 1


def test_the_sweep(command, indexed_sample):
    rows = command("compare", "--sweep", "--json").rows
    for window in (15, 30, 45):
        recalls = [row["recall"] for row in rows if row["window"] == window]
        assert recalls == sorted(recalls, reverse=True)
        assert recalls[0] > recalls[-1]


@needs_shared
@pytest.mark.parametrize(
    ("name", "p_at_10", "ap"), [("chow", 0.36, 0.345), ("films", 0.186, 0.161)]
)
def test_count_and_our_metrics_agree_with_the_referee(command, name, p_at_10, ap):
    folder = DATA / "sets" / name
    line = ["compare", "--method", "count", "--data", folder / "data", "--labels", folder / "label"]
    referee = [sys.executable, SHARED / "tools" / "referee.py", folder]
    said = subprocess.check_output(referee, input=command(*line, "--predictions").out, text=True)
    (ours,) = command(*line, "--json").rows
    assert f"P@10 {p_at_10:.3f}  AP {ap:.3f}" in said
    assert (ours["p_at_10"], ours["ap"]) == pytest.approx((p_at_10, ap), abs=6e-4)


@needs_shared
@pytest.mark.parametrize(("method", "least"), [("nearest", 0.82), ("doc2vec", 0.80)])
def test_the_studys_shuffled_figures_are_approached(method, least):
    chow = DATA / "sets/chow"
    (result,) = api.compare(
        [method], protocol="shuffled", data=chow / "data", labels=chow / "label"
    )
    assert result.figures().f1 >= least
