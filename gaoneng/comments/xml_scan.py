"""Finding one kind of element in XML that may be damaged.

Recorders and crawlers write XML by hand, so a strict parser refuses many real files and a
recovering one drops text. Comment files are flat, which lets one pattern read whole and damaged
ones alike. It knows no DTD, so no entity is ever fetched or expanded.
"""

import re
from collections.abc import Iterator

from gaoneng.comments.collector import Collector
from gaoneng.comments.source import Source

_NAME = r"[\w:.-]++"
_REMARK = r"!--[^-]*+(?:-[^-]++)*-->"
_ATTRIBUTE = re.compile(rf"""\s({_NAME})\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
_ESCAPE = re.compile(
    r"&(?:(amp|lt|gt|quot|apos)|#(\d{1,7})|#[xX]([0-9a-fA-F]{1,6}));"
    r"|<!\[CDATA\[((?:(?!<!\[CDATA\[).)*?)\]\]>",
    re.DOTALL,
)
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}

Element = tuple[str, str, str, str]
"""The value of the leading attribute, the other attributes and the text, all still escaped;
then the closing tag."""


def root_name(source: Source) -> str:
    """The first element's name with any prefix; empty if the file is not XML."""
    if not source.head.startswith("<"):
        return ""
    tags = re.finditer(rf"<(?:{_REMARK}|({_NAME}))", source.head)
    return next((tag[1] for tag in tags if tag[1]), "")


def elements(source: Source, found: Collector, tag: str, leading: str) -> Iterator[list[Element]]:
    """Batches of whole `tag` elements. The attribute `leading` is split off where it is first."""
    name = re.escape(tag)
    opening = rf"{name}(?=\s++{_NAME}\s*+=)"
    pattern = re.compile(
        rf"""<(?:{_REMARK}|{opening}(?: {leading}="([^"<]*+)")?"""
        rf"""((?:\s++{_NAME}\s*+=\s*+(?:"[^"]*+"|'[^']*+'))*)\s*+"""
        rf"(?:>([^<]*+(?:<(?!/{name}\s*+>|{opening})[^<]*+)*))?(/>|</{name}\s*+>|))"
    )
    root = re.escape(root_name(source))
    ending = re.compile(rf"</{root}\s*>|<{root}(?:\s[^<>]*)?/>")
    if "<!ENTITY" in source.head:
        found.note("declares XML entities, which are left as they are written.")
    unfinished, tail = 0, ""
    for block in source.blocks(f"<{tag} "):
        matches = pattern.findall(block)
        whole = [match for match in matches if match[3]]
        yield whole
        found.skip_damaged(unfinished)
        unfinished = 0
        if len(whole) != len(matches) or len(whole) < block.count(f"</{tag}>"):
            bare = re.sub(f"<{_REMARK}", "", block)
            met = max(len(re.findall(f"<{opening}", bare)), bare.count(f"</{tag}>"))
            unfinished = max(met - len(whole), 0)
        tail = tail[-len(root) - 8 :] + block if f"<{tag} " not in block else block
    if ending.search(tail) or root == name:
        found.skip_damaged(unfinished)
    else:
        source.cut_short = True


def attributes(markup: str) -> dict[str, str]:
    return {name: double or single for name, double, single in _ATTRIBUTE.findall(markup)}


def unescape(text: str) -> str:
    """Resolve XML's own escapes. Any other & or < is what the viewer typed."""
    return _ESCAPE.sub(_resolve, text) if "&" in text or "<" in text else text


def _resolve(escape: re.Match[str]) -> str:
    name, decimal, hexadecimal, literal = escape.groups()
    if literal is not None:
        return literal
    if name:
        return _ENTITIES[name]
    code = int(decimal) if decimal else int(hexadecimal, 16)
    return chr(code) if code <= 0x10FFFF else escape[0]
