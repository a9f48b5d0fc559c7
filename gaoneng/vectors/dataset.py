"""From pictures and what was written about them to a training set."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from gaoneng.errors import GaonengError
from gaoneng.progress import Progress
from gaoneng.vectors.corpus import Corpus
from gaoneng.vectors.features import features_of
from gaoneng.vectors.learner import TrainingSet
from gaoneng.vectors.pictures import PictureSource
from gaoneng.vectors.recipe import Recipe
from gaoneng.vectors.sentences import distinct, sentence_of

LEAST_PICTURES = 3  # two to tell apart, and one to validate on
LEAST_VOCABULARY = 2

Sentences = list[list[str]]


class Described(NamedTuple):
    picture: PictureSource | None
    """None if the model uses no pictures."""
    folded: list[str]


def training_set(
    described: Sequence[Described], source: str, recipe: Recipe, cnn: str, progress: Progress
) -> TrainingSet:
    """`source` names where the sentences came from, for messages."""
    sentences = _usable_sentences(described, recipe, progress)
    pictures = [each.picture for each in compress(described, sentences) if each.picture]
    sentences = list(filter(None, sentences))
    corpus = _corpus(sentences, source, recipe)  # before the slow part, in case it is too small
    if not recipe.uses_pictures:
        return TrainingSet(recipe, corpus, np.zeros((len(sentences), 0), np.uint8))
    found = features_of(pictures, cnn, progress)
    rows = list(filter(None, found))
    if len(rows) < LEAST_PICTURES:
        raise GaonengError(
            f"{source}: {len(rows)} of its {len(found):,} pictures could be read, and "
            f"{LEAST_PICTURES} are needed. Check the files named above."
        )
    if len(rows) < len(found):
        corpus = _corpus(list(compress(sentences, found)), source, recipe)
    features = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)
    if recipe.shuffle_pictures:
        # The control: a picture's sentences still share features, but of the wrong picture.
        features = np.random.default_rng([recipe.seed, 0, 1]).permutation(features)
    return TrainingSet(recipe, corpus, features)


def _usable_sentences(
    described: Sequence[Described], recipe: Recipe, progress: Progress
) -> list[Sentences]:
    kept, written, long_enough = [], 0, 0
    for _, texts in progress.track("Reading sentences", described):
        sentences = [s for s in map(sentence_of, texts) if len(s) >= recipe.min_words]
        kept.append(list(distinct(sentences, recipe.max_overlap)))
        written, long_enough = written + len(texts), long_enough + len(sentences)
    used = sum(map(len, kept))
    if 0 < used < written:
        progress.status(
            f"Of {written:,} sentences, dropped {written - long_enough:,} under --min-words "
            f"{recipe.min_words} and {long_enough - used:,} near-duplicates."
        )
    return kept


def _corpus(sentences: Sequence[Sentences], source: str, recipe: Recipe) -> Corpus:
    if len(sentences) < LEAST_PICTURES:
        raise GaonengError(
            f"{source}: fewer than {LEAST_PICTURES} pictures have a sentence of --min-words "
            f"{recipe.min_words}. Give more{', or lower it' * (recipe.min_words > 1)}."
        )
    corpus = Corpus.of(sentences, recipe.min_count)
    if len(corpus.words) < LEAST_VOCABULARY:
        raise GaonengError(
            f"{source}: too few words are used {recipe.min_count} times. "
            "Give more sentences, or lower --min-count."
        )
    return corpus
