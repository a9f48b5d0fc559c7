"""H.264 and HEVC, whose frames are lists of NAL units and depend on parameter sets sent earlier.

Frames leave here with start codes, and every keyframe carries its own parameter sets.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from gaoneng.media.bitstream import Bits, Bitstream, Keyframe

START_CODE = b"\0\0\0\1"
SPS_ID_AT = 104  # bits into an HEVC SPS that has one temporal layer


class HevcIds(NamedTuple):
    vps: int
    sps: int
    pps: int


def split_units(data: bytes) -> list[bytes]:
    return [unit for part in data.split(b"\0\0\1") if (unit := part.rstrip(b"\0"))]


def join_units(units: Iterable[bytes]) -> bytes:
    return START_CODE.join([b"", *units])


class NalStream(Bitstream, ABC):
    SPS: int
    PPS: int
    PARAMETER_SETS: tuple[int, ...]
    DELIMITER: int
    LENGTH_SIZE_AT: int

    def __init__(self, extradata: bytes) -> None:
        super().__init__(extradata)
        self._sets: dict[tuple[int, int], bytes] = {}
        is_record = len(extradata) > self.LENGTH_SIZE_AT and extradata[:2] != b"\0\0"
        self._length_size = (extradata[self.LENGTH_SIZE_AT] & 3) + 1 if is_record else 0
        self._learn(self._record_units(extradata) if is_record else split_units(extradata))

    def keyframe(self, data: bytes) -> Keyframe | None:
        units = self._units(data)
        self._learn(units)
        kinds = {self.kind(unit) for unit in units}
        if not self._is_intra(units):
            return None
        sets = sorted(self._sets.items())
        return Keyframe(
            setup=join_units(unit for (kind, _), unit in sets if kind != self.PPS),
            header=join_units(unit for _, unit in sets),
            carries_header=self.SPS in kinds,
            is_entry=self._is_entry(kinds),
        )

    def standalone(self, data: bytes, key: Keyframe | None) -> bytes:
        # A delimiter must come first or not at all, and the header is put first.
        dropped = (self.DELIMITER, *self.PARAMETER_SETS) if key else (self.DELIMITER,)
        units = join_units(unit for unit in self._units(data) if self.kind(unit) not in dropped)
        return key.header + units if key else units

    def _units(self, data: bytes) -> list[bytes]:
        if not self._length_size:
            return split_units(data)
        units, start = [], 0
        while start < len(data):
            body = start + self._length_size
            start = body + int.from_bytes(data[start:body])
            units.append(data[body:start])
        return list(filter(None, units))

    def _learn(self, units: Iterable[bytes]) -> None:
        for unit in units:
            kind = self.kind(unit)
            if kind in self.PARAMETER_SETS:
                slot = (kind, self.set_id(unit))
                if kind == self.SPS and self._sets.get(slot, unit) != unit:
                    # The old PPSs were written for the old SPS.
                    self._sets = {s: old for s, old in self._sets.items() if s[0] != self.PPS}
                self._sets[slot] = unit

    @staticmethod
    @abstractmethod
    def kind(unit: bytes) -> int: ...

    @classmethod
    @abstractmethod
    def set_id(cls, unit: bytes) -> int: ...

    @abstractmethod
    def _record_units(self, record: bytes) -> Iterator[bytes]:
        """The parameter sets in an avcC or hvcC record (ISO/IEC 14496-15)."""

    @abstractmethod
    def _is_intra(self, units: list[bytes]) -> bool: ...

    @abstractmethod
    def _is_entry(self, kinds: set[int]) -> bool: ...


class H264(NalStream):
    SLICE, IDR, SPS, PPS, DELIMITER = 1, 5, 7, 8, 9
    PARAMETER_SETS = (SPS, PPS)
    LENGTH_SIZE_AT = 4
    I_SLICE = 2

    @staticmethod
    def kind(unit: bytes) -> int:
        return unit[0] & 0x1F

    @classmethod
    def set_id(cls, unit: bytes) -> int:
        return Bits(unit[4:8] if cls.kind(unit) == cls.SPS else unit[1:5]).golomb()

    @classmethod
    def unused_id(cls, header: bytes) -> int:
        """An id under which an encoder's sets can sit beside those in `header`."""
        used = {cls.set_id(unit) for unit in split_units(header)}
        return min(set(range(32)) - used, default=0)

    @classmethod
    def profile(cls, header: bytes) -> int:
        return next((unit[1] for unit in split_units(header) if cls.kind(unit) == cls.SPS), 0)

    def is_disposable(self, data: bytes, key: Keyframe) -> bool:
        return not any(unit[0] & 0x60 for unit in split_units(data))

    def _record_units(self, record: bytes) -> Iterator[bytes]:
        bits = Bits(record[5:])
        for mask in (0x1F, 0xFF):
            yield from _sized_units(bits, bits.read(8) & mask)

    def _is_intra(self, units: list[bytes]) -> bool:
        # Low-latency encoders mark as keyframes pictures that only begin a gradual refresh.
        for unit in units:
            if self.kind(unit) in (self.SLICE, self.IDR):
                bits = Bits(unit[1:9])
                bits.golomb()
                return self.kind(unit) == self.IDR or bits.golomb() % 5 == self.I_SLICE
        return False

    def _is_entry(self, kinds: set[int]) -> bool:
        # An open GOP's keyframe carries on the frame numbers and references before it.
        return self.IDR in kinds


class Hevc(NalStream):
    BROKEN_LINK, CLEAN_ACCESS = 16, 21
    VPS, SPS, PPS, DELIMITER = 32, 33, 34, 35
    PARAMETER_SETS = (VPS, SPS, PPS)
    LENGTH_SIZE_AT = 21
    drops_leading = True

    @staticmethod
    def kind(unit: bytes) -> int:
        return unit[0] >> 1 & 0x3F

    @classmethod
    def set_id(cls, unit: bytes) -> int:
        bits = Bits(_unescaped(unit[2:128]))
        if cls.kind(unit) == cls.VPS:
            return bits.read(4)
        if cls.kind(unit) == cls.SPS:
            bits.read(4)
            _skip_profile(bits)
        return bits.golomb()

    @classmethod
    def unused_ids(cls, header: bytes) -> HevcIds:
        """Ids under which an encoder's sets can sit beside those in `header`."""
        used = {(cls.kind(unit), cls.set_id(unit)) for unit in split_units(header)}
        # The code of a PPS id from 15 to 30 is one byte longer than that of 0, so the rest of a
        # slice keeps its alignment, and its header need not be parsed.
        choices = {cls.VPS: range(16), cls.SPS: range(16), cls.PPS: range(15, 31)}
        return HevcIds(
            *(next((n for n in ids if (k, n) not in used), ids[-1]) for k, ids in choices.items())
        )

    @classmethod
    def renumbered(cls, data: bytes, ids: HevcIds) -> bytes:
        """x265's output, whose parameter sets all have id 0, as if they had `ids`."""
        return join_units(cls._renumbered(unit, ids) for unit in split_units(data))

    @classmethod
    def _renumbered(cls, unit: bytes, ids: HevcIds) -> bytes:
        kind, body = cls.kind(unit), _unescaped(unit[2:])
        if kind < cls.VPS:  # a slice, whose PPS id follows one flag, or two in a keyframe
            at, bits = 1 + (kind >= cls.BROKEN_LINK), f"{body[0]:08b}"
            head = int(bits[:at] + _golomb(ids.pps) + bits[at + 1 :], 2).to_bytes(2)
            return unit[:2] + _escaped(head + body[1:])
        if kind not in cls.PARAMETER_SETS:
            return unit
        bits = "".join(f"{byte:08b}" for byte in body).rstrip("0")
        if kind == cls.PPS:
            bits = _golomb(ids.pps) + _golomb(ids.sps) + bits[2:]
        else:
            bits = f"{ids.vps:04b}{bits[4:]}"
        if kind == cls.SPS:
            bits = bits[:SPS_ID_AT] + _golomb(ids.sps) + bits[SPS_ID_AT + 1 :]
        size = (len(bits) + 7) // 8
        return unit[:2] + _escaped(int(bits.ljust(8 * size, "0"), 2).to_bytes(size))

    def keyframe(self, data: bytes) -> Keyframe | None:
        # Apple's players read parameter sets only in a file's header, so the PPSs must match too.
        key = super().keyframe(data)
        return key and replace(key, setup=key.header)

    def changes_setup(self, frame: memoryview) -> bool:
        before = dict(self._sets)
        self._learn(self._units(bytes(frame)))
        return self._sets != before

    def as_entry(self, data: bytes) -> bytes:
        """Mark an open GOP's keyframe as a broken link, the standard's own means of splicing."""
        return join_units(
            bytes([self.BROKEN_LINK << 1 | unit[0] & 1]) + unit[1:]
            if self.kind(unit) == self.CLEAN_ACCESS
            else unit
            for unit in split_units(data)
        )

    def is_disposable(self, data: bytes, key: Keyframe) -> bool:
        # With temporal layers, a higher layer may still refer to a "non-reference" picture.
        layered = any(
            self.kind(unit) == self.SPS and unit[2] & 0x0E for unit in split_units(key.setup)
        )
        kinds = {self.kind(unit) for unit in split_units(data)}
        return not layered and any(kind < self.BROKEN_LINK and kind % 2 == 0 for kind in kinds)

    def _record_units(self, record: bytes) -> Iterator[bytes]:
        bits = Bits(record[22:])
        for _ in range(bits.read(8)):
            bits.read(8)
            yield from _sized_units(bits, bits.read(16))

    def _is_intra(self, units: list[bytes]) -> bool:
        return self._is_entry({self.kind(unit) for unit in units})

    def _is_entry(self, kinds: set[int]) -> bool:
        return any(self.BROKEN_LINK <= kind <= self.CLEAN_ACCESS for kind in kinds)


def _skip_profile(bits: Bits) -> None:
    """Read an HEVC SPS from its count of temporal layers to its id (H.265, 7.3.3)."""
    layers = bits.read(3)
    bits.read(1 + 96)
    if layers:
        stated = [(bits.read(1), bits.read(1)) for _ in range(8)][:layers]
        bits.read(sum(88 * profile + 8 * level for profile, level in stated))


def _golomb(number: int) -> str:
    """3 → '00100'"""
    return f"{number + 1:b}".zfill(2 * (number + 1).bit_length() - 1)


def _escaped(data: bytes) -> bytes:
    """With the bytes that keep a start code from appearing inside a unit."""
    return re.sub(rb"\0\0(?=[\0-\3])", b"\0\0\3", data)


def _unescaped(data: bytes) -> bytes:
    return data.replace(b"\0\0\3", b"\0\0")


def _sized_units(bits: Bits, count: int) -> Iterator[bytes]:
    for _ in range(count):
        size = bits.read(16)
        if unit := bits.read(8 * size).to_bytes(size).rstrip(b"\0"):
            yield unit
