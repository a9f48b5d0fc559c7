"""`serve --watch`: keeping a recorder's nights in the library, the live ones as they grow."""

import time

from gaoneng.api.analysing import analyse_live
from gaoneng.api.ingesting import Ingest
from gaoneng.api.workspace import open_library
from gaoneng.jobs import queue
from gaoneng.jobs.watcher import Night, Watcher, Watching
from gaoneng.progress import LOGGED, QUIET, Progress
from gaoneng.recordings.finishing import material_of
from gaoneng.recordings.tree import file_at
from gaoneng.timeline.clip import Clip

SOONEST = 5  # seconds between two updates of a live night, unless it has a new moment
CORE_SHARE = 0.1  # for all those updates together, as each reads and scores a whole part
LIVE_MARGIN = 60  # seconds for which a night stays marked as live after its update was due


def show(watching: Watching, progress: Progress) -> None:
    """It runs until it is killed, so its notes go to the log as they come."""
    shower = _Shower(watching)
    with shower.running():
        while True:
            shower.turn()
            shower.rest()


class _Shower(Watcher):
    def __init__(self, watching: Watching) -> None:
        super().__init__(watching, None, LOGGED)
        self._due: dict[int, float] = {}
        """When each live night is next updated."""
        self._job: int | None = None

    def turn(self) -> None:
        if self._job:
            with open_library() as library:
                job = library.jobs.get(self._job)
            self._job = self._job if job and not job.finished else None
        super().turn()

    @property
    def _is_busy(self) -> bool:
        """Old nights are queued one at a time, which leaves a worker for the user's own jobs."""
        return self._job is not None

    def _serve(self, night: Night) -> None:
        if night.activity.is_over:
            night.is_waiting_its_turn = self._is_busy
            if not self._is_busy:
                self._add(night)
        elif night.room.live and night.recording.has_comments:
            self._follow(night, is_over=False)
            is_due = time.monotonic() >= self._due.get(night.watched.id, 0)
            if is_due or len(night.moments) > night.handled:
                self._update(night)

    def _is_removed(self, night: Night) -> bool:
        """Whether the user has taken it out of the library, where it must not come back."""
        with open_library() as library:
            video = library.watched.night(night.watched.id).video
            return bool(video and not library.numbered(video) and not library.is_pending(video))

    def _add(self, night: Night) -> None:
        material = material_of(night.recording)
        if night.recording.has_comments and not self._is_removed(night):
            (job,) = queue.add_in_place(
                [list(map(file_at, night.recording.paths))], night.room.reading
            )
            with open_library() as library:
                if not library.watched.night(night.watched.id).video:
                    library.watched.update(night.watched.id, video=job.video)
            self._job = job.id
        self._due.pop(night.watched.id, None)
        self._finish(night, material)

    def _update(self, night: Night) -> None:
        number, began = night.watched.id, time.process_time()
        if self._is_removed(night):
            self._leave(night)
            return
        night.handled, self._due[number] = len(night.moments), time.monotonic() + SOONEST
        with open_library() as library:
            ingest = Ingest(library, QUIET, night.room.reading)
            for video in ingest.add(night.recording, None, lambda _: None)[-1:]:
                shown, clips = library.watched.night(number).made.get("shown", 0), list[Clip]()
                for moment in night.moments[shown:]:
                    clip = moment.placed(video.parts, video.time_map)
                    if clip and clip.end > (video.duration or clip.end):
                        break  # its picture has yet to be written
                    shown, clips = shown + 1, [*clips, clip] if clip else clips
                analyse_live(library, video, self._method(night.room), clips)
                wait = max((time.process_time() - began) * len(self._due) / CORE_SHARE, SOONEST)
                until = time.time() + wait + LIVE_MARGIN
                library.watched.update(
                    number, video=video.id, live_until=until, made={"shown": shown}
                )
                self._due[number], night.failures = time.monotonic() + wait, 0
