"""niconico's XML, and comment viewers' logs of it: <chat vpos="hundredths">text</chat>."""

import re

from gaoneng.comments.collector import Collector, Row
from gaoneng.comments.formats.niconico import chat_row
from gaoneng.comments.source import Source
from gaoneng.comments.xml_scan import Element, attributes, elements, root_name, unescape

_CHAT = re.compile(r"<((?:\w++:)?chat)\s[^<>]*\bvpos\s*=")


def recognises(source: Source) -> bool:
    root = root_name(source)
    return root in ("packet", "NiconamaComment") or bool(root and _CHAT.search(source.head))


def read(source: Source, found: Collector) -> None:
    first = _CHAT.search(source.head)
    for batch in elements(source, found, first[1] if first else "chat", "vpos"):
        found.add(batch, _row)


def _row(element: Element) -> Row | None:
    vpos, others, text, _ = element
    chat = attributes(others)
    if vpos:
        chat["vpos"] = vpos
    return chat_row(chat, unescape(text))
