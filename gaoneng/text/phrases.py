"""Finding the phrase that viewers repeat, with no dictionary: names and memes are in none."""

from collections import Counter
from collections.abc import Sequence

from gaoneng.text.stopwords import STOP_WORDS

AGREEMENT = 0.7  # of the comments with a phrase, that must go on with the same character
LONGEST = 10
SAMPLE = 40  # of the comments with a phrase
_PARTICLES = "的了着啊呀吧吗呢啦嘛"


def whole_phrase(seed: str, folded: Sequence[str]) -> str:
    """'衣机' → '洗衣机', if the comments that have the first nearly all have the second.

    Empty if it comes to nothing but stop words.
    """
    sides = [text.partition(seed) for text in folded if seed in text]
    sides = sides[:: len(sides) // SAMPLE + 1]
    before = _agreed([left[::-1] for left, _, _ in sides])[::-1]
    after = _agreed([right for _, _, right in sides])
    phrase = (before + seed + after)[:LONGEST]
    bare = phrase.lstrip(_PARTICLES).rstrip(_PARTICLES)
    if not sides or (len(bare) < 3 and set(bare) <= STOP_WORDS):
        return ""
    return bare if len(bare) > 1 else phrase


def _agreed(rests: Sequence[str]) -> str:
    """The characters with which most of `rests` begin."""
    agreed = ""
    while rests and len(agreed) < LONGEST // 2:
        longer, copies = Counter(rest[: len(agreed) + 1] for rest in rests).most_common(1)[0]
        following = longer[len(agreed) :] if longer.startswith(agreed) else ""
        if copies < AGREEMENT * len(rests) or following.isascii() or not following.isalpha():
            break
        agreed = longer
    return agreed
