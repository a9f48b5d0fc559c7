"""Making a watched night's clips: its moments as they come, and its best once it is over."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from gaoneng.api.cutting import cut
from gaoneng.api.finding import find, fitted
from gaoneng.api.following import LiveClip
from gaoneng.api.loading import load
from gaoneng.api.night_folder import LIVE, MadeClip, NightFolder
from gaoneng.api.rooms import RoomOptions
from gaoneng.api.treating import TreatmentOptions
from gaoneng.api.user_command import run_command
from gaoneng.clips.edges import FAR, WARM_UP
from gaoneng.errors import GaonengError
from gaoneng.media.footage import Footage
from gaoneng.progress import QUIET, Progress
from gaoneng.recordings.nights import streamer_of
from gaoneng.recordings.recording import Recording
from gaoneng.reel.cutter import join_close
from gaoneng.reel.names import fields_of, file_stem
from gaoneng.timeline.clip import Clip, ListedClip
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video

SAME_CLIP = 0.5  # a clip that has this share of another's seconds stands for it


@dataclass(frozen=True)
class Made:
    """What one turn at a night has given."""

    video: str
    streamer: str
    date: str
    folder: Path
    is_final: bool
    clips: list[dict[str, Any]] = field(default_factory=list)
    """The new ones, as clips.json has them, but with whole paths."""
    handled: int = 0
    """How many of the night's live moments are dealt with."""
    fault: str = ""
    """Of the user's command."""

    def as_dict(self) -> dict[str, Any]:
        """What `gaoneng watch --json` prints, and the user's command reads."""
        own = {name: getattr(self, name) for name in ("video", "streamer", "date", "clips")}
        return {**own, "folder": str(self.folder), "final": self.is_final}


@dataclass(frozen=True)
class NightOrder:
    """It may be killed at any point, and given again."""

    night: int
    """Its number among the library's watched nights."""
    recording: Recording
    output: Path
    room: RoomOptions
    moments: Sequence[LiveClip]
    is_final: bool

    def carry_out(self, progress: Progress) -> Made:
        folder, room = NightFolder(self.output, self.night), self.room
        video = load(self.recording, room.reading, progress=self._quiet_if_live(progress))
        if folder.is_anothers:
            progress.note(f"{folder.path} has this night's clips already, so it is left as it is")
        else:
            video = self._cut_moments(folder, video, progress)
            if self.is_final:
                self._cut_best(folder, video, progress)
            folder.write_lists(video)
        return self._told(folder, video)

    def _quiet_if_live(self, progress: Progress) -> Progress:
        """A growing file is always cut short, which is no news."""
        return progress if self.is_final else QUIET

    def _cut_moments(self, folder: NightFolder, video: Video, progress: Progress) -> Video:
        """Those whose picture has been written by now, one by one, as the first is awaited."""
        for moment in self.moments[folder.handled :]:
            clip = moment.placed(video.parts, video.time_map)
            if clip and not self.is_final and _is_unwritten(video, clip.end + FAR + WARM_UP):
                break
            folder.handled += 1
            if not (clip and _filmed(video, [clip])) or _made_of(clip, folder.clips, video):
                folder.save()
                continue
            video = self._heard(video, [clip], progress)
            longest = self.room.finding.get("length") or clip.span.length + 2 * FAR
            (clip,), _ = fitted(video, [clip], longest, None, progress)
            made = self._cut(folder, video, {folder.handled: clip}, progress)
            folder.move([(each, f"{LIVE}/{_name(each)}") for each in made])
        return video

    def _cut_best(self, folder: NightFolder, video: Video, progress: Progress) -> None:
        found = find(video, progress=progress, **self.room.finding)
        if self.room.transcribe and (clips := _filmed(found.video, found.clips)):
            found = find(self._heard(found.video, clips, progress), **self.room.finding)
        video, spare = found.video, list(folder.clips)
        best = dict(enumerate(_filmed(video, join_close(found.clips)), 1))
        if not best:
            progress.note(f"{video.name}: it has no highlights with a picture, so no clips")
        template = TreatmentOptions(**self.room.cutting).treatment().style.text.name
        moves, lacking = [], {}
        for rank, clip in best.items():
            if made := _made_of(clip, spare, video):
                spare.remove(made)
                own = Clip(*made.span_in(video), title=made.title)
                moves.append((made, rank, file_stem(template, fields_of(own, rank, video), 1)))
            else:
                lacking[rank] = clip
        new = self._cut(folder, video, lacking, progress) if lacking else []
        for made, rank, _ in moves:
            made.entry["rank"] = rank
        folder.move(
            [(made, stem) for made, _, stem in moves]
            + [(made, _name(made)) for made in new]
            + [(made, f"{LIVE}/{_name(made)}") for made in spare]
        )

    def _heard(self, video: Video, clips: Sequence[Clip], progress: Progress) -> Video:
        """With what is said in and around the clips, if that was asked for."""
        if not self.room.transcribe:
            return video
        from gaoneng.api.transcribing import transcribe
        from gaoneng.api.workspace import opened

        room = self.room
        heard = transcribe(
            self.recording,
            clips=[Clip(clip.start - FAR, clip.end + FAR) for clip in clips],
            speech_model=room.finding.get("speech_model"),
            language=room.language,
            reading=room.reading,
            cluster=room.cluster,
            progress=self._quiet_if_live(progress),
        )
        with opened(None, QUIET) as workspace, workspace.library.reading():
            return workspace.library.video(workspace.entry(heard.video))

    def _cut(
        self, folder: NightFolder, video: Video, ranked: dict[int, Clip], progress: Progress
    ) -> list[MadeClip]:
        options: dict[str, Any] = self.room.cutting | {"manifest": True}
        cut(
            video,
            output=folder.new_drafts(),
            clips=[ListedClip(**vars(clip), rank=rank) for rank, clip in ranked.items()],
            split=True,
            cluster=self.room.cluster,
            progress=self._quiet_if_live(progress),
            **options,
        )
        made = list(folder.drafted(video))
        for each in made:
            each.title = ranked[each.entry["rank"]].title
        folder.clips += made
        return made

    def _told(self, folder: NightFolder, video: Video) -> Made:
        new, entries = [clip for clip in folder.clips if not clip.is_told], []
        for clip in new:
            paths = {kind: str(path) for kind, path in folder.files(clip).items()}
            entries.append(folder.listed(clip, video) | {"files": paths})
        about = video.name, streamer_of(video.parts), video.parts[0].stamp.date, folder.path
        made = Made(*about, self.is_final, entries, folder.handled)
        if self.room.run and new:
            videos = [p for clip in new for p in folder.files(clip).values() if p.suffix == ".mp4"]
            try:
                run_command(self.room.run, videos, made.as_dict())
            except GaonengError as error:
                # It is not run again, as it may have uploaded some of them.
                made = replace(made, fault=str(error))
        for clip in new:
            clip.is_told = True
        folder.save()
        return made


def _name(clip: MadeClip) -> str:
    return clip.stem.rpartition("/")[2]


def _is_unwritten(video: Video, time: float) -> bool:
    is_in_last = video.time_map.part_at(time) == len(video.parts) - 1
    return is_in_last and (video.duration or 0) < time


def _filmed(video: Video, clips: Sequence[Clip]) -> list[Clip]:
    if not any(part.picture and part.length for part in video.parts):
        return []
    with Footage.of(video) as footage:
        return [c for c in clips if c.start < footage.duration and not footage.lacks(c.span)]


def _made_of(clip: Clip, made: Sequence[MadeClip], video: Video) -> MadeClip | None:
    def shared(each: MadeClip) -> float:
        start, end = each.span_in(video)
        return Span(max(start, clip.start), min(end, clip.end)).length

    nearest = max(made, key=shared, default=None)
    return nearest if nearest and shared(nearest) >= SAME_CLIP * clip.span.length else None
