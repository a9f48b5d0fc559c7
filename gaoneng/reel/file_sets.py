"""Remembering which files a cut left in a folder, so that the next cut can replace just those."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gaoneng.files import write_text
from gaoneng.home import home_folder

FORMAT = 1


class FileSets:
    """A folder holds a set for each source. A file that was changed since is the user's own."""

    def __init__(self, folder: Path | None, source: Path) -> None:
        self._folder, self._source = folder, str(source.resolve())
        self._sets: dict[str, dict[str, list[int]]] = {}
        with suppress(OSError, ValueError):
            if folder and (saved := json.loads(_record(folder).read_bytes()))["format"] == FORMAT:
                self._sets = saved["sets"]

    def holds(self, file: Path) -> bool:
        """Whether this source's set has the file, as it was written."""
        return file in self._files(self._source)

    def stale(self, targets: Sequence[Path]) -> list[Path]:
        """What is left of the sets that `targets` replace: this source's, and any written over."""
        files = {source: self._files(source) for source in self._sets}
        return [
            file
            for source, own in files.items()
            if source == self._source or any(t in own for t in targets if t.suffix != ".mp4")
            for file in own
            if not any(target.exists() and target.samefile(file) for target in targets)
        ]

    def record(self, files: Sequence[Path]) -> None:
        if not self._folder:
            return
        sets = {source: own for source, own in self._sets.items() if self._files(source)}
        sets[self._source] = {file.name: _state(file) for file in files}
        with suppress(OSError):  # with a read-only home, the next run asks for --overwrite
            write_text(_record(self._folder), json.dumps({"format": FORMAT, "sets": sets}))

    def _files(self, source: str) -> list[Path]:
        folder, own = self._folder or Path(), self._sets.get(source, {})
        return [folder / name for name, state in own.items() if _state(folder / name) == state]


def _record(folder: Path) -> Path:
    name = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()
    return home_folder() / "outputs" / f"{name}.json"


def _state(file: Path) -> list[int]:
    try:
        status = file.lstat()
    except OSError:
        return []
    return [status.st_size, status.st_mtime_ns]
