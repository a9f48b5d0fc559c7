"""From clips to finished files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import av

from gaoneng.media.footage import Footage
from gaoneng.parallel import Pool
from gaoneng.progress import LOGGED, Progress
from gaoneng.reel.destination import Destination
from gaoneng.reel.edit import Edit, choose_form, lay_out
from gaoneng.reel.encoders import SOFTWARE, whole_encoder
from gaoneng.reel.mux import CONTAINERS, write_reel
from gaoneng.reel.names import chapter_name
from gaoneng.reel.posts import Post, posts_of
from gaoneng.reel.render import Effects, Renderer
from gaoneng.reel.soundtrack import Soundtrack
from gaoneng.reel.takes import PlacedTake, Take, placed_in, takes_of
from gaoneng.reel.treatment import Shape, Treatment
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.part import NO_COMMENTS
from gaoneng.timeline.spans import merge_spans
from gaoneng.timeline.video import Video

if TYPE_CHECKING:
    from gaoneng.reel.dressing import Dresser
    from gaoneng.reel.lettering import Lettering

NEARLY_TOUCHING = 3.0  # seconds; a shorter skip looks like a glitch
SLACK = 2.0  # seconds by which a loose bound may move
CARD_SECONDS = 2.5
PLAIN = Treatment()


class PlacedClip(NamedTuple):
    rank: int
    clip: Clip
    """With the times at which it was really cut."""
    at: float
    """Seconds into its reel."""


@dataclass(frozen=True)
class Reel:
    path: Path
    duration: float
    clips: list[PlacedClip]
    """As they follow one another."""
    frames: int
    copied: int
    """How many of its frames are the source's own, untouched."""
    shape: Shape = "wide"
    beside: Mapping[str, Path] = field(default_factory=dict)
    """Its `cover`, `srt` and `xml`, where they were written."""
    posts: Sequence[Post] = ()
    placed: Sequence[PlacedTake] = field(default=(), repr=False, compare=False)
    """Like `posts`, one for each of its clips."""

    def as_dict(self) -> dict[str, Any]:
        """What `gaoneng cut --json` prints."""
        clips = [{**vars(clip), "rank": rank, "at": at} for rank, clip, at in self.clips]
        own = {name: getattr(self, name) for name in ("duration", "frames", "copied", "shape")}
        beside = {kind: str(path) for kind, path in self.beside.items()}
        return {"path": str(self.path), **own, "clips": clips, **beside}


Attachment = Callable[[Sequence[Reel], Mapping[Path, Path]], str]
"""Gives a file's text from the finished reels, and the draft in which each path still lies."""


def join_close(clips: Sequence[Clip]) -> list[Clip]:
    """Merge clips that nearly touch. Each result has its best clip's title; best first."""
    spans = merge_spans((clip.span for clip in clips), NEARLY_TOUCHING)
    best = {}
    for clip in clips:
        span = next(span for span in spans if clip.start <= span.end)
        if span not in best:
            best[span] = replace(clip, start=span.start, end=span.end)
    return list(best.values())


def cut_reels(
    footage: Footage,
    clips: Sequence[Clip],
    destination: Destination,
    treatment: Treatment = PLAIN,
    *,
    video: Video | None = None,
    attachments: Mapping[Path, Attachment] | None = None,
    exact: bool = True,
    pool: Pool | None = None,
    progress: Progress = LOGGED,
) -> list[Reel]:
    """Write `clips`, given best first, as one reel in time order or as a file each.

    `video` has the comments and speech. Unless `exact`, the clips' bounds may move by up to
    `SLACK` seconds to save encoding. All the files appear together, `attachments` among them.
    Frames are encoded on `pool`, or else on this machine.
    """
    run = _Run(video or Video(footage.paths[0].stem, NO_COMMENTS), treatment, progress)
    is_loose = not exact and all(map(run.copies, treatment.shapes))
    takes = takes_of(footage, clips, SLACK if is_loose else 0, progress)
    if destination.split or treatment.keep_order:
        takes = sorted(takes, key=lambda take: take.rank)
    takes, posts = posts_of(takes, len(clips), run.video, treatment, progress)
    if destination.split:
        cuts = [
            _Cut(destination.path / f"{post.stem}.mp4", [take], [post], run)
            for take, post in zip(takes, posts, strict=True)
        ]
    else:
        cuts = [_Cut(destination.path, takes, posts, run)]
    edits = [
        (edit, partial(cut.effects, shape)) for cut in cuts for shape, edit in cut.edits.items()
    ]
    seconds = sum(edit.duration for edit, _ in edits)
    if pool and treatment.encoder != SOFTWARE:
        progress.status(f"Encoding here with {treatment.encoder}, as workers use only x264.")
        pool = None

    def report(share: float) -> None:
        progress.update("cutting", share * seconds, seconds)

    targets = [*(path for cut in cuts for path in cut.targets), *(attachments or ())]
    with destination.drafts(targets, footage.paths[0]) as drafts:
        with Renderer(edits, report, pool) as renderer:
            reels = [reel for cut in cuts for reel in cut.write(renderer, drafts)]
        for path, attachment in (attachments or {}).items():
            drafts[path].write_bytes(attachment(reels, drafts).encode())
        report(1)
    if run.draws and (missing := run.lettering.missing):
        progress.note(f"Text is drawn without the characters that no font has: {missing[-20:]}")
    return reels


@dataclass
class _Run:
    """What all the files of one call share."""

    video: Video
    treatment: Treatment
    progress: Progress

    @cached_property
    def lettering(self) -> Lettering:
        from gaoneng.reel.lettering import Lettering

        return Lettering()

    @property
    def draws(self) -> bool:
        treatment = self.treatment
        return treatment.card or treatment.cover or any(map(self.burns, treatment.shapes))

    def burns(self, shape: Shape) -> bool:
        has_captions = self.treatment.has_captions(shape) and bool(self.video.speech)
        return shape == "vertical" or self.treatment.danmaku or has_captions

    def copies(self, shape: Shape) -> bool:
        return not (self.burns(shape) or self.treatment.reencode)


class _Cut:
    """Clips that share a file: that file in each shape, and those that go beside it."""

    def __init__(self, path: Path, takes: list[Take], posts: list[Post], run: _Run) -> None:
        self._takes, self._posts, self._run = takes, posts, run
        treatment = run.treatment
        self._paths = {
            shape: path.with_stem(f"{path.stem}_{shape}") if place else path
            for place, shape in enumerate(treatment.shapes)
        }
        self.edits = {shape: self._edit(shape, path) for shape in treatment.shapes}
        self._first = self.edits[treatment.shapes[0]]
        # The cover is picked from frames that are decoded anyway, if all are.
        self._watched = next((s for s, edit in self.edits.items() if not edit.form.model), None)
        self._placed: list[PlacedTake] = list(placed_in(self._first, takes))
        self._texts = self._sidecars() if treatment.srt or treatment.xml else {}
        shared = {kind: path.with_suffix(f".{kind}") for kind in self._texts}
        self._beside = {
            shape: {"cover": own.with_suffix(".jpg"), **shared} if treatment.cover else shared
            for shape, own in self._paths.items()
        }

    @property
    def targets(self) -> list[Path]:
        beside = (path for each in self._beside.values() for path in each.values())
        return list(dict.fromkeys([*self._paths.values(), *beside]))

    def effects(self, shape: Shape) -> Effects:
        if not self._run.draws:
            return Effects()
        effects = self._dresser.effects(shape, self.edits[shape].form.picture)
        is_watched = self._run.treatment.cover and shape == self._watched
        return effects._replace(cover=self._dresser.picker) if is_watched else effects

    def write(self, renderer: Renderer, drafts: Mapping[Path, Path]) -> list[Reel]:
        try:
            self._write_videos(renderer, drafts)
            if self._run.treatment.cover:
                for shape, beside in self._beside.items():
                    self._dresser.write_cover(shape, drafts[beside["cover"]])
        except av.FFmpegError as error:
            if isinstance(error, OSError):
                raise
            source = self._first.stretches[0].track.source
            raise source.fault(f"FFmpeg cannot cut it ({error.strerror})") from error
        vars(self).pop("_dresser", None)  # it holds a frame
        for kind, text in self._texts.items():
            drafts[next(iter(self._beside.values()))[kind]].write_bytes(text.encode())
        return list(map(self._reel, self.edits))

    def _write_videos(self, renderer: Renderer, drafts: Mapping[Path, Path]) -> None:
        treatment = self._run.treatment
        soundtrack = Soundtrack.of(self._first)
        if soundtrack and treatment.even_loudness:
            clips = [take.stretches for take in self._takes]
            soundtrack = soundtrack.evened(treatment.style.sound.loudness, clips)
        # A chapter list must start at zero, so the title belongs to the first clip.
        starts = [0, *(each.ticks[0] for each in self._placed[1:])]
        chapters = [*zip(starts, (chapter_name(take.clip) for take in self._takes), strict=True)]
        for shape, edit in self.edits.items():
            write_reel(edit, renderer, soundtrack, chapters, drafts[self._paths[shape]])
        if treatment.cover and not self._watched:
            self._dresser.look_for_cover()

    @cached_property
    def _dresser(self) -> Dresser:
        from gaoneng.reel.dressing import Dresser

        run, titles = self._run, [post.title for post in self._posts]
        return Dresser(self._takes, titles, run.video, run.treatment, run.lettering)

    def _edit(self, shape: Shape, path: Path) -> Edit:
        run, treatment = self._run, self._run.treatment
        stretches = [stretch for take in self._takes for stretch in take.stretches]
        form = choose_form(
            stretches,
            CONTAINERS[path.suffix.lower()].codecs if run.copies(shape) else (),
            vertical=shape == "vertical",
            titled=treatment.card,
            encoder_for=partial(whole_encoder, name=treatment.encoder, final=run.burns(shape)),
        )
        if form.codec != "h264":
            run.progress.status(
                f"The picture stays {form.codec.upper()}, which not every player takes; "
                "--reencode makes it H.264"
            )
        # Comments and captions must go on changing over a frame that stays up for long.
        return lay_out(stretches, form, CARD_SECONDS * treatment.card, steady=run.burns(shape))

    def _sidecars(self) -> dict[str, str]:
        from gaoneng.reel.sidecars import captions_srt, comments_xml

        run, texts = self._run, {}
        if run.treatment.srt and (srt := captions_srt(self._placed, run.video.speech)):
            texts["srt"] = srt
        if run.treatment.xml:
            texts["xml"] = comments_xml(self._placed, self._dresser.comments)
        return texts

    def _reel(self, shape: Shape) -> Reel:
        edit = self.edits[shape]
        clips = [
            PlacedClip(each.take.rank, each.take.clip, round(each.ticks[0] / each.per_second, 6))
            for each in self._placed
        ]
        frames = sum(len(shot.ticks) for shot in edit.shots)
        copied = sum(len(shot.ticks) for shot in edit.shots if shot.piece.copied)
        path, duration = self._paths[shape], round(edit.duration, 6)
        return Reel(
            path,
            duration,
            clips,
            frames,
            copied,
            shape,
            self._beside[shape],
            self._posts,
            self._placed,
        )
