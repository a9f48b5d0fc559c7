"""Summaries of sequences, each kept on disk as it is made so that an interrupted run resumes."""

import hashlib
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from gaoneng.files import write_text
from gaoneng.home import home_folder
from gaoneng.progress import Progress

if TYPE_CHECKING:
    from gaoneng.recap.models import Summariser

# Raise it when the prompts or the decoding in models.py change.
EDITION = 1
BATCH = 16
TASK = "Summarising scenes"


class Summaries:
    def __init__(self, model: str, progress: Progress) -> None:
        self.model, self._progress = model, progress

    @cached_property
    def summariser(self) -> "Summariser":
        from gaoneng.recap.models import Summariser

        return Summariser(self.model, self._progress)

    def of(self, texts: Sequence[str]) -> list[str]:
        """The model is loaded only if some text has no summary yet."""
        known = {text: kept for text in texts if (kept := self._kept(text)) is not None}
        missing = sorted(dict.fromkeys(text for text in texts if text not in known), key=len)
        total = len(known) + len(missing)
        if known and missing:
            self._progress.status(f"Resuming: {len(known)} of {total} summaries were kept.")
        batches = -(-len(missing) // BATCH)
        for number in range(batches):
            start, end = (len(missing) * at // batches for at in (number, number + 1))
            batch = missing[start:end]
            alive = partial(self._progress.update, TASK, len(known), total)
            for text, summary in zip(batch, self.summariser.summarise(batch, alive), strict=True):
                write_text(self._path(text), f"{summary}\n")
                known[text] = summary
            self._progress.update(TASK, len(known), total)
        return [known[text] for text in texts]

    def _kept(self, text: str) -> str | None:
        try:
            kept = self._path(text).read_text(encoding="utf-8")
        except (FileNotFoundError, UnicodeError):
            return None
        return kept[:-1] if kept.endswith("\n") else None

    def _path(self, text: str) -> Path:
        digest = hashlib.sha256(f"{EDITION}\0{self._identity}\0{text}".encode(errors="replace"))
        return home_folder() / "recaps" / f"{digest.hexdigest()[:32]}.txt"

    @cached_property
    def _identity(self) -> str:
        """A folder's model may be trained again, and must then not get the old one's summaries."""
        folder = Path(self.model)
        if not folder.is_dir():
            return self.model
        files = [(file.name, file.stat()) for file in sorted(folder.iterdir()) if file.is_file()]
        return repr([folder.resolve(), *((name, s.st_size, s.st_mtime_ns) for name, s in files)])
