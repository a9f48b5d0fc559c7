"""What niconico's XML and JSON have in common."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from gaoneng.comments.collector import BOTTOM, TOP, Row
from gaoneng.comments.model import SCROLLING, WHITE

MODES = {"ue": TOP, "shita": BOTTOM}
COLOURS = {
    "red": 0xFF0000,
    "pink": 0xFF8080,
    "orange": 0xFFC000,
    "yellow": 0xFFFF00,
    "green": 0x00FF00,
    "cyan": 0x00FFFF,
    "blue": 0x0000FF,
    "purple": 0xC000FF,
    "black": 0x000000,
}
STAFF = ("2", "3", "6", "7")
"""Values of `premium` on lines from the system or the broadcaster."""

# A letter must follow, since '/////' is a viewer blushing.
is_command = re.compile(r"/[A-Za-z]").match


def chat_row(chat: Mapping[str, Any], text: str) -> Row | None:
    """A `chat` of the XML or the legacy JSON, which have the same fields."""
    get = chat.get
    if is_command(text) or (text.startswith(("@", "＠")) and str(get("fork")) == "1"):
        return None
    staff = str(get("premium")) in STAFF
    if staff and "vpos" not in chat:
        return None
    number = str(get("no", "-1"))
    identity = "" if number == "-1" else f"{get('thread', '')}:{get('fork', 0)}:{number}"
    mode, colour = look(get("mail") or "")
    return float(chat["vpos"]) / 100, text, get("user_id", ""), identity, mode, colour, staff


@lru_cache(maxsize=1024)
def look(commands: str) -> tuple[int, int]:
    """Mode and colour: '184 ue red' → (TOP, 0xFF0000)."""
    mode, colour = SCROLLING, WHITE
    for word in commands.split():
        mode = MODES.get(word, mode)
        is_code = re.fullmatch("#[0-9a-fA-F]{6}", word)
        colour = int(word[1:], 16) if is_code else COLOURS.get(word, colour)
    return mode, colour
