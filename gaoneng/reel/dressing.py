"""From a treatment to the effects on one reel's picture."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from pathlib import Path

from PIL.Image import Image

from gaoneng.comments import Comments
from gaoneng.media.footage import Stretch
from gaoneng.media.framing import AS_SHOT, Box, Framing
from gaoneng.media.picture import Picture, as_image, conform
from gaoneng.media.stills import still, within_bars
from gaoneng.reel.captions import CaptionOverlay, Headline, spoken_in
from gaoneng.reel.cover import EVERY, CoverJudge, CoverPicker, write_cover
from gaoneng.reel.danmaku import DanmakuOverlay, shown_comments
from gaoneng.reel.layout import Layout
from gaoneng.reel.lettering import Lettering
from gaoneng.reel.render import Effects
from gaoneng.reel.sprites import Overlay, Screens, burn
from gaoneng.reel.style import box_of
from gaoneng.reel.takes import Take
from gaoneng.reel.title import TitleCard
from gaoneng.reel.treatment import Shape, Treatment
from gaoneng.timeline.video import Video


@dataclass(frozen=True)
class Dresser:
    """For the clips of one file, in time order, and their titles."""

    takes: Sequence[Take]
    titles: Sequence[str]
    video: Video
    treatment: Treatment
    lettering: Lettering

    @cached_property
    def best(self) -> int:
        """The place of the clip that gives the file its title and its cover."""
        return min(range(len(self.takes)), key=lambda place: self.takes[place].rank)

    @cached_property
    def comments(self) -> Comments:
        spans = (take.clip.span for take in self.takes)
        return shown_comments(self.video, spans, self.treatment.style.danmaku)

    @cached_property
    def picker(self) -> CoverPicker:
        clip = self.takes[self.best].clip.span
        return CoverPicker(CoverJudge(clip, self._within_bars, self.comments.times))

    def framing(self, shape: Shape, *, trimmed: bool = False) -> Framing:
        if shape == "wide":
            return Framing(self._within_bars) if trimmed else AS_SHOT
        style = self.treatment.style.vertical
        centre = style.crop[0] / 100 if len(style.crop) == 1 else None
        region = box_of(style.crop) or self._within_bars
        return Framing(region, centre, box_of(style.face), backdrop=True)

    def effects(self, shape: Shape, picture: Picture) -> Effects:
        treatment, style, framing = self.treatment, self.treatment.style, self.framing(shape)
        speech = self.video.speech if treatment.has_captions(shape) else None
        cues = [spoken_in(speech, take.clip.span) if speech else [] for take in self.takes]
        is_headed = shape == "vertical" and style.vertical.headline and any(self.titles)
        first, frame = self._stretches[0], (picture.width, picture.height)
        layout = Layout.of(
            frame,
            framing.panes(first.picture(first.ranks.start).shown_size, frame),
            headline=is_headed,
            caption_scale=style.captions.size if any(cues) else None,
        )
        setting = self.lettering, picture, layout
        shared: list[Overlay] = []
        if treatment.danmaku:
            shared.append(DanmakuOverlay(self.comments, style.danmaku, *setting))
        overlays = []
        for take, title, spoken in zip(self.takes, self.titles, cues, strict=True):
            own = list(shared)
            if is_headed:
                own.append(Headline(title, style.text.colour, *setting))
            if spoken:
                own.append(CaptionOverlay(spoken, style.captions.colour, *setting))
            overlays += [own] * len(take.stretches)
        card = (
            TitleCard(self.titles[self.best], self.lettering, picture) if treatment.card else None
        )
        return Effects(card, framing, overlays if any(overlays) else ())

    def preview(self, shape: Shape, time: float) -> Image:
        """The frame at `time` in the video, or the nearest that the clips have."""
        stretches = self._stretches
        place = max(sum(each.in_video.start <= time for each in stretches) - 1, 0)
        stretch, ranks = stretches[place], stretches[place].ranks
        shown = bisect_right(stretch.frames.times, time - stretch.offset) - 1
        rank = min(max(shown, ranks[0]), ranks[-1])
        picture = stretch.picture(rank).plain(vertical=shape == "vertical")
        effects = self.effects(shape, picture)
        frames = conform([still(stretch, rank)], stretch.picture(rank), picture, effects.framing)
        overlays = effects.overlays[place] if effects.overlays else ()
        (frame,) = burn(frames, Screens(overlays, [time]))
        picture.colour.tag(frame)
        return as_image(frame, picture)

    def write_cover(self, shape: Shape, path: Path) -> None:
        style = self.treatment.style
        image = self.picker.image(getattr(style.cover, shape), self.framing(shape, trimmed=True))
        write_cover(image, self.titles[self.best], style.text.colour, self.lettering, path)

    def look_for_cover(self) -> None:
        """For a reel that is copied, whose frames the picker would otherwise never see."""
        for stretch in self.takes[self.best].stretches:
            step = max(round(EVERY * stretch.track.source.frame_rate), 1)
            for piece in stretch.frames.pieces(stretch.ranks, lambda _: False):
                ranks = piece.ranks[::step]
                times = [stretch.offset + stretch.frames.times[rank] for rank in ranks]
                frames = stretch.load(piece, ranks).decode(threads=0)
                pictures = repeat(stretch.picture(ranks[0]))
                ratings = map(self.picker.judge.rate, frames, times, ranks, pictures)
                self.picker.consider(ratings, stretch)

    @property
    def _stretches(self) -> list[Stretch]:
        return [stretch for take in self.takes for stretch in take.stretches]

    @cached_property
    def _within_bars(self) -> Box:
        return within_bars(self._stretches)
