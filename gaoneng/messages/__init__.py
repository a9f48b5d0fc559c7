"""Errors, notes and help in the user's language, from one catalogue for every front end."""

import os
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from gaoneng.messages.catalogue import Catalogue

Language = Literal["en", "zh"]


def locale_language() -> Language:
    """By the variables that gettext reads or, on Windows, the system's setting."""
    names = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    chosen = next(filter(None, map(os.environ.get, names)), "")
    if not chosen and os.name == "nt":
        import locale

        chosen = locale.getlocale()[0] or ""
    return "zh" if chosen.startswith(("zh", "Chinese")) else "en"


def localised(message: str) -> str:
    """For the command line. English costs nothing."""
    return _chinese().word(message).text if locale_language() == "zh" else message


@cache
def _chinese() -> Catalogue:
    from gaoneng.messages.catalogue import Catalogue, chinese_templates

    return Catalogue(chinese_templates())
