"""Marking the parts of a quoted line that match a search."""

from dataclasses import dataclass
from itertools import groupby, pairwise

from gaoneng.retrieval.wording import Wording
from gaoneng.text.folding import fold
from gaoneng.text.search_terms import WORD, spelt_word


@dataclass(frozen=True)
class Words:
    text: str
    matches: bool


def marked(quote: str, wording: Wording) -> list[Words]:
    """The quote as typed, though it is matched folded: a search for 养你 marks 養妳."""
    whole = fold([quote])[0]
    pieces = list(whole) if len(whole) == len(quote) else fold(list(quote))
    origins = [place for place, piece in enumerate(pieces) for _ in piece]
    matched = {origins[place] for place in _matching("".join(pieces), wording)}
    runs = groupby(enumerate(quote), lambda placed: placed[0] in matched)
    return [Words("".join(character for _, character in run), matches) for matches, run in runs]


def _matching(folded: str, wording: Wording) -> set[int]:
    """The places of whole words, of pairs by their sound, and of pieces of one character."""
    places = {
        place
        for word in WORD.finditer(folded)
        if spelt_word(word[0]) in wording.phrase
        for place in range(*word.span())
    }
    for place, pair in enumerate(map("".join, pairwise(wording.sounds_of(folded)))):
        if pair in wording.sound_pairs:
            places |= {place, place + 1}
    lone = {piece.strip() for piece in wording.pieces if not piece.strip().isascii()}
    lone |= {unit.strip() for unit in wording.units if not unit.strip().isalnum()}
    places |= {place for place, character in enumerate(folded) if character in lone}
    return places or {place for place, each in enumerate(folded) if each in wording.units}
