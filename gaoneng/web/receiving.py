"""Multipart uploads, written to the library as they arrive.

The framework's parser would first spool a whole video to the temporary folder, which may be small
or in memory, and leave it to be copied again.
"""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from fastapi import HTTPException, Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from gaoneng.api.dropping import Delivery, Kind, Upload, delivery, free_bytes
from gaoneng.jobs import queue

LARGEST = {"comments": 4 << 30, "video": 200 << 30, "subtitles": 16 << 20, "files": 200 << 30}
LARGEST_BODY = 2 << 40
MOST_FILES = 5000
_KINDS: dict[str, Kind] = {"comments": "comments", "video": "video", "subtitles": "subtitles"}
SPARE_BYTES = 256 << 20  # of the disk, left for the library to go on working
BATCH_BYTES = 1 << 20


class _Form:
    """The parser's callbacks."""

    def __init__(self, boundary: bytes, arriving: Delivery) -> None:
        self._arriving = arriving
        self._upload: Upload | None = None
        self.ended = False
        self._field = ""
        self._header, self._disposition = bytearray(), b""
        self.parser = MultipartParser(
            boundary,
            {
                "on_header_field": self._header_data,
                "on_header_value": self._header_data,
                "on_header_end": self._header_end,
                "on_headers_finished": self._begin,
                "on_part_data": self._data,
                "on_end": self._end,
            },
        )

    def _header_data(self, data: bytes, start: int, end: int) -> None:
        self._header += data[start:end]

    def _header_end(self) -> None:
        name = b"content-disposition"
        if self._header.lower().startswith(name):
            self._disposition = bytes(self._header[len(name) :])
        self._header.clear()

    def _begin(self) -> None:
        options, self._disposition = parse_options_header(self._disposition)[1], b""
        self._field = options.get(b"name", b"").decode(errors="replace")
        kind, files = _KINDS.get(self._field), self._arriving.files
        if self._field not in LARGEST or (kind and any(each.kind == kind for each in files)):
            raise HTTPException(
                400, f"Send one file in each of {', '.join(_KINDS)}, or any in files"
            )
        if len(files) >= MOST_FILES:
            raise HTTPException(413, f"Send at most {MOST_FILES:,} files at once")
        if self._upload:
            self._upload.finish()
        # A form sends a file input that was left empty as a part with no name.
        name = options.get(b"filename", b"").decode(errors="replace").replace("%22", '"')
        self._upload = self._arriving.add(name, kind) if name else None

    def _data(self, data: bytes, start: int, end: int) -> None:
        if not (upload := self._upload):
            if start == end:
                return
            raise HTTPException(400, f"The field '{self._field}' must be a file with a name")
        upload.write(memoryview(data)[start:end])
        _check_size(self._field, upload.size)

    def _end(self) -> None:
        self.ended = True

    def feed(self, data: bytes) -> None:
        check_disk(len(data))
        self.parser.write(data)


def check_room(sizes: Mapping[str, int]) -> None:
    """Refuse files of these sizes, by field, as an upload of them would be."""
    for field, size in sizes.items():
        _check_size(field, size)
    queue.check_room()
    check_disk(sum(sizes.values()))


def check_file(kind: Kind | None, size: int) -> None:
    _check_size(kind or "files", size)
    queue.check_room()


def _check_size(field: str, size: int) -> None:
    if size > (limit := LARGEST[field]):
        most = f"{limit >> 30} GiB" if limit >> 30 else f"{limit >> 20} MiB"
        raise HTTPException(
            413,
            f"This file is over {most}; "
            "add it with no copy, from a folder named at gaoneng serve --folder",
        )


def check_disk(needed: int) -> None:
    if needed + SPARE_BYTES > free_bytes():
        raise HTTPException(
            507,
            "The library's disk has no room for this; "
            "add it with no copy, from a folder named at gaoneng serve --folder",
        )


@asynccontextmanager
async def received(request: Request) -> AsyncIterator[list[Upload]]:
    """The request's files. They are deleted unless the block ends well."""
    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind != b"multipart/form-data" or not options.get(b"boundary"):
        raise HTTPException(415, "Send the files as multipart/form-data")
    await run_in_threadpool(queue.check_room)
    check_disk(int(request.headers.get("content-length", 0)))
    form, batch, arriving, kept = None, bytearray(), delivery(), False
    try:
        try:
            form = _Form(options[b"boundary"], arriving)
            async for chunk in request.stream():
                batch += chunk
                if len(batch) >= BATCH_BYTES or not chunk:
                    await run_in_threadpool(form.feed, bytes(batch))
                    batch.clear()
        except FormParserError, ClientDisconnect:
            pass
        if not (form and form.ended):
            raise HTTPException(400, "The upload is damaged or broke off; send it again")
        for upload in arriving.files:
            await run_in_threadpool(upload.finish)
        if await request.is_disconnected():  # cancelled while the disk caught up
            raise HTTPException(400, "The upload was cancelled")
        yield arriving.files
        kept = True
    finally:
        arriving.close(kept)


def described(*fields: str) -> dict[str, object]:
    """The OpenAPI description of a body that `received` reads."""
    file = {"type": "string", "format": "binary"}
    files = {
        field: file if field in _KINDS else {"type": "array", "items": file} for field in fields
    }
    schema = {"type": "object", "properties": files}
    return {
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}
    }
