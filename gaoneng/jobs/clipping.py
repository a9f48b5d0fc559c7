"""`watch`: making each night's clips unattended."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from gaoneng.api.loading import PathLike
from gaoneng.api.night_clips import Made as Made
from gaoneng.api.night_clips import NightOrder
from gaoneng.api.rooms import Rooms
from gaoneng.errors import GaonengError
from gaoneng.jobs.apart import Apart, reason_of
from gaoneng.jobs.watcher import Night, Watcher, Watching
from gaoneng.progress import LOGGED, Progress
from gaoneng.recordings.finishing import Waits as Waits
from gaoneng.recordings.finishing import material_of

PICTURE_WAIT = 10  # seconds before a moment whose picture was not written yet is tried again


@dataclass
class WatchResult:
    """What `watch` has done, if it ran only once."""

    made: list[Made] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


class _Running(NamedTuple):
    night: Night
    order: NightOrder
    material: list[Any]
    process: Apart[Made]


def watch(
    folder: PathLike,
    *,
    output: PathLike,
    once: bool = False,
    since: str | None = None,
    rooms: PathLike | None = None,
    jobs: int = 2,
    waits: Waits = Waits(),  # noqa: B008  (it is frozen)
    on_clips: Callable[[Made], None] | None = None,
    progress: Progress = LOGGED,
    **options: Any,
) -> WatchResult:
    """Cut each night below `folder` into `output`, until interrupted, or `once` what is finished.

    `options` holds the keywords of `cut` that find and dress clips, and `live`, `transcribe`,
    `language`, `run`, `cluster` and `reading`. A file of `rooms` may change them for each room.
    """
    output = Path(output).resolve()
    if output == Path(folder).resolve() or output.is_file():
        raise GaonengError(f"{output} cannot take the clips; give -o a folder of their own")
    if jobs < 1:
        raise GaonengError(f"--jobs must be 1 or more, not {jobs}")
    waits = replace(waits, next_part=0) if once else waits
    watching = Watching(Path(folder), Rooms(options, Path(rooms) if rooms else None), since, waits)
    output.mkdir(parents=True, exist_ok=True)
    return _Clipper(watching, output, once, jobs, on_clips or (lambda _: None), progress).run()


class _Clipper(Watcher):
    def __init__(
        self,
        watching: Watching,
        output: Path,
        once: bool,
        jobs: int,
        on_clips: Callable[[Made], None],
        progress: Progress,
    ) -> None:
        super().__init__(watching, output, progress)
        self._target, self._once, self._jobs, self._on_clips = output, once, jobs, on_clips
        self._running: dict[int, _Running] = {}
        self._result = WatchResult()

    def run(self) -> WatchResult:
        with self.running(listens=not self._once):
            try:
                while True:
                    self._collect()
                    self.turn()
                    if self._once and not (self._nights or self._running):
                        return self._result
                    self.rest()
            finally:
                for each in self._running.values():
                    each.process.stop()

    @property
    def _is_busy(self) -> bool:
        """One process is kept for live moments, which must not wait for a folder of old nights."""
        finals = sum(each.order.is_final for each in self._running.values())
        return len(self._running) >= self._jobs or finals >= max(self._jobs - 1, 1)

    def _serve(self, night: Night) -> None:
        is_over, recording = night.activity.is_over, night.recording
        is_running = night.watched.id in self._running
        if self._once and not (is_running or is_over):
            if night.activity.has_grown or not night.activity.is_closed:
                self._progress.status(f"{recording.name} is still being recorded.")
                self._leave(night)
            return
        # A fault in following must not cost a night its best clips.
        if night.room.live and not (is_over and night.failures > 1):
            self._follow(night, is_over)
        night.is_waiting_its_turn = is_over and self._is_busy and not is_running
        if is_running or night.is_waiting_its_turn or len(self._running) >= self._jobs:
            return
        if not (recording.has_comments and recording.has_media):
            if is_over:
                lacking = "video" if recording.has_comments else "comments"
                self._progress.note(f"{recording.name} has no {lacking} file, so it is left out.")
                self._finish(night, material_of(recording))
        elif is_over or len(night.moments) > night.handled:
            number, moments = night.watched.id, tuple(night.moments)
            order = NightOrder(number, recording, self._target, night.room, moments, is_over)
            material, process = material_of(recording), Apart(order.carry_out, self._woken.set)
            self._running[number] = _Running(night, order, material, process)

    def _collect(self) -> None:
        for number in [n for n, each in self._running.items() if each.process.has_ended]:
            night, order, material, process = self._running.pop(number)
            try:
                made = process.result(self._progress)
                night.handled, night.failures = made.handled, 0
                if order.is_final:
                    self._finish(night, material)
                elif made.handled < len(order.moments):
                    night.not_before = time.monotonic() + PICTURE_WAIT
            except (GaonengError, OSError) as error:
                self._fail(night, error)
                continue
            if made.fault:
                self._progress.note(f"{made.video}: {made.fault}")
            if self._once:
                self._result.made.append(made)
                self._result.failures += [made.fault] * bool(made.fault)
            if made.clips or made.is_final:
                self._on_clips(made)

    def _fail(self, night: Night, error: Exception) -> None:
        super()._fail(night, error)
        if self._once:
            self._result.failures.append(f"{night.recording.name}: {reason_of(error)}")
            self._leave(night)
