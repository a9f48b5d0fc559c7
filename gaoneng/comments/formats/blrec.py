"""What blrec does to the bilibili XML that it writes, undone."""

import re
from contextlib import suppress
from itertools import compress, count
from operator import eq

from gaoneng.comments.collector import MALFORMED, Collector, counted
from gaoneng.comments.xml_scan import Element, attributes, unescape

SAME_MOMENT = 2
"""Seconds between the send times of comments that may truly share a video time."""
BACKLOG = 10
"""A comment sent up to this many seconds before the recording began may stay at zero."""


def wrote(head: str) -> bool:
    return bool(re.search(r"<recorder>\s*blrec|<record_start_time>", head))


class Mender:
    """Mends a file's elements batch by batch, in the file's order."""

    def __init__(self, found: Collector) -> None:
        self._found = found
        self._lost = 0
        self._last_time = "0.000"
        self._first_sent = found.started
        """When the first comment with the video time `_last_time` was sent."""
        self._has_names: bool | None = None

    def mended(self, batch: list[Element]) -> list[Element]:
        batch = self._without_outages(batch)
        if self._has_names is None and batch:
            self._has_names = all(unescape(unescape(e[2])).startswith(_name(e)) for e in batch)
        if self._has_names:
            batch = [(p, others, text.partition(": ")[2], end) for p, others, text, end in batch]
        # blrec escapes each text twice. The reader undoes the other time.
        return [(e[0], e[1], e[2].replace("&amp;", "&"), e[3]) if "&" in e[2] else e for e in batch]

    def finish(self) -> None:
        if self._lost:
            self._found.note(
                f"has {counted(self._lost, 'comment')} sent while the stream was down, "
                "skipped: the video lacks that time."
            )

    def _without_outages(self, batch: list[Element]) -> list[Element]:
        """While the stream is down, blrec's clock stands still, but send times go on."""
        times = [element[0].partition(",")[0] for element in batch]
        lost, run_end = set(), -1
        for at in compress(count(), map(eq, times, [self._last_time, *times])):
            if at - 1 != run_end:
                self._first_sent = _sent(batch[at - 1])
            run_end = at
            if self._first_sent is None or (sent := _sent(batch[at])) is None:
                continue
            late = sent - self._first_sent
            if late > SAME_MOMENT:
                lost.add(at)
            elif late < -BACKLOG and times[at] == "0.000":
                p, others, text, end = batch[at]
                batch[at] = f"{late:.3f},{p.partition(',')[2]}", others, text, end
        if batch:
            self._last_time = times[-1]
            if run_end != len(batch) - 1:
                self._first_sent = _sent(batch[-1])
        self._lost += len(lost)
        return [each for at, each in enumerate(batch) if at not in lost] if lost else batch


def _sent(element: Element) -> float | None:
    with suppress(*MALFORMED):
        return int(element[0].split(",")[4]) / 1000
    return None


def _name(element: Element) -> str:
    """What an option of blrec's puts before each text."""
    return f"{unescape(attributes(element[1]).get('user', ''))}: "
