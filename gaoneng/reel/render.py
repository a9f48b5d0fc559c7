"""Making a reel's coded frames and sound, on every core and in the order that they are written."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import repeat, takewhile
from queue import Empty, SimpleQueue
from threading import Event
from typing import TYPE_CHECKING, NamedTuple, Self

import av

from gaoneng.media.bitstream import Coded
from gaoneng.media.framing import AS_SHOT, Framing
from gaoneng.media.picture import conform
from gaoneng.parallel import cores
from gaoneng.reel.edit import Edit, Shot

if TYPE_CHECKING:
    from gaoneng.reel.cover import CoverPicker
    from gaoneng.reel.sprites import Overlay
    from gaoneng.reel.title import TitleCard


# Decoding one piece keeps only so many cores busy, and each encoder holds frames in memory.
MOST_PIECES_AT_ONCE = 4
MOST_THREADS = 16  # for one codec; x265 refuses more
POLL = 0.1  # seconds between reports while waiting
ENCODING_COST = 30  # an encoded frame takes as long as so many copied ones


class Effects(NamedTuple):
    card: TitleCard | None = None
    framing: Framing = AS_SHOT
    overlays: Sequence[Sequence[Overlay]] = ()
    """For each of the edit's stretches, if any has some."""
    cover: CoverPicker | None = None
    """It is shown the frames that are decoded."""


class Renderer:
    """Leaving its `with` block stops every thread within a frame or so.

    Only the calling thread reads the picture's files and calls `report`, with the share done.
    """

    def __init__(self, edit: Edit, effects: Effects, report: Callable[[float], None]) -> None:
        self._edit, self._effects, self._report = edit, effects, report
        self._encodes = deque(shot for shot in edit.shots if not shot.piece.copied)
        self._at_once = max(1, min(len(self._encodes), MOST_PIECES_AT_ONCE, cores()))
        # Spare threads keep the cores busy when one piece outlasts the rest.
        self._threads = min(cores(), 2 * cores() // self._at_once, MOST_THREADS)
        self._pool = ThreadPoolExecutor(self._at_once)
        self._background = ThreadPoolExecutor(1)
        self._stop = Event()
        self._made = {id(shot): 0 for shot in edit.shots}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)
        self._background.shutdown()

    def frames(self) -> Iterator[tuple[Shot, Coded]]:
        """Every frame, in decoding order."""
        started: deque[Future[list[Coded]]] = deque()
        for shot in self._edit.shots:
            while self._encodes and len(started) < 4 * self._at_once:
                ahead = self._encodes.popleft()
                coded = list(ahead.stretch.read(ahead.piece))
                started.append(self._pool.submit(self._encode, ahead, coded))
            if shot.piece.copied:
                frames: Iterable[Coded] = self._counted(shot, shot.stretch.copy(shot.piece))
            else:
                while not wait([started[0]], POLL).done:
                    self._report_progress()
                frames = started.popleft().result()
            for frame in frames:
                if frame.is_key:
                    self._report_progress()
                yield shot, frame

    def in_background(self, frames: Iterable[bytes]) -> Iterator[bytes]:
        """Start making `frames` in another thread now, and give them as they come."""
        made: SimpleQueue[bytes | None] = SimpleQueue()

        def make() -> None:
            try:
                for frame in self._until_stopped(frames):
                    made.put(frame)
            finally:
                made.put(None)

        def take(making: Future[None]) -> Iterator[bytes]:
            while True:
                try:
                    frame = made.get(timeout=POLL)
                except Empty:
                    self._report_progress()
                    continue
                if frame is None:
                    return making.result()
                yield frame

        return take(self._background.submit(make))

    def _encode(self, shot: Shot, coded: list[tuple[int, bytes]]) -> list[Coded]:
        encoder = self._edit.form.encoder
        assert encoder
        pictures = self._until_stopped(self._pictures(shot, coded))
        return list(self._counted(shot, encoder.encode(pictures, self._threads)))

    def _pictures(self, shot: Shot, coded: list[tuple[int, bytes]]) -> Iterator[av.VideoFrame]:
        stretch, target = shot.stretch, self._edit.form.picture
        card, framing, overlays, cover = self._effects
        start, per_second = stretch.in_video.start, self._edit.clock.per_second
        times = [start + (tick - shot.start) / per_second for tick in shot.ticks]
        source = stretch.picture(shot.ranks[0])
        decoded = stretch.decode(coded, shot.ranks, self._threads)
        if cover and not shot.is_title:
            decoded = cover.watch(decoded, times, source)
        frames = conform(decoded, source, target, framing)
        if card and shot.is_title:
            return repeat(card.over(next(frames)), len(shot.ticks))
        if overlays:
            from gaoneng.reel.sprites import burn

            return burn(frames, times, overlays[self._edit.stretches.index(stretch)])
        return frames

    def _until_stopped[Item](self, items: Iterable[Item]) -> Iterator[Item]:
        return takewhile(lambda _: not self._stop.is_set(), items)

    def _counted(self, shot: Shot, frames: Iterable[Coded]) -> Iterator[Coded]:
        for frame in frames:
            self._made[id(shot)] += 1
            yield frame

    def _report_progress(self) -> None:
        done = total = 0
        for shot in self._edit.shots:
            cost = 1 if shot.piece.copied else ENCODING_COST
            done, total = done + cost * self._made[id(shot)], total + cost * len(shot.ticks)
        self._report(done / total)
