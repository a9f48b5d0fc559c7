"""Keeping other people's text to one harmless line."""

import re
import unicodedata

# Controls, direction overrides, and what XML or UTF-8 cannot hold. Emoji joiners stay.
_UNWRITABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def one_line(text: str) -> str:
    """'前方\\r\\n高能\\x00' → '前方 高能'."""
    return " ".join(_UNWRITABLE.sub(" ", text).split())


def visible_line(text: str) -> str:
    """Stricter, for what is drawn or names a file: no character that takes up no room stays."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(c for c in spaced if c.isprintable() and not "\ufe00" <= c <= "\ufe0f").strip()


def within_bytes(text: str, size: int) -> str:
    """As many whole characters as fit in `size` bytes of UTF-8."""
    return text.encode()[:size].decode(errors="ignore")
