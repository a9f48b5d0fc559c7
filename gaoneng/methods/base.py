"""What a method is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gaoneng.errors import GaonengError
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.example import Example
from gaoneng.timeline.video import Video
from gaoneng.timeline.windows import Windowing

if TYPE_CHECKING:
    from gaoneng.indexing.index import Index
    from gaoneng.text.vectors import WordVectors

Weights = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Setup:
    """What a method is handed."""

    windowing: Windowing = Windowing()  # noqa: RUF009  (it is frozen)
    index: Index | None = None
    """The engine and the library's place in it, for a method that sets `needs_index`."""
    seed: int = 0
    kind: str | None = None
    """'film' or 'live', if the user said which."""
    vectors: WordVectors | None = None
    """The user's word vectors, if any, for a method that sets `takes_vectors`."""
    shared: dict[object, Any] = field(default_factory=dict, compare=False, repr=False)
    """Lasts through all the folds of a test: for what a method derives from a video alone."""


class Method:
    """Turns a video's comments into a score for each second. Override `score`, and maybe `fit`.

    Its own class attributes that are numbers, flags or text are its parameters.
    """

    needs_index: ClassVar[bool] = False
    needs_labels: ClassVar[bool] = True
    """Whether `fit`, if overridden, is useless without a labelled video."""
    reads_unlabelled: ClassVar[bool] = False
    """Whether `fit` also wants the videos that have no labels."""
    takes_vectors: ClassVar[bool] = False
    """Whether `fit` uses `setup.vectors`."""
    ranges: ClassVar[Mapping[str, tuple[float, float]]] = {}
    """The least and the most that a parameter may be, if there are limits."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.keywords: Mapping[str, float] = {}
        """The weighted query that the method ranks by, if it has one, for the user to see."""

    @classmethod
    def parameters(cls) -> dict[str, Any]:
        own = (name for name in dir(cls) if name[0] != "_" and not hasattr(Trained, name))
        values = {name: getattr(cls, name) for name in own}
        return {name: it for name, it in values.items() if isinstance(it, int | float | str)}

    @classmethod
    def learns(cls) -> bool:
        return cls.fit is not Method.fit

    @classmethod
    def check_installed(cls, name: str) -> None:
        """Raise, naming the install command, if `fit` lacks a library."""

    @property
    def index(self) -> Index:
        if self.setup.index is None:
            raise GaonengError(f"{type(self).__name__}: set needs_index = True to use the index")
        return self.setup.index

    def fit(self, examples: Sequence[Example]) -> None:
        """Learn from videos whose time is marked POS, NEG or unknown."""

    def score(self, video: Video) -> Curve | ArrayLike:
        """A Curve, or just a number for each of `video.seconds`."""
        raise GaonengError(f"{type(self).__name__}: a method needs a score(self, video)")

    def curve(self, video: Video) -> Curve:
        """`score`, checked."""
        if not len(video.audience.times):
            return Curve(np.zeros(video.seconds))
        scored = self.score(video)
        curve = scored if isinstance(scored, Curve) else Curve(np.asarray(scored))
        scores = np.asarray(curve.scores)
        numeric = scores.dtype.kind in "biuf"
        if not (numeric and scores.shape == (video.seconds,) and np.isfinite(scores).all()):
            raise GaonengError(
                f"{type(self).__name__}: score must give one finite number for each of the "
                f"{video.seconds} seconds of {video.name}, but gave {scores.dtype} {scores.shape}"
            )
        return replace(curve, scores=scores.astype(np.float64))


class Trained(Method):
    """A method that is slow to fit, so that `train` saves what it learnt as a model."""

    shipped: ClassVar[Path | None] = None
    """The model to use until the user trains one. `train` then starts from it."""

    def weights(self) -> Weights:
        raise NotImplementedError

    def restore(self, weights: Weights) -> None:
        raise NotImplementedError
