"""Making reels' coded frames and sound, side by side and in the order that they are written."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import takewhile
from queue import Empty, SimpleQueue
from threading import Event
from typing import TYPE_CHECKING, NamedTuple, Self

from gaoneng.media.bitstream import Coded
from gaoneng.media.framing import AS_SHOT, Framing
from gaoneng.parallel import POLL, Pool, cores, in_order
from gaoneng.reel.edit import Edit, Shot
from gaoneng.reel.encoding_task import EncodingTask, Tally

if TYPE_CHECKING:
    from gaoneng.reel.cover import CoverPicker
    from gaoneng.reel.sprites import Overlay
    from gaoneng.reel.title import TitleCard


# Decoding one piece keeps only so many cores busy, and each encoder holds frames in memory.
MOST_PIECES_AT_ONCE = 4
MOST_THREADS = 16  # for one codec; x265 refuses more
MOST_BYTES = 256 << 20  # of the pieces that wait to be encoded
ENCODING_COST = 30  # an encoded frame takes as long as so many copied ones


class Effects(NamedTuple):
    card: TitleCard | None = None
    framing: Framing = AS_SHOT
    overlays: Sequence[Sequence[Overlay]] = ()
    """For each of the edit's stretches, if any has some."""
    cover: CoverPicker | None = None
    """It is told the ratings of the frames that are decoded."""


class Renderer:
    """Encodes on `pool`, or else on threads. It runs ahead from one reel into the next.

    `reels` has each edit in turn, with a function that gives its effects. Only the calling thread
    reads the picture's files and calls `report`, with the share done. Leaving the `with` block
    stops every thread within a frame or so.
    """

    def __init__(
        self,
        reels: Sequence[tuple[Edit, Callable[[], Effects]]],
        report: Callable[[float], None],
        pool: Pool | None = None,
    ) -> None:
        self._report = report
        shots = [shot for edit, _ in reels for shot in edit.shots]
        encodes = sum(not shot.piece.copied for shot in shots)
        at_once = max(1, min(encodes, MOST_PIECES_AT_ONCE, cores()))
        # Spare threads keep the cores busy when one piece outlasts the rest.
        self._threads = min(cores(), 2 * cores() // at_once, MOST_THREADS)
        self._local, self._background = ThreadPoolExecutor(at_once), ThreadPoolExecutor(1)
        self._stop = Event()
        self._started: deque[tuple[Tally, CoverPicker | None]] = deque()
        self._done, self._whole = 0, sum(map(_cost, shots))
        self._encoded = in_order(
            EncodingTask.run,
            self._tasks(reels),
            EncodingTask.size,
            pool or Pool(self._local, at_once, MOST_BYTES),
            self._report_progress,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        for tally, _picker in self._started:
            tally.is_stopped = True
        self._encoded.close()
        self._local.shutdown()
        self._background.shutdown()

    def frames(self, edit: Edit) -> Iterator[tuple[Shot, Coded]]:
        """Every frame of the edit whose turn it is, in decoding order."""
        for shot in edit.shots:
            if shot.piece.copied:
                frames: Iterable[Coded] = shot.stretch.copy(shot.piece)
            else:
                frames, ratings = next(self._encoded)
                _, picker = self._started.popleft()
                if picker:
                    picker.consider(ratings, shot.stretch)
                self._done += _cost(shot)
            for frame in frames:
                self._done += shot.piece.copied
                if frame.is_key:
                    self._report_progress()
                yield shot, frame

    def in_background(self, frames: Iterable[bytes]) -> Iterator[bytes]:
        """Start making `frames` in another thread now, and give them as they come."""
        made: SimpleQueue[bytes | None] = SimpleQueue()

        def make() -> None:
            try:
                for frame in takewhile(lambda _: not self._stop.is_set(), frames):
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

    def _tasks(self, reels: Sequence[tuple[Edit, Callable[[], Effects]]]) -> Iterator[EncodingTask]:
        for edit, effects_of in reels:
            encodes = [shot for shot in edit.shots if not shot.piece.copied]
            effects = effects_of() if encodes else Effects()
            for shot in encodes:
                task = self._task(edit, shot, effects)
                self._started.append((task.tally, effects.cover))
                yield task

    def _task(self, edit: Edit, shot: Shot, effects: Effects) -> EncodingTask:
        stretch, screens = shot.stretch, None
        start, per_second = stretch.in_video.start, edit.clock.per_second
        times = [start + (tick - shot.start) / per_second for tick in shot.ticks]
        if effects.overlays and not shot.is_title:
            from gaoneng.reel.sprites import Screens

            screens = Screens(effects.overlays[edit.stretches.index(stretch)], times)
        assert edit.form.encoder
        return EncodingTask(
            stretch.load(shot.piece, shot.ranks),
            times,
            stretch.picture(shot.ranks[0]),
            effects.framing,
            edit.form.encoder,
            self._threads,
            effects.card if shot.is_title else None,
            screens,
            effects.cover.judge if effects.cover and not shot.is_title else None,
            Tally(),
        )

    def _report_progress(self) -> None:
        under_way = ENCODING_COST * sum(tally.frames for tally, _ in self._started)
        self._report((self._done + under_way) / self._whole)


def _cost(shot: Shot) -> int:
    return len(shot.ticks) * (1 if shot.piece.copied else ENCODING_COST)
