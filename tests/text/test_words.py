import jieba
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaoneng.comments import read_comments
from gaoneng.text.folding import fold
from gaoneng.text.stopwords import STOP_WORDS
from gaoneng.text.words import words_of, words_of_each
from tests.shared import DATA, needs_shared


def words(text):
    return words_of(fold([text])[0])


@pytest.mark.parametrize(
    ("typed", "folded"),
    [
        ("我養妳啊", "我养你啊"),
        ("ＯＫ！２３３", "ok!233"),
        ("看著這部名著", "看着这部名著"),
        ("什么著名", "什么著名"),
        ("two\nlines\x00here", "two lines here"),
        ("LUL \U000e0000", "lul "),
        ("❤️", "❤"),
    ],
)
def test_folding(typed, folded):
    assert fold(["before", typed, "after"]) == ["before", folded, "after"]


@pytest.mark.parametrize(
    "laugh",
    [
        "233",
        "23333",
        "2333333333",
        "666",
        "66666",
        "6",
        "哈哈",
        "哈哈哈哈哈哈哈",
        "hhh",
        "HHHH",
        "www",
        "ｗｗｗ",
        "hahaha",
        "哈哈23333",
    ],
)
def test_laughter_of_any_length_is_one_token(laugh):
    assert words(laugh) == ["哈"]


@pytest.mark.parametrize(
    "word",
    [
        "what",
        "1236",
        "2016",
        "12333",
        "6660",
        "ww2",
        "wow",
        "shh",
        "hat",
        "3.666",
        "哈尔滨",
        "娃哈哈",
        "哈哈镜",
        "10000",
    ],
)
def test_real_words_and_numbers_are_not_laughter(word):
    assert words(word) == [word]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("这段太经典了23333", ["这段", "经典", "哈"]),
        ("笑死哈哈哈哈经典", ["笑死", "哈", "经典"]),
        ("666元", ["666", "元"]),
        ("www.example.com", ["ww", "example", "com"]),
        ("草", ["草"]),
        ("草草草草", ["草"]),
        ("哭", ["哭"]),
        ("啊啊啊啊", ["啊"]),
        ("？？？？", ["?"]),
        ("什么？？", ["?"]),
        ("😂😂😂", ["😂"]),
        ("👨‍👩‍👧", ["👨‍👩‍👧"]),
        ("[doge]好耶", ["[doge]", "好耶"]),
        ("the play PogChamp", ["play", "pogchamp"]),
        ("NOOOOO", ["noo"]),
        ("すごい", ["すごい"]),
        ("是的", ["是", "的"]),
        ("→_→", ["→_→"]),
        ("  ", []),
    ],
)
def test_keywords_keep_their_order_and_reactions_survive(text, expected):
    assert words(text) == expected


@given(st.lists(st.text(max_size=30), max_size=5))
def test_any_text_keeps_its_place_and_only_blanks_are_emptied(texts):
    folded = fold(texts)
    assert len(folded) == len(texts)
    for text in folded:
        found = words_of(text)
        assert bool(found) == bool(text.strip())
        assert " ".join(found).split() == found


@needs_shared
def test_no_comment_of_a_real_stream_is_emptied():
    folded = fold(read_comments(DATA / "formats/ass/danmaku2ass-5h.ass").texts)
    lines = words_of_each(folded)
    assert [
        text for text, line in zip(folded, lines, strict=True) if text.strip() and not line
    ] == []


@needs_shared
def test_segmentation_agrees_with_jieba():
    texts = fold(read_comments(DATA / "sets/chow/data/賭俠.json").texts)
    plain = [t for t in texts if len(set(t)) == len(t) > 3 and all("一" <= c <= "鿿" for c in t)]
    same = [words_of(t) == [w for w in jieba.lcut(t) if w not in STOP_WORDS] for t in plain]
    assert len(same) > 1000
    assert sum(same) / len(same) > 0.93  # we add a few danmaku words, such as 这段
