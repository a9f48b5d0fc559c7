"""Reading a screenplay or subtitles as a `Story`. The content decides which it is."""

from pathlib import Path

from gaoneng.errors import GaonengError
from gaoneng.progress import Progress
from gaoneng.recap.cast import in_plain_case
from gaoneng.recap.screenplay import parse_screenplay
from gaoneng.recap.story import Story
from gaoneng.recap.subtitles import scenes_of
from gaoneng.speech.subtitles import is_subtitles, rows_in
from gaoneng.text.documents import read_document, too_big

# A feature's screenplay is about 0.25 MiB.
MAX_SCREENPLAY = 4 << 20
MAX_LINES = 100_000

WANTED = "a screenplay (plain text or Fountain) or subtitles (SRT, VTT or ASS)"


def read_story(path: Path, encoding: str | None, progress: Progress) -> Story:
    text = read_document(path, WANTED, encoding)
    if is_subtitles(text):
        scenes = scenes_of(rows_in(text, path, progress))
    elif len(text) > MAX_SCREENPLAY:
        raise too_big(path, f"{MAX_SCREENPLAY >> 20} MiB of text")
    elif not (scenes := parse_screenplay(text)):
        raise GaonengError(f"{path} is neither a screenplay nor subtitles. Give {WANTED}.")
    story = Story(tuple(scenes))
    if len(story.lines) > MAX_LINES:
        raise too_big(path, f"{MAX_LINES:,} lines")
    return in_plain_case(story)
