"""A folder that an editor opens by itself: a timeline, and an MP4 with handles for each clip."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from gaoneng.api.exporting import editor_name
from gaoneng.api.treating import TreatmentOptions
from gaoneng.errors import GaonengError
from gaoneng.export.clip_list import ClipList
from gaoneng.export.editors import FRAME_FORMATS, format_list
from gaoneng.export.jianying import DRAFT_FILES, META_FILE, format_draft, format_meta
from gaoneng.media.footage import Footage
from gaoneng.parallel import Pool
from gaoneng.progress import Progress
from gaoneng.reel.cutter import SLACK, Attachment, Reel, cut_reels
from gaoneng.reel.destination import Destination
from gaoneng.reel.takes import ranked
from gaoneng.reel.treatment import Treatment
from gaoneng.speech.subtitles import format_srt
from gaoneng.text.plain import one_line
from gaoneng.timeline.clip import Clip, ListedClip
from gaoneng.timeline.cues import Cue
from gaoneng.timeline.spans import Span
from gaoneng.timeline.time_map import TimeMap
from gaoneng.timeline.video import Video

EDITORS = (*FRAME_FORMATS, "jianying")
HANDLE = 10.0  # seconds of media before and after a clip, at least
EDITABLE = ("h264", "hevc")  # what every editor reads from an MP4

Drafts = Mapping[Path, Path]


def check_editor(name: str, asked: TreatmentOptions) -> None:
    if name not in EDITORS:
        raise GaonengError(f"There is no editor {name!r}; choose from {', '.join(EDITORS)}")
    allowed = {key: getattr(asked, key) for key in ("reencode", "encoder", "style", "name")}
    if asked != TreatmentOptions(**allowed):
        raise GaonengError("--editor leaves the footage bare; leave out the options that dress it")


def cut_project(
    footage: Footage,
    clips: Sequence[Clip],
    place: Destination,
    treatment: Treatment,
    video: Video,
    editor: str,
    pool: Pool | None,
    progress: Progress,
) -> list[Reel]:
    """Each reel is a clip's media. Its ends are loose, so that its frames can be copied."""
    reach, end = HANDLE + SLACK, footage.duration
    wanted = dict(enumerate((clip for _, clip in sorted(ranked(clips), key=lambda r: r[0])), 1))
    padded = [
        ListedClip(
            max(clip.start - reach, 0) if clip.start < end else clip.start,
            max(min(clip.end + reach, end), clip.end),
            title=clip.title,
            rank=rank,
        )
        for rank, clip in wanted.items()
    ]
    parts = {part for clip in padded for part, _ in footage.time_map.pieces(clip.span)}
    files = [footage.file(part) for part in parts.intersection(footage.filmed)]
    is_editable = all(track.codec in EDITABLE for file in files for _, track in file.tracks)
    project = _Project(video, wanted)
    attachments: dict[Path, Attachment] = {}
    if editor == "jianying":
        attachments = {place.path / name: project.draft for name in DRAFT_FILES}
        attachments[place.path / META_FILE] = lambda *_: format_meta(place.path.resolve())
    else:
        attachments[place.path / editor_name(video.name, editor)] = partial(
            project.timeline, editor
        )
        if any(video.speech.during(clip.span) for clip in clips):
            attachments[place.path / "captions.srt"] = lambda reels, _: format_srt(
                project.cues(reels)
            )
    return cut_reels(
        footage,
        padded,
        place,
        replace(treatment, reencode=treatment.reencode or not is_editable),
        video=video,
        attachments=attachments,
        exact=False,
        pool=pool,
        progress=progress,
    )


class _Project:
    """The timeline of some finished reels. It treats them as the parts of one video."""

    def __init__(self, video: Video, clips: Mapping[int, Clip]) -> None:
        self._video, self._clips = video, clips

    def timeline(self, editor: str, reels: Sequence[Reel], drafts: Drafts) -> str:
        return format_list(editor, self._listed(reels, drafts))

    def draft(self, reels: Sequence[Reel], drafts: Drafts) -> str:
        return format_draft(self._listed(reels, drafts), self.cues(reels))

    def cues(self, reels: Sequence[Reel]) -> list[Cue]:
        """In the timeline's time."""
        from gaoneng.reel.captions import spoken_in

        cues, at = [], 0.0
        for reel in self._in_time_order(reels):
            used, (placed,) = self._used(reel), reel.placed
            for cue in spoken_in(self._video.speech, self._clips[placed.take.rank].span):
                start, end = (at + placed.in_reel(time) - used.start for time in cue.span)
                cues += [Cue(start, end, cue.text)] * (start < end)
            at += used.length
        return cues

    def _listed(self, reels: Sequence[Reel], drafts: Drafts) -> ClipList:
        reels = self._in_time_order(reels)
        time_map, clips = TimeMap(tuple(reel.duration for reel in reels)), {}
        for reel, start in zip(reels, time_map.starts, strict=False):
            used, rank = self._used(reel), reel.clips[0].rank
            clips[rank] = replace(self._clips[rank], start=start + used.start, end=start + used.end)
        return ClipList(
            [clips[rank] for rank in sorted(clips)],
            one_line(self._video.name) or "video",
            [reel.path for reel in reels],
            time_map,
            reels[0].placed[0].take.stretches[0].track.source.frame_rate,
            drafts,
        )

    def _in_time_order(self, reels: Sequence[Reel]) -> list[Reel]:
        return sorted(reels, key=lambda reel: self._clips[reel.clips[0].rank].span)

    def _used(self, reel: Reel) -> Span:
        """Where the clip lies in its media."""
        (placed,) = reel.placed
        return Span(*map(placed.in_reel, self._clips[placed.take.rank].span))
