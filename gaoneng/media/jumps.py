"""From every packet's timestamp to the shifts that make a recording's clock run straight.

The picture leads: after a jump, its next frame follows the one before. The sound then takes the
shift of the picture that it is stored beside, so the two stay in step as they were sent.
"""

import math
from array import array
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from gaoneng.media.container import LONGEST_STEP_BACK, MediaFile, origin_of
from gaoneng.media.section import FIRST_FRAME_HOLD, INTERLEAVING, JITTER, Shift

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

REORDERING = 16  # no frame is stored further from where it is shown
MOST_STRAYS = 25  # frames in a row with wrong timestamps, after which the old clock resumes
LONGEST_RESEND = 60.0  # seconds; a server starts a new connection with its last few GOPs
SKEW_PACKETS = 200  # of sound, by which a run is compared with the picture beside it
NEAR_FRAMES = 100  # the sound may meet a jump so much sooner or later than the picture
SKEW_ERROR = 0.5  # seconds by which that comparison may be out
PICTURE_GAP = 1.0  # seconds; inside a longer one, the picture says nothing of the time


class Packets(NamedTuple):
    """One track's packets, in the order read. Times are timestamps, in seconds."""

    order: Floats
    """Rises through the packets of both tracks, as they are stored."""
    position: Floats
    decoded: Floats
    shown: Floats
    length: Floats
    size: Floats
    checksum: Floats
    """Of a keyframe of the picture; otherwise -1."""


class Jump(NamedTuple):
    at: float
    """Seconds into the mended video."""
    seconds: float
    """How far the clock moved; negative if back."""
    kind: Literal["clock", "stray", "resent", "sound"]


class Mended(NamedTuple):
    picture_shifts: list[Shift]
    sound_shifts: list[Shift]
    origin: float
    first_picture: float
    first_sound: float | None
    frame_length: float
    jumps: list[Jump]


def read_packets(source: MediaFile) -> tuple[Packets, Packets]:
    """The whole file's picture, and its sound."""
    rows = {True: array("d"), False: array("d")}
    positions = {True: 0, False: 0}
    for order, packet in enumerate(source.packets(0)):
        if packet.pts is None:
            continue
        is_picture, base = packet.stream is source.video, packet.time_base
        positions[is_picture] = packet.pos or positions[is_picture]
        tick = base.numerator / base.denominator
        rows[is_picture].extend(
            (
                # TS gives a frame only once the next ones have begun.
                positions[is_picture] if source.format == "mpegts" else order,
                positions[is_picture],
                (packet.pts if packet.dts is None else packet.dts) * tick,
                packet.pts * tick,
                (packet.duration or 0) * tick,
                packet.size,
                crc32(packet) if is_picture and packet.is_keyframe else -1,
            )
        )
    picture, sound = (np.array(rows[kind]).reshape(-1, len(Packets._fields)) for kind in rows)
    return Packets(*picture.T), Packets(*sound.T)


def mend(picture: Packets, sound: Packets, leap: float) -> Mended:
    """Close every step back, and every hole in both tracks of over `leap` seconds."""
    # FLV states no lengths, and MP4 stretches the packet before a hole to fill it.
    sound = sound._replace(length=np.full(len(sound.order), _usual_step(sound.shown)))
    frame = _usual_step(picture.decoded)
    # MKV has no decoding times, and those that FFmpeg makes up pass a leap a few frames late.
    for late in np.flatnonzero((picture.shown - picture.decoded)[:-1] > leap)[::-1]:
        picture.decoded[late] = picture.decoded[late + 1] - frame
    garbled = abs(picture.shown - picture.decoded) > leap
    picture.shown[garbled] = picture.decoded[garbled]
    picture_shifts, skipped, jumps = _picture_shifts(picture, sound, frame, leap)
    skipped |= garbled
    sound_shifts, sound_jumps = _sound_shifts(sound, picture, picture_shifts, leap)

    first_picture = first_packet = float(picture.shown[0])
    first_sound = float(sound.shown[0] + sound_shifts[0]) if len(sound.order) else None
    stored_ahead = sound.length[sound.order < picture.order[0]].sum()
    if first_sound is not None and first_picture - first_sound < stored_ahead + INTERLEAVING:
        first_packet = min(first_sound, first_picture)
    origin = origin_of(first_picture, first_packet)
    return Mended(
        _changes(picture.position, np.where(skipped, math.nan, picture_shifts)),
        _changes(sound.position, sound_shifts),
        origin,
        first_picture,
        first_sound,
        frame,
        sorted(jump._replace(at=round(jump.at - origin, 6)) for jump in jumps + sound_jumps),
    )


def _usual_step(times: Floats) -> float:
    """The mean of the steps near the median, which undoes rounding to milliseconds."""
    steps = np.sort(np.diff(times))
    if not len(steps := steps[steps > 0]):
        return 0.0
    median = steps[(len(steps) - 1) // 2]
    return float(steps[abs(steps - median) <= median / 4].mean())


def _runs(breaks: Flags) -> Iterator[tuple[int, int]]:
    """The first and end of each run of packets, given which steps between them are breaks."""
    return pairwise([0, *(np.flatnonzero(breaks) + 1).tolist(), len(breaks) + 1])


def _picture_shifts(
    picture: Packets, sound: Packets, frame: float, leap: float
) -> tuple[Floats, Flags, list[Jump]]:
    """A shift for each frame, and whether it is skipped."""
    times, shifts, jumps = picture.decoded, np.zeros(len(picture.order)), []
    skipped, shift, resumes = np.zeros(len(times), bool), 0.0, 0
    steps = np.diff(times)
    for first, end in _runs((steps < -JITTER) | (steps > frame + JITTER)):
        shifts[first:end] = shift
        if first == resumes or _is_reordering(picture, first, frame):
            continue
        step = float(steps[first - 1])
        at = float(picture.shown[first] + shift + frame - step)
        if _are_strays(times, first, end, frame):
            shifts[first:end] += frame - step
            resumes = end
            jumps.append(Jump(at, step - frame, "stray"))
            continue
        if resent := _resent(picture, first, end):
            skipped[first - resent : first] = True  # the earlier copy may be torn
            jumps.append(Jump(float(picture.shown[first] + shift), step - frame, "resent"))
            continue
        low, high = np.searchsorted(sound.order, picture.order[first - 1 : first + 1])
        heard = float(sound.length[low:high].sum())
        if step > 0 and step - frame - heard <= (
            leap if first > 1 else min(leap, FIRST_FRAME_HOLD)
        ):
            continue
        if picture.checksum[first] >= 0:
            # At a keyframe, the encoder may have changed how far it reorders frames.
            before = slice(max(first - REORDERING, 0), first)
            at = float(np.max(picture.shown[before] + shifts[before])) + frame
            moved = float(picture.shown[first : min(first + REORDERING, end)].min()) + shift - at
        else:
            moved = step - frame
        moved -= heard if heard > INTERLEAVING else 0  # the sound ran on alone
        shifts[first:end] = shift = shift - moved
        jumps.append(Jump(at, moved, "clock"))
    return shifts, skipped, jumps


def _is_reordering(picture: Packets, first: int, frame: float) -> bool:
    """Whether a small step back only fills a hole, as where B-frames have no decoding times."""
    if not -LONGEST_STEP_BACK < picture.decoded[first] - picture.decoded[first - 1] < 0:
        return False
    near = np.sort(picture.shown[max(first - REORDERING, 0) : first + REORDERING])
    return bool(np.diff(near).min() > 0.75 * frame)


def _are_strays(times: Floats, first: int, end: int, frame: float) -> bool:
    """Whether the clock goes on after a few frames as if they had never left it."""
    if end - first > MOST_STRAYS or end == len(times):
        return False
    away, back = times[first] - times[first - 1] - frame, times[end] - times[end - 1] - frame
    return bool(abs(away) > LONGEST_STEP_BACK and abs(away + back) <= JITTER)


def _resent(picture: Packets, first: int, end: int) -> int:
    """How many frames before `first` come again from there, with the same times and data."""
    back = picture.decoded[first - 1] - picture.decoded[first]
    if not 0 < back <= LONGEST_RESEND or picture.checksum[first] < 0:
        return 0
    count = int(np.searchsorted(picture.decoded[first:end], picture.decoded[first - 1] + 1e-4))
    if count >= first or first + count == end:  # a whole file that is there twice plays twice
        return 0
    earlier, later = slice(first - count, first - 1), slice(first, first + count - 1)
    columns = (picture.shown, picture.size, picture.checksum)
    return count if all(np.array_equal(each[earlier], each[later]) for each in columns) else 0


def _sound_shifts(
    sound: Packets, picture: Packets, picture_shifts: Floats, leap: float
) -> tuple[Floats, list[Jump]]:
    """A shift for each packet."""
    shifts, jumps = np.zeros(len(sound.order)), []
    if not len(shifts):
        return shifts, []
    pictured = picture.decoded + picture_shifts
    after = np.searchsorted(picture.order, sound.order)  # the frame stored after each packet
    beside = pictured[np.maximum(after - 1, 0)]
    is_beside = np.diff(pictured, prepend=-math.inf, append=math.inf)[after] < PICTURE_GAP
    holes = np.diff(sound.shown) - sound.length[:-1]
    shift, skew = 0.0, None
    for first, end in _runs((abs(holes) > JITTER) | (np.diff(beside) > PICTURE_GAP)):
        hole = float(holes[first - 1]) if first else 0.0
        compared = first + np.flatnonzero(is_beside[first:end])[:SKEW_PACKETS]
        if len(compared):
            estimate = float(np.median(beside[compared] - sound.shown[compared])) + (skew or 0)
            near = slice(max(after[first] - NEAR_FRAMES, 0), after[compared[0]] + NEAR_FRAMES)
            known = {*picture_shifts[near].tolist(), *([shift] if first else [])}
            shift = _best_shift(estimate, known, seamless=shift - hole)
            if shift not in known:
                jumps.append(Jump(float(sound.shown[first] + shift), hole, "sound"))
            elif skew is None and len(compared) == SKEW_PACKETS:
                skew = shift - estimate  # how far this muxer stores sound from its picture
        elif not -JITTER <= hole <= leap:
            shift -= hole
        shifts[first:end] = shift
    return shifts, jumps


def _best_shift(estimate: float, known: set[float], seamless: float) -> float:
    """A `known` shift is exact, and so is the one that leaves no hole. The estimate is rough."""
    nearest = min(known, key=lambda shift: abs(shift - estimate))
    error = abs(nearest - estimate)
    if abs(seamless - estimate) < min(error - 2 * SKEW_ERROR, SKEW_ERROR):
        return seamless
    return nearest if error <= INTERLEAVING else estimate


def _changes(positions: Floats, shifts: Floats) -> list[Shift]:
    """Each place where the shift changes. Packets with NaN, or before the first, are skipped."""
    changes: list[Shift] = [(0, None)]
    for place in np.flatnonzero(np.diff(np.nan_to_num(shifts, nan=1e18), prepend=-1e18)):
        shift = float(shifts[place])
        changes.append((int(positions[place]), None if math.isnan(shift) else round(shift, 6)))
    return changes
