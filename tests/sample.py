"""The project's made-up sample, and small videos built in tests."""

import json
from dataclasses import replace

import numpy as np

from gaoneng.comments import Comments, read_comments, video_name
from gaoneng.library import PackedPart
from gaoneng.progress import Progress
from gaoneng.timeline.example import Example
from gaoneng.timeline.labels import read_labels
from gaoneng.timeline.part import Part
from gaoneng.timeline.video import Video
from tests.shared import CHECKOUT

FILES = sorted((CHECKOUT / "data").glob("sample-*"))
LABELS = CHECKOUT / "label"
NIGHT_MARKET = CHECKOUT / "data" / "sample-night-market.xml"
NOODLES = CHECKOUT / "data" / "sample-noodle-master.xml"


def example_of(path, labels=LABELS):
    name = video_name(path)
    label = labels / f"{name}.txt"
    spans = read_labels(label).spans if label.exists() else []
    return Example(Video(name, read_comments(path)), spans)


def video_of(rows, name="video"):
    """From (time, text) or (time, text, sender) rows."""
    times, texts, *senders = map(list, zip(*rows, strict=True))
    return Video(name, Comments.of(times, texts, *senders))


def rows_of(comments):
    return list(zip(comments.times.tolist(), comments.texts, comments.senders, strict=True))


def chatter(seconds, a_second=1.0, seed=0):
    """Rows of comments that share next to nothing, evenly spread."""
    random = np.random.default_rng(seed)
    return [
        (time, "".join(map(chr, random.integers(0x5000, 0x5800, 6))), f"viewer{number}")
        for number, time in enumerate(random.uniform(0, seconds, int(seconds * a_second)).tolist())
    ]


def write_json(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    comments = [dict(zip(("time", "content", "hash"), row, strict=False)) for row in rows]
    path.write_text(json.dumps({"comments": comments}))
    return path


class Heard(Progress):
    def __init__(self):
        self.messages = []

    def note(self, message):
        self.messages.append(message)

    status = note

    def __contains__(self, text):
        return any(text in message for message in self.messages)


def store(library, comments, name="film", number=None):
    """Put comments straight into a library, as a new video or in place of one's own."""
    part = PackedPart.of(Part(name).with_comments(comments))
    for held in library.parts.layout(number).parts:
        part = replace(part, id=held.id, video=number)
    return library.save(number, name, [part])
