"""The files that were dropped on the page, each alone in a folder: uploads/RANDOM/NAME.

An upload stays while a part or an unfinished job uses it, and `sweep` deletes the rest. One that
is still arriving holds a lock, which the system frees if the server is killed.
"""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from gaoneng.database import try_lock
from gaoneng.library.resuming import Transfers
from gaoneng.recordings.kinds import Kind
from gaoneng.text.file_names import fit_name
from gaoneng.text.plain import visible_line

LOCK_SUFFIX = ".lock"


class Uploads:
    def __init__(self, home: Path) -> None:
        self._home = home

    @cached_property
    def folder(self) -> Path:
        return self._home.resolve() / "uploads"

    @property
    def transfers(self) -> Transfers:
        return Transfers(self.folder)

    def holds(self, path: Path) -> bool:
        return path.parent.parent == self.folder

    def text_of(self, path: Path) -> str:
        """A path as stored. An upload's is relative, so that the library can be moved or copied."""
        if self.holds(path):
            return path.relative_to(self.folder.parent).as_posix()
        return os.path.abspath(path)  # noqa: PTH100  (a link is kept as the user has it)

    def path_of(self, text: str) -> Path:
        return self.folder.parent / text if text.startswith("uploads/") else Path(text)

    def sweep(self, used: Callable[[], Iterable[Path]]) -> None:
        """Delete every upload that is neither `used` nor arriving."""
        if not self.folder.is_dir():
            return
        # Listed before anything is asked: by then each has its lock, or else its job.
        folders = [path for path in self.folder.iterdir() if path.suffix != LOCK_SUFFIX]
        arriving = {lock.stem for lock in self.folder.glob(f"*{LOCK_SUFFIX}") if _is_held(lock)}
        arriving |= self.transfers.ids()
        needed = {path.parent.name for path in used() if self.holds(path)}
        for folder in folders:
            if folder.name.partition("-")[0] not in arriving and folder.name not in needed:
                shutil.rmtree(folder, ignore_errors=True)
                with suppress(OSError):
                    (self.folder / (folder.name.partition("-")[0] + LOCK_SUFFIX)).unlink()


def _is_held(lock: Path) -> bool:
    try:
        free = try_lock(lock)
    except sqlite3.Error:  # its owner has just deleted it
        return False
    if free:
        free.close()
    return not free


class Delivery:
    """The files of one request, as they arrive. Close it once a job has them, or has failed to."""

    def __init__(self, uploads: Uploads) -> None:
        uploads.folder.mkdir(parents=True, exist_ok=True)
        self._prefix = uploads.folder / os.urandom(8).hex()
        # A sweep may be trying the lock at this very moment.
        while not (lock := try_lock(self._prefix.with_suffix(LOCK_SUFFIX))):
            pass
        self._lock = lock
        self.files: list[Upload] = []

    def add(self, name: str, kind: Kind | None) -> Upload:
        folder = Path(f"{self._prefix}-{len(self.files)}")
        self.files.append(Upload(folder, name, kind))
        return self.files[-1]

    def close(self, keep: bool) -> None:
        for upload in () if keep else self.files:
            upload.discard()
        self._lock.close()
        self._prefix.with_suffix(LOCK_SUFFIX).unlink(missing_ok=True)


def tidy_name(name: str) -> str:
    """A sender's path for a file, with only the folders that a recorder may have named."""
    return "/".join(visible_line(each)[:255] for each in name.replace("\\", "/").split("/")[-4:])


class Upload:
    def __init__(self, folder: Path, name: str, kind: Kind | None) -> None:
        """`name` may have folders, which tell a recorder's room. They are never made here."""
        self.name = tidy_name(name)
        self.kind = kind
        """If the sender said what it is."""
        self.path = folder / fit_name(self.name.rpartition("/")[2])
        self.size = 0
        folder.mkdir()
        self._file = self.path.open("wb")

    def write(self, data: bytes | memoryview) -> None:
        self.size += self._file.write(data)

    def finish(self) -> None:
        if not self._file.closed:
            with self._file as file:
                file.flush()
                os.fsync(file.fileno())

    def discard(self) -> None:
        with suppress(OSError):  # a full disk refuses the last bytes too
            self._file.close()
        shutil.rmtree(self.path.parent, ignore_errors=True)
