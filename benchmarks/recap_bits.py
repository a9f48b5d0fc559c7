"""What 8 bits save and change, on the most salient dialogues of one screenplay.

python -m benchmarks.recap_bits ../shared/data/screenplays/gran_torino [MODEL]
"""

import sys
import time
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSeq2SeqLM

from benchmarks.recap_films import Film
from benchmarks.recap_scores import rouge
from benchmarks.timing import print_table
from gaoneng.api.recapping import MODEL
from gaoneng.progress import LOGGED
from gaoneng.recap import summariser
from gaoneng.recap.outline import Outline
from gaoneng.recap.pipeline import to_summarise
from gaoneng.recap.summariser import Summariser

DIALOGUES = 6


class Exact(Summariser):
    """The same prompts and decoding, by Transformers in 32 bits."""

    def _translate(self, texts: list[str]) -> list[list[int]]:
        instructed = "t5" in self.config.model_type
        prompts = [summariser.INSTRUCTION.format(text) for text in texts] if instructed else texts
        quoting = [token for (token,) in self._quoting_tokens]
        return self._model.generate(
            **self.tokenizer(prompts, padding=True, return_tensors="pt"),
            num_beams=1,
            min_new_tokens=summariser.LEAST_TOKENS_WRITTEN,
            max_new_tokens=summariser.MOST_TOKENS_WRITTEN,
            no_repeat_ngram_size=6,
            suppress_tokens=self.tokenizer.convert_tokens_to_ids(quoting),
        ).tolist()


def timed(model: Summariser, texts: list[str]) -> tuple[list[str], str]:
    assert model._model  # loading is not timed
    start = time.process_time()
    return model.summarise(texts), f"{time.process_time() - start:.1f}"


def main() -> None:
    outline, name = Outline(Film(Path(sys.argv[1])).story), [*sys.argv, MODEL][2]
    texts = [outline.sequences[n].dialogue for n in to_summarise(outline, 700)[:DIALOGUES]]
    quick, quick_seconds = timed(Summariser(name, LOGGED), texts)
    reference = Exact(name, LOGGED)
    reference._model = reference._weights(AutoModelForSeq2SeqLM, dtype=torch.float32)
    exact, exact_seconds = timed(reference, texts)
    for pair in zip(exact, quick, strict=True):
        print("32: {}\n 8: {}\n".format(*pair))
    likeness = np.mean([rouge(*pair)[0] for pair in zip(exact, quick, strict=True)])
    print_table(
        ["", "CPU seconds, 32 bits", "8 bits", "agreement"],
        [[f"{len(texts)} summaries", exact_seconds, quick_seconds, f"ROUGE-1 {likeness:.0f}"]],
    )


if __name__ == "__main__":
    main()
