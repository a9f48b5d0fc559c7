"""Watching a recorder's folder: which nights need work, and whether each is live or over.

What is done with a night is a subclass's: `clipping` cuts it, and `showing` puts it on the page.
"""

import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from hashlib import sha256
from pathlib import Path
from queue import SimpleQueue

from gaoneng.api.following import Follower, LiveClip, choice_of, live_method
from gaoneng.api.rooms import RoomOptions
from gaoneng.api.rooms import Rooms as Rooms
from gaoneng.api.workspace import open_library
from gaoneng.database import try_lock
from gaoneng.errors import GaonengError
from gaoneng.home import home_folder
from gaoneng.jobs.apart import reason_of
from gaoneng.library.watched import WatchedNight
from gaoneng.methods.base import Method
from gaoneng.progress import Progress
from gaoneng.recordings.finishing import Activity, has_more
from gaoneng.recordings.finishing import Waits as Waits
from gaoneng.recordings.recording import Recording
from gaoneng.recordings.tree import Tree, chat_seconds

# In seconds.
LOOK = 1.0  # between looks at the nights that are not done
WALK = 60  # between looks at the whole folder, for what the system did not tell, as over a network
FIRST_RETRY, LAST_RETRY = 15, 3600
LONGEST_BACKLOG, FOLLOWED_BACKLOG = 1800, 300  # of a stream that is first met under way


@dataclass(eq=False)
class Night:
    """One that is not done."""

    watched: WatchedNight
    recording: Recording
    room: RoomOptions
    activity: Activity
    follower: Follower | None = None
    moments: list[LiveClip] = field(default_factory=list)
    """Those that the library has recorded."""
    failures: int = 0
    not_before: float = 0
    handled: int = 0
    """How many of its moments have been cut, or shown."""
    is_waiting_its_turn: bool = False
    """Whether it is over, and only other such nights hold it up. There may be thousands."""

    @property
    def start(self) -> float:
        return self.recording.parts[0].stamp.start or 0


@dataclass(frozen=True)
class Watching:
    """What to watch, and how."""

    folder: Path
    rooms: Rooms
    since: str | None = None
    waits: Waits = Waits()  # noqa: RUF009  (it is frozen)

    def __post_init__(self) -> None:
        if not self.folder.is_dir():
            raise GaonengError(f"{self.folder}: no such folder; name the recorder's")
        _first_date(self.since)


class Watcher:
    def __init__(self, watching: Watching, output: Path | None, progress: Progress) -> None:
        self._folder, self._output = watching.folder.resolve(), output
        self._rooms, self._waits = watching.rooms, watching.waits
        self._since, self._progress = _first_date(watching.since), progress
        self._tree, self._walked = Tree(self._folder, progress, output), 0.0
        self._listens = False
        self._left: set[int] = set()
        """The nights that this run is not to take up again."""
        self._changes: SimpleQueue[Path] = SimpleQueue()
        self._nights: dict[int, Night] = {}
        self._methods: dict[str, Method] = {}
        self._held, self._woken = ExitStack(), threading.Event()

    @property
    def _is_busy(self) -> bool:
        """Whether no more work on nights that are over can start now."""
        raise NotImplementedError

    def _serve(self, night: Night) -> None:
        """Do what is due for a night, quickly. Call `_finish` once it is done."""
        raise NotImplementedError

    @contextmanager
    def running(self, listens: bool = True) -> Iterator[None]:
        """Around the calls of `turn`. Unless it `listens`, only walking finds what is new."""
        with open_library() as library:
            if library.read_only:
                raise GaonengError(
                    f"{library.folder} cannot be written; set GAONENG_HOME to another"
                )
        name = sha256(os.fsencode(self._output or "")).hexdigest()[:16]
        if not (lock := try_lock(home_folder() / "locks" / f"watch-{name}")):
            raise GaonengError(
                f"{self._output or self._folder}: another gaoneng is watching for it"
            )
        with closing(lock), self._held:
            if listens:
                self._listens = True
                listener = threading.Thread(target=self._listen, args=(stop := threading.Event(),))
                listener.start()
                self._held.callback(listener.join)
                self._held.callback(stop.set)
            yield

    def turn(self) -> None:
        """Look at the folder, and serve each night. A fault in one stops no other."""
        try:
            self._meet(self._changed_nights())
            if not self._nights:
                return
            with open_library() as library:
                hints = library.watched.hints()
        except (GaonengError, OSError) as error:
            if not self._listens:
                raise
            self._progress.note(reason_of(error))
            # What this look found is lost, so the next walk starts afresh.
            self._tree, self._walked = Tree(self._folder, self._progress, self._output), time.time()
            self._walked -= WALK - FIRST_RETRY
            return
        for night in sorted(self._nights.values(), key=lambda night: -night.start):
            try:
                if night.is_waiting_its_turn and self._is_busy:
                    continue
                night.activity.look(night.recording.parts, hints)
                if not any(map(os.path.exists, night.recording.paths)):
                    del self._nights[night.watched.id]
                elif time.monotonic() >= night.not_before:
                    self._serve(night)
            except Exception as error:
                self._fail(night, error)

    def rest(self) -> None:
        self._woken.wait(LOOK)
        self._woken.clear()

    def _fail(self, night: Night, error: Exception) -> None:
        delay = min(FIRST_RETRY * 2 ** min(night.failures, 10), LAST_RETRY)
        night.failures, night.not_before = night.failures + 1, time.monotonic() + delay
        night.follower = None  # it may be ahead of what was recorded
        self._progress.note(f"{night.recording.name} will be tried again ({reason_of(error)})")

    def _finish(self, night: Night, material: list[object]) -> None:
        """`material` is what it was done from. If more has come since, it is done again."""
        with open_library() as library:
            library.watched.update(night.watched.id, done=material, live_until=0)
        if not has_more(night.recording, material):
            self._nights.pop(night.watched.id, None)

    def _leave(self, night: Night) -> None:
        self._left.add(night.watched.id)
        self._nights.pop(night.watched.id, None)

    def _follow(self, night: Night, is_over: bool) -> None:
        """Bring its `moments` up to date. A night that was never seen live has none."""
        if not night.follower:
            with open_library() as library:
                followed = library.watched.night(night.watched.id).followed
                if not (followed or is_over):
                    backlog = sum(map(chat_seconds, night.recording.parts))
                    start = backlog - FOLLOWED_BACKLOG if backlog > LONGEST_BACKLOG else 0
                    followed = {"position": start, "moments": []}
                    library.watched.update(night.watched.id, followed=followed)
            if not followed:
                return
            room, night.moments = night.room, list(map(LiveClip.restored, followed["moments"]))
            method, choice = self._method(room), choice_of(room.finding)
            position = followed["position"]
            night.follower = Follower(method, choice, room.reading, position, night.moments)
        follower = night.follower
        if list(follower.update(night.recording.parts, night.activity, is_over)):
            moments = [each.stored() for each in follower.found]
            with open_library() as library:
                followed = {"position": follower.position, "moments": moments}
                library.watched.update(night.watched.id, followed=followed)
            night.moments = list(follower.found)

    def _method(self, room: RoomOptions) -> Method:
        if (key := str(room.finding.get("model"))) not in self._methods:
            self._methods[key] = self._held.enter_context(live_method(room.finding, self._progress))
        return self._methods[key]

    def _changed_nights(self) -> list[Recording]:
        paths = {self._changes.get() for _ in range(self._changes.qsize())}
        if abs(time.time() - self._walked) > WALK:
            self._walked = time.time()
            return self._tree.look()
        # Where the system tells nothing, the next part or a remux must not wait for the next walk.
        stalled = 3 * LOOK if self._listens else 0
        for night in self._nights.values():
            if not night.is_waiting_its_turn and stalled <= night.activity.still_for() < WALK:
                paths.update(night.recording.parts[-1].paths)
        return self._tree.look({path.parent for path in paths}) if paths else []

    def _meet(self, recordings: list[Recording]) -> None:
        recordings = [each for each in recordings if _date_of(each) >= self._since]
        if not recordings:
            return
        with open_library() as library, library.writing():
            met = [(library.watched.meet(self._output, each), each) for each in recordings]
        for watched, recording in met:
            room = self._rooms.of(watched.room, watched.streamer)
            if night := self._nights.get(watched.id):
                night.recording, night.is_waiting_its_turn = recording, False
            elif not (room.skip or watched.id in self._left) and has_more(recording, watched.done):
                self._nights[watched.id] = Night(watched, recording, room, Activity(self._waits))

    def _listen(self, stop: threading.Event) -> None:
        import watchfiles

        def is_news(change: watchfiles.Change, path: str) -> bool:
            return change != watchfiles.Change.modified or not self._tree.knows(Path(path))

        # Where the system has no more watches to give, walking still finds everything.
        with suppress(OSError, RuntimeError):
            for changes in watchfiles.watch(
                self._folder,
                watch_filter=is_news,
                debounce=round(1000 * LOOK),
                step=200,
                stop_event=stop,
                ignore_permission_denied=True,
                raise_interrupt=False,
            ):
                for _, path in changes:
                    self._changes.put(Path(path))


def _first_date(since: str | None) -> str:
    """'2024-03-01', or '3d' for three days ago, as a date."""
    if not since:
        return ""
    with suppress(ValueError, OverflowError):
        if days := re.fullmatch(r"(\d+)d", since.strip()):
            return (date.today() - timedelta(int(days[1]))).isoformat()
        if day := re.fullmatch(r"(\d{4})\D?(\d\d?)\D?(\d\d?)日?", since.strip()):
            return date(*map(int, day.groups())).isoformat()
    raise GaonengError(f"--since takes a date such as 2024-03-01, or days such as 3d, not {since}")


def _date_of(recording: Recording) -> str:
    """The day on which its last part began, or else on which its file was last written."""
    with suppress(OSError):
        last = recording.parts[-1]
        return last.stamp.date or date.fromtimestamp(last.paths[0].stat().st_mtime).isoformat()
    return ""
