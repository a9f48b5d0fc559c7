"""bilibili's XML, and the live recorders' that copy it.

<d p="seconds,mode,size,colour,sent,pool,sender,id[,weight]">text</d>
"""

import re
from contextlib import suppress
from datetime import datetime

from gaoneng.comments.collector import MALFORMED, Collector, Row, whole_number
from gaoneng.comments.formats import blrec
from gaoneng.comments.model import WHITE
from gaoneng.comments.source import Source
from gaoneng.comments.xml_scan import Element, attributes, elements, root_name, unescape

CAPPED = (1.0, 1.25)
"""The server stops at 1.2 times `maxlimit`, and once stopped at it. Merged files hold more."""
FULL_SET = "For the full set, run gaoneng download LINK --cookies FILE, with a login's cookies."
SIGNED_OUT_MARK = "<source>signed out</source>"
"""In a file that gaoneng downloaded."""
SIGNED_OUT = (
    "was downloaded signed out, when bilibili serves only a capped sample and a half to a tenth "
    f"of the rest, which can move the peaks. {FULL_SET}"
)
CLOCK_JITTER = 10
"""Seconds within which a live recording's video times keep step with its send times."""

_RECORDER = re.compile(r"<BililiveRecorder|<recorder>|<record_start_time>|<chatid>0<")
_RECORDED_START = re.compile(
    r'<BililiveRecorderRecordInfo\s[^<]*?\bstart_time="([^"]+)"|<record_start_time>([^<]+)'
    r"|<video_start_time>(\d{13})<"
)
# raw[0][9] is 0 for a typed comment, 1 for a gift storm's and 2 for a lottery entry.
_SENT_BY_BUTTON = re.compile(r"""\sraw=["']\[\s*\[(?:[^,]*+,){9}\s*[12]\s*,""")


def recognises(source: Source) -> bool:
    root = root_name(source)
    return root == "i" or bool(root and re.search(r"""<d p=["']-?[\d.]+,\d""", source.head))


def record_end(source: Source) -> bytes:
    return b"</d>"


def read(source: Source, found: Collector) -> None:
    row = _version_2_row if re.match(r"<\?xml version=.2\.0", source.head) else _row
    video = re.search(r"<chatid>([1-9]\d*)<", source.head)
    found.video = video[1] if video else ""
    found.started = _recorded_start(source.head)
    mender = blrec.Mender(found) if blrec.wrote(source.head) else None
    for batch in elements(source, found, "d", "p"):
        if mender:
            batch = mender.mended(batch)
        if not found.records and found.started is None and not video:
            found.started = _start_from_send_times(batch)
        if row is not _row or not _add_regular(batch, found):
            found.add(batch, row)
    if mender:
        mender.finish()
    is_recording = found.started is not None or _RECORDER.search(source.head)
    if SIGNED_OUT_MARK in source.head[:500]:
        found.note(SIGNED_OUT)
    elif not is_recording and is_capped(source.head, found.records):
        found.note(
            f"is capped: bilibili's XML holds only {found.records:,} of this video's comments, "
            f"which can move the peaks. {FULL_SET}"
        )


def is_capped(head: str, records: int) -> bool:
    limit = re.search(r"<maxlimit>([1-9]\d{0,8})<", head)
    return limit is not None and CAPPED[0] <= records / int(limit[1]) <= CAPPED[1]


def _add_regular(batch: list[Element], found: Collector) -> bool:
    """Add a batch by columns, which is faster than `_row`, if nothing in it needs a closer look."""
    ps = [element[0] for element in batch]
    commas = {p.count(",") for p in ps}
    if len(commas) != 1 or (width := commas.pop() + 1) < 8:
        return False
    fields = ",".join(ps).split(",")
    senders, ids = fields[6::width], fields[7::width]
    if "0" in senders or "raw=" in "".join([element[1] for element in batch]):
        return False
    try:
        times = list(map(float, fields[::width]))
        modes, colours = list(map(int, fields[1::width])), list(map(int, fields[3::width]))
    except ValueError:
        return False
    texts = [unescape(text) if "&" in text or "<" in text else text for _, _, text, _ in batch]
    if "0" in ids:
        ids = ["" if each == "0" else each for each in ids]
    found.add_columns(times, texts, senders, ids, modes, colours)
    return True


def _row(element: Element) -> Row:
    p, others, text, _ = element
    fields = (p or attributes(others)["p"]).split(",")
    if len(fields) < 8:
        fields += ["1", "", "", "", "", "", ""][len(fields) - 1 :]
    sender, identity = fields[6], fields[7]
    automatic = False
    if sender == "0":  # a recorder that was not logged in sees only masked names
        sender = attributes(others).get("user", "")
    if "raw=" in others:
        automatic = _SENT_BY_BUTTON.search(others) is not None
    return (
        float(fields[0]),
        unescape(text),
        sender,
        "" if identity == "0" else identity,
        int(fields[1]),
        whole_number(fields[3], WHITE),
        automatic,
    )


def _version_2_row(element: Element) -> Row:
    """Two more fields lead, and the time is in milliseconds."""
    p, others, text, end = element
    fields = (p or attributes(others)["p"]).split(",", 2)
    row = _row((fields[2], others, text, end))
    return row[0] / 1000, *row[1:]


def _recorded_start(head: str) -> float | None:
    if start := _RECORDED_START.search(head):
        with suppress(*MALFORMED):
            if start[3]:  # biliLive-tools
                return int(start[3]) / 1000
            return datetime.fromisoformat((start[1] or start[2]).strip()).timestamp()
    return None


def _start_from_send_times(batch: list[Element]) -> float | None:
    """For recorders that write no header, such as biliup and DDTV."""
    times, starts, numbered = [], [], False
    for p, *_ in batch:
        with suppress(*MALFORMED):
            fields = p.split(",")
            seconds, sent = float(fields[0]), int(fields[4])
            if seconds > 0 and sent > 1e9:
                numbered |= fields[7] != fields[6] and len(fields[7]) > 7
                starts.append((sent / 1000 if sent > 1e11 else sent) - seconds)
                times.append(seconds)
    if not starts:
        return None
    span = max(times) - min(times)
    # A few seconds of chat keep step by chance too, but a video's has bilibili's long comment ids.
    if span < 3 * CLOCK_JITTER and numbered:
        return None
    jitter = min(max(span / 3, 2), CLOCK_JITTER)
    start = sorted(starts)[len(starts) // 2]
    in_step = sum(abs(each - start) < jitter for each in starts)
    return start if in_step > 0.9 * len(starts) else None
