"""Subtitles that are a stream of the video file."""

from contextlib import suppress
from pathlib import Path
from typing import cast

import av
from av.stream import Discard, Disposition
from av.subtitles.subtitle import AssSubtitle

from gaoneng.media.container import CONTAINERS
from gaoneng.speech.subtitles import speech_of, spoken_rows
from gaoneng.timeline.cues import NO_SPEECH, Cue, Speech

TEXT_CODECS = ("ass", "ssa", "subrip", "srt", "mov_text", "webvtt", "text")


def subtitles_in(path: Path, origin: float) -> Speech:
    """The default stream's, timed from `origin`. Pictures of text, as on a DVD, are not read."""
    options = {"format_whitelist": CONTAINERS}
    with suppress(av.FFmpegError), av.open(str(path.absolute()), container_options=options) as file:
        streams = [
            stream
            for stream in file.streams.subtitles
            # A forced stream has only the lines that are in another language.
            if stream.codec_context
            and stream.codec_context.name in TEXT_CODECS
            and Disposition.forced not in stream.disposition
        ]
        if not streams:
            return NO_SPEECH
        chosen = max(streams, key=lambda stream: Disposition.default in stream.disposition)
        for stream in file.streams:
            if stream is not chosen:
                stream.discard = Discard.all
        cues = []
        for packet in file.demux(chosen):
            for event in cast(list[AssSubtitle], packet.decode()) if packet.size else ():
                start = float((packet.pts or 0) * packet.time_base) - origin
                end = start + float((packet.duration or 0) * packet.time_base)
                cues.append(
                    Cue(round(start, 3), round(end, 3), event.dialogue.decode(errors="replace"))
                )
        rows = list(spoken_rows(cues))
        return speech_of(rows) if rows else NO_SPEECH
    return NO_SPEECH
