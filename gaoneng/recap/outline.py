"""A story's characters, sequences, topic words and salience. No neural model is used."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np

from gaoneng.numerics import Floats
from gaoneng.recap.cast import Cast
from gaoneng.recap.language import sentences_of, without_asides
from gaoneng.recap.learnt import Learnt, shipped
from gaoneng.recap.merging import SceneSequence, sequences_of
from gaoneng.recap.salience import audience_of, features_of, salience_of
from gaoneng.recap.story import Story
from gaoneng.recap.terms import Terms
from gaoneng.recap.topics import is_filler, topic_words

# The comments count as much as the text in a sequence's rank.
AUDIENCE_WEIGHT = 1.0
# The salience that a sequence loses next to a chosen one. It spreads the recap over the story.
CROWDING = 0.5
INTRODUCED = 4  # how many leads have their introduction looked for
# Some verbs need a person after them: people also stab buttons and shoot glances.
_FATE = re.compile(
    r"\b(?:dies|died|(?:is|falls|lies|drops) dead|killed|murder(?:s|ed)|is shot|suicide|arrested"
    r"|(?:kills|shoots|stabs|arrests|rescues|betrays)(?= (?:[A-Z]\w+|him|h(?:im|er)self)\b"
    r"(?!'s| an? ))|confesses|marries|proposes|pregnant|gives birth|in love|is fired|quits)\b"
)
_PRESENTS = r"\b{}(?: [A-Z]\w+)?(?:,? (?:who )?is|, [^,]{{1,20}},|,) (?:an?|the|his|her) "


@dataclass(frozen=True, eq=False)
class Outline:
    story: Story
    curve: Floats = field(default_factory=lambda: np.zeros(0))
    """The audience's score for each second, as far as it is known."""
    merge: bool = True
    count_topics: bool = True
    learnt: Learnt = field(default_factory=shipped)

    @cached_property
    def cast(self) -> Cast:
        return Cast.of(self.story)

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.story, self.cast, self.learnt)

    @cached_property
    def sequences(self) -> list[SceneSequence]:
        return sequences_of(self.story, self.cast, self.merge)

    @cached_property
    def topic_words(self) -> list[str]:
        if not self.count_topics:
            return []
        documents = [sequence.words for sequence in self.sequences]
        chinese = self.story.language == "Chinese"
        left_out = {
            word
            for word in set().union(*documents)
            if self.terms.is_commonplace(word) or is_filler(word, chinese)
        }
        return topic_words(documents, left_out | self.cast.name_words)

    @cached_property
    def features(self) -> dict[str, Floats]:
        return features_of(self.sequences, self.cast, self.terms, self.topic_words)

    @cached_property
    def salience(self) -> Floats:
        """Of each sequence, in standard deviations."""
        return salience_of(self.features, self.learnt.salience_weights)

    @cached_property
    def introductions(self) -> dict[str, int]:
        """Sentences that present a lead, as 'Ann, a nurse, waits', with their sequences."""
        found: dict[str, int] = {}
        for name in self.cast.main[:INTRODUCED]:
            presents = re.compile(_PRESENTS.format(re.escape(name)))
            mentions = (
                (sentence, number)
                for number, sequence in enumerate(self.sequences)
                for line in sequence.lines
                if line.speaker is None and name in line.text
                for sentence in sentences_of(without_asides(line.text))
                if name in sentence
            )
            first = (each for each in islice(mentions, 3) if presents.search(each[0]))
            found.update(islice(first, 1))
        return found

    @cached_property
    def key_sentences(self) -> dict[str, int]:
        """Introductions of the leads and sentences about their fates, with their sequences."""
        return self.introductions | {
            sentence: number
            for number, sequence in enumerate(self.sequences)
            for line in sequence.lines
            if line.speaker is None and _FATE.search(line.text)
            for sentence in sentences_of(without_asides(line.text))
            if self.tells_a_fate(sentence)
        }

    def tells_a_fate(self, sentence: str) -> bool:
        """Whether it names a main character and a major event, such as a death or an arrest."""
        return bool(_FATE.search(sentence)) and any(
            name in self.cast.main for name in self.cast.named(sentence)
        )

    def most_salient(self, count: int) -> list[int]:
        """Indices into `sequences`, best first."""
        audience = audience_of([sequence.span for sequence in self.sequences], self.curve)
        scores = self.salience + AUDIENCE_WEIGHT * audience
        places = np.arange(len(scores))
        chosen = []
        for _ in range(min(count, len(scores))):
            chosen.append(best := int(scores.argmax()))
            scores -= CROWDING * np.exp(-np.abs(places - best) / (len(scores) / count))
            scores[best] = -np.inf
        return chosen
