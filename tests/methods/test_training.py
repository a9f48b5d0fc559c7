import json
import os
import pickle
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

import gaoneng
from gaoneng import api
from gaoneng.home import home_folder
from gaoneng.library import Library
from gaoneng.methods import models
from gaoneng.methods.base import Setup
from gaoneng.methods.embedding import UNK
from gaoneng.methods.models import Model, own_model_path
from gaoneng.methods.reaction.method import Reaction
from gaoneng.methods.word2vec import WeightedWord2Vec, Word2Vec
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.example import Example
from gaoneng.timeline.spans import Span
from gaoneng.timeline.windows import Windowing
from tests import sample
from tests.sample import NIGHT_MARKET, NOODLES, video_of
from tests.shared import CHECKOUT


def test_train_saves_a_model_that_find_uses(command, indexed_sample):
    results = api.train()
    assert [r.method for r in results] == ["reaction", "word2vec", "word2vec-weighted", "doc2vec"]
    for result in results[1:]:
        assert result.after > 0.4  # labels cover an eighth of the sample
        clips = gaoneng.find(NIGHT_MARKET, method=result.method, top=3).clips
        assert sum(abs((clip.start + clip.end) / 2 % 190 - 95) > 45 for clip in clips) >= 2


@pytest.mark.parametrize("method", ["word2vec", "doc2vec"])
def test_one_input_gives_one_answer_in_any_process(tmp_path, method):
    api.index(NOODLES, labels=sample.LABELS)
    script = f"""
import gaoneng
gaoneng.train({method!r}, output="model.npz")
print(gaoneng.find({str(NIGHT_MARKET)!r}, model="model.npz").curve.scores.tolist())
"""
    first, second = (
        subprocess.run(
            [sys.executable, "-c", script],
            cwd=tmp_path,
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        ).stdout
        for seed in "12"
    )
    assert first == second
    assert len(set(json.loads(first))) > 10
    assert not own_model_path(method).exists()


def test_rare_words_are_unk_and_the_two_sums_differ_by_counts():
    rows = [(t, "假发" if t < 60 else "大鹅") for t in range(0, 200, 5)] + [(70, "罕见")]
    example = Example(video_of(rows), [Span(0, 50)])
    plain, weighted = Word2Vec(Setup()), WeightedWord2Vec(Setup())
    for method in (plain, weighted):
        method.fit([example])
    assert plain.known(["假发", "罕见", "没见过"]) == ["假发", UNK, UNK]
    thrice = [["假发"] * 3]
    assert weighted.embed(thrice) == pytest.approx(3 * plain.embed(thrice), rel=1e-5)


def test_a_worse_model_replaces_the_one_in_use_only_by_force(command, indexed_sample, tmp_path):
    """The model in use learnt from two videos; the library then gets three with bad labels."""
    assert api.train("word2vec")[0].saved
    in_use = own_model_path("word2vec").read_bytes()
    for entry in api.videos():
        api.remove(entry.name)
    for path in sample.FILES[:2]:
        shutil.copy(sample.LABELS / f"{path.stem}.txt", tmp_path)
    wrong = "".join(f"{start} {start + 60}\n" for start in range(70, 1100, 190))
    (tmp_path / f"{sample.FILES[1].stem}.txt").write_text(wrong)
    api.index(sample.FILES[:2], labels=tmp_path)
    done = command("train", "--method", "word2vec")
    assert "not saved, as it is worse" in done.out
    assert own_model_path("word2vec").read_bytes() == in_use
    assert "saved to" in command("train", "--method", "word2vec", "--force").out
    assert own_model_path("word2vec").read_bytes() != in_use


def test_training_again_on_the_same_videos_is_no_worse(indexed_sample):
    (first,) = api.train("reaction", force=True)
    (second,) = api.train("reaction")
    assert second.saved
    assert second.before == second.after == first.after


def test_one_labelled_video_cannot_unseat_the_shipped_model():
    api.index(NOODLES, labels=sample.LABELS)
    (result,) = api.train("reaction")
    assert (result.saved, result.kept_because) == (None, "too few videos have labels to test it")


def keep_only(path):
    """Index a sample video, with its labels as kept clips and nothing rejected."""
    api.index(path)
    with Library.open(home_folder()) as library:
        entry = library.named(path.stem)
        for span in sample.example_of(path).labels:
            library.reviews.add(entry.id, Clip(*span), "kept")


def test_videos_with_only_kept_clips_are_never_scored(command):
    for path in sample.FILES[:2]:
        keep_only(path)
    (result,) = api.train("reaction")
    assert (result.before, result.after, result.saved) == (None, None, None)
    assert result.kept_because == "no video has both kept and rejected clips"
    for option in ([], ["--sweep"], ["--protocol", "shuffled"]):
        assert "nothing can be scored" in command("compare", *option).refusal


def test_videos_with_only_kept_clips_are_learnt_from():
    for path in sample.FILES[:2]:
        keep_only(path)
    api.index(NOODLES, labels=sample.LABELS)
    (result,) = api.train("reaction")
    assert result.before != result.after < 1
    (compared,) = api.compare(["tfidf"])
    assert compared.videos == [NOODLES.stem]


def test_a_model_that_no_left_out_video_could_test_is_not_installed(tmp_path):
    """A film teaches nothing of a stream, so both score as before: that proves nothing."""
    for name, word in (("film", "这部电影"), ("stream", "streamer LUL")):
        rows = sample.chatter(900, seed=len(name))
        rows += [(300 + n / 4, word, f"fan{n}") for n in range(60)]
        sample.write_json(tmp_path / "data" / f"{name}.json", rows)
        (tmp_path / f"{name}.txt").write_text("290 310\n")
    api.index(tmp_path / "data", labels=tmp_path)
    (result,) = api.train("reaction")
    assert (result.saved, result.kept_because) == (None, "the videos are too unlike to test it")


def test_training_without_labels_names_the_remedy(command):
    assert "--labels" in command("train").refusal
    assert "nothing to train" in command("train", "--method", "tfidf").err


def test_train_replaces_only_its_own_file_unless_told_to(command, indexed_sample, tmp_path):
    train, path = ("train", "--method", "reaction", "-o"), tmp_path / "notes.npz"
    assert "inputs" in command(*train, tmp_path / "home" / "library.sqlite", "--overwrite").refusal
    assert len(api.videos()) == 6
    path.write_text("mine")
    assert "--overwrite" in command(*train, path).refusal
    assert command(*train, path, "--overwrite").status == command(*train, path).status == 0


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_model_file_runs_no_code(command, tmp_path):
    sprung = tmp_path / "sprung"
    np.savez(tmp_path / "arrays.npz", header=np.array([Trap(sprung)], object))
    (tmp_path / "pickle.npz").write_bytes(pickle.dumps(Trap(sprung)))
    (tmp_path / "own.py").write_text(f"open({str(sprung)!r}, 'w')")
    Model(f"{tmp_path}/own.py:X", Windowing(), {}).write(tmp_path / "named.npz")
    for name in ("arrays.npz", "pickle.npz", "named.npz"):
        assert name in command("find", NOODLES, "--model", tmp_path / name).refusal
    assert not sprung.exists()


def test_a_newer_cut_or_foreign_model_is_refused(command, tmp_path, monkeypatch):
    path = tmp_path / "model.npz"
    path.write_bytes(Reaction.shipped.read_bytes()[:5000])
    assert "not a whole" in command("find", NOODLES, "--model", path).refusal
    Model("word2vec", Windowing(), {}).write(path)
    assert "not a whole" in command("find", NOODLES, "--model", path).refusal
    assert "not doc2vec" in command("find", NOODLES, "--model", path, "--method", "doc2vec").refusal
    with monkeypatch.context() as newer:
        newer.setattr(models, "FORMAT", 99)
        Model("reaction", Windowing(), {}).write(path)
    assert "upgrade gaoneng" in command("find", NOODLES, "--model", path).refusal


def test_the_docs_own_method_runs_everywhere(command, indexed_sample, tmp_path):
    page = (CHECKOUT / "docs" / "methods.md").read_text("utf-8")
    (tmp_path / "mine.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1], "utf-8")
    name = f"{tmp_path}/mine.py:Echo"
    assert len(command("find", NIGHT_MARKET, "--method", name, "--json").rows[0]["clips"]) >= 5
    (figures,) = command("compare", "--method", name, "--json").rows
    assert figures["auc"] > 0.7


def test_a_method_that_gives_the_wrong_shape_is_told_so(command, tmp_path):
    code = "import gaoneng\nclass Short(gaoneng.Method):\n  def score(self, video): return [1]"
    (tmp_path / "mine.py").write_text(code)
    assert (
        "each of the" in command("find", NOODLES, "--method", f"{tmp_path}/mine.py:Short").refusal
    )
    assert (
        "no class Long" in command("find", NOODLES, "--method", f"{tmp_path}/mine.py:Long").refusal
    )
