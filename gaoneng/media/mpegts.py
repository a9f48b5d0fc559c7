"""Timestamps and track tables of a transport stream (ISO/IEC 13818-1), read from any byte."""

import re
from collections.abc import Iterator
from typing import BinaryIO
from zlib import crc32

from gaoneng.media.section import ByteRange, Timestamp

PACKET_SIZE = 188
STRIDES = (188, 192, 204)  # M2TS and DVB put more bytes between packets
SYNC = re.compile(
    b"G(?=%b)" % b"|".join(b"((?:.{%d}G){3})" % (stride - 1) for stride in STRIDES), re.DOTALL
)
UNIT_START = re.compile(rb"[\x40-\x7f]")  # a packet's second byte
BLOCK_SIZE, LARGE_BLOCK_SIZE = 1 << 13, 1 << 20
WRAP = 2**33 / 90_000  # seconds after which timestamps start again
FILE_HEADER_SIZE = 0
PICTURE_IDS, SOUND_IDS = range(0xE0, 0xF0), range(0xC0, 0xE0)
PICTURE_TYPES = (0x01, 0x02, 0x10, 0x1B, 0x24)  # MPEG-1, 2 and 4, H.264, HEVC
SOUND_TYPES = (0x03, 0x04, 0x0F, 0x11, 0x81, 0x87)  # MP2 and MP3, AAC, AC-3
PRIVATE_ID, AC3_SYNC = 0xBD, b"\x0b\x77"
BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
SAMPLE_UNITS, MOST_SAMPLE_BYTES = 4, 1 << 23


def timestamps(file: BinaryIO, position: int) -> Iterator[Timestamp]:
    """Of the PES packets of picture and sound from byte `position` on."""
    for start, track, unit in _unit_starts(file, position, BLOCK_SIZE):
        if len(unit) < 19 or unit[:3] != b"\0\0\1" or not unit[7] & 0x80:
            continue
        is_ac3 = unit[3] == PRIVATE_ID and unit.startswith(AC3_SYNC, 9 + unit[8])
        if unit[3] in PICTURE_IDS or unit[3] in SOUND_IDS or is_ac3:
            bits = int.from_bytes(unit[14:19] if unit[7] & 0x40 else unit[9:14])
            ticks = (bits >> 33 & 7) << 30 | (bits >> 17 & 0x7FFF) << 15 | bits >> 1 & 0x7FFF
            yield Timestamp(start, ticks / 90_000, unit[3] in PICTURE_IDS, track)


def joins(file: BinaryIO) -> Iterator[int]:
    """Where the first programme's picture or sound changes its codec or its track number."""
    table_track, table_start = None, 0
    known: dict[bool, tuple[int, int]] = {}
    for start, track, unit in _unit_starts(file, 0, LARGE_BLOCK_SIZE):
        if track == 0:
            programmes = _table(unit)
            entries = (programmes[at : at + 4] for at in range(0, len(programmes), 4))
            table_track = next((_track(each[2:]) for each in entries if any(each[:2])), None)
            table_start = start
        elif track == table_track:
            tracks = _tracks(_table(unit))
            if any(known.get(kind, each) != each for kind, each in tracks.items()):
                known = {}
                yield table_start
            known |= tracks


def sound_sample(file: BinaryIO, start: int, end: int) -> list[ByteRange]:
    """The packets of the first few units of sound between two bytes."""
    first = next(
        (s for s in timestamps(file, start) if not s.is_picture or s.position >= end), None
    )
    if not first or first.position >= end:
        return []
    file.seek(first.position)
    block = file.read(min(MOST_SAMPLE_BYTES, end - first.position))
    sync = SYNC.match(block)
    stride, units, ranges = _stride(sync) if sync else PACKET_SIZE, 0, []
    for at in range(0, len(block) - stride + 1, stride):
        if _track(block[at + 1 : at + 3]) == first.track:
            units += bool(block[at + 1] & 0x40)
            if units > SAMPLE_UNITS:
                break
            ranges.append((first.position + at, first.position + at + stride))
    return ranges


def _stride(sync: re.Match[bytes]) -> int:
    return STRIDES[(sync.lastindex or 1) - 1]


def _track(field: bytes) -> int:
    return int.from_bytes(field) & 0x1FFF


def _table(unit: bytes) -> bytes:
    """A PAT or PMT, without its header and checksum; empty if it is damaged."""
    table = unit[1 + int.from_bytes(unit[:1]) :]
    table = table[: 3 + (int.from_bytes(table[1:3]) & 0xFFF)]
    # MPEG's CRC is zlib's with the bits in the other order.
    return table[8:-4] if crc32(table.translate(BITS_REVERSED)) == 0xFFFF_FFFF else b""


def _tracks(table: bytes) -> dict[bool, tuple[int, int]]:
    """The codec and number of a PMT's first picture (True) and its first sound (False)."""
    tracks: dict[bool, tuple[int, int]] = {}
    at = 4 + (int.from_bytes(table[2:4]) & 0xFFF)
    while at + 5 <= len(table):
        if (codec := table[at]) in PICTURE_TYPES + SOUND_TYPES:
            tracks.setdefault(codec in PICTURE_TYPES, (codec, _track(table[at + 1 : at + 3])))
        at += 5 + (int.from_bytes(table[at + 3 : at + 5]) & 0xFFF)
    return tracks


def _unit_starts(file: BinaryIO, position: int, size: int) -> Iterator[tuple[int, int, bytes]]:
    """The position, track and payload of each packet that starts a PES packet or a table."""
    while True:
        file.seek(position)
        block = file.read(size)
        if sync := SYNC.search(block):
            first, stride = sync.start(), _stride(sync)
            marks = block[first : len(block) - PACKET_SIZE + 1 : stride]
            count = len(marks) - len(marks.lstrip(b"G"))
            for match in UNIT_START.finditer(block[first + 1 :: stride], 0, count):
                at = first + match.start() * stride
                body = at + (5 + block[at + 4] if block[at + 3] & 0x20 else 4)
                yield position + at, _track(block[at + 1 : at + 3]), block[body : at + PACKET_SIZE]
            position += first + (count - 1) * stride + 1  # the last may be torn
        elif len(block) < size:
            return
        else:
            position += size - 4 * STRIDES[-1]
