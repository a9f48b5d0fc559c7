"""The registry of formats. To add one, write a module here and name it in one of the two lists."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any, Protocol

from gaoneng.comments.collector import Collector, Row
from gaoneng.comments.source import Source

# The first that recognises a file reads it. A module is imported only when its turn comes.
FILE_FORMATS = [
    "bilibili_protobuf",
    "ass",
    "bilibili_xml",
    "niconico_xml",
    "json_records",
    "workbook",
    "xml_records",
    "text_log",
    "table",
]
JSON_FORMATS = [
    "study",
    "dandanplay",
    "niconico_json",
    "youtube",
    "twitch",
    "chat_downloader",
    "bilibili_live",
]


class FileFormat(Protocol):
    """If recorders append to it, it may define `record_end(source)`, the bytes that end each."""

    def recognises(self, source: Source) -> bool:
        """Judge by `source.start` or `source.head` alone."""

    def read(self, source: Source, found: Collector) -> None: ...


class JsonFormat(Protocol):
    """If `row` is not enough, it may define `read_batch(records, found)` and `finish(found)`."""

    def recognises(self, record: dict[str, Any]) -> bool: ...

    def row(self, record: dict[str, Any]) -> Row | None:
        """None for a record that is no viewer's comment. A damaged record may simply raise."""


def file_formats() -> Iterator[FileFormat]:
    return _modules(FILE_FORMATS)


def json_formats() -> Iterator[JsonFormat]:
    return _modules(JSON_FORMATS)


def _modules(names: list[str]) -> Iterator[Any]:
    return (import_module(f"{__name__}.{name}") for name in names)
