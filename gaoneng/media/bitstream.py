"""The parts of each codec's syntax that are needed to join copied and encoded frames."""

from dataclasses import dataclass
from typing import NamedTuple


class Coded(NamedTuple):
    """A frame ready for the muxer."""

    place: int
    """Its position in its piece, in presentation order."""
    data: bytes
    is_key: bool


@dataclass(frozen=True)
class Keyframe:
    setup: bytes = b""
    """Equal for keyframes whose pictures can share a track."""
    header: bytes = b""
    """What a decoder needs before this keyframe."""
    carries_header: bool = False
    """Whether the header came in the frame itself, and so is surely the right one."""
    is_entry: bool = False
    """Whether copying can start here, straight after another encoder's frames."""


class Bits:
    def __init__(self, data: bytes) -> None:
        self._value, self._left = int.from_bytes(data), 8 * len(data)

    def read(self, count: int) -> int:
        """The next `count` bits as a number; 0 past the end."""
        self._left -= count
        return self._value >> self._left & (1 << count) - 1 if self._left >= 0 else 0

    def golomb(self) -> int:
        """The next Exp-Golomb code."""
        zeros = 0
        while self._left > 0 and not self.read(1):
            zeros += 1
        return (1 << zeros) - 1 + self.read(zeros)


class Bitstream:
    """One stream's frames. This base serves any codec that is decoded but never copied."""

    drops_leading = False
    """Whether frames that follow a keyframe but are shown before it can be left out."""

    def __init__(self, extradata: bytes) -> None:
        self.extradata = extradata

    def keyframe(self, data: bytes) -> Keyframe | None:
        """Describe a packet marked as a keyframe; None if it is not really one."""
        return Keyframe(header=self.extradata)

    def changes_setup(self, frame: memoryview) -> bool:
        """Whether a frame that is no keyframe brings new parameters, which a reel cannot hold."""
        return False

    def standalone(self, data: bytes, key: Keyframe | None) -> bytes:
        """A frame that needs no container header: a keyframe gets its parameter sets."""
        return data

    def as_entry(self, data: bytes) -> bytes:
        """A standalone keyframe, marked so that it can follow frames from elsewhere."""
        return data

    def is_disposable(self, data: bytes, key: Keyframe) -> bool:
        """Whether no other frame is predicted from this standalone one, which follows `key`."""
        return False


class Vp9(Bitstream):
    # How many bits describe colour in each profile (VP9 specification, 6.2.2).
    COLOUR_BITS = (4, 7, 5, 8)

    def keyframe(self, data: bytes) -> Keyframe:
        bits = Bits(data[:12])
        bits.read(2)
        profile = bits.read(1) + 2 * bits.read(1)
        bits.read((profile == 3) + 4 + 24)
        colour_and_size = bits.read(self.COLOUR_BITS[profile] + 32)
        setup = bytes([profile]) + colour_and_size.to_bytes(5)
        return Keyframe(setup, carries_header=True, is_entry=True)


class Av1(Bitstream):
    SEQUENCE_HEADER = 1

    def keyframe(self, data: bytes) -> Keyframe:
        start = 0
        while start < len(data) and data[start] & 2:  # the unit states its size
            end, size = start + 1 + (data[start] >> 2 & 1), 0
            for place, byte in enumerate(data[end : end + 8]):
                end, size = end + 1, size | (byte & 0x7F) << 7 * place
                if byte < 0x80:
                    break
            if data[start] >> 3 == self.SEQUENCE_HEADER:
                header = data[start : end + size]
                return Keyframe(header, header, carries_header=True, is_entry=True)
            start = end + size
        return Keyframe(header=self.extradata)
