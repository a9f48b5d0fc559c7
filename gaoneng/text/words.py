"""Splitting folded comments into the words that are indexed and embedded."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import filterfalse

from gaoneng.text.folding import HAN
from gaoneng.text.stopwords import STOP_WORDS

LAUGH = "哈"
LONGEST_WORD = 40

# What viewers say that jieba's dictionary, made from newspapers, would split.
_DANMAKU_WORDS = ("这段", "这里", "名场面", "高能", "卧槽", "弹幕", "泪目", "笑死", "空降", "好耶")
_UNITS = "元块年个号万名位次岁米斤票.:,/%"  # after which 666 and 233 are real numbers
_EMOJI = "[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff][\U0001f3fb-\U0001f3ff]?"
_KANA = "\u3041-\u30ff"
_LETTER = f"[^\\W{HAN}{_KANA}]"
_TOKEN = re.compile(
    rf"""
      (?P<han>(?:娃哈哈|哈哈镜|(?P<char>[{HAN}])(?!(?P=char)(?:(?P=char)|(?<=哈哈))))++)
    | (?P<laugh>
          (?<!娃)哈{{2,}}(?!镜)
        | (?<![0-9][.:,])(?:2+33+[23]*|666+)(?!\d|[{_UNITS[:-5]}]|[{_UNITS[-5:]}]\d|%)(?![a-z])
        | (?:hh+|ww+|a?(?:h+a+){{2,}}h*)(?!{_LETTER}|\.[a-z0-9])
        | ^(?:6+|w)$
      )
    | (?P<repeated>[{HAN}])(?P=repeated){{2,}}
    | (?P<word>
          \[[\w]{{1,24}}\] | :[a-z_][\w-]{{1,38}}:
        | (?!_){_LETTER}+(?:(?:'(?=[a-z])|(?<=\d)\.(?=\d)){_LETTER}+)*
        | [{_KANA}]+ | [\U0001f1e6-\U0001f1ff]{{2}} | {_EMOJI}(?:\u200d{_EMOJI})*
        | (?<!\w)\? | \?(?=\?) | !(?=!)
      )
    """,
    re.VERBOSE,
)
_STRETCHED = re.compile(r"([^0-9])\1{2,}|^(8{3})8+$")
_is_stop_word = STOP_WORDS.__contains__


@cache
def _segmenter() -> Callable[[str], list[str]]:
    import rjieba

    for word in _DANMAKU_WORDS:
        rjieba.add_word(word, 20_000, None)
    cut: Callable[[str], list[str]] = rjieba.cut
    return cut


@lru_cache(1 << 14)
def _unstretch(word: str) -> str:
    """'nooooo' → 'noo', and applause of any length → '888'."""
    return _STRETCHED.sub(r"\1\1\2", word)[:LONGEST_WORD]


def words_of(folded: str) -> list[str]:
    """A comment's keywords in order: '这段太经典了23333' → ['这段', '经典', '哈'].

    Only a blank comment has none: one that is all stop words or all symbols keeps them.
    """
    words: list[str] = []
    stopped: list[str] = []
    for han, _, laugh, repeated, other in _TOKEN.findall(folded):
        if han:
            pieces = _segmenter()(han)
            stopped += pieces
            words += filterfalse(_is_stop_word, pieces)
            continue
        word = LAUGH if laugh else repeated or _unstretch(other)
        if other and word in STOP_WORDS:
            stopped.append(word)
        elif not words or words[-1] != word:
            words.append(word)
    return words or stopped or [_unstretch(symbols) for symbols in folded.split()]


def words_of_each(folded: Sequence[str]) -> list[str]:
    """Each comment's keywords, joined by spaces."""
    known = {text: " ".join(words_of(text)) for text in set(folded)}
    return [known[text] for text in folded]
