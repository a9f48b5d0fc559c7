"""Caption files, and the sentences that are taken from them."""

import numpy as np
import pytest

from gaoneng.errors import GaonengError
from gaoneng.vectors import tables
from gaoneng.vectors.captions import read_captions
from gaoneng.vectors.corpus import Corpus
from gaoneng.vectors.sentences import distinct, sentence_of
from tests.sample import Heard

ROWS = [("a.jpg", '" Stop " , says a sign'), ("a.jpg", "一只小狗在草地上跑"), ("b.PNG", "two cats")]
CLEAN = "".join(f"{name}\t{text}\n" for name, text in ROWS)
QUOTED = 'a.jpg\t""" Stop "" , says a sign"\n"a.jpg"\t"一只小狗在草地上跑"\nb.PNG\t"two\ncats"\n'
FORMS = {
    "clean": CLEAN.encode(),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "gbk": CLEAN.encode("gbk"),
    "excel's unicode text": QUOTED.encode("utf-16"),
    "a title and a header": f"My album\n\nimage\tcaption\n{CLEAN}".encode(),
    "csv": QUOTED.replace("\t", ",").encode(),
    "csv without quotes": CLEAN.replace("\t", ",").encode(),
    "semicolons": QUOTED.replace("\t", ";").encode(),
    "flickr8k's own": CLEAN.replace("\t", "#0\t").encode(),
    "flickr30k's own": CLEAN.replace("\t", "| 0| ").encode(),
    "other columns": "".join(f"7\t{text}\t{name}\ttrain\n" for name, text in ROWS).encode(),
}


def read(tmp_path, data, progress=None):
    (path := tmp_path / "captions.tsv").write_bytes(data)
    captions = read_captions(path, None, progress or Heard())
    return [(name, sentence_of(text.lower())) for name in captions for text in captions[name]]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_alike(tmp_path, form):
    assert read(tmp_path, FORMS[form]) == [
        ("a.jpg", ["stop", "says", "a", "sign"]),
        ("a.jpg", ["一只", "小狗", "在", "草地", "上", "跑"]),
        ("b.PNG", ["two", "cats"]),
    ]


def test_stray_quotes_swallow_no_lines_and_odd_lines_are_named(tmp_path):
    data = b'a.jpg\t"open\nb.jpg\tplain\nno picture\nc.jpg\tshut"\n'
    assert len(read(tmp_path, data, heard := Heard())) == 3
    assert "skipped 1 line with no picture's file name, from line 3" in heard


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no captions"),
        (b"a.jpg\nb.jpg\n", "no captions"),
        (b"sun\tmoon\t4\n", "no captions"),
        (b"PK\x03\x04sheet", "save a workbook as CSV"),
        (b"a.jpg\tdog\n" * 200, "over the limit"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, monkeypatch, data, cause):
    monkeypatch.setattr(tables, "MOST_BYTES", 1000)
    with pytest.raises(GaonengError, match=rf"captions\.tsv .*{cause}"):
        read(tmp_path, data)


def test_a_sentence_has_the_words_that_search_has():
    assert sentence_of("这段太经典23333") == ["这段", "太", "经典", "哈"]
    assert sentence_of("a tri-colored dog , it is .") == ["a", "tri", "colored", "dog", "it", "is"]


@pytest.mark.parametrize(("most", "kept"), [(1, [0, 1, 2, 3]), (0.9, [0, 2, 3]), (0.5, [0, 3])])
def test_near_duplicates_are_dropped(most, kept):
    sentences = [s.split() for s in ("a b c d", "d c b a", "a b c e", "a x y z")]
    assert list(distinct(sentences, most)) == [sentences[number] for number in kept]


def test_validation_takes_no_picture_that_a_word_depends_on():
    each = [[["common", "too"]] for _ in range(50)] + [[[f"own{n}"] * 5] for n in range(50)]
    held = Corpus.of(each, 5).held_out(np.random.default_rng(0))
    assert held[:50].sum() > 10
    assert not held[50:].any()
