"""A library video's picture and sound, as a browser can show them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gaoneng.api.workspace import open_library
from gaoneng.errors import Missing
from gaoneng.media import previews
from gaoneng.media.footage import Footage


@contextmanager
def _footage(number: int) -> Iterator[tuple[Footage, float]]:
    """With the video's length, which is the longer if its last part has no picture."""
    with open_library() as library, library.reading():
        video = library.without_comments(entry := library.entry(number))
    with Footage.of(video) as footage:
        yield (
            footage,
            entry.duration or max(footage.duration, entry.seconds * (not footage.is_one_file)),
        )


def media_file(video: int, part: int) -> Path:
    """`part` counts those that have a picture, from 0."""
    with _footage(video) as (footage, _):
        if part >= len(footage.paths):
            raise Missing("The video has no such part")
        return footage.paths[part]


def playback(video: int) -> previews.Playback:
    with _footage(video) as (footage, _):
        return previews.playback(footage)


def still(video: int, at: float) -> bytes:
    with _footage(video) as (footage, _):
        return previews.still(footage, at)


def segment(video: int, number: int) -> bytes:
    with _footage(video) as (footage, end):
        return previews.segment(footage, number, end)
