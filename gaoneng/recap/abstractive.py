"""The stage that `--rewrite` adds: one model summarises sequences, and another checks the result.

Answers are cached, and a model is loaded only when one is missing.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from gaoneng.progress import Progress
from gaoneng.recap.cache import AnswerCache
from gaoneng.recap.candidates import CandidateSentence, narrative
from gaoneng.recap.grounding import evidence_for, is_grounded
from gaoneng.recap.language import Language, language_of, sentences_of
from gaoneng.recap.outline import Outline

if TYPE_CHECKING:
    from gaoneng.recap.models import Checker
    from gaoneng.recap.summariser import Summariser

BATCH = 6  # Ctrl-C waits for the batch in hand
LEAST_ENTAILED = 0.9


class CachedSummariser:
    def __init__(self, model: str, progress: Progress) -> None:
        self._model, self._progress, self._cache = model, progress, AnswerCache(model)

    @cached_property
    def _summariser(self) -> Summariser:
        from gaoneng.recap.summariser import Summariser

        return Summariser(self._model, self._progress)

    def writes(self, language: Language, samples: Sequence[str]) -> bool:
        """Whether the model answers in `language`. Having its characters does not prove that."""
        return language == "English" or (
            self._summariser.can_spell(samples[0])
            and language_of(" ".join(self.summaries(samples))) == language
        )

    def summaries(self, texts: Sequence[str]) -> list[str]:
        known = {text: kept for text in texts if (kept := self._cache.get(text)) is not None}
        missing = sorted(dict.fromkeys(text for text in texts if text not in known), key=len)
        total = len(known) + len(missing)
        if known and missing:
            self._progress.status(f"{len(known)} of {total} summaries are kept from before.")
        for start in range(0, len(missing), BATCH):
            self._progress.update("Summarising scenes", len(known), total)
            batch = missing[start : start + BATCH]
            for text, summary in zip(batch, self._summariser.summarise(batch), strict=True):
                self._cache.put(text, summary)
                known[text] = summary
        return [known[text] for text in texts]

    def sentences(self, outline: Outline, numbers: Sequence[int]) -> list[CandidateSentence]:
        """The sentences of those sequences' summaries, without unfinished or ungrounded ones."""
        sequences = [outline.sequences[number] for number in numbers]
        # Given the action too, a model copies that and skips the plot, which is in what people say.
        summaries = self.summaries([sequence.dialogue or sequence.text for sequence in sequences])
        found = []
        for number, sequence, summary in zip(numbers, sequences, summaries, strict=True):
            kept = [s if is_grounded(s, sequence, outline) else "" for s in sentences_of(summary)]
            first, last, span = sequence.first, sequence.last, sequence.span
            place = CandidateSentence("", number, 0, first, last, span, written=True)
            found += narrative(kept, place, outline)
        return found


class CachedChecker:
    def __init__(self, model: str, progress: Progress) -> None:
        self._model, self._progress, self._cache = model, progress, AnswerCache(model)

    @cached_property
    def _checker(self) -> Checker:
        from gaoneng.recap.models import Checker

        return Checker(self._model, self._progress)

    def entailed(
        self, outline: Outline, written: Sequence[CandidateSentence]
    ) -> list[CandidateSentence]:
        """The sentences that their scenes entail. One that continues a dropped one goes too."""
        kept: list[CandidateSentence] = []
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
        key = f"{evidence}\0{claim}"
        if (answer := self._cache.get(key)) is None:
            self._cache.put(key, answer := f"{self._checker(evidence, claim):.3f}")
        return float(answer)
