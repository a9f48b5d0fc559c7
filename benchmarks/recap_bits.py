"""What 8 bits save and change, on the most salient dialogues of one screenplay.

python -m benchmarks.recap_bits ../shared/data/screenplays/gran_torino
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.recap_films import Film
from benchmarks.recap_scores import rouge
from benchmarks.timing import print_table
from gaoneng.api.recapping import CHECKER, MODEL
from gaoneng.progress import LOGGED
from gaoneng.recap import models, summariser
from gaoneng.recap.grounding import evidence_for
from gaoneng.recap.language import sentences_of
from gaoneng.recap.outline import Outline
from gaoneng.recap.quantising import quantise
from gaoneng.recap.telling import to_summarise
from gaoneng.recap.writing import LEAST_ENTAILED

DIALOGUES = 6


def both_ways(model: Any, ask: Callable[[], Any]) -> tuple[list[Any], list[str]]:
    """The answers and CPU seconds in 32 bits, then in 8."""
    answers, seconds = [], []
    for prepare in (lambda model: model.float(), quantise):
        prepare(model)
        start = time.process_time()
        answers.append(ask())
        seconds.append(f"{time.process_time() - start:.1f}")
    return answers, seconds


def main() -> None:
    outline = Outline(Film(Path(sys.argv[1])).story)
    sequences = [outline.sequences[n] for n in to_summarise(outline, 700)[:DIALOGUES]]
    texts = [sequence.dialogue for sequence in sequences]
    with patch.object(summariser, "quickened", lambda model: model):
        writer = summariser.Summariser(MODEL, LOGGED)
        summaries, writing = both_ways(writer._model, lambda: writer.summarise(texts, float))
    pairs = list(zip(*summaries, strict=True))
    for exact, quick in pairs:
        print(f"32: {exact}\n 8: {quick}\n")
    likeness = np.mean([rouge(*pair)[0] for pair in pairs])

    claims = [
        (evidence_for(sentence, sequence), sentence)
        for sequence, summary in zip(sequences, summaries[1], strict=True)
        for sentence in sentences_of(summary)
    ]
    with patch.object(models, "quickened", lambda model: model):
        checker = models.Checker(CHECKER, LOGGED)
    chances, checking = both_ways(checker._model, lambda: [checker(*each) for each in claims])
    same = np.equal(*(np.array(chances) >= LEAST_ENTAILED)).sum()
    print_table(
        ["", "CPU seconds, 32 bits", "8 bits", "agreement"],
        [
            [f"{len(texts)} summaries", *writing, f"ROUGE-1 {likeness:.0f}"],
            [f"{len(claims)} checks", *checking, f"{same} verdicts"],
        ],
    )


if __name__ == "__main__":
    main()
