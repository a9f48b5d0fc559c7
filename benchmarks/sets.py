"""Labelled sets: a folder of folders, each with data/ and label/."""

from pathlib import Path

from gaoneng.comments import read_comments, video_name
from gaoneng.timeline.example import Example
from gaoneng.timeline.labels import read_labels
from gaoneng.timeline.video import Video


def labelled_examples(sets: Path) -> list[Example]:
    """Every labelled video, its collection being the name of its set."""
    examples = []
    for folder in sorted(path.parent for path in sets.glob("*/label")):
        for path in sorted((folder / "data").iterdir()):
            labels = folder / "label" / f"{video_name(path)}.txt"
            if labels.exists():
                video = Video(video_name(path), read_comments(path))
                examples.append(Example(video, read_labels(labels).spans, collection=folder.name))
    if not examples:
        raise SystemExit(f"{sets}: no folder in it has data/ and label/")
    return examples
