"""What the embedding methods share: windows become vectors, which the study's network scores."""

from collections import Counter
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from gaoneng.errors import CannotLearn
from gaoneng.extras import require_extra
from gaoneng.methods.base import Setup, Trained, Weights
from gaoneng.methods.network import Vectors, run_network, train_network
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.example import NEG, POS, UNKNOWN, Example
from gaoneng.timeline.video import Video

UNK = "UNK"  # no folded word has capitals
LEAST_COMMENTS = 2  # a word in fewer is rare

REMEMBERED = 6  # embeddings: one for each fold, and one of all videos

Window = list[str]

_recent: dict[object, Weights] = {}


class Embedding(Trained):
    reads_unlabelled = True
    dimensions = 100
    ranges: ClassVar = {"dimensions": (1, 2000), "epochs": (1, 1000), "context": (1, 100)}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.rows: dict[str, int] = {}
        """The vocabulary: each word's row in the arrays that are learnt."""
        self.learnt: Weights = {}

    @classmethod
    def check_installed(cls, name: str) -> None:
        require_extra("learn", name)

    def learn_embedding(self, examples: Sequence[Example]) -> Weights:
        """Arrays for `embed`, a row for each word of the vocabulary."""
        raise NotImplementedError

    def embed(self, windows: Sequence[Window]) -> Vectors:
        raise NotImplementedError

    def known(self, words: Window) -> Window:
        return [word if word in self.rows else UNK for word in words]

    def windows(self, video: Video) -> list[Window]:
        return [self.known(words) for words in video.window_words(self.setup.windowing)]

    def vocabulary(self, comments: Counter[str]) -> list[str]:
        """The words that get a vector, given how many comments have each."""
        return [word for word, copies in comments.most_common() if copies >= LEAST_COMMENTS]

    def fit(self, examples: Sequence[Example]) -> None:
        comments = Counter(
            word for e in examples for line in e.video.words for word in dict.fromkeys(line.split())
        )
        common = self.vocabulary(comments)
        self.rows = {word: row for row, word in enumerate([UNK, *common])}
        marked = [
            (window, mark)
            for example in examples
            if example.labels
            for window, mark in zip(
                self.windows(example.video), example.window_marks(self.setup.windowing), strict=True
            )
            if mark != UNKNOWN
        ]
        if {mark for _, mark in marked} != {POS, NEG} or not common:
            raise CannotLearn(
                "too little to learn from: the labelled videos need comments both inside and "
                "outside their labels; add more with gaoneng index PATH --labels DIR"
            )
        self.learnt = self.embedding_of(examples)
        vectors = self.embed([window for window, _ in marked])
        positive = np.array([mark == POS for _, mark in marked])
        network = train_network(vectors, positive, self.setup.seed)
        self.learnt = {**self.learnt, **network}

    def embedding_of(self, examples: Sequence[Example]) -> Weights:
        """It takes no labels, so folds and methods with the same videos can share one."""
        videos = tuple(example.video.digest for example in examples)
        settings = self.setup.windowing, self.setup.seed, *self.parameters().items()
        key = type(self).learn_embedding, videos, settings
        if key not in _recent:
            _recent[key] = self.learn_embedding(examples)
            if len(_recent) > REMEMBERED:
                del _recent[next(iter(_recent))]
        return _recent[key]

    def score(self, video: Video) -> Curve:
        chances = run_network(self.learnt, self.embed(self.windows(video)))
        return Curve.of_windows(self.setup.windowing, chances, video.seconds, threshold=0.5)

    def weights(self) -> Weights:
        return {**self.learnt, "words": np.frombuffer(" ".join(self.rows).encode(), np.uint8)}

    def restore(self, weights: Weights) -> None:
        self.learnt = weights
        words = weights["words"].tobytes().decode().split(" ")
        self.rows = {word: row for row, word in enumerate(words)}
