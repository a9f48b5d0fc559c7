"""Any JSON or JSON Lines file: its first records say which platform's it is."""

import re
from typing import Any

from gaoneng.comments.collector import Collector
from gaoneng.comments.formats import JsonFormat, json_formats
from gaoneng.comments.json_scan import Records
from gaoneng.comments.source import Source
from gaoneng.comments.wrong_kind import wrong_kind

RECORDS_TRIED = 1000


def recognises(source: Source) -> bool:
    # A table may open with a bracket too, as in '[doge],12.5'.
    return bool(re.match(r'\{\s*("|\}|\Z)|\[\s*(\{|\[\s*[\[{]|\]\s*\Z|\Z)', source.head))


def read(source: Source, found: Collector) -> None:
    records = Records(source, found, lambda record: _format_of([record]) is not None)
    platform = None
    waiting: list[Any] = []
    for batch in records.batches():
        waiting += batch
        platform = platform or _format_of(waiting)
        if platform is None:
            if len(waiting) > RECORDS_TRIED:
                break
            continue
        if hasattr(platform, "read_batch"):
            platform.read_batch(waiting, found)
        else:
            found.add(waiting, platform.row)
        waiting = []
    if platform is None and source.cut_short and not waiting:
        raise source.error("is cut short before its first comment. Download it again.")
    if platform is None and (waiting or not records.met_array):
        raise wrong_kind(source)


def _format_of(records: list[Any]) -> JsonFormat | None:
    objects = [record for record in records[:RECORDS_TRIED] if isinstance(record, dict)]
    return next((each for each in json_formats() if any(map(each.recognises, objects))), None)
