"""Evaluating and querying word vectors. None of it needs an extra."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from gaoneng.api.loading import PathLike
from gaoneng.errors import GaonengError
from gaoneng.progress import LOGGED, Progress
from gaoneng.text.folding import fold
from gaoneng.text.vectors import read_vectors
from gaoneng.vectors.evaluation import Agreement, agreement, known_words
from gaoneng.vectors.gold import read_gold

SUGGESTED_FROM = 30_000  # the commonest words


def evaluate_vectors(
    vectors: PathLike,
    golds: Sequence[PathLike],
    *,
    encoding: str | None = None,
    progress: Progress = LOGGED,
) -> list[Agreement]:
    """How well the vectors agree with each file of scored pairs or triplets."""
    judgements = [read_gold(Path(gold), encoding) for gold in golds]
    known = read_vectors(Path(vectors), progress=progress)
    results = [agreement(known, gold) for gold in judgements]
    if results and not any(result.covered for result in results):
        raise GaonengError(
            f"{golds[0]}: no line has all its words in {vectors}. Give files of one language."
        )
    return results


def similar_words(
    vectors: PathLike, word: str, *, top: int = 10, progress: Progress = LOGGED
) -> list[tuple[str, float]]:
    """The words nearest to a word or a phrase, each with its cosine, nearest first."""
    if top < 1:
        raise GaonengError(f"--top must be at least 1, not {top}")
    known = read_vectors(Path(vectors), progress=progress)
    folded = fold([word])[0]
    if words := known_words(known, folded):
        return known.nearest(words, top)
    close = get_close_matches(folded, known.words[:SUGGESTED_FROM], 3)
    remedy = f"did you mean {' or '.join(close)}?" if close else "try a commoner word"
    raise GaonengError(f"{vectors} has no vector for {word!r}; {remedy}")
