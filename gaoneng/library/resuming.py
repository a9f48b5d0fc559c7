"""Uploads that are sent a piece at a time, and so can go on after a break.

Each has a note in arriving/, until a job takes it or a week has passed. Its id follows from the
sender's file, so the same file chosen again finds the bytes that have come.
"""

import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from gaoneng.errors import GaonengError, Missing
from gaoneng.files import write_text
from gaoneng.text.file_names import fit_name

KEPT_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class Transfer:
    id: str
    name: str
    size: int
    received: int


class Transfers:
    def __init__(self, uploads: Path) -> None:
        self._uploads, self._notes = uploads, uploads.with_name("arriving")

    def begin(self, name: str, size: int, fingerprint: bytes) -> Transfer:
        """`fingerprint` tells the file from another of its name and size."""
        identity = ascii((name.rpartition("/")[2], size)).encode() + fingerprint
        key = sha256(identity).hexdigest()[:32]
        write_text(self._notes / key, json.dumps({"name": name, "size": size}))
        path = self.path_of(Transfer(key, name, size, 0))
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch()
        return self.get(key)

    def path_of(self, transfer: Transfer) -> Path:
        return self._uploads / transfer.id / fit_name(transfer.name.rpartition("/")[2])

    def get(self, key: str) -> Transfer:
        try:
            note = json.loads((self._notes / key).read_bytes())
            received = self.path_of(Transfer(key, **note, received=0)).stat().st_size
        except FileNotFoundError, ValueError:
            raise Missing("This upload is gone; choose its file again") from None
        return Transfer(key, **note, received=received)

    def write(self, key: str, at: int, data: bytes) -> Transfer:
        """A piece that comes twice is written twice, to the same place."""
        transfer = self.get(key)
        if at > transfer.received or at + len(data) > transfer.size:
            raise GaonengError(
                f"{transfer.name} has {transfer.received} of its {transfer.size} bytes; "
                "send those that come next"
            )
        with self.path_of(transfer).open("r+b") as file:
            file.seek(at)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        (self._notes / key).touch()
        return self.get(key)

    def end(self, key: str) -> None:
        """From now on, its file stays only while it is used."""
        (self._notes / key).unlink(missing_ok=True)

    def unfinished(self) -> list[Transfer]:
        found = []
        for key in sorted(self.ids()):
            with suppress(Missing):
                found.append(self.get(key))
        return found

    def ids(self) -> set[str]:
        recent = set()
        for note in self._notes.glob("[!.]*"):
            with suppress(FileNotFoundError):
                if time.time() - note.stat().st_mtime < KEPT_SECONDS:
                    recent.add(note.name)
                else:
                    note.unlink()
        return recent
