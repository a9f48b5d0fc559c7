"""What is known of a story before any model reads it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gaoneng.numerics import Floats
from gaoneng.recap.cast import Cast
from gaoneng.recap.learnt import Learnt, shipped
from gaoneng.recap.merging import Sequence, sequences_of
from gaoneng.recap.salience import audience_of, features_of, salience_of
from gaoneng.recap.story import Story
from gaoneng.recap.terms import Terms
from gaoneng.recap.topics import topic_words

# The audience has as much say as the text.
AUDIENCE_WEIGHT = 1.0
# How much salience a sequence loses by lying next to a chosen one, so that no act goes untold.
CROWDING = 0.5


@dataclass(frozen=True, eq=False)
class Outline:
    story: Story
    curve: Floats | None = None
    """The audience's score for each second."""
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
    def sequences(self) -> list[Sequence]:
        return sequences_of(self.story, self.cast, self.merge)

    @cached_property
    def topic_words(self) -> list[str]:
        if not self.count_topics:
            return []
        documents = [sequence.words for sequence in self.sequences]
        commonplace = filter(self.terms.is_commonplace, set().union(*documents))
        return topic_words(documents, {*self.cast.name_words, *commonplace})

    @cached_property
    def features(self) -> dict[str, Floats]:
        return features_of(self.sequences, self.cast, self.terms, self.topic_words)

    @cached_property
    def salience(self) -> Floats:
        """Of each sequence, in standard deviations."""
        salience = salience_of(self.features, self.learnt.salience_weights)
        if self.curve is None:
            return salience
        return salience + AUDIENCE_WEIGHT * audience_of(self.sequences, self.curve)

    def most_salient(self, count: int) -> list[int]:
        """The places in `sequences` of those to tell, best first."""
        scores = self.salience.copy()
        places = np.arange(len(scores))
        chosen = []
        for _ in range(min(count, len(scores))):
            chosen.append(best := int(scores.argmax()))
            scores -= CROWDING * np.exp(-np.abs(places - best) / (len(scores) / count))
            scores[best] = -np.inf
        return chosen
