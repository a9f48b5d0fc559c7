"""bilibili's protobuf segments (seg.so), alone or written one after another."""

import re
from functools import cache
from typing import Any

from gaoneng.comments.collector import Collector, Row
from gaoneng.comments.limits import MAX_RECORD
from gaoneng.comments.source import Source

FIELDS = {
    "id": (1, "INT64"),
    "milliseconds": (2, "INT32"),
    "mode": (3, "INT32"),
    "colour": (5, "UINT32"),
    "sender": (6, "STRING"),
    "text": (7, "STRING"),
    "video": (26, "INT64"),
}
TAIL = 1024
"""Bytes at a chunk's end in which some comment is likely to start."""
FIELDS_AT_ONCE = 256
"""Bounds the work that each damaged comment makes the reader do again."""
COMMENT_TAG = 0x0A
STATE_TAG = 0x10
OTHER_TAGS = b"\x1a\x22\x2a\x32\x3a"
"""Top-level fields 3 to 7, each with a length."""

# Field 1 and its length, then the tag of the comment's id, time or mode.
_COMMENT = rb"\n[\x80-\xff]{0,2}[\x00-\x7f][\x08\x10\x18]"


def recognises(source: Source) -> bool:
    data, at = source.start, 0
    for _ in range(8):
        if re.match(_COMMENT, data[at : at + 5]):
            return True
        if (end := _field_end(data, at)) is None:
            return False
        if (at := end) == len(data):  # a segment with no comments
            return re.search(rb"[\x00-\x08\x10]", data) is not None
    return False


def read(source: Source, found: Collector) -> None:
    found.is_segment = True
    rest = b""
    for chunk in source.chunks():
        rest = _read_fields(_read_run(rest + chunk, found), found, final=False)
    _read_fields(rest, found, final=True)


def _read_run(data: bytes, found: Collector) -> bytes:
    """Add most of `data` without walking it, if that is only comments. A wrong cut never parses."""
    cut = re.compile(_COMMENT).search(data, max(len(data) - TAIL, 0))
    if cut and (comments := _parse(data[: cut.start()], only_comments=True)):
        _add(comments, found)
        return data[cut.start() :]
    return data


def _read_fields(data: bytes, found: Collector, final: bool) -> bytes:
    """Add the whole comments in `data`, and return what must wait for the next chunk."""
    start, size = 0, len(data)
    while True:
        at, ends = start, []
        while (end := _field_end(data, at)) is not None and end <= size:
            ends.append(at := end)
            if len(ends) == FIELDS_AT_ONCE:
                break
        if (comments := _parse(data[start:at])) is not None:
            _add(comments, found)
            if len(ends) == FIELDS_AT_ONCE:
                start = at
                continue
            if at == size or (end is not None and not final):
                return data[at:]
        else:
            at, whole = start, []
            for end in ends:
                if (comments := _parse(data[at:end])) is None:
                    break
                whole += comments
                at = end
            _add(whole, found)
        following = re.compile(_COMMENT).search(data, at + 1)
        if not following and final:
            found.source.cut_short = True
            return b""
        found.skip_damaged()
        if not following:
            return b""
        start = following.start()


def _field_end(data: bytes, at: int) -> int | None:
    """Where the top-level field at `at` ends, perhaps past the data; None if none starts there."""
    try:
        tag = data[at]
        if tag != COMMENT_TAG and tag != STATE_TAG and tag not in OTHER_TAGS:
            return None
        length = data[at + 1]
        if length < 0x80:
            return at + 2 if tag == STATE_TAG else at + 2 + length
        if data[at + 2] < 0x80:
            return at + 3 + (length & 0x7F | data[at + 2] << 7)
        length = length & 0x7F | (data[at + 2] & 0x7F) << 7 | data[at + 3] << 14
    except IndexError:
        return len(data) + 1
    return at + 4 + length if length <= MAX_RECORD else None


def _parse(data: bytes, only_comments: bool = False) -> Any:
    from google.protobuf.message import DecodeError
    from google.protobuf.unknown_fields import UnknownFieldSet

    try:
        segment = _segment_class().FromString(data)
    except DecodeError, UnicodeDecodeError:
        return None
    return None if only_comments and len(UnknownFieldSet(segment)) else segment.comments


def _add(comments: Any, found: Collector) -> None:
    if comments and not found.video and comments[0].video:
        found.video = str(comments[0].video)
    found.add(comments, _row)


def _row(comment: Any) -> Row:
    return (
        comment.milliseconds / 1000,
        comment.text,
        comment.sender,
        str(comment.id or ""),
        comment.mode,
        comment.colour,
        False,
    )


@cache
def _segment_class() -> Any:
    """Described here rather than generated, so that it suits every release of protobuf."""
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    field = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="danmaku.proto")
    comment = file.message_type.add(name="Comment")
    for name, (number, kind) in FIELDS.items():
        comment.field.add(name=name, number=number, type=f"TYPE_{kind}", label=field.LABEL_OPTIONAL)
    file.message_type.add(name="Segment").field.add(
        name="comments",
        number=1,
        type_name=".Comment",
        type=field.TYPE_MESSAGE,
        label=field.LABEL_REPEATED,
    )
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Segment"))
