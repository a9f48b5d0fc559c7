"""Model files: numpy's .npz of plain arrays and one JSON header. Loading one runs no code."""

import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from gaoneng.errors import GaonengError
from gaoneng.files import replacing
from gaoneng.home import home_folder
from gaoneng.methods.base import Setup, Trained, Weights
from gaoneng.timeline.curve import Scores
from gaoneng.timeline.windows import Windowing

FORMAT = 1
LARGEST_BYTES = 2 << 30
LEFT_OUT = "left-out-"
GIVEN = "given-vectors"  # among the weights: the digest of the word vectors copied into them


@dataclass(frozen=True)
class Model:
    method: str
    windowing: Windowing
    weights: Weights
    seen: Sequence[str] = ()
    """The digests of the examples that it learnt from."""
    left_out: Mapping[str, Scores] = field(default_factory=dict)
    """By a video's digest, the curve that it got when left out: the fair test of a seen video."""

    @property
    def given_vectors(self) -> bytes | None:
        return self.weights[GIVEN].tobytes() if GIVEN in self.weights else None

    def restored(self, chosen: type[Trained], setup: Setup) -> Trained:
        method = chosen(replace(setup, windowing=self.windowing))
        method.restore(self.weights)
        return method

    def write(self, path: Path) -> None:
        header = {
            "format": FORMAT,
            "method": self.method,
            "window": self.windowing.length,
            "step": self.windowing.step,
            "seen": self.seen,
        }
        arrays = {**self.weights, "header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
        arrays |= {LEFT_OUT + digest: curve for digest, curve in self.left_out.items()}
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)

    @classmethod
    def read(cls, path: Path) -> Model:
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > LARGEST_BYTES:
                    raise ValueError("too large")
                weights = {
                    name.removesuffix(".npy"): np.lib.format.read_array(
                        archive.open(name), allow_pickle=False
                    )
                    for name in archive.namelist()
                }
            header = json.loads(weights.pop("header").tobytes())
            if header["format"] > FORMAT:
                raise GaonengError(
                    f"{path}: a newer gaoneng wrote this model (format {header['format']}); "
                    "upgrade gaoneng"
                )
            windowing = Windowing(header["window"], header["step"])
            curves = [name for name in weights if name.startswith(LEFT_OUT)]
            left_out = {name.removeprefix(LEFT_OUT): weights.pop(name) for name in curves}
            return cls(header["method"], windowing, weights, header["seen"], left_out)
        except FileNotFoundError:
            raise GaonengError(f"{path}: no such model; write one with gaoneng train -o") from None
        except zipfile.BadZipFile, zlib.error, ValueError, KeyError, TypeError, MemoryError:
            raise not_a_model(path) from None


def not_a_model(path: Path) -> GaonengError:
    return GaonengError(
        f"{path}: not a whole gaoneng model; make it again with gaoneng train --force"
    )


def own_model_path(name: str) -> Path:
    """Where `train` keeps a method's model."""
    file_name = name.replace("\\", "/").rpartition("/")[2].replace(":", "-")
    return home_folder() / "models" / f"{file_name}.npz"


def model_in_use(name: str, method: type[Trained]) -> Path | None:
    own = own_model_path(name)
    return own if own.exists() else method.shipped
