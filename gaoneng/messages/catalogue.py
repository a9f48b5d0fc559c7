"""Telling which message a sentence is, and wording it anew.

As with gettext, a message's code is its English template. It is recognised from the finished
sentence, so that notes stored by any release, or passed between processes, are worded alike, and so
that a message may hold others: "a.csv has 2 damaged records, skipped."
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

SLOT = re.compile(r"\{(|n|name|\d+)\}")
"""{n} holds a number, and {name} a user's own text, which is never reworded."""
DISTINCTIVE = 12  # letters; a shorter template could be part of a file's name
LONGEST = 2000  # characters; a longer sentence is left as it is


class Worded(NamedTuple):
    text: str
    codes: tuple[str, ...] = ()
    """The templates that were recognised in it."""


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


def chinese_templates() -> dict[str, str]:
    table = read_table("zh.toml") | read_table("zh-foreign.toml")
    return {code: text for code, text in table.items() if text and text is not True}


def numbered(template: str) -> str:
    """'{name} has {n}' → '{0} has {1}'."""
    places = count()
    return SLOT.sub(lambda slot: slot[0] if slot[1].isdigit() else f"{{{next(places)}}}", template)


def _weight(code: str) -> int:
    return len(SLOT.sub("", code))


class _Template:
    def __init__(self, code: str, wording: str) -> None:
        self.code, self.wording = code, wording
        pieces = SLOT.split(code)
        self.words, self.slots = pieces[::2], pieces[1::2]
        self.is_distinctive = _weight(code) >= DISTINCTIVE
        self.may_be_inside = self.is_distinctive or code[0] in ",;(" or "{n}" in code

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Its groups are the text before it, its values, and the text after it."""
        values = [r"(-?\d(?:[\d,.]*\d)?%?)" if slot == "n" else "(.*?)" for slot in self.slots]
        body = "".join(re.escape(w) + v for w, v in zip(self.words, [*values, ""], strict=True))
        opens = self.code.startswith(("{}", "{name}")) or not self.may_be_inside
        closes = self.code.endswith(("{}", "{name}")) or not self.may_be_inside
        before = "()" if opens else "(.*?)" if self.code[0] in ",;" else "(|.*? )"
        return re.compile(before + body + ("()" if closes else r"(|[ ,;:.].*)"), re.DOTALL)


class Catalogue:
    def __init__(self, wordings: Mapping[str, str]) -> None:
        self._templates = [_Template(*pair) for pair in wordings.items()]
        self.word = lru_cache(4096)(self._word)

    def _word(self, message: str, may_be_name: bool = False) -> Worded:
        """The reading that accounts for the most of it. What none fits stays as it is."""
        core = message.strip()
        readings = self._readings(core, may_be_name) if 0 < len(core) <= LONGEST else ()
        best = max(readings, key=lambda each: sum(map(_weight, each.codes)), default=None)
        if not best:
            return Worded(message)
        return best._replace(text=message.replace(core, best.text, 1))

    def _readings(self, message: str, may_be_name: bool) -> Iterator[Worded]:
        for template in self._templates:
            fits = (template.is_distinctive or not may_be_name) and all(
                word in message for word in template.words
            )
            if not (match := fits and template.pattern.fullmatch(message)):
                continue
            first, *texts = match.groups()
            before = self.word(first, True)  # often the file that the message is about
            *values, after = (
                Worded(text) if slot in ("n", "name") else self.word(text)
                for slot, text in zip([*template.slots, ""], texts, strict=True)
            )
            filled = [value.text for value in values]
            pieces = SLOT.split(numbered(template.wording))
            pieces[1::2] = (filled[int(place)] for place in pieces[1::2])
            codes = (code for each in (before, *values, after) for code in each.codes)
            yield Worded(before.text + "".join(pieces) + after.text, (template.code, *codes))
