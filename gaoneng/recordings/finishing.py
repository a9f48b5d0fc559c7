"""Telling when a recorder has finished a part, and when the night is over."""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from gaoneng.comments.growing import is_closed
from gaoneng.recordings.pairing import PartFiles, signature_of
from gaoneng.recordings.part_keys import PartKey
from gaoneng.recordings.recording import Recording, is_stub
from gaoneng.recordings.tree import UNFINISHED

LONG_AGO = 2 * 24 * 3600  # seconds; no part follows one that began earlier, in any time zone
GROWN = 1.01  # times its size; adding an index to an FLV file adds less


@dataclass(frozen=True)
class Waits:
    """Seconds for which a night's files must not have changed."""

    quiet: float = 600
    """Before a part that has no closing mark is finished, as after a crash."""
    next_part: float = 300
    """Before a night whose last part is finished is over. A dropout is shorter."""
    settling: float = 5
    """Before anything is finished, as a recorder's remux or rename may have yet to begin."""


class Hint(NamedTuple):
    """What a recorder's webhook said. It is only compared with the files that were found."""

    received: float
    closed: Sequence[str] = ()
    """Paths of finished files, as the recorder knows them."""
    ended: str = ""
    """The room whose broadcast has ended."""

    def closes(self, part: PartFiles) -> bool:
        """The recorder may have the tree elsewhere, so only a path's last two names count."""
        said = (PurePosixPath(path.replace("\\", "/")).parts for path in self.closed)
        ends = {names[-2:] for names in said if ".." not in names}
        return any({path.parts[-2:], path.parts[-1:]} & ends for path in part.paths)


class Activity:
    """When one night's files were last written to."""

    def __init__(self, waits: Waits) -> None:
        self._waits = waits
        self._files: dict[Path, tuple[str, float]] = {}
        """Each one's signature, and when it got that."""
        self._parts: Sequence[PartFiles] = ()
        self._hints: Sequence[Hint] = ()
        self.has_grown = False
        """Whether a file has been seen to change."""

    def look(self, parts: Sequence[PartFiles], hints: Sequence[Hint] = ()) -> None:
        now, files = time.time(), {}
        for path in (path for part in parts for path in part.paths):
            signature, known = signature_of(path), self._files.get(path)
            if known and known[0] == signature:
                files[path] = known
            elif self._files:
                # A file's own time may stand still while it is open, or be another machine's.
                files[path], self.has_grown = (signature, now), True
            else:
                files[path] = signature, min(_modified(path), now)
        if files != self._files or not self._parts:
            self._parts = [part for part in parts if not is_stub(part)] or parts
        self._files, self._hints = files, hints

    def still_for(self, parts: Iterable[PartFiles] | None = None) -> float:
        """Seconds since these parts, or any, were written to."""
        paths = (path for part in (self._parts if parts is None else parts) for path in part.paths)
        return time.time() - max((self._files[path][1] for path in paths), default=0)

    def is_finished(self, part: PartFiles) -> bool:
        """Whether its chat will get no more comments."""
        still = self.still_for([part])
        if still >= self._waits.quiet or any(map(is_closed, part.comments[:1])):
            return True
        is_last = part == self._parts[-1]
        is_said = not is_last or any(hint.closes(part) for hint in self._hints)
        return is_said and still >= self._waits.settling

    @property
    def is_closed(self) -> bool:
        """Whether the last part is finished, though another may follow."""
        last = self._parts[-1]
        is_renamed = not any(path.suffix == UNFINISHED for path in last.media)
        return self.is_finished(last) and (is_renamed or self.still_for() >= self._waits.quiet)

    @property
    def is_over(self) -> bool:
        still, last = self.still_for(), self._parts[-1]
        if still < self._waits.settling or not self.is_closed:
            return False
        return still >= self._waits.next_part or self._is_old(last) or self._has_ended(last)

    def _is_old(self, last: PartFiles) -> bool:
        return (last.stamp.start or 0) < time.time() - LONG_AGO

    def _has_ended(self, last: PartFiles) -> bool:
        """By a hint that came as the last part's chat stopped, and not one from before."""
        stopped = max(self._files[path][1] for path in last.comments or last.paths)
        return any(
            hint.ended == last.stamp.room and hint.received > stopped - 2 * self._waits.settling
            for hint in self._hints
        )


def material_of(recording: Recording) -> list[Any]:
    """For each part, its key and the size of each of its files, by kind and name."""

    def sizes(paths: Iterable[Path]) -> dict[str, int]:
        return {path.name: path.stat().st_size for path in paths if os.path.isfile(path)}

    return [
        [PartKey.of(part), [sizes(part.comments[:1]), sizes(part.media)]]
        for part in recording.parts
        if not is_stub(part)
    ]


def has_more(recording: Recording, material: Sequence[Any]) -> bool:
    """Whether a night has gained on this `material_of` it. A remux or a deletion is no gain."""
    keys, taken = [PartKey(*key) for key, _ in material], set[int]()
    for key, kinds in material_of(recording):
        if (place := key.place_among(keys)) is None or place in taken:
            return True
        taken.add(place)
        for now, before in zip(kinds, material[place][1], strict=True):
            grown = (size > GROWN * before.get(name, size) for name, size in now.items())
            if (now and not before) or any(grown):
                return True
    return False


def _modified(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return time.time()
