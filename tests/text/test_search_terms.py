from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaoneng.text.folding import fold
from gaoneng.text.search_terms import spellings, terms_of_each
from gaoneng.text.syllables import read_pinyin, sounds_of


@pytest.mark.parametrize(
    ("text", "spelt"),
    [
        ("我，養你啊啊啊OK", "我养你啊啊 ok "),
        ("23333 hhh", "哈哈"),
        ("666666", " 666 "),
        ("2000年", " 2000 年"),
        ("Noooo way", " noo  way "),
        ("？？？", " ? "),
        ("笑😂😂😂", "笑😂😂"),
    ],
)
def test_spellings(text, spelt):
    assert spellings(fold([text])) == [spelt]


@given(st.lists(st.text("哈猫毛𠀀あ한😂", max_size=8), max_size=6))
def test_terms_are_those_of_a_plain_loop(texts):
    def plain(text):
        return sorted([*text, *map("".join, pairwise(sounds_of(text)))])

    assert [sorted(line.split()) for line in terms_of_each(texts)] == list(map(plain, texts))


@given(st.lists(st.text(max_size=20), max_size=5))
def test_any_text_keeps_its_place_and_only_blanks_have_no_terms(texts):
    folded = fold(texts)
    lines = terms_of_each(spellings(folded))
    assert [bool(line.split()) for line in lines] == [bool(text.strip()) for text in folded]


@pytest.mark.parametrize(
    ("pinyin", "characters"),
    [
        ("woyangni", "我养你"),
        ("fangan", "反感"),
        ("lüe", "略"),
        ("zousinci", None),
        ("zouxinci", "周星驰"),
    ],
)
def test_pinyin_sounds_as_its_characters_do(pinyin, characters):
    assert "".join(each.sound for each in read_pinyin(pinyin)) == sounds_of(characters or "")
