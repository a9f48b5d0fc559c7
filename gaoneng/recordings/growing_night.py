"""The parts of one night from a given file on, as its recorder adds and renames them."""

import time
from dataclasses import replace
from pathlib import Path

from gaoneng.errors import GaonengError
from gaoneng.files import opened
from gaoneng.progress import QUIET
from gaoneng.recordings.pairing import PartFiles
from gaoneng.recordings.part_keys import PartKey
from gaoneng.recordings.tree import UNFINISHED, Tree, file_at

LISTING_SECONDS = 1


class GrowingNight:
    """`path` is a comments file, or a folder, which stands for its newest night."""

    def __init__(self, path: Path) -> None:
        self._path, self._listed = path.absolute(), 0.0
        self._tree = Tree(self._path if path.is_dir() else self._path.parent, QUIET)
        if path.is_dir():
            nights = [night for night in self._tree.look() if night.has_comments]
            if not nights:
                raise GaonengError(f"{path}: no comment files there; name a file or another folder")
            newest = max(nights, key=lambda night: night.parts[-1].stamp.start or 0)
            self.name, self._parts = newest.name, list(newest.parts)
        else:
            with opened(path, "a comment file"):
                self._parts = [self._alone()]
            self.name = self._parts[0].name

    def parts(self) -> list[PartFiles]:
        is_gone = not all(path.exists() for path in self._parts[-1].paths)
        if is_gone or time.monotonic() > self._listed + LISTING_SECONDS:
            self._listed = time.monotonic()
            self._look()
        return self._parts

    def _look(self) -> None:
        if not self._parts[0].stamp.room and not self._path.is_dir():
            renamed = self._path.with_name(self._path.name.removesuffix(UNFINISHED))
            self._path = renamed if renamed.exists() and not self._path.exists() else self._path
            self._parts = [self._alone()]  # its header may have come since
        first = self._parts[0]
        if not first.stamp.room:
            return
        for night in self._tree.look(None if self._path.is_dir() else [self._path.parent], False):
            place = PartKey.of(first).place_in(night.parts)
            if night.parts[0].stamp.room == first.stamp.room and place is not None:
                self._parts = list(night.parts[place:])
                if self._path in self._parts[0].comments:
                    self._parts[0] = replace(self._parts[0], comments=(self._path,))

    def _alone(self) -> PartFiles:
        return PartFiles.of([file_at(self._path)._replace(kind="comments")])
