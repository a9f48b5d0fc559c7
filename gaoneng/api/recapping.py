"""Telling the story of a screenplay or subtitles."""

from pathlib import Path

from gaoneng.api.loading import AS_IT_IS, PathLike, Source
from gaoneng.comments import Reading
from gaoneng.errors import GaonengError
from gaoneng.lazy import require_extra
from gaoneng.numerics import Floats
from gaoneng.pretrained import model_name
from gaoneng.progress import LOGGED, Progress
from gaoneng.recap.candidates import Candidate
from gaoneng.recap.outline import Outline
from gaoneng.recap.reading import read_story
from gaoneng.recap.result import Recap
from gaoneng.recap.story import Story
from gaoneng.recap.telling import tell, to_summarise
from gaoneng.recap.writing import Verifier, Writer

MODEL = "google/flan-t5-large"
CHECKER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
NO_CHECKER = "none"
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
    checker: PathLike | None = None,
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
    if fast and (model or checker or encoder):
        raise GaonengError("--fast uses no model; leave out either it or the models")
    path = Path(path)
    story = read_story(path, reading.encoding, progress)
    if (timed or comments is not None) and not story.timed:
        raise GaonengError(
            f"{path} is a screenplay, which has no times. "
            f"Give the video's subtitles to use {'--format labels' if timed else '--comments'}."
        )
    outline = Outline(story)
    if comments is not None:
        outline = Outline(story, _curve(comments, story, reading, progress))
    if fast:
        return tell(outline, words)
    model, checker = _model_name(model or MODEL), _model_name(checker or CHECKER)
    english = story.language == "English"
    encoder = _model_name(encoder or (ENCODER if english else MULTILINGUAL_ENCODER))
    written = _written(outline, words, model, checker, progress)
    if not written:
        language = story.language.replace("other", "its language")
        cause = f"cannot write {language}" if written is None else "wrote nothing that it bears out"
        progress.note(f"{path.name}: {model} {cause}, so the recap is extracted; see --model")
        return tell(outline, words)

    from gaoneng.recap.models import Encoder

    return tell(outline, words, written, Encoder(encoder, progress), model)


def _model_name(given: PathLike) -> str:
    return model_name(given, MODEL)


def _written(
    outline: Outline, words: int, model: str, checker: str, progress: Progress
) -> list[Candidate] | None:
    """What the model can truly say of the story, or None if it cannot write its language."""
    language = outline.story.language
    if language != "English" and model == MODEL:
        return None  # known without fetching it
    require_extra("recap", "recap without --fast")
    numbers = to_summarise(outline, words)
    writer = Writer(model, progress)
    if not writer.writes(language, [outline.sequences[number].text for number in numbers[:2]]):
        return None
    written = writer.sentences(outline, numbers)
    del writer  # so that two models are never in memory at once
    if checker == NO_CHECKER or (checker == CHECKER and language != "English"):
        return written
    try:
        return Verifier(checker, progress).entailed(outline, written)
    except GaonengError as error:
        if checker != CHECKER:
            raise
        progress.note(f"The summaries are checked only by their words, since {error}")
        return written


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
