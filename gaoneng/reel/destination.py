"""Where reels may be written, and putting them there whole or not at all."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from gaoneng.errors import GaonengError
from gaoneng.files import replacing
from gaoneng.reel.mux import CONTAINERS


@dataclass(frozen=True)
class Destination:
    """Making one checks it, so that a mistake is told before any long work."""

    path: Path
    """The reel, or with `split` a folder for a file a clip."""
    split: bool = False
    overwrite: bool = False
    inputs: Sequence[Path] = ()
    """Never replaced, even with `overwrite`."""

    def __post_init__(self) -> None:
        path, is_video = self.path, self.path.suffix.lower() in CONTAINERS
        if self.split:
            if not path.is_dir() and (path.exists() or is_video):
                raise GaonengError(f"{path}: --split writes a file a clip; give -o a folder")
        elif is_video or path.is_dir():
            self._check(path)
        else:
            raise GaonengError(
                f"{path}: a reel cannot be that kind of file; end its name with "
                f"{', '.join(CONTAINERS)}, or add --split to fill a folder"
            )

    @contextmanager
    def drafts(self, targets: Sequence[Path]) -> Iterator[list[Path]]:
        """Paths to write, which become `targets` only once the block has written them all."""
        for target in targets:
            self._check(target)
        try:
            with ExitStack() as stack:
                yield [stack.enter_context(replacing(target)) for target in targets]
                for target in targets:
                    self._check(target)  # it may have appeared meanwhile
        except OSError as error:
            raise GaonengError(
                f"{self.path} cannot be written ({error.strerror}); "
                "make room there, or give -o another place"
            ) from None

    def _check(self, target: Path) -> None:
        if not os.path.lexists(target):
            return
        if target.is_dir():
            raise GaonengError(f"{target} is a folder; give -o a file's name, or add --split")
        if target.exists() and any(each.exists() and each.samefile(target) for each in self.inputs):
            raise GaonengError(f"{target} is one of the inputs; give -o another name")
        if not self.overwrite:
            raise GaonengError(f"{target} exists already; add --overwrite, or give -o another name")
