"""A job's files as one ZIP, made as it is sent."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

from gaoneng.api.workspace import open_library
from gaoneng.errors import Missing
from gaoneng.text.file_names import fit_name

CHUNK = 1 << 20


def archive(number: int) -> tuple[str, Iterator[bytes]]:
    """Its file's name, and its bytes."""
    with open_library() as library:
        job = library.jobs.get(number)
        files = sorted(library.reel_folder(job).glob("*")) if job and job.state == "done" else []
    if not (job and files):
        raise Missing("There is no such reel; cut it again")
    name = fit_name(f"{job.result.get('video', job.title)} clips.zip")
    return name, _zipped(name.removesuffix(".zip"), files)


class _Outbox(io.RawIOBase):
    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self._chunks.append(bytes(data))
        return len(self._chunks[-1])

    def taken(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


def _zipped(folder: str, files: Sequence[Path]) -> Iterator[bytes]:
    """Stored, since video does not compress."""
    with ZipFile(outbox := _Outbox(), "w") as zipped:
        for file in files:
            entry = ZipInfo.from_file(file, f"{folder}/{file.name}")
            with file.open("rb") as source, zipped.open(entry, "w") as target:
                while chunk := source.read(CHUNK):
                    target.write(chunk)
                    yield outbox.taken()
    yield outbox.taken()
