"""Messages as the page shows them: with its own controls in place of the command line's options."""

import re
from functools import cache
from typing import NamedTuple

from gaoneng.messages import Language
from gaoneng.messages.catalogue import Catalogue, chinese_templates, numbered, read_table

OPTION = re.compile(r"(?<!serve )(?<![\w-])--[a-z][a-z-]*(?: FILE\b)?")
_CLAUSE = re.compile(r"(?=; |；|, or |，或)|(?<=\.)(?= [A-Z])|(?<=。)(?=.)")
_SPACE_BY_QUOTE = re.compile(r"(?<=[\u4e00-\u9fff，。]) (?=“)|(?<=”) (?=[\u4e00-\u9fff])")
_STOPS = ".。"
_TABLE = read_table("page.toml")


class PageMessage(NamedTuple):
    text: str
    remedies: set[str]
    """The page's dialogs that may put it right."""
    tells_of_loss: bool


def for_page(message: str, language: Language) -> PageMessage:
    text, codes = _catalogue(language).word(message)
    said = " ".join(codes)
    remedies = {name for name, signs in _TABLE["remedies"].items() if any(s in said for s in signs)}
    text = _SPACE_BY_QUOTE.sub("", text) if language == "zh" else text
    return PageMessage(text, remedies, any(sign in said for sign in _TABLE["losses"]))


@cache
def _catalogue(language: Language) -> Catalogue:
    return Catalogue(page_templates(language))


def page_templates(language: Language) -> dict[str, str]:
    side = ("en", "zh").index(language)
    controls = {option: names[side] for option, names in _TABLE["controls"].items()}
    wordings = {
        code: _with_controls(numbered((code, chinese)[side]), controls)
        for code, chinese in chinese_templates().items()
    }
    return wordings | controls | {code: texts[side] for code, texts in _TABLE["reworded"].items()}


def _with_controls(template: str, controls: dict[str, str]) -> str:
    """Advice about an option for which the page has no control is left out."""
    named = OPTION.sub(lambda option: controls.get(option[0].split()[0], option[0]), template)
    first, *rest = _CLAUSE.split(named) if named[0] not in ",，；" else [named]
    kept = first + "".join(clause for clause in rest if not OPTION.search(clause))
    if named[-1] in _STOPS and kept[-1] not in _STOPS:
        kept += named[-1]
    return kept
