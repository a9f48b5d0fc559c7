"""`--vectors` in search and in the word2vec methods."""

import json
import subprocess
import sys

import numpy as np
import pytest

from gaoneng import api
from gaoneng.methods import network
from gaoneng.methods.models import Model, own_model_path
from gaoneng.text.vectors import WordVectors
from tests import sample
from tests.sample import NIGHT_MARKET, Heard, chatter, write_json

WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["torch", "gensim", "transformers"]))
import gaoneng.cli
gaoneng.cli.main()
"""
PETS = """7 3
小狗 1 0 0
的 1 0.01 0
狗狗 1 0.2 0
puppy 1 0.3 0
汽车 0 1 0
kitten 0 0 1
小猫咪 0 0.1 1
"""


@pytest.fixture(autouse=True)
def brief_training(monkeypatch):
    monkeypatch.setattr(network, "EPOCHS", 8)


@pytest.fixture
def pets(tmp_path):
    said = {100: "小狗来了", 300: "是狗狗", 500: "a puppy", 700: "汽车", 900: "kitten"}
    rows = [(at + n, text, f"fan{at + n}") for at, text in said.items() for n in range(3)]
    api.index(write_json(tmp_path / "pets.json", chatter(1000, 0.2) + rows), progress=Heard())
    (path := tmp_path / "pets.vec").write_text(PETS, encoding="utf-8")
    return path


def vectors_for(path, table_of):
    """Vectors for the sample's words, given how much likelier each is inside a label."""
    leaning = {}
    for example in map(sample.example_of, sample.FILES):
        for line, mark in zip(example.video.words, example.comment_marks(), strict=True):
            for word in line.split() if example.labels else ():
                leaning.setdefault(word, []).append(mark)
    shares = np.array([np.mean(marks) for marks in leaning.values()], np.float32)
    WordVectors(list(leaning), table_of(shares)).write(path)
    return path


@pytest.fixture
def telling(tmp_path):
    return vectors_for(tmp_path / "telling.vec", lambda s: np.stack([s > 0.5, s], 1).astype("f"))


@pytest.fixture
def blank(tmp_path):
    return vectors_for(tmp_path / "blank.vec", lambda s: np.zeros((len(s), 2), "f"))


def test_search_adds_the_nearest_words_and_ranks_its_own_first(command, engine_url, pets):
    assert len(command("search", "小狗", "--json").rows) == 1
    widened = command("search", "小狗", "--vectors", pets, "--json")
    assert "Added to the search: 狗狗, puppy (for 小狗)" in widened.err
    assert [(row["quotes"], row["added"]) for row in widened.rows] == [
        (["小狗来了"], []),
        (["是狗狗"], ["狗狗"]),
        (["a puppy"], ["puppy"]),
    ]


def test_search_finds_a_word_that_nobody_said(pets):
    assert api.search("小貓咪") == []
    assert [scene.quotes for scene in api.search("小貓咪", vectors=pets)] == [("kitten",)]


@pytest.mark.parametrize(("text", "cause"), [("来了", "know none"), ("汽车", "no word close")])
def test_search_says_why_it_added_nothing(pets, text, cause):
    assert api.search(text, vectors=pets, progress=(heard := Heard())) == api.search(text)
    assert cause in heard


def test_compare_scores_the_given_vectors(command, indexed_sample, telling, blank):
    def ap(path):
        return command("compare", "--method", "word2vec", "--vectors", path, "--json").rows[0]["ap"]

    assert ap(telling) > 0.5 > 0.2 > ap(blank)


def test_a_model_keeps_its_vectors_and_needs_no_extra(indexed_sample, telling, blank, command):
    trained = api.train(vectors=telling)
    assert [result.method for result in trained] == ["word2vec", "word2vec-weighted"]
    model = own_model_path("word2vec")
    assert Model.read(model).weights["vectors"].shape[1] == 2
    expected = command("find", NIGHT_MARKET, "--model", model, "--vectors", telling, "--json").rows
    assert (
        "other vectors" in command("find", NIGHT_MARKET, "--model", model, "--vectors", blank).err
    )

    def plain(*arguments):
        line = [sys.executable, "-c", WITHOUT_EXTRAS, *arguments, "--json"]
        return json.loads(subprocess.run(line, capture_output=True, check=True).stdout)

    assert [plain("find", NIGHT_MARKET, "--vectors", telling)] == expected
    assert plain("search", "假发", "--vectors", telling, "--top", "1")["quotes"]
    telling.unlink()
    assert command("find", NIGHT_MARKET, "--method", "word2vec", "--json").rows == expected


def test_find_fits_to_new_vectors_and_saves_nothing(indexed_sample, telling):
    clips = api.find(NIGHT_MARKET, vectors=telling, top=3).clips
    assert sum(abs((clip.start + clip.end) / 2 % 190 - 95) > 45 for clip in clips) >= 2
    assert not own_model_path("word2vec").exists()


def test_vectors_that_cannot_serve_are_refused(command, indexed_sample, tmp_path):
    (path := tmp_path / "greek.vec").write_text("σκύλος 1 2\n", encoding="utf-8")
    assert "none of the comments' words" in command("train", "--vectors", path).refusal
    for line in (["find", NIGHT_MARKET], ["train"], ["compare"]):
        assert (
            "cannot use --vectors" in command(*line, "--method", "count", "--vectors", path).refusal
        )
    path.write_text("假发 1 2\n", encoding="utf-8")
    assert "knows only" in command("find", NIGHT_MARKET, "--vectors", path).err
