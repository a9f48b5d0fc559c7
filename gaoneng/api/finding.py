"""Finding a video's highlights."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gaoneng.api.loading import AS_IT_IS, PathLike, Source, load, one_source
from gaoneng.api.method_setup import method_meant, ready_method
from gaoneng.clips.choosing import Choice, choose_clips
from gaoneng.clips.titles import describe
from gaoneng.comments import Reading
from gaoneng.errors import GaonengError
from gaoneng.methods.models import own_model_path
from gaoneng.methods.registry import NameOrClass, name_of
from gaoneng.progress import LOGGED, Progress
from gaoneng.text.spam import Discount
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.spans import clock
from gaoneng.timeline.video import Video

if TYPE_CHECKING:
    from fractions import Fraction


@dataclass(frozen=True, eq=False)
class Highlights:
    video: Video
    method: str
    curve: Curve
    clips: list[Clip]
    """Best first."""
    keywords: Mapping[str, float]
    """The weighted query that the method ranked by, if it has one."""
    on_speech: bool = False
    """Whether the clips' edges were fitted to speech, and so must be cut exactly."""

    @classmethod
    def of(
        cls,
        video: Video,
        method: str,
        curve: Curve,
        choice: Choice,
        keywords: Mapping[str, float] | None = None,
        listener: Progress | None = None,
    ) -> Highlights:
        """With a `listener` to tell of any trouble, the clips' edges are moved into pauses."""
        # Described before the edges move, as the comments that chose a clip also name it.
        clips = describe(video, choose_clips(video, curve, choice), curve.lag)
        clips, on_speech = fitted(video, clips, choice.longest(curve), choice.total, listener)
        return cls(video, method, curve, clips, keywords or {}, on_speech)

    @property
    def discounts(self) -> list[Discount]:
        """Stretches whose comments were not taken for reactions."""
        return sorted([*self.video.audience.discounts, *self.curve.discounts])

    def as_dict(self, curve: bool = False) -> dict[str, Any]:
        """What `gaoneng find --json` prints."""
        return {
            "video": self.video.name,
            "comments": len(self.video.comments),
            "method": self.method,
            **({"model": self.curve.model} if self.curve.model else {}),
            "parts": self.video.listed_parts(),
            "clips": [asdict(clip) for clip in self.clips],
            "discounted": [discount._asdict() for discount in self.discounts],
            **({"query": dict(self.keywords)} if self.keywords else {}),
            **({"curve": self.curve.scores.tolist()} if curve else {}),
        }

    def as_text(
        self, editor_format: str, frame_rate: Fraction | None = None, progress: Progress = LOGGED
    ) -> str:
        """The clips for an editor: at the media's frame rate, else at `frame_rate`."""
        from gaoneng.api.exporting import export

        return export(self.video, self.clips, editor_format, frame_rate, progress)

    def plot(self, path: PathLike, progress: Progress = LOGGED, overwrite: bool = False) -> None:
        """Draw the curve and the clips. Without `overwrite`, only an earlier plot is replaced."""
        from gaoneng.export.plots import plot_clips

        video = self.video
        plot_clips(
            Path(path), video.name, self.curve.scores, self.clips, progress, overwrite, video.files
        )


def fitted(
    video: Video, clips: list[Clip], longest: float, total: float | None, listener: Progress | None
) -> tuple[list[Clip], bool]:
    """The clips fitted to what is said in them, and whether any edge lies near speech."""
    on_speech = False
    if listener and clips and any(part.picture and part.length for part in video.parts):
        clips, on_speech = _with_clean_edges(video, clips, longest, total, listener)
    if video.speech:
        from gaoneng.clips.spoken_titles import with_speech

        clips = with_speech(video, clips)
    return clips, on_speech


def _with_clean_edges(
    video: Video, clips: list[Clip], longest: float, total: float | None, progress: Progress
) -> tuple[list[Clip], bool]:
    import av

    from gaoneng.clips.edges import clean_edges
    from gaoneng.media.footage import Footage

    try:
        with Footage.of(video) as footage:
            return clean_edges(clips, footage, video.speech, longest, total)
    except (GaonengError, av.FFmpegError) as error:
        progress.note(f"{video.name}: the clips' edges were not moved into pauses ({error})")
        return clips, False


def find(
    source: Source,
    *,
    top: int | None = None,
    length: float | None = None,
    total: float | None = None,
    all: bool = False,
    everything: bool = False,
    before: float = 0,
    after: float = 0,
    method: NameOrClass | None = None,
    model: PathLike | None = None,
    vectors: PathLike | None = None,
    kind: str | None = None,
    window: int | None = None,
    step: int | None = None,
    solr: str | None = None,
    sync: bool = False,
    speech_model: str | None = None,
    reading: Reading = AS_IT_IS,
    lengths: Sequence[float] | None = None,
    progress: Progress = LOGGED,
) -> Highlights:
    """One video's highlights. A list of files is joined as the parts of one video.

    The keywords are the options of `gaoneng find`, with times in seconds; `everything` is another
    name for `all`.
    """
    choice = Choice(top, length, total, all or everything, before, after)
    model_path = Path(model) if model else None
    method = method_meant(method, model_path, vectors)
    if sync:
        from gaoneng.api import syncing

        if reading.offset is not None:
            raise GaonengError("--sync finds the offset; leave out either it or --offset")
        source = one_source(source, lengths, progress)
        synced = syncing.sync(source, speech_model=speech_model, reading=reading, progress=progress)
        source = synced.video
        if offsets := ", ".join(f"{piece.offset:+g}" for piece in synced.pieces):
            progress.status(f"{source.name}: moved its comments by {offsets} s.")
    video = load(source, reading, lengths, progress)
    if video.speech and not any(part.files for part in video.parts):
        raise GaonengError(f"{video.name} has only speech; finding its highlights needs comments")
    with ready_method(
        method,
        video,
        model=model_path,
        vectors=vectors,
        kind=kind,
        window=window,
        step=step,
        solr=solr,
        progress=progress,
    ) as ready:
        found = Highlights.of(
            video, name_of(method), ready.curve(video), choice, ready.keywords, progress
        )
    if found.curve.model == "shipped" and (model_path or own_model_path(name_of(method)).exists()):
        progress.note(
            f"{video.name}: scored by the shipped model, as yours learnt from no video like it; "
            "label some that are, and train again"
        )
    _explain_shortfall(found, choice, progress)
    return found


def check_outputs(editor_format: str | None, plot: Path | None, overwrite: bool) -> None:
    """Refuse now what `Highlights` would refuse after the work, which may be a long download."""
    if editor_format:
        from gaoneng.export.editors import check_format

        check_format(editor_format)
    if plot:
        from gaoneng.export.plots import check_picture_path
        from gaoneng.outputs import check_output

        check_picture_path(plot)
        check_output(plot, overwrite)


def _explain_shortfall(found: Highlights, choice: Choice, progress: Progress) -> None:
    video, clips = found.video, len(found.clips)
    times = video.comments.times
    if video.duration and (late := int((times >= video.seconds).sum())) > len(times) / 20:
        progress.note(
            f"{video.name}: {late:,} comments come after the end of "
            f"{video.parts[-1].media if video.parts else 'the video'} and were ignored"
        )
    filled = sum(clip.span.length for clip in found.clips)
    if not len(times):
        if not video.comments.notes:  # a reader says so itself
            progress.note(f"{video.name}: no comments, so no clips")
    elif clips and choice.total and filled < 0.9 * choice.total and clips < choice.most:
        progress.note(
            f"{video.name}: only {clock(filled)} stood out, of {clock(choice.total)} asked"
        )
    elif not clips or (clips < choice.most and not (choice.total or choice.everything)):
        few = {0: "no moments", 1: "only 1 moment"}.get(clips, f"only {clips:,} moments")
        progress.note(f"{video.name}: {few} stood out in {len(video.audience.times):,} comments")
