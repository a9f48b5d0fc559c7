"""Breaking an intact video's clock as recorders do, byte by byte and without FFmpeg."""

from dataclasses import dataclass, replace

TS_SOUND, TS_PICTURE = 0x101, 0x100


@dataclass(frozen=True)
class Unit:
    """An FLV tag, or a TS packet."""

    data: bytes
    kind: str = "other"
    time: float | None = None
    """When its frame is decoded, from the first picture."""
    moved: float = 0


class Stream:
    """A file's units. Each method takes times of the intact video, and returns a new stream."""

    def __init__(self, units, is_flv):
        self.units, self.is_flv = units, is_flv

    @classmethod
    def read(cls, path):
        is_flv = path.suffix == ".flv"
        units = list((_flv_units if is_flv else _ts_units)(path.read_bytes()))
        zero = next(unit.time for unit in units if unit.kind == "picture")
        timed = [u if u.time is None else replace(u, time=round(u.time - zero, 4)) for u in units]
        return cls(timed, is_flv)

    def _with(self, units):
        return Stream(list(units), self.is_flv)

    def jump(self, at, seconds, kinds=("picture", "sound"), until=1e9):
        return self._with(
            replace(u, moved=u.moved + seconds) if u.kind in kinds and at <= u.time < until else u
            for u in self.units
        )

    def without(self, start, end, kinds=("picture", "sound")):
        return self._with(u for u in self.units if not (u.kind in kinds and start <= u.time < end))

    def starting_late(self, kind, start):
        """With its codec header just before it, and in FLV no word of it in the file's header."""
        units = self.without(-1, start, [kind]).units
        if self.is_flv:
            header = next(u for u in units if u.kind == f"{kind} header")
            units = [
                Unit(b"FLV\1" + (b"\1" if kind == "sound" else b"\4") + units[0].data[5:]),
                *units[2:],
            ]
            units.remove(header)
            units.insert(next(n for n, u in enumerate(units) if u.kind == kind), header)
        return self._with(units)

    def resend(self, start, end):
        """The connection drops at `end`, and the server begins again from `start`."""
        before = (u for u in self.units if u.time is None or u.time < end)
        again = (u for u in self.units if u.time is not None and u.time >= start)
        return self._with([*before, *again])

    def write(self, path):
        moved = _flv_moved if self.is_flv else _ts_moved
        path.write_bytes(
            b"".join(moved(u.data, u.moved) if u.moved else u.data for u in self.units)
        )
        return path


def _flv_units(data):
    yield Unit(data[:13])
    at = 13
    while at < len(data):
        tag = data[at : at + 15 + int.from_bytes(data[at + 1 : at + 4])]
        at += len(tag)
        kind = {8: "sound", 9: "picture"}.get(tag[0], "script")
        if kind != "script" and (tag[12] == 1 or tag[11] >> 4 == 2 == tag[0] - 6):
            yield Unit(tag, kind, int.from_bytes(tag[7:8] + tag[4:7]) / 1000)
        else:
            yield Unit(tag, f"{kind} header")


def _flv_moved(tag, seconds):
    stamp = (int.from_bytes(tag[7:8] + tag[4:7]) + round(seconds * 1000)).to_bytes(4)
    return tag[:4] + stamp[1:] + stamp[:1] + tag[8:]


def _stamp_places(packet):
    """Where a packet has its PTS, and its DTS."""
    if not packet[1] & 0x40:
        return []
    body = 5 + packet[4] if packet[3] & 0x20 else 4
    return [body + 9, body + 14][: (packet[body + 7] >> 6) - 1]


def _stamp_at(packet, at):
    bits = int.from_bytes(packet[at : at + 5])
    return (bits >> 33 & 7) << 30 | (bits >> 17 & 0x7FFF) << 15 | bits >> 1 & 0x7FFF


def _ts_units(data):
    times = {}
    for at in range(0, len(data), 188):
        packet = data[at : at + 188]
        kind = {TS_SOUND: "sound", TS_PICTURE: "picture"}.get(int.from_bytes(packet[1:3]) & 0x1FFF)
        if kind and (places := _stamp_places(packet)):
            times[kind] = _stamp_at(packet, places[-1]) / 90_000
        yield Unit(packet, kind, times[kind]) if kind else Unit(packet)


def _ts_moved(packet, seconds):
    for at in _stamp_places(packet):
        stamp = (_stamp_at(packet, at) + round(seconds * 90_000)) % 2**33
        bits = (stamp >> 30) << 33 | (stamp >> 15 & 0x7FFF) << 17 | (stamp & 0x7FFF) << 1
        marked = packet[at] >> 4 << 36 | bits | 0x1_0001_0001
        packet = packet[:at] + marked.to_bytes(5) + packet[at + 5 :]
    return packet
