"""Telling the story of a screenplay or subtitles."""

from pathlib import Path

from gaoneng.api.loading import AS_IT_IS, PathLike, Source
from gaoneng.comments import Reading
from gaoneng.errors import GaonengError
from gaoneng.lazy import require_extra
from gaoneng.numerics import Floats
from gaoneng.progress import LOGGED, Progress
from gaoneng.recap.language import language_of
from gaoneng.recap.outline import Outline
from gaoneng.recap.reading import read_story
from gaoneng.recap.result import Recap
from gaoneng.recap.story import Story
from gaoneng.recap.summaries import Summaries
from gaoneng.recap.telling import tell, to_tell

MODEL = "facebook/bart-large-cnn"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LEAST_WORDS = 50
MOST_WORDS = 10_000


def recap(
    path: PathLike,
    *,
    words: int = 700,
    comments: Source | None = None,
    fast: bool = False,
    model: PathLike | None = None,
    encoder: PathLike | None = None,
    timed: bool = False,
    reading: Reading = AS_IT_IS,
    progress: Progress = LOGGED,
) -> Recap:
    """The story in at most `words` words. The keywords are the options of `gaoneng recap`.

    `comments` is anything that `find` takes; `reading` applies to it, and its encoding to `path`
    too. `timed` refuses a story without times before any slow work is done.
    """
    if not LEAST_WORDS <= words <= MOST_WORDS:
        raise GaonengError(f"--words is from {LEAST_WORDS} to {MOST_WORDS:,}, not {words}")
    if fast and (model or encoder):
        raise GaonengError("--fast uses no model; leave out --fast, or --model and --encoder")
    path = Path(path)
    story = read_story(path, reading.encoding, progress)
    if (timed or comments is not None) and not story.timed:
        raise GaonengError(
            f"{path} is a screenplay, which has no times. "
            f"Give the video's subtitles to use {'--format labels' if timed else '--comments'}."
        )
    curve = None if comments is None else _curve(comments, story, reading, progress)
    outline = Outline(story, curve)
    if fast:
        return tell(outline, words)
    name = _model_name(model or MODEL)
    summaries = _summaries(outline, words, name, progress)
    if not summaries:
        language = "the story's language" if story.language == "other" else story.language
        progress.note(
            f"{path.name}: {name} cannot write {language}, so the recap is extracted; see --model"
        )
        return tell(outline, words)

    from gaoneng.recap.models import Encoder

    encoder = encoder or (ENCODER if story.language == "English" else MULTILINGUAL_ENCODER)
    told = tell(outline, words, summaries, Encoder(_model_name(encoder), progress), name)
    if told.model is None:
        progress.note(f"{path.name}: {name} wrote nothing usable, so the recap is extracted")
    return told


def _model_name(given: PathLike) -> str:
    folder = Path(given).expanduser()
    if folder.is_dir():
        return str(folder)
    name = str(given)
    if folder.exists() or folder.is_absolute() or name.startswith(".") or name.count("/") > 1:
        raise GaonengError(
            f"{name} is not a folder. Give a model's folder, or a name like {MODEL}."
        )
    return name


def _summaries(outline: Outline, words: int, model: str, progress: Progress) -> list[str]:
    """Of the sequences to tell, or none if the model cannot write the story's language."""
    language = outline.story.language
    if language != "English" and model == MODEL:
        return []
    require_extra("recap", "recap without --fast", "torch", "transformers")
    texts = [outline.sequences[number].text for number in to_tell(outline, words)]
    summaries = Summaries(model, progress)
    if language != "English":
        # A model that can spell a language may still answer in English, so a few are tried first.
        if not summaries.summariser.can_spell(texts[0]):
            return []
        if language_of(" ".join(summaries.of(texts[:2]))) != language:
            return []
    return summaries.of(texts)


def _curve(comments: Source, story: Story, reading: Reading, progress: Progress) -> Floats:
    from gaoneng.api.finding import find

    found = find(comments, top=1, reading=reading, progress=progress)
    scores = found.curve.scores
    heard = sum(line.span.start < len(scores) for line in story.lines if line.span)
    if heard < 0.8 * len(story.lines):
        progress.note(
            f"{found.video.name}: its comments reach only {heard / len(story.lines):.0%} of the "
            "subtitles; check that both are of the same video"
        )
    return scores
