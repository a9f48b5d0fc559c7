"""Grouping a recorder's parts into nights, and naming them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Protocol

from gaoneng.comments import Comments
from gaoneng.timeline.fingerprint import are_versions
from gaoneng.timeline.part import Part
from gaoneng.timeline.stamp import Stamp, start_times

# Seconds.
SHORT_BREAK = 30 * 60  # the night goes on, even under a new title or as a new broadcast
LONG_BREAK = 2 * 3600  # it goes on if nothing says that another broadcast has begun
LONGEST_NIGHT = 24 * 3600  # from its first part's start to its last's; some rooms never close
CLOCK_SLACK = 60


class Stamped(Protocol):
    """A part, whether read or not."""

    @property
    def name(self) -> str: ...

    @property
    def stamp(self) -> Stamp: ...


def in_time_order[Item: Stamped](parts: Sequence[Item]) -> list[Item]:
    """By their starts, if all have one; else as given."""
    starts = start_times([part.stamp for part in parts])
    order = sorted(range(len(starts)), key=lambda n: (starts[n], parts[n].stamp.number))
    return [parts[n] for n in order] or list(parts)


def group_nights[Item: Stamped](
    parts: Sequence[Item], seconds_of: Callable[[Item], float]
) -> list[list[Item]]:
    """Each night in order. A part that is no recorder's is alone, and keeps its place.

    `seconds_of` gives a part's length. It is asked only where the starts do not settle it.
    """
    rooms = defaultdict[str | int, list[Item]](list)
    for number, part in enumerate(parts):
        rooms[part.stamp.room or number].append(part)
    nights: list[list[Item]] = []
    for room in map(in_time_order, rooms.values()):
        starts, first = start_times([part.stamp for part in room]), 0
        nights.append(room[:1])
        for place, part in enumerate(room[1:], 1):
            allowed = _longest_break(nights[-1], part.stamp)
            earlier = range(place - 1, first - 1, -1)
            goes_on = starts[place] - starts[first] <= LONGEST_NIGHT and (
                starts[place] - starts[place - 1] <= allowed
                or any(
                    starts[place] - _end(room, starts, n, seconds_of) <= allowed for n in earlier
                )
            )
            if not goes_on:
                nights.append([])
                first = place
            nights[-1].append(part)
    return nights


def _end[Item: Stamped](
    room: list[Item], starts: list[float], place: int, seconds_of: Callable[[Item], float]
) -> float:
    """Numbered parts share one start, so their lengths add up."""
    together = (part for part, start in zip(room, starts, strict=True) if start == starts[place])
    return starts[place] + sum(map(seconds_of, together))


def _longest_break(night: Sequence[Stamped], following: Stamp) -> float:
    broadcasts = {part.stamp.live_start for part in night} - {None}
    if following.live_start and broadcasts:
        return LONGEST_NIGHT if following.live_start in broadcasts else SHORT_BREAK
    titles = {part.stamp.title for part in night} - {""}
    return (
        SHORT_BREAK if following.title and titles and following.title not in titles else LONG_BREAK
    )


def night_name(parts: Sequence[Stamped]) -> str:
    """'Streamer 2024-03-01 Title'. A lone file that the user has named keeps that name."""
    stamps = [part.stamp for part in parts if part.stamp.room]
    if not stamps or (len(parts) == 1 and stamps[0].named is None):
        return parts[0].name
    title = next((stamp.title for stamp in _surest_first(stamps) if stamp.title), "")
    return " ".join(filter(None, [streamer_of(parts), stamps[0].date, title]))


def streamer_of(parts: Sequence[Stamped]) -> str:
    """The streamer's name, or else the room's number; empty if neither is known."""
    stamps = [part.stamp for part in parts if part.stamp.room]
    names = [stamp.streamer for stamp in _surest_first(stamps) if stamp.streamer]
    return next(iter(names or [s.room for s in stamps[:1] if s.room.isdecimal()]), "")


def _surest_first(stamps: Sequence[Stamp]) -> list[Stamp]:
    """A header is surer than a name, in which a folder may pass for the streamer."""
    return sorted(stamps, key=lambda stamp: stamp.stated is None)


def is_second_copy(
    part: Part, of: Part, comments: Callable[[], Comments], comments_of: Callable[[], Comments]
) -> bool:
    """Whether another recorder took `part` while `of` was being recorded.

    Their comments are asked for only if their times say so.
    """
    starts = start_times([part.stamp, of.stamp])
    if (
        not starts
        or part.stamp.room != of.stamp.room
        or None in (part.last_comment, of.last_comment)
    ):
        return False
    late = starts[0] - starts[1]
    within = -CLOCK_SLACK <= late < of.seconds and late + part.seconds <= of.seconds + CLOCK_SLACK
    no_loss = bool(of.length) or not part.length
    return within and no_loss and are_versions(comments(), comments_of())
