"""The file that `cut --clips` names: labels, or JSON."""

from pathlib import Path

from gaoneng.comments import Reading
from gaoneng.errors import GaonengError, NothingToCut
from gaoneng.export.clips_json import ClipsJson
from gaoneng.media.footage import Footage
from gaoneng.progress import Progress
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.labels import USUAL_FRAME_RATES, label_lines, parse_labels
from gaoneng.timeline.video import Video


class ClipFile:
    """It is checked at once, but a label file's timecode needs the video."""

    def __init__(self, path: Path, reading: Reading) -> None:
        self._path, self._json = path, ClipsJson.read(path, reading.encoding)
        self._lines = [] if self._json else label_lines(path, reading.encoding)
        if not (self._json or parse_labels(self._lines, path, None, USUAL_FRAME_RATES[0]).spans):
            raise GaonengError(f"{path} holds no clips; write a start and an end on each line")

    @property
    def manifest(self) -> Path | None:
        """Its path, if it is a clips.json."""
        return self._path if self._json and self._json.is_manifest else None

    @property
    def is_shared(self) -> bool:
        """Whether it has the clips of several videos, by their names."""
        return bool(self._json and self._json.videos[1:])

    def clips(self, video: Video, footage: Footage, progress: Progress) -> list[Clip]:
        if self._json:
            if not (clips := self._json.clips_of(video.name)):
                raise NothingToCut(f"{self._path} has clips of other videos, none of {video.name}")
            return list(clips)
        rate = float(footage.file(footage.filmed[0]).sources[0].frame_rate)
        labels = parse_labels(self._lines, self._path, footage.duration, rate)
        for note in labels.notes:
            progress.note(note)
        titled = zip(labels.spans, labels.titles, strict=True)
        return [Clip(start, end, title=title) for (start, end), title in titled]
