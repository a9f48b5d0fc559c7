"""Keeping other people's text to one harmless line."""

import re

# Controls, direction overrides, and what XML or UTF-8 cannot hold. Emoji joiners stay.
_UNWRITABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def one_line(text: str) -> str:
    """'前方\\r\\n高能\\x00' → '前方 高能'."""
    return " ".join(_UNWRITABLE.sub(" ", text).split())
