"""Filling in a library video's speech, for `transcribe` and `sync`."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from gaoneng.api.analysing import store_lengths
from gaoneng.api.ingesting import Ingest
from gaoneng.api.loading import Source, one_source
from gaoneng.api.workspace import Workspace
from gaoneng.clips.titles import describe
from gaoneng.comments import Reading
from gaoneng.errors import GaonengError, Missing
from gaoneng.library import Library
from gaoneng.library.transcripts import add_speech, save_speech
from gaoneng.media.footage import Footage
from gaoneng.media.listening import has_sound
from gaoneng.parallel import Pool
from gaoneng.progress import Progress
from gaoneng.recordings.measuring import remeasured
from gaoneng.recordings.recording import Recording
from gaoneng.speech.embedded import subtitles_in
from gaoneng.speech.transcriber import HINT_SECONDS, Transcriber, minutes_of
from gaoneng.speech.transcription import Window, unheard, windows_of
from gaoneng.speech.whisper import Whisper
from gaoneng.speech.wording import script_of
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.cues import Speech
from gaoneng.timeline.spans import Span, merge_spans
from gaoneng.timeline.video import Video

HINT_LAG = 10  # seconds


def stored(workspace: Workspace, source: Source, reading: Reading) -> Video:
    """The video as the library has it. Files that it lacks, or that have changed, are added."""
    library, source = workspace.library, one_source(source, None, workspace.progress)
    if isinstance(source, Recording):
        ingest = Ingest(library, workspace.progress, reading, may_be_bare=True)
        if not (videos := ingest.add(source, None, lambda _: None)):
            raise GaonengError(f"{source.name} has nothing that can be read")
        source = videos[0]
    entry = library.entry(source.id) if isinstance(source, Video) else workspace.entry(source)
    video, _ = remeasured(library.video(entry))
    store_lengths(library, entry, video)
    return video


class Listener:
    """No second is transcribed twice. A part is given by its place."""

    def __init__(
        self,
        library: Library,
        video: Video,
        model: str | None,
        language: str | None,
        pool: Pool | None,
        progress: Progress,
    ) -> None:
        self._library, self._progress = library, progress
        self._parts = library.parts.layout(library.entry(video.id).id).parts
        self.video = video
        whisper = Whisper(model, language, progress)
        self._transcriber = Transcriber(whisper, script_of(video.comments.texts), pool)
        self._hints: dict[int, tuple[str, ...]] = {}
        self._take_embedded_subtitles()

    @property
    def seconds(self) -> float:
        return self._transcriber.seconds

    @property
    def whole(self) -> Span:
        return Span(0, self.video.time_map.starts[-1] + self.video.parts[-1].seconds)

    def check_sound(self) -> None:
        with Footage.of(self.video) as footage:
            if not has_sound(footage, self.whole):
                raise Missing(f"{self.video.name} has no sound; give its subtitles instead")

    def hear(self, spans: Sequence[Span]) -> None:
        """Each window is stored as it is done, so a run that is stopped goes on from there."""
        time_map, starts = self.video.time_map, self.video.time_map.starts
        wanted = [
            (place, gap)
            for span in merge_spans(spans)
            for place, _ in time_map.pieces(span)
            for gap, _ in self._unheard(place, span)
        ]
        if not wanted:
            return
        self._find_hints([gap for _, gap in wanted])
        done, whole = 0.0, sum(gap.length for _, gap in wanted)
        drawn = deque[tuple[int, float]]()  # each window's part, and the seconds done with it

        def windows(footage: Footage) -> Iterator[Window]:
            before, taken = 0.0, defaultdict[int, list[Span]](list)
            for place, gap in wanted:
                # Asked again, as the last window may have run on into this gap.
                for rest, free in self._unheard(place, gap, taken[place]):
                    for window in windows_of(footage, rest, free):
                        taken[place] += Speech(heard=(window.span,)).moved(-starts[place]).heard
                        reached = min(window.span.end, gap.end) - gap.start
                        drawn.append((place, before + max(reached, 0)))
                        yield window
                before += gap.length

        def report() -> None:
            self._progress.update("Transcribing", done, whole)

        report()
        with Footage.of(self.video) as footage:
            for speech in self._transcriber.transcribed(windows(footage), self._hints, report):
                place, done = drawn.popleft()
                add_speech(self._library, self._parts[place].id, speech.moved(-starts[place]))
                report()
        self._reload()

    def _unheard(
        self, place: int, span: Span, taken: Sequence[Span] = ()
    ) -> Iterator[tuple[Span, Span]]:
        """What a part has yet to have heard of `span`, each with the whole gap that it is in.

        `taken` is being transcribed already. It is in the part's own time.
        """
        part, time_map = self.video.parts[place], self.video.time_map
        heard = merge_spans([*self._library.parts.cues.heard(self._parts[place].id), *taken])
        for own in unheard(Span(0, part.length or 0), heard) if part.picture else ():
            free = time_map.to_video(place, own)
            if (rest := Span(max(span.start, free.start), min(span.end, free.end))).length > 0:
                yield rest, free

    def _reload(self) -> None:
        spoken = [self._library.parts.cues.read(part.id) for part in self._parts]
        self.video = self.video.with_speech(spoken)

    def _take_embedded_subtitles(self) -> None:
        for held, part in zip(self._parts, self.video.parts, strict=True):
            if part.picture and not part.speech.heard:
                with Footage([part.picture]) as footage:
                    origin = footage.file(0).sources[0].origin
                if speech := subtitles_in(part.picture, origin):
                    self._progress.status(f"Using the subtitles in {part.picture.name}.")
                    save_speech(self._library, held.with_subtitles(speech))
                    self._reload()

    def _find_hints(self, spans: Sequence[Span]) -> None:
        """The keywords of each minute's comments: names and terms particular to it."""
        video = self.video
        minutes = {
            Clip(n * HINT_SECONDS, (n + 1) * HINT_SECONDS)
            for span in spans
            for n in minutes_of(span)
        }
        commented = [c for c in minutes if video.audience.texts[video.answering(c.span, HINT_LAG)]]
        for clip in describe(video, commented, HINT_LAG):
            self._hints[int(clip.start // HINT_SECONDS)] = clip.keywords
