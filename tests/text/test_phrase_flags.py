import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaoneng.text.folding import fold
from gaoneng.text.lexicon import PHRASES
from gaoneng.text.phrase_flags import MEANINGS, find_phrases
from gaoneng.text.phrases import whole_phrase
from gaoneng.text.tokens import Tokens


def meanings(*texts):
    flags = find_phrases(Tokens.of(fold(texts))).flags
    return [{name for name, flag in MEANINGS.items() if each & flag} for each in flags]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("哈哈哈哈哈", {"laughter"}),
        ("2333333", {"laughter"}),
        ("LOOOOL", {"laughter"}),
        ("草", {"laughter", "remark"}),
        ("草莓很甜", set()),
        ("lollipop", set()),
        ("66666", {"awe", "digit"}),
        ("看哭了，太帥了", {"tears", "awe"}),
        ("？？？", {"disbelief"}),
        ("他是谁？", set()),
        ("no way", {"shock"}),
    ],
)
def test_phrases_are_found_in_their_own_comment_only(text, expected):
    assert meanings("", text, "桌子") == [set(), expected, set()]


@pytest.mark.parametrize("meaning", PHRASES)
def test_every_phrase_of_the_lexicon_can_be_found(meaning):
    phrases = PHRASES[meaning].split()
    found = meanings(*(phrase.strip("^$").replace("_", " ") for phrase in phrases))
    assert [
        phrase for phrase, each in zip(phrases, found, strict=True) if meaning not in each
    ] == []


@given(st.lists(st.text("ab1 哈草?😂", max_size=12), min_size=1, max_size=6))
def test_tokens_match_a_plain_tokeniser(texts):
    plain = [re.findall(r"[a-z0-9]+|\S", re.sub(r"(.)\1{2,}", r"\1\1", text)) for text in texts]
    tokens = Tokens.of(texts)
    assert tokens.lengths.tolist() == [len(each) for each in plain]
    ids = tokens.ids[tokens.ids != ord("\n")].tolist()
    pairs = set(zip(ids, (token for each in plain for token in each), strict=True))
    assert len(pairs) == len(set(ids)) == len({token for _, token in pairs})


def test_a_seed_grows_to_the_phrase_that_viewers_share():
    said = ["快看洗衣机啊", "洗衣机动了", "是洗衣机", "洗衣机"]
    assert whole_phrase("衣机", said) == "洗衣机"
    assert whole_phrase("这是", ["这是猫", "这是狗"]) == ""
