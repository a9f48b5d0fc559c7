"""The quality and speed of `gaoneng recap`, on the films that it was not tuned on.

    python -m benchmarks.recap ../shared/data/screenplays

`--rewrite` adds the rows that need the models. Their answers are cached under GAONENG_HOME, so a
second run takes minutes, not an hour.
"""

import argparse
import html
import os
import random
import re
import resource
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import recap_scores as scores
from benchmarks.recap_films import Film, films_in
from benchmarks.timing import GAONENG, print_table, time_command
from gaoneng.api.recapping import CHECKER, ENCODER, MODEL
from gaoneng.numerics import Floats
from gaoneng.progress import LOGGED
from gaoneng.recap.abstractive import CachedChecker, CachedSummariser
from gaoneng.recap.language import sentences_of
from gaoneng.recap.outline import Outline
from gaoneng.recap.pipeline import make_recap, to_summarise
from gaoneng.recap.result import Recap
from gaoneng.recap.selecting import Encode

WORDS = 700
FILMS = 10
STUDIED = {"juno"}  # of the test split, but its recap's faults shaped a check
ROUGES = ("ROUGE-1", "ROUGE-2", "ROUGE-Lsum")
SCENE_SCORES = ("salient: precision", "salient: recall", "turning points")
SUMMARIES, VERDICTS = CachedSummariser(MODEL, LOGGED), CachedChecker(CHECKER, LOGGED)
VECTORS: dict[str, Floats] = {}


@cache
def encoder() -> Encode:
    from gaoneng.recap.models import SentenceEncoder

    return SentenceEncoder(ENCODER, LOGGED)


def encoded(texts: Sequence[str]) -> Floats:
    new = [text for text in texts if text not in VECTORS]
    VECTORS.update(zip(new, encoder()(new), strict=True))
    return np.array([VECTORS[text] for text in texts])


@cache
def outline_of(film: Film, **options: bool) -> Outline:
    return Outline(film.story, **options)


@cache
def rewritten(film: Film, check: bool = True, encode: bool = True) -> Recap:
    """What `recap --rewrite` does, with one step or another left out."""
    outline = outline_of(film)
    written = SUMMARIES.sentences(outline, to_summarise(outline, WORDS))
    if check:
        written = VERDICTS.entailed(outline, written)
    return make_recap(outline, WORDS, written, encoded if encode else None)


@cache
def recap(film: Film, **options: bool) -> Recap:
    return make_recap(outline_of(film, **options), WORDS)


def first_words(film: Film) -> str:
    return " ".join(film.script.read_text(encoding="utf-8").split()[:WORDS])


def random_sentences(film: Film) -> str:
    sentences = sentences_of(" ".join(film.script.read_text(encoding="utf-8").split()))
    order = random.Random(0).sample(range(len(sentences)), len(sentences))
    enough = np.searchsorted(np.cumsum([len(sentences[at].split()) for at in order]), WORDS)
    return "\n".join(sentences[at] for at in sorted(order[: enough + 1]))


RECAPS: dict[str, Callable[[Film], Recap]] = {"**`recap`**": recap}
# With and without each step.
STEPS: dict[str, tuple[Callable[[Film], Recap], Callable[[Film], Recap]]] = {
    "merging": (recap, partial(recap, merge=False)),
    "topic words": (recap, partial(recap, count_topics=False)),
}
REWRITING_STEPS = {
    "the encoder": (rewritten, partial(rewritten, encode=False)),
    "the checker": (rewritten, partial(rewritten, check=False)),
    "all three models": (rewritten, recap),
}


def figures(rows: Sequence[Sequence[float]], form: str = ".1f") -> list[str]:
    """Each column's mean over the films that have it, and its standard error."""
    columns = [column[~np.isnan(column)] for column in np.array(rows).T]
    return [
        f"{column.mean():{form}} ± {column.std(ddof=1) / len(column) ** 0.5:.1f}"
        if len(column) > 1
        else "-"
        for column in columns
    ]


def wording(films: Sequence[Film]) -> None:
    bert_score = scores.BertScore()
    systems: dict[str, Callable[[Film], str]] = {
        f"first {WORDS} words": first_words,
        "random sentences": random_sentences,
        **{name: lambda film, make=make: make(film).summary for name, make in RECAPS.items()},
    }

    def row(name: str) -> list[str]:
        pairs = [(systems[name](film), film.summary) for film in films]
        return [name, *figures([[*scores.rouge(*pair), bert_score(*pair)] for pair in pairs])]

    print_table(["", *ROUGES, "BERTScore"], map(row, systems))


def truth(films: Sequence[Film]) -> None:
    """How many of the recaps' lines stand in the files, whatever the case and the punctuation."""

    def letters(text: str) -> str:
        return re.sub(r"[^a-z]", "", html.unescape(text).lower())

    counts = np.zeros(3, int)
    for film in films:
        script = film.script.read_text(encoding="utf-8")
        forms = [letters(script), letters(re.sub(r"\([^()]*\)", "", script))]
        for each in (each for passage in recap(film).passages for each in passage.lines):
            kind = [*(letters(each.line.text) in form for form in forms), True].index(True)
            counts[kind] += 1
            if kind == 2:
                print(f"{film.folder.name}: {each.line.text}")
    print_table(["word for word", "but for an aside in brackets", "other"], [counts.tolist()])


def told(film: Film, made: Recap) -> set[int]:
    return set().union(*(film.labelled_scenes(p.first, p.last) for p in made.passages))


def scenes(films: Sequence[Film]) -> None:
    def rows() -> Iterator[list[str]]:
        for name, make in RECAPS.items():
            chosen = {film: told(film, make(film)) for film in films}
            counts = {film: len(each) for film, each in chosen.items()}
            yield [name, *figures([[counts[f], *scores.scene_scores(f, chosen[f])] for f in films])]
            at_random = [scores.random_scene_scores(*each) for each in counts.items()]
            yield ["… as many at random", "", *figures(at_random)]
            longest = [scores.scene_scores(f, scores.longest_scenes(f, counts[f])) for f in films]
            yield ["… as many of the longest", "", *figures(longest)]

    print_table(["", "scenes", *SCENE_SCORES], rows())


def steps(films: Sequence[Film]) -> None:
    def marks(film: Film, made: Recap) -> Floats:
        chosen = scores.scene_scores(film, told(film, made))
        return np.array([*scores.rouge(made.summary, film.summary), *chosen])

    rows = (
        [name, *figures([marks(f, whole(f)) - marks(f, without(f)) for f in films], "+.1f")]
        for name, (whole, without) in STEPS.items()
    )
    print_table(["added by", *ROUGES, *SCENE_SCORES], rows)


def parsing(films: Sequence[Film]) -> None:
    labelled = {(film, row) for film in films for row in film.labels["scene_start_lines"]}
    parsed = {(film, scene.row) for film in films for scene in film.story.scenes}
    counts = [len(labelled), len(labelled & parsed), len(parsed - labelled)]
    print_table(["labelled scene starts", "found", "others found"], [counts])


def speed(films: Sequence[Film]) -> None:
    """Whole commands on two threads, for the film of median length, with no answer kept."""

    def row(film: Film, *options: str) -> list[str]:
        with tempfile.TemporaryDirectory() as home:
            before, load = resource.getrusage(resource.RUSAGE_CHILDREN), os.getloadavg()[0]
            environment = {"GAONENG_HOME": home, "OMP_NUM_THREADS": "2"}
            cost = time_command([GAONENG, "recap", film.script, *options], runs=1, env=environment)
            cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
        name, words = " ".join([film.folder.name, *options]), len(film.story.text.split())
        numbers = (f"{number:.1f}" for number in (cost.seconds, cpu, cost.mebibytes / 1024, load))
        return [name, f"{words:,}", *numbers]

    median = sorted(films, key=lambda film: len(film.story.text))[len(films) // 2]
    print_table(
        ["", "words", "seconds", "CPU seconds", "GiB", "load before"],
        (row(median, *options) for options in ([], ["--rewrite"])[: len(RECAPS)]),
    )


def main() -> None:
    tables = {table.__name__: table for table in (parsing, truth, wording, scenes, steps, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=tables, action="append", help="one table; repeatable")
    parser.add_argument("--films", type=int, default=FILMS, help="how many of the test split")
    parser.add_argument("--rewrite", action="store_true", help="also run the large models")
    arguments = parser.parse_args()
    if arguments.rewrite:
        RECAPS["`--rewrite`"] = rewritten
        STEPS.update(REWRITING_STEPS)
    unseen = [film for film in films_in(arguments.folder) if not film.for_tuning]
    unseen = [film for film in unseen if film.folder.name not in STUDIED]
    # Those with both kinds of label first, then by name.
    films = sorted(unseen, key=lambda film: "salient_scenes" not in film.labels)[: arguments.films]
    if not films:
        parser.error(f"{arguments.folder} holds no film of the test split")
    print(f"{len(films)} films: {', '.join(film.folder.name for film in films)}\n")
    for name in arguments.only or tables:
        tables[name](films)


if __name__ == "__main__":
    main()
