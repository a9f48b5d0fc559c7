"""FLV tags, read from any byte of a file. FFmpeg can only read them from a tag's start."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import BinaryIO

from gaoneng.media.section import ByteRange, Timestamp

SOUND, PICTURE, SCRIPT = 8, 9, 18
# A tag's 11-byte header: its kind, size, time, and a stream id that is always 0.
HEADER_END = re.compile(rb"\0\0\0(?<=[\x08\x09].{10})", re.DOTALL)
HEADER_SIZE = 11
FILE_HEADER = re.compile(rb"FLV\x01.\0\0\0\x09\0\0\0\0", re.DOTALL)
FILE_HEADER_SIZE = 13
WITH_BOTH_TRACKS = b"FLV\x01\x05"  # how the header of a file with picture and sound begins
BLOCK_SIZE, LARGE_BLOCK_SIZE = 1 << 12, 1 << 20
WRAP = 2**32 / 1000  # seconds after which timestamps start again
SAMPLE_TAGS = 8


def next_tag(file: BinaryIO, position: int) -> int:
    """Where the first whole tag at or after byte `position` starts, or else the file's end."""
    return next((start for start, _, _ in _tags(file, position)), None) or file.seek(0, 2)


def timestamps(file: BinaryIO, position: int) -> Iterator[Timestamp]:
    """Of the frames from byte `position` on. Codec headers are left out: theirs are often 0."""
    for start, _, head in _tags(file, position):
        if _is_frame(head):
            milliseconds = int.from_bytes(head[4:7]) | head[7] << 24
            yield Timestamp(start, milliseconds / 1000, head[0] == PICTURE)


def joins(file: BinaryIO) -> Iterator[int]:
    """Where further FLV files begin, as when a recorder appends each new connection."""
    for start in range(1, file.seek(0, 2), LARGE_BLOCK_SIZE):
        file.seek(start)
        block = file.read(LARGE_BLOCK_SIZE + FILE_HEADER_SIZE - 1)
        yield from (start + match.start() for match in FILE_HEADER.finditer(block))


def sound_sample(file: BinaryIO, start: int, end: int) -> list[ByteRange]:
    """The first few tags of sound between two bytes."""
    tags = takewhile(lambda tag: tag[1] <= end, _tags(file, start))
    return [*islice(((at, stop) for at, stop, head in tags if head[0] == SOUND), SAMPLE_TAGS)]


def _is_frame(head: bytes) -> bool:
    kind, flags, packet_type = head[0], head[HEADER_SIZE], head[HEADER_SIZE + 1]
    if kind == SOUND:
        return flags >> 4 != 10 or packet_type == 1  # AAC has a header
    if kind != PICTURE or flags >> 4 & 7 == 5:  # a command
        return False
    if flags & 0x80:  # Enhanced FLV
        return flags & 15 in (1, 3, 6)
    return flags & 15 < 7 or packet_type == 1  # H.264 and later codecs have headers


def _tags(file: BinaryIO, position: int) -> Iterator[tuple[int, int, bytes]]:
    """The start, end and first bytes of each whole tag. Damage is skipped."""
    while True:
        file.seek(position)
        block = file.read(BLOCK_SIZE)
        if match := HEADER_END.search(block):
            start = position + match.end() - HEADER_SIZE
            position = start + 1
            file.seek(start)
            head = file.read(HEADER_SIZE + 2)
            while len(head) == HEADER_SIZE + 2 and head[0] in (SOUND, PICTURE, SCRIPT):
                # A real tag is followed by its own size.
                size = HEADER_SIZE + int.from_bytes(head[1:4])
                file.seek(start + size)
                after = file.read(4 + HEADER_SIZE + 2)
                if after[:4] != size.to_bytes(4):
                    break
                yield start, start + size + 4, head
                start, head = start + size + 4, after[4:]
                position = start + 1
        elif len(block) < BLOCK_SIZE:
            return
        else:
            position += BLOCK_SIZE - HEADER_SIZE + 1
