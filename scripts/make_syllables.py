"""Write gaoneng/text/syllables.tsv from pypinyin's dictionaries (MIT licence).

The table ships because importing pypinyin takes longer than a whole search, and because an index
must not change with the installed version. Raise TEXT_VERSION if the table changes.
"""

from collections import Counter, defaultdict

from pypinyin import lazy_pinyin
from pypinyin.contrib.tone_convert import to_normal
from pypinyin.phrases_dict import phrases_dict

from gaoneng.text.syllables import TABLE

LEAST_PHRASES = 5  # in which a character has another reading, for that to be listed
COLLOQUIAL = {"谁": "shei", "这": "zhei", "那": "nei", "哪": "nei", "地": "de", "得": "dei"}


def is_common(character: str) -> bool:
    """Whether it is among the 3,755 of GB 2312's first level."""
    return b"\xb0" <= character.encode("gb2312", "ignore") < b"\xd8"


def main() -> None:
    characters = sorted(map(chr, range(0x4E00, 0x9FA6)), key=lambda c: not is_common(c))
    usual = {character: lazy_pinyin(character)[0] for character in characters}
    readings = Counter(
        (character, to_normal(syllables[0]))
        for phrase, each in phrases_dict.items()
        for character, syllables in zip(phrase, each, strict=True)
        if is_common(character)
    )
    others = {pair for pair, phrases in readings.items() if phrases >= LEAST_PHRASES}
    table = defaultdict[str, list[str]](lambda: ["", ""])
    for character, syllable in usual.items():
        if syllable.isascii():
            table[syllable][0] += character
    for character, syllable in sorted(others | COLLOQUIAL.items()):
        if syllable != usual[character]:
            table[syllable][1] += character
    lines = ["# syllable, characters read so, others read so in some words; from pypinyin (MIT)"]
    lines += ("\t".join([syllable, *table[syllable]]) for syllable in sorted(table))
    TABLE.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
