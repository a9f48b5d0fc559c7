"""Scanning a whole recording for what is broken in it, and remembering the result."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from gaoneng.errors import GaonengError
from gaoneng.files import write_text
from gaoneng.home import home_folder
from gaoneng.media import flv, mpegts
from gaoneng.media.container import MediaFile
from gaoneng.media.section import LEAP, TO_THE_END, Section
from gaoneng.media.spot_check import looks_intact
from gaoneng.timeline.spans import clock

if TYPE_CHECKING:
    from gaoneng.media.jumps import Jump

VERSION = 1  # raise it when a scan would give another result; older ones are then ignored
SYNTAXES = {"flv": flv, "live_flv": flv, "mpegts": mpegts}
# Players and editors agree on the times in an MP4 or MKV, so only an absurd hole is closed there.
INDEXED_LEAP = 300.0
END_BYTES = 1 << 12  # by which a file that has grown is known to be the same
OVERLAP = 1 << 20  # bytes checked again once it has
SMALL_FILE = 1 << 23  # bytes; checking one again takes milliseconds
MOST_LISTED = 3  # faults in a note


@dataclass(frozen=True)
class Scan:
    sections: Sequence[Section] = ()
    """Empty if the file is read as it is."""
    mended: Sequence[str] = ()
    """What was wrong, in words."""


def scan_of(source: MediaFile, *, thorough: bool = False) -> Scan:
    """The remembered scan of a file, or a new one. Unless `thorough`, a spot check may spare it."""
    if source.format not in SYNTAXES and not (
        source.format.startswith(("mov", "matroska"))
        and source.audio
        and source.longest_hole() > INDEXED_LEAP
    ):
        return Scan()
    status = source.path.stat()
    size, modified = status.st_size, status.st_mtime_ns
    scan, checked = _remembered(source.path, size, modified)
    if thorough:
        scan = _scan(source)
    elif checked == size:
        return scan
    elif not _is_intact_from(source, checked, scan):
        scan = _scan(source)
    if not scan.sections and size < SMALL_FILE:
        return scan
    kept = {"size": size, "modified": modified, "ends": _ends(source.path, size), **asdict(scan)}
    with suppress(OSError):  # with a read-only home, it is only slower
        write_text(_cache_path(source.path), json.dumps(kept))
    return scan


def _cache_path(path: Path) -> Path:
    key = hashlib.sha256(b"%d\0%b" % (VERSION, bytes(path.resolve()))).hexdigest()[:32]
    return home_folder() / "scans" / f"{key}.json"


def _ends(path: Path, size: int) -> str:
    with path.open("rb") as file:
        head = file.read(min(size, END_BYTES))
        file.seek(size - len(head))
        return hashlib.sha256(head + file.read(len(head))).hexdigest()[:32]


def _remembered(path: Path, size: int, modified: int) -> tuple[Scan, int]:
    """A scan, and for how many of the file's bytes it holds."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        kept = json.loads(_cache_path(path).read_bytes())
        is_same = kept["size"] < size or (kept["size"], kept["modified"]) == (size, modified)
        if is_same and kept["ends"] == _ends(path, kept["size"]):
            sections = [Section(**section) for section in kept["sections"]]
            return Scan(sections, kept["mended"]), kept["size"]
    return Scan(), 0


def _is_intact_from(source: MediaFile, checked: int, scan: Scan) -> bool:
    """Whether all is well after the bytes that `scan` holds for."""
    if not (syntax := SYNTAXES.get(source.format)):
        return False
    start, has_sound = max(checked - OVERLAP, 0), bool(source.audio)
    for last in scan.sections[-1:]:
        last_jump = max(last.picture_shifts[-1][0], last.sound_shifts[-1][0])
        start = max(start, last.ranges[0][0] + last_jump)
        has_sound = len(last.sound_shifts) > 1
    with source.path.open("rb", buffering=0) as file:
        return looks_intact(file, syntax.timestamps, syntax.WRAP, start, has_sound)


def _scan(source: MediaFile) -> Scan:
    from gaoneng.media.jumps import mend, read_packets

    path, leap = source.path, LEAP if source.format in SYNTAXES else INDEXED_LEAP
    sections: list[Section] = []
    faults, elapsed = [], 0.0
    for section in _sections(source):
        with MediaFile(path, section) as raw:
            picture, sound = read_packets(raw)
        if not (picture.checksum >= 0).any():
            continue
        found = mend(picture, sound, leap)
        if sections:
            faults.append(f"another recording is appended at {clock(round(elapsed))}")
        if len(section.ranges) > 1 and found.first_sound is not None:
            start = clock(round(elapsed + max(found.first_sound - found.origin, 0)))
            faults.append(f"its sound, from {start}, is missing from its header")
        faults += (_in_words(jump, elapsed) for jump in found.jumps)
        section = replace(
            section,
            picture_shifts=found.picture_shifts,
            sound_shifts=found.sound_shifts,
            origin=found.origin,
            first_picture=found.first_picture,
            frame_length=found.frame_length,
            leaps=[(j.at, j.seconds) for j in found.jumps if j.kind == "clock" and j.seconds > 0],
        )
        sections.append(section)
        with MediaFile(path, section) as whole:
            elapsed += whole.duration
    mended = faults[:MOST_LISTED]
    if more := faults[MOST_LISTED:]:
        mended.append(f"and {len(more):,} more such fault(s)")
    return Scan(sections, mended) if mended or source.format in SYNTAXES else Scan()


def _sections(source: MediaFile) -> Iterator[Section]:
    """One for each file that was put into this one, with its timestamps as they are."""
    if not (syntax := SYNTAXES.get(source.format)):
        yield Section([(0, TO_THE_END)])
        return
    with source.path.open("rb", buffering=0) as file:
        for start, end in pairwise([0, *syntax.joins(file), TO_THE_END]):
            section = Section([(start, end)])
            try:
                with MediaFile(source.path, section) as raw:
                    has_sound = bool(raw.audio)
            except GaonengError:
                continue  # a connection that dropped before its first picture
            if not has_sound and (sample := syntax.sound_sample(file, start, end)):
                # FFmpeg looks for tracks only at the start, so it is shown some sound there.
                body = start + syntax.FILE_HEADER_SIZE
                shown = syntax.FILE_HEADER_SIZE + sum(stop - at for at, stop in sample)
                ranges = [(start, body), *sample, (body, end)]
                section = Section(ranges, sound_shifts=[(0, None), (shown, 0.0)])
            yield section


def _in_words(jump: Jump, elapsed: float) -> str:
    at, size = clock(round(elapsed + max(jump.at, 0))), abs(jump.seconds)
    amount = f"{size:.1f} s" if size < 60 else clock(round(size))
    moves = f"leaps {amount} forward" if jump.seconds > 0 else f"steps {amount} back"
    return {
        "clock": f"its clock {moves} at {at}",
        "stray": f"a few frames at {at} have wrong times",
        "resent": f"{amount} from {at} is there twice",
        "sound": f"its sound has a clock of its own from {at}",
    }[jump.kind]
