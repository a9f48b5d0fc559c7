"""The quality and speed of `gaoneng recap`, on the films that it was not tuned on.

    python -m benchmarks.recap ../shared/data/screenplays

The models' answers are kept under GAONENG_HOME, so a second run takes minutes, not an hour.
"""

import argparse
import os
import random
import resource
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import recap_scores as scores
from benchmarks.recap_films import Film, films_in
from benchmarks.timing import GAONENG, print_table, time_command
from gaoneng.api.recapping import CHECKER, ENCODER, MODEL
from gaoneng.progress import LOGGED
from gaoneng.recap.language import sentences_of
from gaoneng.recap.outline import Outline
from gaoneng.recap.result import Recap
from gaoneng.recap.selecting import Encode
from gaoneng.recap.telling import tell, to_tell
from gaoneng.recap.writing import Verifier, Writer

WORDS = 700
WRITER, VERIFIER = Writer(MODEL, LOGGED), Verifier(CHECKER, LOGGED)


@cache
def encoder() -> Encode:
    from gaoneng.recap.models import Encoder

    return Encoder(ENCODER, LOGGED)


@cache
def recap(
    film: Film, merge: bool = True, topics: bool = True, check: bool = True, encode: bool = True
) -> Recap:
    """What `api.recap` does, with one step or another left out."""
    outline = Outline(film.story, merge=merge, count_topics=topics)
    written = WRITER.sentences(outline, to_tell(outline, WORDS))
    if check:
        written = VERIFIER.entailed(outline, written)
    return tell(outline, WORDS, written, encoder() if encode else None)


@cache
def fast(film: Film) -> Recap:
    return tell(Outline(film.story), WORDS)


def first_words(film: Film) -> str:
    return " ".join(film.script.read_text(encoding="utf-8").split()[:WORDS])


def random_sentences(film: Film) -> str:
    sentences = sentences_of(" ".join(film.script.read_text(encoding="utf-8").split()))
    order = random.Random(0).sample(range(len(sentences)), len(sentences))
    enough = np.searchsorted(np.cumsum([len(sentences[at].split()) for at in order]), WORDS)
    return "\n".join(sentences[at] for at in sorted(order[: enough + 1]))


RECAPS: dict[str, Callable[[Film], Recap]] = {
    "`--fast`": fast,
    "**`recap`**": recap,
    "without merging": lambda film: recap(film, merge=False),
    "without topic words": lambda film: recap(film, topics=False),
    "without the encoder": lambda film: recap(film, encode=False),
    "`--checker none`": lambda film: recap(film, check=False),
}


def figures(rows: Sequence[Sequence[float]]) -> list[str]:
    """Each column's mean over the films that have it, and its standard error."""
    columns = [column[~np.isnan(column)] for column in np.array(rows).T]
    return [
        f"{column.mean():.1f} ± {column.std(ddof=1) / len(column) ** 0.5:.1f}"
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

    print_table(["", "ROUGE-1", "ROUGE-2", "ROUGE-Lsum", "BERTScore"], map(row, systems))


def scenes(films: Sequence[Film]) -> None:
    def told(film: Film, make: Callable[[Film], Recap]) -> set[int]:
        return set().union(*(film.labelled_scenes(p.first, p.last) for p in make(film).passages))

    def rows() -> Iterator[list[str]]:
        for name, make in list(RECAPS.items())[:4]:
            chosen = {film: told(film, make) for film in films}
            count = f"{np.mean([len(each) for each in chosen.values()]):.0f}"
            yield [name, count, *figures([scores.scene_scores(*each) for each in chosen.items()])]
            at_random = [scores.random_scene_scores(f, len(each)) for f, each in chosen.items()]
            yield ["… as many at random", count, *figures(at_random)]
        counts = {film: len(told(film, recap)) for film in films}
        longest = [scores.scene_scores(f, scores.longest_scenes(f, n)) for f, n in counts.items()]
        count = f"{np.mean(list(counts.values())):.0f}"
        yield ["the longest, as many as `recap`", count, *figures(longest)]

    print_table(["", "scenes", "salient: precision", "salient: recall", "turning points"], rows())


def parsing(films: Sequence[Film]) -> None:
    labelled = {(film, row) for film in films for row in film.labels["scene_start_lines"]}
    parsed = {(film, scene.row) for film in films for scene in film.story.scenes}
    counts = [len(labelled), len(labelled & parsed), len(parsed - labelled)]
    print_table(["labelled scene starts", "found", "others found"], [counts])


def speed(films: Sequence[Film]) -> None:
    """Whole commands on two threads, with the models on disk and no answer kept."""
    by_length = sorted(films, key=lambda film: len(film.story.text))

    def row(film: Film, *options: str) -> list[str]:
        with tempfile.TemporaryDirectory() as home:
            before, load = resource.getrusage(resource.RUSAGE_CHILDREN), os.getloadavg()[0]
            environment = {"GAONENG_HOME": home, "OMP_NUM_THREADS": "2"}
            cost = time_command([GAONENG, "recap", film.script, *options], runs=1, env=environment)
            cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
        name, words = " ".join([film.folder.name, *options]), len(film.story.text.split())
        numbers = (f"{number:.1f}" for number in (cost.seconds, cpu, cost.mebibytes / 1024, load))
        return [name, f"{words:,}", *numbers]

    median, longest = by_length[len(films) // 2], by_length[-1]
    print_table(
        ["", "words", "seconds", "CPU seconds", "GiB", "load before"],
        (row(film, *options) for options in ([], ["--fast"]) for film in (median, longest)),
    )


def main() -> None:
    tables = {table.__name__: table for table in (speed, parsing, wording, scenes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=tables, action="append", help="one table; repeatable")
    arguments = parser.parse_args()
    films = films_in(arguments.folder)
    reported = [film for film in films if not film.for_tuning]
    if not reported:
        parser.error(f"{arguments.folder} holds no film of the test split")
    print(f"{len(reported)} films: {', '.join(film.folder.name for film in reported)}\n")
    for name in arguments.only or tables:
        tables[name](films if name == "speed" else reported)


if __name__ == "__main__":
    main()
