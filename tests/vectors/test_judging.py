"""`gaoneng embed eval` and `similar`."""

import sys

import numpy as np
import pytest
from scipy.stats import spearmanr

from gaoneng.vectors.evaluation import derived_triplets, spearman
from gaoneng.vectors.gold import Pair, Triplet, read_gold
from tests.shared import DATA, needs_shared

VECTORS = "dog 1 0\npuppy 1 0.1\ncat 1 1\ncar -1 0.5\nhot 0 -1\nsausage 0.9 -1\n小狗 1 0.02\n"
PAIRS = "dog\tpuppy\t9.5\ndog\tcat\t1\ndog\tcar\t5\ndog\tunicorn\t0\n"
FORMS = {
    "clean": PAIRS.encode(),
    "men's own": PAIRS.replace("\t", " ").encode(),
    "simlex's own": ("word1\tword2\tPOS\tSimLex999\tSD\n" + PAIRS)
    .replace("\t9", "\tN\t9")
    .replace("t\t1", "t\tV\t1")
    .replace("\t5", "\tN\t5")
    .replace("\t0", "\tA\t0")
    .replace("\n", "\t2\n")
    .encode(),
    "a header, bom and crlf": f"Word 1,Word 2,Human (mean)\n{PAIRS}".replace("\t", ",")
    .replace("\n", "\r\n")
    .encode("utf-8-sig"),
    "decimal commas": PAIRS.replace("\t", ";").replace(".", ",").encode(),
    "numbered rows": "".join(
        f"{n}\t{row}" for n, row in enumerate(PAIRS.splitlines(True))
    ).encode(),
    "comments": f"# scores\n# of people\n{PAIRS}\n\n".encode("utf-16"),
}


@pytest.fixture
def vectors(tmp_path, monkeypatch):
    for package in ("torch", "transformers", "gensim"):
        monkeypatch.setitem(sys.modules, package, None)
    (path := tmp_path / "words.vec").write_text(VECTORS, encoding="utf-8")
    return path


@pytest.fixture
def evaluate(command, vectors, tmp_path):
    def run(data, *options):
        (gold := tmp_path / "gold.tsv").write_bytes(data)
        return command("embed", "eval", vectors, gold, *options)

    return run


@pytest.mark.parametrize("form", FORMS)
def test_pairs_in_every_form(evaluate, form):
    (row,) = evaluate(FORMS[form], "--json").rows
    # The cosines rank puppy, cat, car, and people puppy, car, cat.
    assert (row["total"], row["covered"], row["spearman"]) == (4, 3, pytest.approx(0.5))
    assert (row["triplets"], row["accuracy"]) == (3, pytest.approx(2 / 3))


def test_derived_triplets_are_called_so(evaluate):
    assert "3 derived" in evaluate(FORMS["clean"]).out


@pytest.mark.parametrize("header", ["", "base phrase\trelated\tunrelated\n"])
def test_triplets_of_phrases(evaluate, header):
    lines = [
        "A Hot Dog\tsausage\tpuppy",
        "小狗\tdog\tcar",
        "dog\tcar\tcat",
        "dog\tcat\tcat",  # a tie is not right
        "hot unicorn\tdog\tcar",
    ]
    (row,) = evaluate((header + "\n".join(lines)).encode(), "--json").rows
    assert (row["kind"], row["total"], row["covered"], row["accuracy"]) == ("triplets", 5, 4, 0.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "neither pairs nor triplets"),
        ("a.jpg\ta dog runs\n", "neither pairs nor triplets"),
        (PAIRS + "dog\tcat\tn/a\n", "line 5 is not like the others"),
        ("dog\tcat\t#N/A\n" + PAIRS, "line 1 is not like the others"),
        ("chien\tchat\t4\n", "no line has all its words"),
    ],
)
def test_a_wrong_file_is_named(evaluate, text, cause):
    assert cause in evaluate(text.encode()).refusal


def test_a_header_orders_a_triplets_columns(tmp_path):
    (path := tmp_path / "gold.csv").write_text("negative,anchor,positive\nfork,sun,day\n")
    assert read_gold(path).triplets == [Triplet("sun", "day", "fork")]


def test_spearman_is_scipys():
    one, other = np.random.default_rng(0).integers(0, 9, (2, 100))
    assert spearman(one, one + other) == pytest.approx(spearmanr(one, one + other)[0])
    assert spearman([1, 2], [3, 3]) is None


def test_a_triplet_needs_a_shared_word_and_a_gap():
    pairs = [
        Pair("sun", "day", 9),
        Pair("fork", "sun", 1),
        Pair("sun", "sky", 5),
        Pair("a", "b", 0),
    ]
    assert derived_triplets(pairs, 5) == [Triplet("sun", "day", "fork")]


def test_similar(command, vectors):
    rows = command("embed", "similar", vectors, "DOG", "--top", 2, "--json").rows
    assert [row["word"] for row in rows] == ["小狗", "puppy"]
    assert rows[1]["cosine"] == pytest.approx(1.01**-0.5)
    assert command("embed", "similar", vectors, "hot", "dog").out.split()[2] == "sausage"
    assert "did you mean puppy?" in command("embed", "similar", vectors, "pupy").refusal


@needs_shared
def test_the_real_sets_are_read_whole():
    files = sorted((DATA / "flickr8k" / "gold").iterdir())
    assert [len(read_gold(file).pairs) for file in files] == [3000, 999]
