"""Who is in a story, and how their names are written."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from gaoneng.recap.language import joined, sentences_of, words_in
from gaoneng.recap.stopwords import STOP_WORDS
from gaoneng.recap.story import Line, Story
from gaoneng.text.folding import fold, is_unspaced

MOST_MAIN = 8
# A main character is at least this prominent, beside the most prominent one.
LEAST_MAIN_SHARE = 0.12
MOST_KNOWN = 200

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖萧田董袁潘蒋蔡余杜叶"
    "程苏魏吕丁沈姚卢姜崔钟谭陆汪范金石廖贾夏韦邹孟熊秦邱江尹薛段雷侯龙史陶黎贺顾毛郝龚邵"
)
_CALLED = re.compile(r"(?m)(?:^(?:\w+ )?|[,.!?] )(\w\w+)(?=[,.!?])")
CAPITALISED_PAIR = re.compile(r"\b([A-Z]\w+) (?=([A-Z]\w+))")
_SHOUTED = re.compile(r"\b(?:Ma?c)?[A-ZÀ-ÖØ-Þ]+\b(?:'[A-Z]+\b)?")


@dataclass(frozen=True)
class Cast:
    prominence: dict[str, float]
    """Each character's speeches and mentions, as a share of the lead's, in falling order."""
    other_names: frozenset[str] = frozenset()
    """Words written as the rest of a character's name, such as Kowalski in Walt Kowalski."""

    @classmethod
    def of(cls, story: Story) -> Cast:
        """From the speakers, or where they are not named, from the names that people say."""
        counts = Counter(line.speaker for line in story.lines if line.speaker)
        if counts.total() < len(story.lines) / 10:
            counts.update(_spoken_names(story))
        known = cls(dict(counts.most_common(MOST_KNOWN)))
        counts = Counter(name for line in story.lines for name in known.present([line]))
        top = max(counts.values(), default=1)
        ranked = sorted(counts, key=lambda name: (-counts[name], name))
        pairs = [set(pair) for pair in CAPITALISED_PAIR.findall(story.text)]
        leads = ranked[:MOST_MAIN]
        others = frozenset(word for pair in pairs if not pair.isdisjoint(leads) for word in pair)
        return cls({name: counts[name] / top for name in ranked}, others)

    @cached_property
    def main(self) -> list[str]:
        leading = [name for name, share in self.prominence.items() if share >= LEAST_MAIN_SHARE]
        return leading[:MOST_MAIN]

    @cached_property
    def name_words(self) -> frozenset[str]:
        names = [name.lower() for name in (*self.prominence, *self.other_names)]
        return frozenset((*names, *(word for name in names for word in words_in(name))))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        names = sorted(self.prominence, key=len, reverse=True)
        # Han and kana count as word characters, so \b would never match between them.
        bounded = (n if is_unspaced(n) else rf"\b{n}(?!\w)" for n in map(re.escape, names))
        return re.compile("|".join(bounded) or "(?!)")

    def named(self, text: str) -> list[str]:
        """The characters that a text names, each once, in its order."""
        return list(dict.fromkeys(self._pattern.findall(text)))

    def present(self, lines: Iterable[Line]) -> set[str]:
        """Those who speak or act. With no speaker named, also those who are spoken of."""
        found: set[str] = set()
        for line in lines:
            found.update([line.speaker] if line.speaker else self.named(line.text))
        return found & self.prominence.keys()


def _spoken_names(story: Story) -> Counter[str]:
    texts = [line.text for line in story.lines]
    if story.language == "Chinese":
        return _chinese_names(texts)
    spellings = _spellings(texts)
    # Places have capitals too, but only people are called by name.
    called = {word for word in _CALLED.findall(story.text) if word.istitle()}
    names: Counter[str] = Counter()
    for word, forms in spellings.items():
        form, count = forms.most_common(1)[0]
        if form in called and word not in STOP_WORDS:
            names[form] = count
    # If capitals are this common, as in German, they do not mark names.
    return names if names.total() < sum(map(Counter.total, spellings.values())) / 8 else Counter()


def _chinese_names(texts: list[str]) -> Counter[str]:
    import rjieba

    names: Counter[str] = Counter()
    for text, simplified in zip(texts, fold(texts), strict=True):
        start = 0
        for word, tag in rjieba.tag(simplified) if len(simplified) == len(text) else ():
            if tag.startswith("nr") and len(word) > 1 and word not in STOP_WORDS:
                names[text[start : start + len(word)]] += 1
            start += len(word)
        # Familiar names, which the dictionary lacks: 阿明.
        names.update(re.findall(r"阿\w(?=\W|$)", text))
    whole = "\n".join(texts)

    def is_name(word: str) -> bool:
        # The tagger also takes 刘海 (a fringe) and 马尾 (a ponytail) for names, so ask for more.
        called = len(re.findall(rf"(?<!\w){re.escape(word)}[呀啊]?[，,！!]", whole))
        surnamed = fold([word])[0][0] in _SURNAMES
        return called > 2 or (surnamed and (called > 0 or len(word) == 3))

    return Counter(
        {n: count for n, count in names.most_common(MOST_KNOWN) if count > 2 and is_name(n)}
    )


def _spellings(texts: Iterable[str]) -> dict[str, Counter[str]]:
    """How each word is written inside sentences, where a capital means something."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for sentence in () if text.isupper() else sentences_of(text):
            for word in re.findall(r"(?<=[\w,.] )[^\W\d_]+", sentence):
                spellings[word.lower()][word] += 1
    return spellings


def in_plain_case(story: Story) -> Story:
    """Without a screenplay's capitals: 'WALT SLAMS the DOOR' → 'Walt slams the door'."""
    speakers = {word for line in story.lines for word in words_in((line.speaker or "").lower())}
    written = _spellings(line.text for line in story.lines)
    spoken = _spellings(line.text for line in story.lines if line.speaker is not None)

    # A character enters in capitals, and often under a fuller name than the speeches bear.
    introduced = {
        word
        for pair in re.findall(r"\b([A-Z]{2,}) (?=([A-Z]{2,})(?: ?[,(]))", story.text)
        if not speakers.isdisjoint(map(str.lower, pair))
        for word in pair
    }

    def spelling(word: str) -> str:
        key = word.lower()
        usual = [form for form, _ in written.get(key, Counter()).most_common() if form != word]
        if key == "i" or (len(key) == 1 and key != "a"):
            return word
        if usual:
            return usual[0]
        if key in speakers or word in introduced:
            return word.capitalize()
        return word if key in spoken or not re.search("[aeiouy]", key) else key

    def respell(found: re.Match[str]) -> str:
        word, mark, ending = found[0].partition("'")
        if found.string[found.end() : found.end() + 1] == "." and len(word) == 1:
            return found[0]
        return spelling(word) + mark + (ending.lower() if len(ending) < 3 else ending.capitalize())

    def sentence_case(sentence: str) -> str:
        plain = _SHOUTED.sub(respell, sentence)
        return sentence[0] + plain[1:]

    def name_case(name: str) -> str:
        words = _SHOUTED.sub(respell, name).split()
        return " ".join(word[0].upper() + word[1:] for word in words)

    def plain(line: Line) -> Line:
        if line.speaker is not None:
            return line._replace(speaker=name_case(line.speaker))
        if not _SHOUTED.search(line.text):
            return line
        return line._replace(text=joined(map(sentence_case, sentences_of(line.text))))

    return Story(tuple(replace(s, lines=tuple(map(plain, s.lines))) for s in story.scenes))
