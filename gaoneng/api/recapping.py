"""Telling the story of a screenplay or subtitles."""

from pathlib import Path

from gaoneng.api.loading import AS_IT_IS, PathLike, Source, is_name
from gaoneng.comments import Reading
from gaoneng.errors import GaonengError, Missing
from gaoneng.extras import require_extra
from gaoneng.numerics import Floats
from gaoneng.pretrained import model_name
from gaoneng.progress import LOGGED, Progress
from gaoneng.recap.abstractive import CachedChecker, CachedSummariser
from gaoneng.recap.candidates import CandidateSentence
from gaoneng.recap.cast import in_plain_case
from gaoneng.recap.outline import Outline
from gaoneng.recap.pipeline import make_recap, to_summarise
from gaoneng.recap.reading import read_story
from gaoneng.recap.result import Passage as Passage
from gaoneng.recap.result import Recap as Recap
from gaoneng.recap.story import Story
from gaoneng.recap.subtitles import scenes_of
from gaoneng.recordings.kinds import MEDIA_SUFFIXES
from gaoneng.timeline.video import Video

MODEL = "google/flan-t5-large"
CHECKER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
NO_CHECKER = "none"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LEAST_WORDS = 50
USUAL_WORDS = 700
MOST_WORDS = 10_000


def recap(
    path: PathLike,
    *,
    words: int = USUAL_WORDS,
    comments: Source | None = None,
    rewrite: bool = False,
    fast: bool = False,
    model: PathLike | None = None,
    checker: PathLike | None = None,
    encoder: PathLike | None = None,
    timed: bool = False,
    reading: Reading = AS_IT_IS,
    progress: Progress = LOGGED,
) -> Recap:
    """The story in at most `words` words. The keywords are the options of `gaoneng recap`.

    Every sentence is the story's own, unless `rewrite` or one of the three models is given.
    `fast` insists on that. `comments` is anything that `find` takes; `reading` applies to it, and
    its encoding to `path` too. `timed` refuses a story without times before any slow work is done.
    """
    if not LEAST_WORDS <= words <= MOST_WORDS:
        raise GaonengError(f"--words is from {LEAST_WORDS} to {MOST_WORDS:,}, not {words}")
    rewrite = bool(rewrite or model or checker or encoder)
    if fast and rewrite:
        raise GaonengError("--fast uses no model; leave out either it or --rewrite and its models")
    path = Path(path)
    story = _story(path, reading, progress)
    if (timed or comments is not None) and not story.timed:
        raise GaonengError(
            f"{path} is a screenplay, which has no times. "
            f"Give the video's subtitles to use {'--format labels' if timed else '--comments'}."
        )
    outline = Outline(story)
    if comments is not None:
        outline = Outline(story, _curve(comments, story, reading, progress))
    if not rewrite:
        return make_recap(outline, words)
    model, checker = _model_name(model or MODEL), _model_name(checker or CHECKER)
    english = story.language == "English"
    encoder = _model_name(encoder or (ENCODER if english else MULTILINGUAL_ENCODER))
    written = _written(outline, words, model, checker, progress)
    if not written:
        language = story.language.replace("other", "its language")
        cause = (
            f"cannot write {language}" if written is None else "wrote nothing that passed checks"
        )
        progress.note(f"{path.name}: {model} {cause}, so the recap is extracted; see --model")
        return make_recap(outline, words)

    from gaoneng.recap.models import SentenceEncoder

    return make_recap(outline, words, written, SentenceEncoder(encoder, progress), model)


def recap_video(video: Video, progress: Progress) -> Recap:
    """In the story's own sentences, from the subtitles of all its parts."""
    story = _transcript(video)
    if not len(video.comments):
        return make_recap(Outline(story), USUAL_WORDS)
    return make_recap(Outline(story, _curve(video, story, AS_IT_IS, progress)), USUAL_WORDS)


def _story(path: Path, reading: Reading, progress: Progress) -> Story:
    """A file's; or the transcript of a library video, given by its name or its video file."""
    if is_name(str(path)) or path.suffix.lower() in MEDIA_SUFFIXES:
        from gaoneng.api.workspace import opened

        with opened(None, progress) as workspace:
            return _transcript(
                workspace.library.video(workspace.entry(str(path), "file, nor video"))
            )
    return read_story(path, reading.encoding, progress)


def _transcript(video: Video) -> Story:
    if not video.speech:
        raise Missing(f"{video.name} has no subtitles; add them, or run gaoneng transcribe --all")
    return in_plain_case(Story(tuple(scenes_of(video.speech))))


def _model_name(given: PathLike) -> str:
    return model_name(given, MODEL)


def _written(
    outline: Outline, words: int, model: str, checker: str, progress: Progress
) -> list[CandidateSentence] | None:
    """The model's sentences that pass the checks; None if it cannot write the language."""
    language = outline.story.language
    if language != "English" and model == MODEL:
        return None  # known without fetching it
    require_extra("recap", "recap --rewrite")
    numbers = to_summarise(outline, words)
    summariser = CachedSummariser(model, progress)
    if not summariser.writes(language, [outline.sequences[number].text for number in numbers[:2]]):
        return None
    written = summariser.sentences(outline, numbers)
    del summariser  # so that two models are never in memory at once
    if checker == NO_CHECKER or (checker == CHECKER and language != "English"):
        return written
    try:
        return CachedChecker(checker, progress).entailed(outline, written)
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
