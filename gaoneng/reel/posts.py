"""What a clip is posted with: its title, description and tags."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gaoneng.progress import Progress
from gaoneng.reel.names import fields_of, file_stem, fill, unfilled
from gaoneng.reel.style import TextStyle
from gaoneng.reel.takes import Take
from gaoneng.reel.treatment import Treatment
from gaoneng.text.plain import one_line
from gaoneng.timeline.clip import ListedClip
from gaoneng.timeline.spans import clock
from gaoneng.timeline.video import Video

# bilibili's limits, in characters and tags.
LONGEST_TITLE, LONGEST_TAG, MOST_TAGS = 80, 20, 10


class Post(NamedTuple):
    title: str
    """It may have several lines, where it is drawn."""
    description: str
    tags: tuple[str, ...]
    stem: str
    """Of its files, if it has its own."""

    @property
    def listed_title(self) -> str:
        line = one_line(self.title)
        return line if len(line) <= LONGEST_TITLE else f"{line[: LONGEST_TITLE - 1]}…"


def posts_of(
    takes: Sequence[Take], count: int, video: Video, treatment: Treatment, progress: Progress
) -> tuple[list[Take], list[Post]]:
    """A post for each of `count` clips that was taken; and the takes, with the writer's titles."""
    takes, summaries = list(takes), [""] * len(takes)
    if writer := treatment.writer:
        from gaoneng.reel.captions import spoken_in
        from gaoneng.reel.danmaku import shown_comments

        for place, take in enumerate(progress.track("writing titles", takes)):
            span = take.clip.span
            said = [cue.text for cue in spoken_in(video.speech, span)]
            comments = shown_comments(video, [span], treatment.style.danmaku)
            typed = comments.texts[comments.rows_between(*span)]
            if written := writer.write(clock(span.start), said, typed, progress):
                takes[place] = take._replace(clip=replace(take.clip, title=written.title))
                summaries[place] = written.description
    posts = [
        _post(take, count, video, treatment.style.text, summary)
        for take, summary in zip(takes, summaries, strict=True)
    ]
    return takes, _with_distinct_stems(posts)


def _post(take: Take, count: int, video: Video, style: TextStyle, summary: str) -> Post:
    """A `summary` opens the description."""
    clip, fields = take.clip, fields_of(take.clip, take.rank, video)
    listed = clip if isinstance(clip, ListedClip) else ListedClip(*clip.span)
    if listed.description is not None:
        fields["title"] = unfilled(style.title, fields)
    description = "\n".join(filter(None, [summary, fill(style.description, fields)]))
    wanted = [*(fill(tag, fields) for tag in style.tags), fields["streamer"], *clip.keywords]
    fit = (tag for each in wanted if 0 < len(tag := one_line(each)) <= LONGEST_TAG)
    return Post(
        fill(style.title, fields),
        description if listed.description is None or summary else listed.description,
        tuple(dict.fromkeys(fit))[:MOST_TAGS] if listed.tags is None else listed.tags,
        file_stem(style.name, fields, count),
    )


def _with_distinct_stems(posts: list[Post]) -> list[Post]:
    """A template may give two clips one name, and many disks take 'A' for 'a'."""
    taken: set[str] = set()
    distinct = []
    for post in posts:
        stem, copy = post.stem, 1
        while {stem.casefold(), f"{stem}_vertical".casefold()} & taken:
            stem = f"{post.stem} ({(copy := copy + 1)})"
        taken |= {stem.casefold(), f"{stem}_vertical".casefold()}
        distinct.append(post._replace(stem=stem))
    return distinct
