"""Word2vec's text format, as many programs write it."""

import gzip

import numpy as np
import pytest
from gensim.models import KeyedVectors

from gaoneng.errors import GaonengError
from gaoneng.text import vectors as module
from gaoneng.text.vectors import WordVectors, read_vectors
from tests.sample import Heard

ROWS = "小狗 1 0.5 -2\n喜欢 0 1e-3 4\n1999 3 2 1\n这个电影 1 1 1\n"
CLEAN = "4 3\n" + ROWS
FORMS = {
    "clean": CLEAN.encode(),
    "glove": ROWS.encode(),
    "word2vec's trailing spaces": CLEAN.replace("\n", " \n").encode(),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "gbk": CLEAN.encode("gbk"),
    "utf-16": CLEAN.encode("utf-16"),
    "tabs": CLEAN.replace(" ", "\t").encode(),
    "gzip": gzip.compress(CLEAN.encode()),
    "blank lines": CLEAN.replace("\n", "\n\n").encode(),
    "traditional": CLEAN.replace("欢", "歡").encode(),
    "a second spelling": (ROWS + "喜歡 9 9 9\n").encode(),
    "words with spaces": (ROWS + ". . . 9 9 9\n\u00a0 9 9 9\n").encode(),
}
FAULTS = {
    "empty": (b"", "does not start with"),
    "prose": (b"a dog runs on grass\n", "after word 1, 'a'"),
    "cut at a line": (CLEAN.encode().rsplit(b"\n", 2)[0], "holds 3 words but states 4"),
    "cut in a line": (CLEAN.encode()[:-3], "after word 4"),
    "a number too many": (CLEAN.replace("-2", "-2 7").encode(), "after word 1, '小狗'"),
    "nan": (CLEAN.replace("1e-3", "nan").encode(), "finite numbers after word 2"),
    "decimal commas": (CLEAN.replace(".", ",").encode(), "after word 1"),
    "binary": (b"1 300\ndog " + np.arange(300, dtype=np.int32).tobytes(), "is not text"),
    "too wide": (b"1 5000\n", "limit is 4,096"),
}


def read(tmp_path, data, **options):
    (path := tmp_path / "words.vec").write_bytes(data)
    return read_vectors(path, **options)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_alike(tmp_path, form):
    found = read(tmp_path, FORMS[form])
    assert found.words == ["小狗", "喜欢", "1999", "这个电影"]
    np.testing.assert_allclose(found.table, [[1, 0.5, -2], [0, 1e-3, 4], [3, 2, 1], [1, 1, 1]])


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named(tmp_path, fault):
    data, cause = FAULTS[fault]
    with pytest.raises(GaonengError, match=rf"words\.vec .*{cause}"):
        read(tmp_path, data)


def test_of_a_huge_file_only_the_start_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "MOST_NUMBERS", 6)
    found = read(tmp_path, ("9999999 3\n" + ROWS).encode(), progress=(heard := Heard()))
    assert (found.words, len(found.table)) == (["小狗", "喜欢"], 2)
    assert "first 2 words" in heard


def test_gensim_reads_what_is_written_and_finds_the_same_neighbours(tmp_path):
    table = np.random.default_rng(0).normal(size=(3000, 20)).astype(np.float32)
    WordVectors([f"词{n}%d" for n in range(3000)], table).write(path := tmp_path / "words.vec")
    ours, theirs = read_vectors(path), KeyedVectors.load_word2vec_format(path)
    assert ours.words == theirs.index_to_key
    np.testing.assert_array_equal(ours.table, theirs.vectors)
    np.testing.assert_allclose(ours.table, table, rtol=1e-5)
    expected = theirs.most_similar("词7%d", topn=10)
    assert ours.nearest(["词7%d"], 10) == [(w, pytest.approx(c, abs=1e-5)) for w, c in expected]
