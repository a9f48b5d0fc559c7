"""A comment file as a stream of bytes or text, so that no reader holds all of it."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path

from gaoneng.comments.limits import GZIP_ALLOWANCE, MAX_BYTES, MAX_GZIP_RATIO, MAX_RECORD
from gaoneng.comments.time_units import EXCEL_MINUTES, TIME_OF_DAY, parse_unit
from gaoneng.errors import GaonengError
from gaoneng.files import decode_text

CHUNK = 1 << 17
TAIL = 4096
LONGEST_HEAD = 16 << 20

# A tab may end a table's first, empty cell.
_LEADING_SPACE = re.compile(r"\A(?:[\ufeff\s]*+(?=[<{\[]|\Z)|(?:[\ufeff \t]*+[\r\n])*+[\ufeff ]*+)")


@dataclass(frozen=True)
class Reading:
    """How to read a comment file."""

    offset: float | None = None
    """Seconds added to every comment's time. With None, a library video keeps its own."""
    encoding: str | None = None
    time_column: str | None = None
    """A table's column, by its name or its number from 1."""
    text_column: str | None = None
    time_unit: str | None = None
    """Of a table's times: 'ms', 'tenths', 'min' and so on, '1/30', 'mm:ss' or 'time-of-day'."""

    def __post_init__(self) -> None:
        try:
            _ = self.unit
        except ValueError as fault:
            raise GaonengError(
                f"{fault}. Give --time-unit us, ms, hundredths, tenths, s, min, h, day, "
                f"a number of seconds such as 1/30, {EXCEL_MINUTES} or {TIME_OF_DAY}."
            ) from None

    @property
    def unit(self) -> float | None:
        """Seconds in the `time_unit`, if it is a plain one."""
        if not self.time_unit or self.time_unit in (EXCEL_MINUTES, TIME_OF_DAY):
            return None
        return parse_unit(self.time_unit)


class Source:
    """An open file, unpacked if it is gzip. Look at `start` or `head`, then stream it once."""

    def __init__(
        self, path: Path, file: BufferedReader, reading: Reading, length: float | None = None
    ) -> None:
        self.path = path
        self.reading = reading
        self.length = length
        """Of the video, in seconds, where it is known."""
        self.cut_short = False
        """Whether the file was found to end before its format says it should."""
        self.tail = ""
        """The last text that was streamed."""
        packed = file.peek(2).startswith(b"\x1f\x8b")
        chunks = self._unpack(file) if packed else iter(lambda: file.read(CHUNK), b"")
        self._chunks = self._limit(chunks)
        self.start = next(self._chunks, b"")
        """The first bytes."""
        self._texts = decode_text(self.chunks(), path, reading.encoding)

    @cached_property
    def head(self) -> str:
        """The first text, without leading space; empty if the file is not text."""
        return "" if self.is_binary else _LEADING_SPACE.sub("", next(self._texts), count=1)

    @property
    def is_binary(self) -> bool:
        sample = self.start[:512]
        if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
            return False
        # NULs do not count: UTF-16 is full of them, and so is the end of a crashed recording.
        controls = len(re.findall(rb"[\x01-\x08\x0e-\x1f]", sample))
        return controls > 8 and not self.reading.encoding and sample[:1] not in b"<{["

    def chunks(self) -> Iterator[bytes]:
        return chain([self.start], self._chunks)

    def texts(self) -> Iterator[str]:
        for text in chain([self.head], self._texts):
            self.tail = (self.tail + text[-TAIL:])[-TAIL:]
            yield text

    def look_further(self) -> bool:
        """Make `head` twice as long, if the file and the limit allow."""
        size = len(self.head)
        more = "".join(islice(self._texts, size // CHUNK + 1)) if size < LONGEST_HEAD else ""
        self.head += more
        return bool(more)

    def blocks(self, boundary: str) -> Iterator[str]:
        """The text with plain line ends, cut just before a `boundary` so records stay whole."""
        rest = ""
        for text in self.texts():
            rest += text
            if "\r" in rest:
                # A final CR waits to see whether LF follows.
                rest = "\n".join(rest.split("\r\n"))  # faster than `replace`
                rest = rest[:-1].replace("\r", "\n") + rest[-1]
            cut = rest.rfind(boundary)
            if cut <= 0 and len(rest) > MAX_RECORD:
                cut = max(rest.rfind(boundary[0]), len(rest) - len(boundary))
            if cut > 0:
                yield rest[:cut]
                rest = rest[cut:]
        yield rest.replace("\r", "\n")

    def show_columns(self, columns: list[list[str]]) -> None:
        """A table tells its columns here, each as its heading and first cells, for a preview."""

    def error(self, cause_and_remedy: str) -> GaonengError:
        return GaonengError(f"{self.path} {cause_and_remedy}")

    def _limit(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        size = 0
        for chunk in chunks:
            size += len(chunk)
            if size > MAX_BYTES:
                raise self.error(f"is over the limit of {MAX_BYTES >> 30} GiB. Split it.")
            yield chunk

    def _unpack(self, file: BufferedReader) -> Iterator[bytes]:
        import gzip
        import zlib

        chunk, size = b"", 0
        with gzip.open(file) as unpacked:
            try:
                # `read` would lose what it had gathered on meeting a cut.
                while piece := unpacked.read1(CHUNK):
                    chunk += piece
                    size += len(piece)
                    if size > GZIP_ALLOWANCE and size > MAX_GZIP_RATIO * file.tell():
                        raise self.error(
                            f"unpacks to over {MAX_GZIP_RATIO} times its size, which comments "
                            "never do. If you trust it, unpack it first."
                        )
                    if len(chunk) >= CHUNK:
                        yield chunk
                        chunk = b""
            except EOFError:
                self.cut_short = True
            except gzip.BadGzipFile, zlib.error:
                raise self.error("is a damaged gzip file. Download it again.") from None
        yield chunk
