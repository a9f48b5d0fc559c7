"""The first stage: a model summarises sequences, and only what they bear out is kept.

A model is loaded only for a question that it has not answered before.
"""

import math
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING

from gaoneng.progress import Progress
from gaoneng.recap.candidates import Candidate, narrative
from gaoneng.recap.grounding import evidence_for, is_grounded
from gaoneng.recap.language import Language, language_of, sentences_of
from gaoneng.recap.memo import Memo
from gaoneng.recap.outline import Outline

if TYPE_CHECKING:
    from gaoneng.recap.models import Checker
    from gaoneng.recap.summariser import Summariser

BATCH = 12
LEAST_ENTAILED = 0.9


class Writer:
    def __init__(self, model: str, progress: Progress) -> None:
        self._model, self._progress, self._memo = model, progress, Memo(model)

    @cached_property
    def _summariser(self) -> "Summariser":
        from gaoneng.recap.summariser import Summariser

        return Summariser(self._model, self._progress)

    def writes(self, language: Language, samples: Sequence[str]) -> bool:
        """A model that can spell a language may still answer in English, so it is tried."""
        return language == "English" or (
            self._summariser.can_spell(samples[0])
            and language_of(" ".join(self.summaries(samples))) == language
        )

    def summaries(self, texts: Sequence[str]) -> list[str]:
        known = {text: kept for text in texts if (kept := self._memo.get(text)) is not None}
        missing = sorted(dict.fromkeys(text for text in texts if text not in known), key=len)
        total = len(known) + len(missing)
        if known and missing:
            self._progress.status(f"{len(known)} of {total} summaries are kept from before.")
        batches = math.ceil(len(missing) / BATCH)
        edges = [len(missing) * at // batches for at in range(1, batches + 1)]
        for start, end in pairwise([0, *edges]):
            batch = missing[start:end]
            alive = partial(self._report, len(known), len(batch), total)
            for text, summary in zip(batch, self._summariser.summarise(batch, alive), strict=True):
                self._memo.put(text, summary)
                known[text] = summary
        return [known[text] for text in texts]

    def _report(self, done: int, batch: int, total: int, share: float) -> None:
        self._progress.update("Summarising scenes", done + share * batch, total)

    def sentences(self, outline: Outline, numbers: Sequence[int]) -> list[Candidate]:
        """Of the summaries of those sequences, less the unfinished and the plainly made up."""
        sequences = [outline.sequences[number] for number in numbers]
        # Given the action too, a model copies that and skips the plot, which is in what people say.
        summaries = self.summaries([sequence.dialogue or sequence.text for sequence in sequences])
        found = []
        for number, sequence, summary in zip(numbers, sequences, summaries, strict=True):
            kept = [s if is_grounded(s, sequence, outline) else "" for s in sentences_of(summary)]
            first, last, span = sequence.first, sequence.last, sequence.span
            place = Candidate("", number, 0, first, last, span, written=True)
            found += narrative(kept, place, outline)
        return found


class Verifier:
    def __init__(self, model: str, progress: Progress) -> None:
        self._model, self._progress, self._memo = model, progress, Memo(model)

    @cached_property
    def _checker(self) -> "Checker":
        from gaoneng.recap.models import Checker

        return Checker(self._model, self._progress)

    def entailed(self, outline: Outline, written: Sequence[Candidate]) -> list[Candidate]:
        """The sentences that follow from their scenes, and lean on none that does not."""
        kept: list[Candidate] = []
        for sentence in self._progress.track("Checking summaries against the story", written):
            sequence = outline.sequences[sentence.sequence]
            if (sentence.follows is None or sentence.follows in kept) and (
                sentence.text in sequence.text
                or self._chance(evidence_for(sentence.text, sequence), sentence.text)
                >= LEAST_ENTAILED
            ):
                kept.append(sentence)
        return kept

    def _chance(self, evidence: str, claim: str) -> float:
        question = f"{evidence}\0{claim}"
        if (answer := self._memo.get(question)) is None:
            self._memo.put(question, answer := f"{self._checker(evidence, claim):.3f}")
        return float(answer)
