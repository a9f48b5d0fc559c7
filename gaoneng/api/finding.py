"""Finding a video's highlights."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gaoneng.api.loading import AS_IT_IS, PathLike, Source, load, measured
from gaoneng.api.scoring import ready_method
from gaoneng.comments import Reading
from gaoneng.methods.models import Model
from gaoneng.methods.registry import DEFAULT, METHODS
from gaoneng.progress import LOGGED, Progress
from gaoneng.text.spam import Discount
from gaoneng.timeline.choosing import Choice, choose_clips
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.describing import describe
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

    @classmethod
    def of(
        cls,
        video: Video,
        method: str,
        curve: Curve,
        choice: Choice,
        keywords: Mapping[str, float] | None = None,
    ) -> "Highlights":
        clips = describe(video, choose_clips(video, curve, choice), curve.lag)
        return cls(video, method, curve, clips, keywords or {})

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
            "clips": [asdict(clip) for clip in self.clips],
            "discounted": [discount._asdict() for discount in self.discounts],
            **({"query": dict(self.keywords)} if self.keywords else {}),
            **({"curve": self.curve.scores.tolist()} if curve else {}),
        }

    def as_text(
        self, editor_format: str, frame_rate: "Fraction | None" = None, progress: Progress = LOGGED
    ) -> str:
        """The clips for an editor: at the media's frame rate, else at `frame_rate`."""
        from gaoneng.export.editors import FRAME_FORMATS, format_clips

        video = self.video
        if video.media and video.duration:
            from gaoneng.reel.probe import probe

            frame_rate = probe(video.media).frame_rate
        if frame_rate is None and editor_format in FRAME_FORMATS:
            progress.note(f"{video.name}: no video lies beside it, so 30 fps is assumed; see --fps")
        return format_clips(
            editor_format,
            self.clips,
            video=video.name,
            media=video.media,
            frame_rate=frame_rate,
            duration=video.duration,
        )

    def plot(self, path: PathLike, progress: Progress = LOGGED) -> None:
        """Draw the curve and the clips."""
        from gaoneng.export.plots import plot_clips

        plot_clips(Path(path), self.video.name, self.curve.scores, self.clips, progress)


def find(
    source: Source,
    *,
    top: int | None = None,
    length: float = 90,
    total: float | None = None,
    everything: bool = False,
    method: str | None = None,
    model: PathLike | None = None,
    vectors: PathLike | None = None,
    kind: str | None = None,
    window: int | None = None,
    step: int | None = None,
    solr: str | None = None,
    reading: Reading = AS_IT_IS,
    lengths: Sequence[float] | None = None,
    progress: Progress = LOGGED,
) -> Highlights:
    """One video's highlights. A list of files is joined as the parts of one video.

    The keywords are the options of `gaoneng find`, with times in seconds; `everything` is `--all`.
    """
    choice = Choice(top, length, total, everything)
    model_path = Path(model) if model else None
    if method is None:
        usual = "word2vec" if vectors else DEFAULT
        trained = Model.read(model_path).method if model_path else usual
        # A model file must not be able to name code to run.
        method = trained if trained in METHODS else DEFAULT
    loaded = load(source, reading, lengths, progress)
    video = measured(loaded.video, progress)
    with ready_method(
        method,
        loaded,
        model=model_path,
        vectors=vectors,
        kind=kind,
        window=window,
        step=step,
        solr=solr,
        progress=progress,
    ) as ready:
        found = Highlights.of(video, method, ready.curve(video), choice, ready.keywords)
    _explain_shortfall(found, choice, progress)
    return found


def _explain_shortfall(found: Highlights, choice: Choice, progress: Progress) -> None:
    video, clips = found.video, len(found.clips)
    times = video.comments.times
    if video.duration and (late := int((times >= video.seconds).sum())) > len(times) / 20:
        progress.note(
            f"{video.name}: {late:,} comments come after the end of {video.media} and were ignored"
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
        progress.note(
            f"{video.name}: {f'only {clips}' if clips else 'no'} moment{'s' * (clips != 1)} "
            f"stood out in {len(video.audience.times):,} comments"
        )
