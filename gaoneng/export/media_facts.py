"""What a timeline has to say about a media file."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class MediaFacts(NamedTuple):
    """The defaults are for a file that is not at hand."""

    width: int = 1920
    height: int = 1080
    channels: int = 2
    sample_rate: int = 48_000
    start: float = 0
    """Seconds, of the timecode that a camera or an editor gave its first frame."""

    @classmethod
    def of(cls, path: Path | None) -> MediaFacts:
        if not path:
            return cls()
        import av
        from opentimelineio import opentime

        facts = cls()
        with suppress(av.FFmpegError, IndexError, ValueError), av.open(path) as file:
            video, sounds = file.streams.video[0], file.streams.audio
            if video.cctx and video.cctx.width:
                facts = facts._replace(width=video.cctx.width, height=video.cctx.height)
            if sounds and (sound := sounds[0].cctx) and sound.channels:
                facts = facts._replace(channels=sound.channels, sample_rate=sound.rate)
            tags = {
                k.lower(): v for each in (file, *file.streams) for k, v in each.metadata.items()
            }
            if "timecode" in tags and video.average_rate:
                rate = opentime.RationalTime.nearest_smpte_timecode_rate(float(video.average_rate))
                start = opentime.from_timecode(tags["timecode"], rate)
                facts = facts._replace(start=start.to_seconds())
        return facts
