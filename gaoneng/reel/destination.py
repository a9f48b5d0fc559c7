"""Where reels may be written, and putting them there whole or not at all."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from gaoneng.errors import GaonengError
from gaoneng.files import replacing
from gaoneng.reel.file_sets import FileSets
from gaoneng.reel.mux import CONTAINERS


@dataclass(frozen=True)
class Destination:
    path: Path
    """The reel, or with `split` a folder for a file a clip."""
    split: bool = False
    overwrite: bool = False
    inputs: Sequence[Path] = ()
    """Never replaced, even with `overwrite`."""
    manifest: Path | None = None
    """The clips.json that was read. A new one keeps its edits, and so may replace it."""

    def check(self) -> None:
        """Call it before any long work."""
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
    def drafts(self, targets: Sequence[Path], source: Path) -> Iterator[dict[Path, Path]]:
        """A path to write for each target, which they become only once the block has written all.

        In a folder, they replace the earlier set of files that was cut from `source`.
        """
        sets = FileSets(self.path if self.split else None, source)
        for target in targets:
            self._check(target, sets)
        try:
            with ExitStack() as stack:
                yield {target: stack.enter_context(replacing(target)) for target in targets}
                for target in targets:
                    self._check(target, sets)  # it may have appeared meanwhile
                stale = [file for file in sets.stale(targets) if not self._is_input(file)]
            for file in stale:
                file.unlink(missing_ok=True)
            sets.record(targets)
        except OSError as error:
            raise GaonengError(
                f"{self.path} cannot be written ({error.strerror}); "
                "make room there, or give -o another place"
            ) from None

    def _is_input(self, file: Path) -> bool:
        return file.exists() and any(each.exists() and each.samefile(file) for each in self.inputs)

    def _check(self, target: Path, sets: FileSets | None = None) -> None:
        if not os.path.lexists(target):
            return
        if target.is_dir():
            raise GaonengError(f"{target} is a folder; give -o a file's name, or add --split")
        if self.manifest and target.exists() and target.samefile(self.manifest):
            return
        if self._is_input(target):
            raise GaonengError(f"{target} is one of the inputs; give -o another name")
        if not (self.overwrite or (sets and sets.holds(target))):
            raise GaonengError(f"{target} exists already; add --overwrite, or give -o another name")
