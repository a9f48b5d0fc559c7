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
# Every token but the Han that is left to the segmenter. The first line only saves time.
_TOKEN = re.compile(
    rf"""
    (?=[^{HAN}\n ,]|(?P<han>.)(?P=han))
    (?: (?P<laugh>
          (?<!娃)哈{{2,}}(?!镜)
        | (?<![0-9][.:,])(?:2+33+[23]*|666+)(?!\d|[{_UNITS[:-5]}]|[{_UNITS[-5:]}]\d|%)(?![a-z])
        | (?:hh+|ww+|a?(?:h+a+){{2,}}h*)(?!{_LETTER}|\.[a-z0-9])
        | ^(?:6+|w)$
      )
    | (?P<word>
          \[[\w]{{1,24}}\] | :[a-z_][\w-]{{1,38}}:
        | (?!_){_LETTER}+(?:(?:'(?=[a-z])|(?<=\d)\.(?=\d)){_LETTER}+)*
        | [{_KANA}]+ | [\U0001f1e6-\U0001f1ff]{{2}} | {_EMOJI}(?:\u200d{_EMOJI})*
        | (?<!\w)\? | \?(?=\?) | !(?=!)
      )
    | (?!娃哈哈|哈哈镜)(?=[{HAN}])(?P=han){{3,}}
    )
    """,
    re.VERBOSE | re.MULTILINE,
)
_GAP = "\0"  # stands for a token while the rest is segmented; folded text has none
_NOT_HAN = re.compile(f"[^{HAN}\n{_GAP}]+")
_BATCH = 10_000  # comments
_STRETCHED = re.compile(r"([^0-9])\1{2,}|^(8{3})8+$")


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
    return words_of_each([folded])[0].split()


def words_of_each(folded: Sequence[str]) -> list[str]:
    """Each comment's keywords, joined by spaces."""
    known: dict[str, str] = {}
    pending = list(set(folded))
    for dropped in (STOP_WORDS, frozenset[str]()):
        for at in range(0, len(pending), _BATCH):
            batch = pending[at : at + _BATCH]
            known.update(zip(batch, _lines(batch, dropped), strict=True))
        pending = list(filterfalse(known.__getitem__, pending))
    known |= {symbols: " ".join(map(_unstretch, symbols.split())) for symbols in pending}
    return list(map(known.__getitem__, folded))


def _lines(texts: Sequence[str], dropped: frozenset[str]) -> list[str]:
    """All the texts at once, which takes two thirds of the time of one after another."""
    parts = _TOKEN.split("\n".join(texts))
    han = _NOT_HAN.sub(" ", _GAP.join(parts[::4]))
    pieces = filterfalse(dropped.__contains__, filter(" ".__ne__, _segmenter()(han)))
    *stretches, rest = " ".join(pieces).split(_GAP)
    words, last = [], ""
    for before, held, laugh, other in zip(
        stretches, *(parts[n::4] for n in (1, 2, 3)), strict=True
    ):
        if before := before.strip(" "):
            words.append(before)
            last = before.rpartition(" ")[2]
        word = LAUGH if laugh else _unstretch(other) if other else held
        if word != last and not (other and word in dropped):
            words.append(last := word)
    return [line.strip() for line in (" ".join(words) + rest).split("\n")]
