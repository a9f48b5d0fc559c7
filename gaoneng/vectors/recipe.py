"""The settings of one run."""

from dataclasses import dataclass
from typing import NamedTuple

from gaoneng.errors import GaonengError


class ModelSpec(NamedTuple):
    learner: str
    """module:Class, in this package."""
    uses_pictures: bool
    dimensions: int
    epochs: int


_GRU = "recurrent:Recurrent"
MODELS = {
    "contrastive": ModelSpec("contrastive:Contrastive", True, 200, 50),
    "contrastive-text": ModelSpec("contrastive:Contrastive", False, 200, 50),
    "a": ModelSpec(_GRU, True, 128, 30),
    "b": ModelSpec(_GRU, True, 128, 30),
    "c": ModelSpec(_GRU, True, 128, 30),
    "text": ModelSpec(_GRU, False, 128, 30),
    "skipgram": ModelSpec("skipgram:SkipGram", False, 128, 30),
}
UNITS = 128
RANGES = {
    "epochs": (1, 10_000),
    "dimensions": (2, 1024),
    "units": (2, 2048),
    "min_words": (1, 60),
    "max_overlap": (0, 1),
    "min_count": (1, 1_000_000),
}


@dataclass(frozen=True)
class Recipe:
    """Named as the options of `gaoneng embed train`. None is the model's own default."""

    model: str = "contrastive"
    epochs: int | None = None
    dimensions: int | None = None
    units: int | None = None
    share: bool = True
    shuffle_pictures: bool = False
    min_words: int = 4
    max_overlap: float = 0.9
    min_count: int = 5
    seed: int = 0

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise GaonengError(f"--model is one of {', '.join(MODELS)}, not {self.model}")
        for name, (least, most) in RANGES.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                option = name.replace("_", "-")
                raise GaonengError(f"--{option} is from {least} to {most:,}, not {value}")
        if MODELS[self.model].learner != _GRU and (self.units or not self.share):
            raise GaonengError("--units and --no-share go with --model a, b, c or text")
        if self.shuffle_pictures and not self.uses_pictures:
            raise GaonengError(f"--model {self.model} sees no pictures, so none can be shuffled")

    @property
    def uses_pictures(self) -> bool:
        return MODELS[self.model].uses_pictures

    @property
    def validates(self) -> bool:
        return self.model != "skipgram"

    @property
    def size(self) -> int:
        return self.dimensions or MODELS[self.model].dimensions

    @property
    def gru_units(self) -> int:
        return self.units or UNITS

    @property
    def most_epochs(self) -> int:
        return self.epochs or MODELS[self.model].epochs
